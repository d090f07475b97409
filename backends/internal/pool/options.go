package pool

import (
	"errors"
	"fmt"
	"math"

	"github.com/quboc/quboc/backends"
	"github.com/quboc/quboc/qubo"
)

// CheckAnnealing reports options that no annealer can follow.
func CheckAnnealing(problem *qubo.Problem, options backends.Options) error {
	first, last := options.BetaRange[0], options.BetaRange[1]
	switch {
	case options.All:
		return errors.New("annealing cannot count every optimal solution: only the exact solver can")
	case min(options.Reads, options.Sweeps, options.Threads, options.Top) < 0 || options.Time < 0:
		return errors.New("reads, sweeps, threads, top and time cannot be negative")
	case options.BetaRange != [2]float64{} && (!(min(first, last) > 0) || math.IsInf(max(first, last), 0)):
		return fmt.Errorf("the beta range must be two finite numbers above 0, not %v and %v", first, last)
	case options.Start != nil && len(options.Start) != problem.Bits():
		return fmt.Errorf("the start has %d bits, but the problem has %d", len(options.Start), problem.Bits())
	}
	return nil
}
