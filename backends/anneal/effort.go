package anneal

import "math"

// Work is counted as the kernel counts it, in about the cycles of a vector kernel.
const (
	maxWork = 3e9
	minWork = 2e7

	// A search has settled when it has found its best this many times more, and has worked this many
	// times as long as it took to find it.
	settledRepeats, settledFactor = 6, 30

	// A large problem must not settle on an early plateau, and a small one stops soon even without a solution.
	minSweepsPerBit, maxSweepsPerBitSquared = 10, 100
)

// effort tells when a search without a stated time or work has done enough. It never reads the clock.
type effort struct {
	work, sweeps int64
	best         float64
	workToBest   int64
	repeats      int
}

// add counts a batch, with the lowest energy that it reached.
func (e *effort) add(work int64, sweeps int, lowest float64) {
	first := e.work == 0
	e.work, e.sweeps = e.work+work, e.sweeps+int64(sweeps)
	switch rounding := float64(1e-12 * math.Abs(e.best)); {
	case first || lowest < e.best-rounding:
		e.best, e.workToBest, e.repeats = lowest, e.work, 0
	case lowest <= e.best+rounding:
		e.repeats++
	}
}

func (e *effort) enough(bits int, solved bool) bool {
	size := int64(bits + 1)
	settled := solved && e.repeats >= settledRepeats && e.work >= settledFactor*e.workToBest && e.sweeps >= minSweepsPerBit*size
	exhausted := float64(e.sweeps) >= maxSweepsPerBitSquared*float64(size*size)
	return e.work >= maxWork || e.work >= minWork && (settled || exhausted)
}
