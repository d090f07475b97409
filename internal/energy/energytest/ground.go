// Package energytest solves small QUBOs by brute force, for tests.
package energytest

import (
	"math"
	"math/bits"
	"slices"

	"github.com/quboc/quboc/qubo"
)

// Tolerance is how close two energies are when they count as equal.
const Tolerance = 1e-7

// GroundStates returns the lowest energy of a small QUBO and every string of bits that has it. It walks
// them all, in Gray-code order.
func GroundStates(q *qubo.QUBO) (lowest float64, states [][]bool) {
	n := q.Bits()
	fields, couplers := make([]float64, n), make([]float64, n*n)
	for i := range n {
		fields[i] = q.Linear(i)
		columns, coefs := q.Row(i)
		for k, j := range columns {
			couplers[i*n+int(j)], couplers[int(j)*n+i] = coefs[k], coefs[k]
		}
	}
	state, value := make([]bool, n), q.Offset()
	lowest = math.Inf(1)
	for step := uint(1); ; step++ {
		if value < lowest+1e-3 { // the running sum drifts
			if value = q.Energy(state); value < lowest-Tolerance {
				lowest, states = value, nil
			}
			if value < lowest+Tolerance {
				states = append(states, slices.Clone(state))
			}
		}
		i := bits.TrailingZeros(step)
		if i == n {
			return lowest, states
		}
		sign := 1.0
		if state[i] = !state[i]; !state[i] {
			sign = -1
		}
		value += sign * fields[i]
		for j, coupler := range couplers[i*n:][:n] {
			fields[j] += sign * coupler
		}
	}
}
