package anneal

import (
	"context"
	"time"

	"github.com/quboc/quboc/backends/anneal/internal/kernel"
)

const (
	// descentSweeps at temperature 0 end an anneal, unless its temperatures were given.
	descentSweeps = 2

	// Selection is "go with the winners" (Aldous and Vazirani, 1994), a plain form of population annealing.
	// It begins once the reads have begun to settle, and leaves the copies some sweeps to part ways.
	selectedReads                 = kernel.Lanes / 4
	firstSelection, selectionStep = 0.2, 0.05
	minSweepsBetweenSelections    = 4

	glimpseStep = 1.0 / 8
)

// outcome is a job done, or cut short.
type outcome struct {
	job
	swept      int
	work       int64
	final      *kernel.Reads
	warm       []*kernel.Reads
	candidates []candidate
}

// anneal does a job. If ctx ends it only descends, for as long as lingering lasts.
func (s *search) anneal(ctx, lingering context.Context, batch kernel.Batch, j job) *outcome {
	o := &outcome{job: j}
	batch.Reset(lingering, s.options.Seed, uint64(j.index), j.start)
	descent := min(descentSweeps, j.sweeps)
	if j.span.given {
		descent = 0
	}
	s.cool(ctx, batch, o, j.sweeps-descent)
	if ctx.Err() != nil {
		descent = descentSweeps
	}
	for range descent {
		batch.Sweep(lingering, 0)
	}
	o.swept = min(o.swept+descent, j.sweeps)
	if j.recombines {
		batch.Recombine(ctx, batch.Work()/2)
	}
	o.final, o.work = batch.Reads(), batch.Work()
	return o
}

// cool sweeps from the hot end of the job's span to the cold end.
func (s *search) cool(ctx context.Context, batch kernel.Batch, o *outcome, sweeps int) {
	clock := s.hurry()
	nextSelection, nextGlimpse := firstSelection, 0.0
	for progress := 0.0; o.swept < sweeps && progress < 1 && ctx.Err() == nil; o.swept++ {
		progress = 1
		if sweeps > 1 {
			progress = max(float64(o.swept)/float64(sweeps-1), clock())
		}
		if o.glimpses && progress >= nextGlimpse {
			o.warm = append(o.warm, batch.Reads())
			nextGlimpse += glimpseStep
		}
		if o.selects && progress >= nextSelection {
			batch.Select(selectedReads)
			nextSelection = progress + max(selectionStep, minSweepsBetweenSelections/float64(sweeps))
		}
		batch.Sweep(ctx, o.span.at(progress))
	}
}

// hurry returns a function that gives the least progress that an anneal starting now must have made, in
// order to end a little before Options.Time. Stated work is never hurried.
func (s *search) hurry() func() float64 {
	if s.options.Time == 0 || statesWork(s.options) {
		return func() float64 { return 0 }
	}
	began := time.Now()
	allowed := max(0.97*float64(s.options.Time-began.Sub(s.started)), 1)
	return func() float64 { return min(float64(time.Since(began))/allowed, 1) }
}
