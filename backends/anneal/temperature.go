package anneal

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/quboc/quboc/backends/anneal/internal/kernel"
)

// Bounds on the coefficients say little about where a problem freezes: a range derived from them spends
// most of its sweeps far too hot or far too cold. So a short pilot run goes downhill, and the range
// follows from the rises that lead out of the local minima where it ends.
const (
	pilotSweeps = 4
	pilotRises  = 2048 // enough for a mean and a quantile

	// At the hot end a typical rise is climbed once in e^meltExponent tries, and at the cold end a small
	// one once in e^freezeExponent.
	meltExponent, freezeExponent = 3, 8
	smallQuantile                = 0.05
	// minRatio is the least by which the temperature falls, and linearRatio the most by which it falls evenly.
	minRatio, linearRatio = 4, 16
)

// span is the temperatures at which an anneal begins and ends.
type span struct {
	hot, cold float64
	given     bool // by Options.BetaRange
}

// at returns the temperature at a progress from 0 to 1. A given span is geometric, as in dwave-samplers.
// A derived one is linear, which serves best where all bits freeze at one scale, and tends to geometric
// as it widens over many scales.
func (s span) at(progress float64) float64 {
	fall := math.Log(s.hot) - math.Log(s.cold)
	if s.given || fall == 0 {
		return s.hot * math.Exp(-fall*progress)
	}
	power := min(1, math.Log(linearRatio)/fall)
	return s.hot * math.Pow(1+float64(progress*math.Expm1(-fall*power)), 1/power)
}

// lowerHalf is the span for reads that should remember their start.
func (s span) lowerHalf() span {
	if !s.given {
		s.hot = s.at(0.5)
	}
	return s
}

// survey is what a search knows of its problem before it begins.
type survey struct {
	focused  span // where most bits freeze
	wide     span // where any bit does
	thinning int  // for kernel.Start
}

// givenSurvey stands for the pilot run when the temperatures are given.
func givenSurvey(betaRange [2]float64) survey {
	given := span{hot: finite(1 / betaRange[0]), cold: finite(1 / betaRange[1]), given: true}
	return survey{focused: given, wide: given}
}

// pilot takes a batch downhill and surveys the local minima.
func pilot(ctx context.Context, batch kernel.Batch, seed uint64) survey {
	batch.Reset(ctx, seed, math.MaxUint64, kernel.Start{})
	for range pilotSweeps {
		batch.Sweep(ctx, 0)
	}
	var rises []kernel.Rise
	for lane := 0; lane < kernel.Lanes && len(rises) < pilotRises; lane++ {
		rises = append(rises, batch.Rises(lane)...)
	}
	return surveyOf(rises)
}

func surveyOf(rises []kernel.Rise) survey {
	var sizes []float64
	var disputedSet, disputedClear, all mean
	set := 0
	for _, rise := range rises {
		if rise.Set {
			set++
		}
		if rise.Size <= 0 {
			continue
		}
		sizes = append(sizes, rise.Size)
		all.add(rise.Size)
		if rise.Disputed && rise.Set {
			disputedSet.add(rise.Size)
		} else if rise.Disputed {
			disputedClear.add(rise.Size)
		}
	}
	if len(sizes) == 0 {
		return survey{focused: span{hot: 1, cold: 1}, wide: span{hot: 1, cold: 1}} // the energy is flat
	}
	slices.Sort(sizes)
	// Bits on which the minima agree need not melt, and the others melt by whichever way is easier.
	typical := min(disputedSet.value(), disputedClear.value(), all.value())
	// Where k bits are clear for each that is set, as in a one-hot group, there are k ways to disturb
	// it. Each must then be k times rarer.
	imbalance := math.Abs(math.Log(float64(set+1) / float64(len(rises)-set+1)))
	hot := finite(typical / (meltExponent + imbalance))
	cold := finite(min(sizes[int(smallQuantile*float64(len(sizes)))]/freezeExponent, hot/minRatio))
	return survey{
		thinning: max(bits.Len(uint(len(rises)/(set+1)))-2, 0),
		focused:  span{hot: hot, cold: cold},
		wide:     span{hot: finite(sizes[len(sizes)-1]), cold: min(cold, finite(sizes[0]/freezeExponent))},
	}
}

type mean struct{ sum, count float64 }

func (m *mean) add(value float64) { m.sum, m.count = m.sum+value, m.count+1 }

// value is infinite for the mean of nothing.
func (m mean) value() float64 {
	if m.count == 0 {
		return math.Inf(1)
	}
	return m.sum / m.count
}

// finite keeps a temperature where its logarithm exists.
func finite(temperature float64) float64 { return min(max(temperature, 0x1p-1020), math.MaxFloat64) }
