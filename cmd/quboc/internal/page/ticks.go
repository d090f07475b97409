package page

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
)

// isDrawable is false for NaN, and for a number so large that the arithmetic of an axis might overflow.
func isDrawable(x float64) bool { return math.Abs(x) < 1e300 }

// smallestSpan is the least distance that an axis around these numbers can divide.
func smallestSpan(low, high float64) float64 {
	return max(1e-10*math.Abs(low), 1e-10*math.Abs(high), 1e-300)
}

// setRange gives an axis some room around the data, even if they are a single number.
func setRange(axis *plot.Axis, low, high float64) {
	room := max((high-low)/20, smallestSpan(low, high))
	if low == high {
		room = max(math.Abs(low)/100, 1)
	}
	axis.Min, axis.Max = low-room, high+room
}

// roundTicks marks multiples of 1, 2 or 5 times a power of ten.
type roundTicks struct{ whole bool }

func (t roundTicks) Ticks(low, high float64) []plot.Tick {
	const mostCharacters = 44 // of all labels, so that they do not touch
	var ticks []plot.Tick
	for _, intervals := range []float64{6, 3, 2} {
		ticks = t.atMost(intervals, low, high)
		characters := 0
		for _, tick := range ticks {
			characters += len(tick.Label)
		}
		if characters <= mostCharacters {
			break
		}
	}
	return ticks
}

func (t roundTicks) atMost(intervals, low, high float64) []plot.Tick {
	least := (high - low) / intervals
	if t.whole {
		least = max(least, 1)
	}
	power, factors := math.Pow(10, math.Floor(math.Log10(least))), []float64{1, 2, 5, 10, 20}
	step := power * factors[slices.IndexFunc(factors, func(factor float64) bool { return factor*power >= least })]
	var ticks []plot.Tick
	for k := math.Ceil(low / step); k*step <= high; k++ {
		ticks = append(ticks, plot.Tick{Value: k * step, Label: digits(k*step, 13)})
	}
	return ticks
}

// timeTicks marks the powers of ten on a logarithmic axis of seconds.
func timeTicks(low, high float64) []plot.Tick {
	var ticks []plot.Tick
	for exponent := -6; math.Pow10(exponent) <= high; exponent++ {
		seconds := math.Pow10(exponent)
		unit := min((exponent+6)/3, 2)
		if seconds >= low {
			ticks = append(ticks, plot.Tick{Value: seconds, Label: digits(math.Pow10(exponent+6-3*unit), 1) + []string{" µs", " ms", " s"}[unit]})
		}
	}
	return ticks
}
