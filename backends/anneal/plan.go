package anneal

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/quboc/quboc/backends/anneal/internal/kernel"
)

const (
	defaultSweeps = 1000 // when only the reads are given, as in dwave-samplers
	firstSweeps   = 32
	// descentSweeps end an anneal at temperature 0, unless its temperatures were given.
	descentSweeps = 2
	// grace is how long an interrupted anneal may descend, so that its reads are worth showing.
	grace = 10 * time.Millisecond
)

// job is one batch of the plan.
type job struct {
	index  int
	reads  int // the lanes that count
	sweeps int
	span   span
	start  []bool
	until  time.Time // if set, the anneal lasts until then, whatever its sweeps
}

// outcome is a job done, or cut short.
type outcome struct {
	job
	*kernel.Reads
	work int64
}

func (s *search) exactWork() bool { return s.options.Reads > 0 || s.options.Sweeps > 0 }

func (s *search) choosesEffort() bool { return !s.exactWork() && s.options.Time == 0 }

// plan returns the job with the given index, if there is one. Pace is the time of a sweep, or 0 if unknown.
func (s *search) plan(index int, pace time.Duration) (job, bool) {
	next := job{index: index, reads: kernel.Lanes, span: s.spans.focused}
	if s.options.Start != nil && (s.exactWork() || index%2 == 0) {
		next.start, next.span = s.options.Start, next.span.lowerHalf()
	}
	if s.exactWork() {
		next.sweeps = cmp.Or(s.options.Sweeps, defaultSweeps)
		if s.options.Reads > 0 || s.options.Time == 0 {
			next.reads = min(kernel.Lanes, cmp.Or(s.options.Reads, 2*kernel.Lanes)-index*kernel.Lanes)
		}
		return next, next.reads > 0
	}
	next.sweeps = growingSweeps(index, s.problem.Bits())
	if left := time.Until(s.deadline); s.options.Time > 0 && left > grace && pace*time.Duration(next.sweeps) > left/3 {
		next.until = s.deadline.Add(-left / 50)
	}
	return next, true
}

// growingSweeps doubles every second batch. Whatever length a problem needs, the shorter anneals before
// it then cost only a few times as much.
func growingSweeps(index, bits int) int {
	return min((firstSweeps+index%2*firstSweeps/2)<<min(index/2, 24), 1000*(bits+1))
}

func (s *search) anneal(ctx context.Context, batch kernel.Batch, j job) *outcome {
	batch.Reset(ctx, s.options.Seed, uint64(j.index), j.start)
	descent := descentSweeps
	if j.span.given {
		descent = 0
	}
	descent = min(descent, j.sweeps)
	cooling, began := j.sweeps-descent, time.Now()
	j.sweeps = 0
	for ctx.Err() == nil {
		progress := float64(j.sweeps) / float64(max(cooling-1, 1))
		if !j.until.IsZero() {
			progress = float64(time.Since(began)) / float64(max(j.until.Sub(began), 1))
		}
		if progress > 1 || j.until.IsZero() && j.sweeps == cooling {
			break
		}
		batch.Sweep(ctx, j.span.at(progress))
		j.sweeps++
	}
	for ; descent > 0 && ctx.Err() == nil; descent-- {
		batch.Sweep(ctx, 0)
		j.sweeps++
	}
	if ctx.Err() != nil {
		descend(ctx, batch)
	}
	if !s.exactWork() && ctx.Err() == nil {
		batch.Recombine(ctx, batch.Reads().Ranking(j.reads), batch.Work()/2)
	}
	return &outcome{job: j, Reads: batch.Reads(), work: batch.Work()}
}

// descend takes interrupted reads downhill.
func descend(ended context.Context, batch kernel.Batch) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ended), grace)
	defer cancel()
	for range 2 * descentSweeps {
		batch.Sweep(ctx, 0)
	}
}

// effort decides when a search without options has done enough. It counts work and never reads the clock.
type effort struct {
	work, sweeps int64
	best         float64
	workToBest   int64
	repeats      int // later batches that reached best too
}

const (
	workBudget = 4e9
	minWork    = 3e7
)

func (e *effort) add(o *outcome, lowest float64) {
	first := e.work == 0
	e.work, e.sweeps = e.work+o.work, e.sweeps+int64(o.sweeps)
	switch {
	case first || lowest < e.best:
		e.best, e.workToBest, e.repeats = lowest, e.work, 0
	case lowest == e.best:
		e.repeats++
	}
}

func (e *effort) enough(bits int, solved bool) bool {
	settled := solved && e.repeats >= 6 && e.work >= max(30*e.workToBest, minWork)
	return settled || e.work >= workBudget || float64(e.sweeps) >= 100*math.Pow(float64(bits), 2)
}
