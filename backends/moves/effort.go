package moves

import (
	"math"
	"math/rand/v2"

	"github.com/quboc/quboc/backends"
	"github.com/quboc/quboc/internal/factored"
)

// Amounts of the ledger's work. A core does some hundreds of millions in a second.
const (
	shortestRead = 50_000
	usualWork    = 200_000_000 // in all, when the options say nothing; up to three times as much while there is no solution
	leastWork    = 4_000_000
)

const (
	cachedSize  = 300_000 // terms beyond which each step of work takes longer
	usualSweeps = 1000
	usualReads  = 16
	agreement   = 5 // reads that must end at the best cost for the search to end early
)

// effort decides how long each read is and when there have been enough.
//
// Nobody knows beforehand whether a problem wants many short anneals or one long one, so each read is
// longer than the last by a fixed factor. That wastes at most a constant share of the work on either kind.
type effort struct {
	options backends.Options
	start   factored.Assignment
	slots   int64
	first   float64 // the work of the first read
	growth  float64
	budget  int64

	spent, spentAtBest int64
	best               float64
	agreeing           int // reads that ended at best; 0 until there is a solution
}

func newEffort(options backends.Options, start factored.Assignment, slots, size int, choices int64, threads int) *effort {
	e := &effort{options: options, start: start, slots: int64(slots), growth: math.Sqrt2}
	e.budget = usualWork / min(1+int64(size)/cachedSize, 4)
	e.first = float64(min(shortestRead+500*choices+2*int64(size), e.budget/2))
	if options.Time > 0 {
		e.growth = math.Exp2(1 / float64(max(threads, 2)))
	}
	return e
}

// stated reports whether the options say how long a read is.
func (e *effort) stated() bool { return e.options.Reads > 0 || e.options.Sweeps > 0 }

// task returns the read with a given number, and whether there is one. It depends on nothing that was found.
func (e *effort) task(read int) (t task, ok bool) {
	t = task{seed: rand.NewPCG(e.options.Seed, uint64(read)).Uint64(), betas: e.options.BetaRange, style: styles[read%len(styles)]}
	if e.stated() || read/len(styles)%2 == 0 {
		t.start = e.start
	}
	if e.stated() {
		sweeps := int64(usualSweeps)
		if e.options.Sweeps > 0 {
			sweeps = min(int64(e.options.Sweeps), math.MaxInt64/2/max(e.slots, 1))
		}
		t.moves = max(sweeps*e.slots, 1)
		if e.options.Reads > 0 {
			return t, read < e.options.Reads
		}
		return t, read < usualReads || e.options.Time > 0
	}
	length := e.first * math.Pow(e.growth, float64(read))
	t.work = int64(min(length, 1<<60))
	withThisOne := (length*e.growth - e.first) / (e.growth - 1)
	return t, e.options.Time > 0 || withThisOne <= 3*usualWork
}

// enough takes note of the next read in order, and reports whether the search may end with it.
func (e *effort) enough(o *outcome) bool {
	e.spent += o.work
	switch {
	case !o.feasible:
	case e.agreeing == 0 || o.energy < e.best:
		e.best, e.agreeing, e.spentAtBest = o.energy, 1, e.spent
	case o.energy == e.best:
		e.agreeing++
	}
	if e.stated() || e.options.Time > 0 || e.agreeing == 0 {
		return false
	}
	settled := e.agreeing >= agreement && e.spent >= max(leastWork, 10*e.spentAtBest) && e.options.Target == nil
	return settled || e.spent >= e.budget
}
