package auto

import (
	"context"
	"slices"
	"time"

	"github.com/quboc/quboc/backends"
	"github.com/quboc/quboc/backends/internal/pool"
	"github.com/quboc/quboc/backends/moves"
	"github.com/quboc/quboc/qubo"
)

// relay runs solvers one after another, each starting from the best so far, and makes one result of theirs.
// Once there is a proof, an error or a reason to stop, further stages are skipped.
type relay struct {
	ctx     context.Context // also ends when the time is up or the pool is satisfied
	problem *qubo.Problem
	options backends.Options
	started time.Time
	pool    *pool.Pool

	history []backends.Improvement
	stages  []*backends.Result
	answer  *backends.Result // the first stage to reach the best so far
	proof   *backends.Result
	err     error
}

func newRelay(ctx context.Context, problem *qubo.Problem, options backends.Options) *relay {
	r := &relay{problem: problem, options: options, started: time.Now()}
	options.Progress = nil
	r.pool, r.ctx = pool.New(ctx, problem, options)
	return r
}

func (r *relay) timed() bool { return r.options.Time > 0 }

func (r *relay) solved() bool { return r.answer != nil && solved(r.answer) }

// rest returns the options of a stage that gets a share of the time that is left, if time is limited.
func (r *relay) rest(share float64) backends.Options {
	options := r.options
	options.Progress = r.improve
	options.Seed += uint64(len(r.stages)) << 32 // or a solver's second stage would repeat its first
	if r.timed() {
		options.Time = max(time.Duration(share*float64(r.options.Time-time.Since(r.started))), 1)
	}
	if r.solved() {
		options.Start = r.answer.Best[0].Bits
	}
	return options
}

// trial returns the options of a short stage that owes nothing to the others.
func (r *relay) trial(reads, sweeps int) backends.Options {
	options := r.rest(0.05)
	options.Reads, options.Sweeps, options.Start, options.All = reads, sweeps, r.options.Start, false
	return options
}

// improve passes on a stage's improvement if it also beats the earlier stages.
func (r *relay) improve(step backends.Improvement) {
	if len(r.history) > 0 {
		last := r.history[len(r.history)-1]
		if last.Feasible && !step.Feasible || last.Feasible == step.Feasible && step.Energy >= last.Energy {
			return
		}
	}
	step.Elapsed = time.Since(r.started)
	r.history = append(r.history, step)
	if r.options.Progress != nil {
		r.options.Progress(step)
	}
}

// run runs a stage, and returns its result unless it was skipped or failed.
func (r *relay) run(solve backends.Solver, options backends.Options) *backends.Result {
	if r.err != nil || r.proof != nil || r.ctx.Err() != nil && len(r.stages) > 0 {
		return nil
	}
	result, err := solve(r.ctx, r.problem, options)
	if err != nil {
		r.err = err
		return nil
	}
	if result.Solver == "exact" && result.Stop == backends.Finished {
		r.proof = result
	}
	r.take(result)
	return result
}

func (r *relay) take(result *backends.Result) {
	r.stages = append(r.stages, result)
	for _, sample := range result.Best {
		r.pool.OfferBits(sample.Bits)
	}
	if result.Undercut != nil {
		r.pool.OfferBits(result.Undercut.Bits)
	}
	if r.answer == nil || compare(result, r.answer) < 0 {
		r.answer = result
	}
}

func (r *relay) finish(t traits) (*backends.Result, error) {
	hasPoint := func(stage *backends.Result) bool { return len(stage.Best) > 0 }
	if r.err == nil && !slices.ContainsFunc(r.stages, hasPoint) {
		var closest *backends.Result
		if closest, r.err = moves.Solve(r.ctx, r.problem, r.trial(4, t.movesSweeps()/10)); r.err == nil {
			r.take(closest)
		}
	}
	pooled := r.pool.Finish("")
	if r.err != nil {
		return nil, r.err
	}
	result := r.merge(pooled)
	result.History, result.Elapsed = r.history, time.Since(r.started)
	return &result, nil
}

// merge returns the result of the stage that gave the proof or the answer, with what the others add to it.
func (r *relay) merge(pooled *backends.Result) backends.Result {
	if r.proof != nil {
		result := *r.proof
		if result.Undercut = pooled.Undercut; len(result.Best) == 0 {
			result.Best = pooled.Best
		}
		return result
	}
	source := slices.IndexFunc(r.stages, func(stage *backends.Result) bool {
		return len(stage.Best) > 0 && slices.Equal(stage.Best[0].Bits, pooled.Best[0].Bits)
	})
	result := *r.answer
	if source >= 0 {
		result = *r.stages[source]
	}
	result.Status, result.Stop, result.Best, result.Undercut = pooled.Status, pooled.Stop, pooled.Best, pooled.Undercut
	if r.timed() && result.Stop == backends.Finished {
		result.Stop = backends.TimeUp
	}
	for _, stage := range r.stages {
		if stage.Bound != nil && (result.Bound == nil || r.pool.Objective(*stage.Bound) > r.pool.Objective(*result.Bound)) {
			result.Bound = stage.Bound
		}
	}
	return result
}
