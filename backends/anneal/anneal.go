// Package anneal is the solver "sa": simulated annealing of the expanded QUBO by single flips
// (Kirkpatrick, Gelatt and Vecchi, "Optimization by simulated annealing", 1983).
//
// Reads are annealed in batches of 32, one in each vector lane. A plan says how long and how hot each
// batch is, the threads take batches in turn, and the results are handed in in the plan's order. Each
// batch has a random stream of its own, so the outcome does not depend on the threads.
package anneal

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/quboc/quboc/backends"
	"github.com/quboc/quboc/backends/anneal/internal/kernel"
	"github.com/quboc/quboc/backends/internal/pool"
	"github.com/quboc/quboc/qubo"
)

// Solve anneals the problem's QUBO. It is a [backends.Solver].
//
// Options.Reads and Options.Sweeps ask for exactly that work. Without them it makes ever longer anneals,
// until Options.Time is up or else for an effort that depends on the problem alone. If Options.Kernel is
// empty, the environment variable QUBOC_KERNEL may name the kernel.
func Solve(ctx context.Context, problem *qubo.Problem, options backends.Options) (*backends.Result, error) {
	if err := validate(problem, options); err != nil {
		return nil, err
	}
	kernelName, err := kernel.Choose(options.Kernel)
	if err != nil {
		return nil, err
	}
	s := newSearch(problem, options)
	s.pool, ctx = pool.New(ctx, problem, options)
	err = s.run(ctx, kernelName)
	result := s.pool.Finish("sa")
	if err != nil {
		return nil, err
	}
	result.Kernel, result.Sweeps = kernelName, s.longest
	return result, nil
}

func validate(problem *qubo.Problem, options backends.Options) error {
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
