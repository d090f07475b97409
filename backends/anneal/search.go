package anneal

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"time"

	"github.com/quboc/quboc/backends"
	"github.com/quboc/quboc/backends/anneal/internal/kernel"
	"github.com/quboc/quboc/backends/internal/pool"
	"github.com/quboc/quboc/qubo"
)

// search is one call of Solve.
type search struct {
	problem  *qubo.Problem
	options  backends.Options
	pool     *pool.Pool
	traits   traits
	deadline time.Time // zero without Options.Time
	graph    kernel.Graph
	spans    spans

	mutex   sync.Mutex
	issued  int              // batches given to threads
	handed  int              // batches handed in
	waiting map[int]*outcome // finished batches whose turn has not come
	over    bool             // later batches do not count
	effort  effort
	longest int
}

func newSearch(problem *qubo.Problem, options backends.Options) *search {
	s := &search{problem: problem, options: options, traits: traitsOf(problem), waiting: map[int]*outcome{}}
	if options.Time > 0 {
		s.deadline = time.Now().Add(options.Time)
	}
	return s
}

func (s *search) run(ctx context.Context, kernelName string) error {
	if s.options.Start != nil {
		s.pool.OfferBits(s.options.Start)
	}
	q, err := s.problem.Expand()
	if err != nil {
		return err
	}
	if s.graph = kernel.Load(ctx, q, kernelName, !s.traits.constrained); s.graph == nil {
		s.pool.OfferBits(make([]bool, q.Bits())) // there was no time for anything better
		return nil
	}
	first := s.graph.NewBatch()
	if beta := s.options.BetaRange; beta[0] > 0 {
		s.spans = givenSpans(beta)
	} else {
		s.spans = deriveSpans(ctx, first, s.options.Seed)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var threads sync.WaitGroup
	for range s.threads() - 1 {
		threads.Go(func() { s.work(ctx, stop, nil) })
	}
	s.work(ctx, stop, first)
	threads.Wait()
	return nil
}

// threads is never more than can run at once, since each holds a batch in memory.
func (s *search) threads() int {
	cores := runtime.GOMAXPROCS(0)
	return min(cmp.Or(s.options.Threads, cores), cores)
}

// work anneals batches until none is left. It calls stop when those under way are no longer wanted.
func (s *search) work(ctx context.Context, stop func(), batch kernel.Batch) {
	var pace time.Duration // of a sweep in this thread's last batch
	for {
		job, ok := s.take(ctx, pace)
		if !ok {
			return
		}
		if batch == nil {
			batch = s.graph.NewBatch()
		}
		began := time.Now()
		result := s.anneal(ctx, batch, job)
		pace = time.Since(began) / time.Duration(max(result.sweeps, 1))
		if s.finish(result) {
			stop()
		}
	}
}

// take returns the next job. The first is made even if ctx has ended, so that there is something to show.
func (s *search) take(ctx context.Context, pace time.Duration) (job, bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.over || ctx.Err() != nil && s.issued > 0 {
		return job{}, false
	}
	next, ok := s.plan(s.issued, pace)
	if ok {
		s.issued++
	}
	return next, ok
}

// finish hands in every outcome whose turn has come, and reports whether the search is over.
// Against the clock no order is kept, so that no good read waits for a long anneal.
func (s *search) finish(result *outcome) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	turn := result.index
	if s.options.Time > 0 {
		turn = s.handed
	}
	s.waiting[turn] = result
	for !s.over && s.waiting[s.handed] != nil {
		next := s.waiting[s.handed]
		delete(s.waiting, s.handed)
		s.handed++
		s.handIn(next)
		s.over = s.pool.Satisfied() || s.choosesEffort() && s.effort.enough(s.problem.Bits(), s.hasSolutions())
	}
	return s.over
}
