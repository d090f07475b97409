package factoredtest

import (
	"github.com/quboc/quboc/internal/energy"
	"github.com/quboc/quboc/internal/factored"
	"github.com/quboc/quboc/qubo"
)

// Wrap gives a problem bits without penalties, which is all that a solver on values needs.
func Wrap(p *factored.Problem) *qubo.Problem {
	bits := p.LayOutBits()
	p.Energy = &energy.Function{Bits: bits, Declared: bits}
	problem := &qubo.Problem{}
	factored.Attach(problem, func() *factored.Problem { return p })
	return problem
}
