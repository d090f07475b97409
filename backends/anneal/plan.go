package anneal

import (
	"cmp"
	"math"

	"github.com/quboc/quboc/backends"
	"github.com/quboc/quboc/backends/anneal/internal/kernel"
	"github.com/quboc/quboc/qubo"
)

const (
	// For options that state only the reads, or only the sweeps.
	defaultSweeps, defaultReads = 1000, 2 * kernel.Lanes

	shortestAnneal      = 32
	longestAnnealPerBit = 1000

	// maxSparseDegree is the most neighbours that a bit may have on average for recombining to pay.
	maxSparseDegree = 8
)

// job says how to anneal one batch.
type job struct {
	index  int
	reads  int // the lanes that count
	sweeps int
	span   span
	start  kernel.Start

	selects    bool // on the way, good reads take the place of bad ones
	recombines bool // at the end, the best read takes over the better parts of the others
	glimpses   bool // reads are offered while they are still warm, too
}

// plan is a sequence of jobs that depends on neither the threads nor the clock.
type plan struct {
	options backends.Options
	survey  survey
	sparse  bool
	// wantsWarm says that the answer need not be a local minimum: it may be the second best, or a weight may be too light.
	wantsWarm bool

	issued int
	runs   []int // how often each length has been issued; the lengths double from shortestAnneal
}

func newPlan(q *qubo.QUBO, options backends.Options, survey survey, constrained bool) *plan {
	p := &plan{
		options: options, survey: survey,
		sparse: 2*q.Couplers() <= maxSparseDegree*q.Bits(), wantsWarm: constrained || options.Top > 1,
	}
	for sweeps := int64(shortestAnneal); sweeps <= min(longestAnnealPerBit*int64(q.Bits()+1), math.MaxInt32); sweeps *= 2 {
		p.runs = append(p.runs, 0)
	}
	return p
}

func statesWork(options backends.Options) bool { return options.Reads > 0 || options.Sweeps > 0 }

// next returns the next job, if there is one.
func (p *plan) next() (job, bool) {
	next := job{index: p.issued, reads: kernel.Lanes, span: p.survey.focused, start: kernel.Start{Thinning: p.survey.thinning}}
	if statesWork(p.options) {
		p.followOptions(&next)
	} else {
		p.vary(&next)
	}
	if next.start.Bits != nil {
		next.span = next.span.lowerHalf()
	}
	p.issued++
	return next, next.reads > 0
}

// followOptions makes independent reads of the stated length.
func (p *plan) followOptions(j *job) {
	j.sweeps, j.start.Bits = cmp.Or(p.options.Sweeps, defaultSweeps), p.options.Start
	if p.options.Reads > 0 || p.options.Time == 0 {
		j.reads = min(j.reads, cmp.Or(p.options.Reads, defaultReads)-j.index*kernel.Lanes)
	}
}

// vary hedges, since no one length and method suits every problem. The first anneal of each length, and
// so the longest, uses the method that is best most often.
func (p *plan) vary(j *job) {
	level := p.nextLevel()
	run := p.runs[level]
	p.runs[level]++
	j.sweeps = shortestAnneal << level
	j.selects = run%4 < 2
	if p.sparse {
		// Selection makes the reads alike, which leaves less to recombine.
		j.selects, j.recombines = run%2 == 1, true
	}
	switch {
	case run%4 == 2:
		j.span, j.start.Thinning, j.glimpses = p.survey.wide, 0, p.wantsWarm
	case run%4 == 1 || j.index == 0:
		j.start.Bits = p.options.Start
	}
}

// nextLevel runs an anneal of four times the length half as often. Large problems need one long anneal,
// but in others the best solution lies in a narrow valley that only many short ones find. Luby, Sinclair
// and Zuckerman ("Optimal speedup of Las Vegas algorithms", 1993) give every length equal time; this
// leans to the long ones, so that the longest keeps about a quarter of it.
func (p *plan) nextLevel() int {
	chosen, least := 0, math.Inf(1)
	for level, runs := range p.runs {
		if due := math.Ldexp(float64(runs+1)*float64(runs+1), level); due <= least {
			chosen, least = level, due
		}
	}
	return chosen
}
