package anneal

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"sync"
	"time"

	"github.com/quboc/quboc/backends"
	"github.com/quboc/quboc/backends/anneal/internal/kernel"
	"github.com/quboc/quboc/backends/internal/guard"
	"github.com/quboc/quboc/backends/internal/pool"
	"github.com/quboc/quboc/qubo"
)

// grace is how long a search that is told to stop may go on, to have something worth showing.
const grace = 15 * time.Millisecond

// search is one call of Solve.
type search struct {
	problem *qubo.Problem
	options backends.Options
	pool    *pool.Pool
	traits  traits
	started time.Time
	zero    float64 // the most that rounding can make of an energy of 0

	mutex   sync.Mutex
	plan    *plan
	handed  int              // outcomes handed in
	waiting map[int]*outcome // those whose turn has not come
	over    bool             // no later outcome counts
	lowest  float64          // of the energies offered
	effort  effort
	longest int
}

func (s *search) run(ctx context.Context, kernelName string) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	lingering, stopLingering := context.WithCancel(context.WithoutCancel(ctx))
	defer stopLingering()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, stopLingering) })()

	if s.options.Start != nil {
		if s.pool.OfferBits(s.options.Start); s.pool.Satisfied() {
			return nil
		}
	}
	graph, err := s.load(lingering, kernelName)
	if err != nil {
		return err
	}
	if graph == nil {
		s.pool.OfferBits(make([]bool, s.problem.Bits())) // there was no time for anything better
		return nil
	}
	batch := graph.NewBatch()
	known := givenSurvey(s.options.BetaRange)
	if s.options.BetaRange == [2]float64{} {
		known = pilot(ctx, batch, s.options.Seed)
	}
	s.zero = 1e-9 * (1 + math.Abs(graph.QUBO().Offset()))
	s.plan = newPlan(graph.QUBO(), s.options, known, s.traits.constrained)

	work := func(batch kernel.Batch, j job) {
		for more := true; more; j, more = s.take(ctx) {
			o := s.anneal(ctx, lingering, batch, j)
			s.assess(lingering, o)
			if s.finish(lingering, o) {
				stop()
				stopLingering()
			}
		}
	}
	// The first job is done even if ctx has ended. More threads than cores would only take memory.
	first, _ := s.plan.next()
	cores := runtime.GOMAXPROCS(0)
	guard.Parallel(min(cmp.Or(s.options.Threads, cores), cores), stop, func(thread int) {
		if thread == 0 {
			work(batch, first)
		} else if j, ok := s.take(ctx); ok {
			work(graph.NewBatch(), j)
		}
	})
	return nil
}

// load expands the problem and lays it out for the kernel. That cannot be interrupted, so if ctx ends
// first it is left to finish unheeded, and the graph is nil.
func (s *search) load(ctx context.Context, kernelName string) (kernel.Graph, error) {
	var graph kernel.Graph
	layOut := func() (err error) {
		defer guard.Recover(&err)
		q, err := s.problem.Expand()
		if err == nil && ctx.Err() == nil {
			graph = kernel.Load(q, kernelName, !s.traits.constrained)
		}
		return err
	}
	done := make(chan error, 1)
	go func() { done <- layOut() }()
	select {
	case err := <-done:
		return graph, err
	case <-ctx.Done():
		return nil, nil
	}
}

func (s *search) take(ctx context.Context) (job, bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.over || ctx.Err() != nil {
		return job{}, false
	}
	return s.plan.next()
}

// finish hands in every outcome whose turn has come, and reports whether the search is over.
// Against the clock no order is kept, so that no good read waits for a long anneal.
func (s *search) finish(ctx context.Context, o *outcome) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	turn := o.index
	if s.options.Time > 0 {
		turn = s.handed
	}
	s.waiting[turn] = o
	for !s.over && s.waiting[s.handed] != nil {
		s.handIn(ctx, s.waiting[s.handed])
		delete(s.waiting, s.handed)
		s.handed++
		_, solved := s.pool.Cutoff()
		choosesEffort := s.options.Time == 0 && !statesWork(s.options)
		s.over = s.pool.Satisfied() || choosesEffort && s.effort.enough(s.problem.Bits(), solved)
	}
	return s.over
}
