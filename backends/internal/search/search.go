// Package search is the exact solver, with a limit on its work for those who only want to try it.
//
// It searches on values in tree, with the help of store, scaled, propagate, bound and simplex. A
// quadratic cost on bits with no constraint goes to spins. Both run on threads through crew.
package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/quboc/quboc/backends"
	"github.com/quboc/quboc/backends/internal/pool"
	"github.com/quboc/quboc/backends/internal/search/crew"
	"github.com/quboc/quboc/backends/internal/search/scaled"
	"github.com/quboc/quboc/backends/internal/search/tree"
	"github.com/quboc/quboc/internal/factored"
	"github.com/quboc/quboc/internal/number"
	"github.com/quboc/quboc/qubo"
)

const (
	// WorkPerSecond is roughly what one core does in a second.
	WorkPerSecond = 300_000_000
	// Unlimited is more work than any search does.
	Unlimited = math.MaxInt64

	// OutOfWork is the Stop of a search that used up its work.
	OutOfWork backends.Stop = "work"
)

var errTooMany = errors.New("there are too many optimal solutions to count: at least 2^64 - 1")

// Run is exact.Solve for at most about the given work. Work is counted in steps, so where it runs out
// depends on neither the machine nor the number of threads.
func Run(ctx context.Context, problem *qubo.Problem, options backends.Options, work int64) (*backends.Result, error) {
	if options.Start != nil && len(options.Start) != problem.Bits() {
		return nil, fmt.Errorf("the start has %d bits, but the problem has %d", len(options.Start), problem.Bits())
	}
	found, ctx := pool.New(ctx, problem, options)
	job := &crew.Job{
		Context: ctx, Threads: cmp.Or(max(options.Threads, 0), runtime.GOMAXPROCS(0)), MaxWork: work, Seed: options.Seed,
		Improved: func(s crew.Solution) { found.Offer(s.Positions) },
		Effort:   crew.Effort{Work: setUpWork(problem)},
		Ranking:  crew.Ranking{Top: max(options.Top, 1), All: options.All},
	}
	if options.Start != nil {
		start(job, factored.Of(problem), options.Start)
	}
	if job.Active() {
		explore(job, factored.Of(problem))
	}
	result := found.Finish("exact")
	if job.All && job.Finished && job.Count == crew.TooMany {
		return nil, errTooMany
	}
	report(result, job, problem, found)
	return result, nil
}

func start(job *crew.Job, p *factored.Problem, bits []bool) {
	if a := p.Decode(bits); p.Feasible(a) {
		job.Add(crew.Solution{Cost: p.Cost(a), Positions: a}, 0)
		job.Improved(job.Best[0])
	}
}

func explore(job *crew.Job, p *factored.Problem) {
	constrained := slices.ContainsFunc(p.Rules, func(rule factored.Rule) bool { return len(rule.Constraints) > 0 })
	if !constrained && len(p.Costs) > 0 {
		searchComponents(job, p, totalCost(p))
		return
	}
	scaler := scaled.NewScaler(p)
	tree.Search(job, p, scaler, scaler.Scale(totalCost(p), scaled.Limit))
}

func totalCost(p *factored.Problem) *factored.Expr {
	if len(p.Costs) == 1 {
		return p.Costs[0].Expr
	}
	total := &factored.Expr{}
	for _, cost := range p.Costs {
		total.Constant = total.Constant.Add(cost.Expr.Constant)
		for coef, factors := range cost.Expr.Terms.All() {
			total.Terms.Add(coef, factors...)
		}
		total.Lookups = append(total.Lookups, cost.Expr.Lookups...)
		total.Squares = append(total.Squares, cost.Expr.Squares...)
	}
	return total
}

// report adds to the pool's result what only the search knows.
func report(result *backends.Result, job *crew.Job, problem *qubo.Problem, found *pool.Pool) {
	result.Nodes, result.Pruned, result.Best = job.Nodes, job.Pruned, nil
	for _, s := range job.Best {
		result.Best = append(result.Best, backends.Sample{Bits: encode(problem, s.Positions), Energy: s.Cost.Float()})
	}
	if job.All && len(job.Best) > 0 {
		result.Count = max(job.Count, 1)
	}
	hasObjective := problem.Bare() != nil || len(factored.Of(problem).Costs) > 0
	switch {
	case !hasObjective && !job.All && len(job.Best) == job.Top:
		result.Stop = backends.TargetReached
	case job.Finished && len(job.Best) == 0:
		result.Status, result.Stop = backends.Infeasible, backends.Finished
	case job.Finished:
		result.Status, result.Stop = backends.Optimal, backends.Finished
	case result.Stop == backends.Finished:
		result.Stop = OutOfWork
	}
	if hasObjective && !job.Finished && job.Floor != nil {
		floor := *job.Floor
		if len(job.Best) > 0 {
			floor = number.Min(floor, job.Best[0].Cost)
		}
		if bound := found.Objective(roundDown(floor)); !math.IsInf(bound, 0) {
			result.Bound = &bound
		}
	}
}

// roundDown returns a float64 that is not written as more than n.
func roundDown(n number.Number) float64 {
	nearest := n.Float()
	if written, finite := number.FromFloat(nearest); finite && written.Cmp(n) > 0 {
		return math.Nextafter(nearest, math.Inf(-1))
	}
	return nearest
}

// encode also serves a bare QUBO, whose factored form has no Energy to complete.
func encode(problem *qubo.Problem, a factored.Assignment) []bool {
	if problem.Bare() == nil {
		return factored.Of(problem).Encode(a)
	}
	bits := make([]bool, len(a))
	for i, position := range a {
		bits[i] = position == 1
	}
	return bits
}
