package landscape

import "math"

// shaved takes more off a rise than rounding can have added to it.
const shaved = 1 - 1e-9

// headroom returns how far the limit is above the bound, with rounding errors counted in its favour.
func (s *Search) headroom() float64 {
	bound, heights := s.base, 0.0
	for _, bit := range s.order[:s.free] {
		cost := s.fields[bit].cost
		if s.rises[bit] = [2]float64{0, cost}; cost < 0 {
			s.rises[bit] = [2]float64{-cost, 0}
			bound += cost
		}
	}
	for i := range s.bowls {
		b, sum := &s.bowls[i], &s.sums[i]
		if sum.bottom = sum.fixed; sum.free > 0 {
			sum.bottom = b.bottom(sum.tilt, sum.low, sum.high)
			bound -= sum.tilt * (sum.bottom - sum.fixed)
		}
		heights += b.height(sum.bottom)
	}
	// Each logged change has rounded once, on a magnitude of at most scale.
	margin := Epsilon * float64(s.pieces+len(s.log)) * (s.scale + heights)
	return s.Limit + margin - (bound + heights)
}

// rise returns how much a bowl adds to the bound if its sum is kept within low..high.
func (b *bowl) rise(sum *sum, low, high float64) float64 {
	if low <= sum.bottom && sum.bottom <= high {
		return 0
	}
	moved := clamp(sum.bottom, low, high)
	return shaved*b.height(moved) - b.height(sum.bottom) - sum.tilt*(moved-sum.bottom)
}

// tighten fixes the bits that have a value that would lift the bound past the limit. It reports false if
// no state within the limit is left.
func (s *Search) tighten() bool {
	headroom := s.headroom()
	if headroom < 0 {
		s.blameRaised()
		return false
	}
	for i := range s.bowls {
		switch b, sum := &s.bowls[i], &s.sums[i]; {
		case sum.free == 0:
		case b.runs != nil:
			if !s.addGroupedRises(b, sum, headroom) {
				s.blame[i]++
				return false
			}
		default:
			s.addRises(b, sum, b.terms, sum.low, sum.high)
		}
	}
	for k := s.free - 1; k >= 0; k-- {
		bit := s.order[k]
		mustSet, mustClear := s.rises[bit][0] > headroom, s.rises[bit][1] > headroom
		if mustSet && mustClear {
			for _, seat := range s.bowlsAt[bit] {
				s.blame[seat.bowl] += 1 / float64(len(s.bowlsAt[bit]))
			}
			return false
		}
		if mustSet || mustClear {
			s.fix(bit, mustSet)
		}
	}
	return true
}

// addRises adds to each free bit what its values cost in a bowl whose sum lies in low..high.
func (s *Search) addRises(b *bowl, sum *sum, terms []term, low, high float64) {
	if low+b.widest <= sum.bottom && sum.bottom <= high-b.widest {
		return
	}
	for _, t := range terms {
		if s.values[t.bit] != unset {
			continue
		}
		raising, size := 1, math.Abs(t.coef)
		if t.coef < 0 {
			raising = 0
		}
		s.rises[t.bit][raising] += b.rise(sum, low+size, high)
		s.rises[t.bit][1-raising] += b.rise(sum, low, high-size)
	}
}

// extremes are the least and the greatest term of a run, of which exactly one is yet to be set.
type extremes struct {
	run         *run
	least, most float64
}

// addGroupedRises narrows a bowl's sum by the groups that the limit holds to exactly one bit. That is
// what bounds a sum of one-hot integers. It reports false if the bowl alone uses up the headroom.
func (s *Search) addGroupedRises(b *bowl, sum *sum, headroom float64) bool {
	low, high := sum.low, sum.high
	s.extremes = s.extremes[:0]
	for k := range b.runs {
		r := &b.runs[k]
		if !s.awaitsOne(r.group, headroom) {
			continue
		}
		e := extremes{r, math.Inf(1), math.Inf(-1)}
		for _, t := range r.terms {
			if s.values[t.bit] != unset {
				continue
			}
			if t.coef < 0 {
				low -= t.coef
			} else {
				high -= t.coef
			}
			if t.coef < e.least {
				e.least = t.coef
			}
			if t.coef > e.most {
				e.most = t.coef
			}
		}
		low, high, s.extremes = low+e.least, high+e.most, append(s.extremes, e)
	}
	if b.rise(sum, low, high) > headroom {
		return false
	}
	s.addRises(b, sum, b.loose, low, high)
	rest := s.extremes
	for k := range b.runs {
		r := &b.runs[k]
		if len(rest) == 0 || rest[0].run != r {
			s.addRises(b, sum, r.terms, low, high)
			continue
		}
		for _, t := range r.terms {
			if s.values[t.bit] == unset {
				s.rises[t.bit][1] += b.rise(sum, low-rest[0].least+t.coef, high-rest[0].most+t.coef)
			}
		}
		rest = rest[1:]
	}
	return true
}

// awaitsOne reports whether a group has no bit set, and exactly one in every state within the limit.
func (s *Search) awaitsOne(group int32, headroom float64) bool {
	b, sum := &s.bowls[group], &s.sums[group]
	return sum.fixed == -1 && sum.bottom == 0 && b.rise(sum, -1, -1) > headroom && (sum.high == 0 || b.rise(sum, 1, sum.high) > headroom)
}

// blameRaised blames a dead end on the bowls that can no longer reach their lowest value.
func (s *Search) blameRaised() {
	for i := range s.bowls {
		if sum := &s.sums[i]; sum.high <= -1 || sum.low >= s.bowls[i].band+1 {
			s.blame[i]++
		}
	}
}
