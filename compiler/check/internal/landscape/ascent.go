package landscape

// Any multipliers give a valid bound. Better ones come from coordinate ascent on the Lagrangian dual:
// each bowl and pair in turn gets the multiplier that is best for the others as they are (Wedelin, "An
// algorithm for large scale 0-1 integer programming", 1995). On a knapsack that is the linear
// programming bound, and on a permutation it reduces rows and columns.

import (
	"cmp"
	"math"
	"slices"
)

// breakpoint is the tilt below which a bit prefers the value that raises a bowl's sum, by size.
type breakpoint struct{ tilt, size float64 }

// selected is how many breakpoints are picked by a scan before the rest are sorted. One-hot bowls need two.
const selected = 3

func (s *Search) ascend() {
	for i := range s.bowls {
		if s.sums[i].free > 0 {
			s.tiltBowl(&s.bowls[i], &s.sums[i])
		}
	}
	for _, bit := range s.order[:s.free] {
		for _, i := range s.pairsAt[bit] {
			if p := &s.pairs[i]; p.a == bit && s.values[p.b] == unset {
				s.lendPair(p, &s.loans[i])
			}
		}
	}
}

func (s *Search) tiltBowl(b *bowl, sum *sum) {
	tilt := 0.0
	if sum.low < 0 || sum.high > b.band {
		s.breakpoints = s.breakpoints[:0]
		for _, t := range b.terms {
			if s.values[t.bit] == unset && t.coef != 0 {
				s.breakpoints = append(s.breakpoints, breakpoint{sum.tilt - s.fields[t.bit].cost/t.coef, math.Abs(t.coef)})
			}
		}
		tilt = b.bestTilt(sum.low, s.breakpoints)
	}
	change := tilt - sum.tilt
	if math.Abs(change) <= 1e-6*math.Abs(tilt) {
		return
	}
	s.add(&sum.tilt, change)
	s.add(&s.scale, math.Abs(change)*(sum.high-sum.low))
	for _, t := range b.terms {
		if s.values[t.bit] == unset {
			s.add(&s.fields[t.bit].cost, change*t.coef)
		}
	}
}

// bestTilt lowers the tilt, and so raises the sum that the bits prefer, until the tilt is the bowl's
// slope at that sum. Of equally good tilts it takes the middle, which leaves other bowls most to work with.
func (b *bowl) bestTilt(sum float64, points []breakpoint) float64 {
	upper := math.Inf(1)
	for k := 0; ; k++ {
		lower := math.Inf(-1)
		if k < len(points) {
			bringForward(points, k)
			lower = points[k].tilt
		}
		if below, above := b.slopes(sum); above >= lower || k == len(points) {
			return (clamp(below, lower, upper) + clamp(above, lower, upper)) / 2
		}
		sum, upper = sum+points[k].size, lower
	}
}

// bringForward puts the highest of points[k:] at k, given that it was called for each earlier k.
func bringForward(points []breakpoint, k int) {
	if k == selected {
		slices.SortFunc(points[k:], func(p, q breakpoint) int { return cmp.Compare(q.tilt, p.tilt) })
	}
	for i := k + 1; k < selected && i < len(points); i++ {
		if points[i].tilt > points[k].tilt {
			points[i], points[k] = points[k], points[i]
		}
	}
}

// lendPair moves the loan no further than it must. The best loans lie between those that bring each bit's cost to 0.
func (s *Search) lendPair(p *pair, loan *float64) {
	a, b := &s.fields[p.a].cost, &s.fields[p.b].cost
	first, second := -*a, -*b
	if p.coef < 0 {
		first = *a
	}
	if first > second {
		first, second = second, first
	}
	change := clamp(clamp(0, first, second), -*loan, math.Abs(p.coef)-*loan)
	if change == 0 {
		return
	}
	s.add(loan, change)
	s.add(b, change)
	if p.coef > 0 {
		s.add(a, change)
		s.add(&s.base, -change)
	} else {
		s.add(a, -change)
	}
}
