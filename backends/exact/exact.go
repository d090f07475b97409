// Package exact solves a problem by backtracking, and so proves what it reports.
package exact

import (
	"context"

	"github.com/quboc/quboc/backends"
	"github.com/quboc/quboc/backends/internal/search"
	"github.com/quboc/quboc/qubo"
)

// Solve proves a solution optimal, or the problem infeasible. It works on the model's values in exact
// arithmetic, so penalty weights and encodings play no part.
//
// Options.All counts the optimal solutions and Options.Top lists the best. A problem without an
// objective stops once Top solutions are found, unless All is set. If the search is stopped early, the
// result holds the best so far and a Bound, and claims no proof.
//
// Solve fails only if Options.Start has the wrong length, or if the count does not fit a uint64.
func Solve(ctx context.Context, problem *qubo.Problem, options backends.Options) (*backends.Result, error) {
	return search.Run(ctx, problem, options, search.Unlimited)
}
