package landscape

// dominate applies the rule that no flip of one bit improves a lowest state (Hammer, Hansen and Simeone,
// "Roof duality, complementation and persistency in quadratic 0-1 optimization", 1984). It fixes the bits
// whose better value is the same whatever the free bits do, and reports false if a fixed bit has the worse.
func (s *Search) dominate() bool {
	tolerance := 2 * s.Tolerance()
	for k := len(s.order) - 1; k >= 0; k-- {
		bit := s.order[k]
		low, high := s.effect(bit)
		switch value := s.values[bit]; {
		case value == 1 && low > tolerance, value == 0 && high < -tolerance:
			return false
		case value != unset:
		case low > tolerance, s.Goal == OneLowest && low >= 0:
			s.fix(bit, false)
		case high < -tolerance, s.Goal == OneLowest && high <= 0:
			s.fix(bit, true)
		}
	}
	return true
}

// effect bounds how much higher the energy is with a bit set than with it clear.
func (s *Search) effect(bit int32) (low, high float64) {
	low, high = s.fields[bit].low, s.fields[bit].high
	for _, seat := range s.bowlsAt[bit] {
		b, sum := &s.bowls[seat.bowl], &s.sums[seat.bowl]
		least, most := sum.low, sum.high // of the sum without the bit
		switch value := s.values[bit]; {
		case value == 1:
			least, most = least-seat.coef, most-seat.coef
		case value == unset && seat.coef < 0:
			least -= seat.coef
		case value == unset:
			most -= seat.coef
		}
		if seat.coef < 0 {
			least, most = most, least
		}
		// A bowl is convex, so the effect is extreme at the ends.
		low += b.height(least+seat.coef) - b.height(least)
		high += b.height(most+seat.coef) - b.height(most)
	}
	return low, high
}
