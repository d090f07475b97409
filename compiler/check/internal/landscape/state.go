package landscape

const unset = -1

// state is a partial assignment with its multipliers. Every change to a number is logged, so that going
// back restores it exactly.
type state struct {
	*Landscape
	values []int8  // 0, 1 or unset
	order  []int32 // the bits but for slack; the first free of them are unset
	place  []int32 // of each bit in order
	free   int

	base   float64 // the constant, linear terms and pairs of the fixed bits, less what the pairs have lent
	scale  float64 // bounds the magnitude of all that was lent on the way here
	fields []field
	sums   []sum
	loans  []float64 // for each pair; see shares

	log []change
}

// field is what setting a bit adds to the linear terms and pairs.
type field struct {
	fixed     float64 // with the free bits clear
	low, high float64 // with the free bits at their extremes
	cost      float64 // fixed, and what the pairs and bowls have lent to the bit
}

// sum is the inside of a bowl.
type sum struct {
	fixed     float64 // with the free bits clear
	low, high float64
	free      float64 // how many bits are
	tilt      float64 // the multiplier: each bit is lent this times its coefficient

	bottom float64 // as the last bound found it
}

type change struct {
	at  *float64
	old float64
}

type checkpoint struct{ free, changes int }

func newState(l *Landscape) state {
	bits := len(l.linear)
	s := state{
		Landscape: l, values: make([]int8, bits), place: make([]int32, bits), base: l.constant, scale: l.noisy,
		fields: make([]field, bits), sums: make([]sum, len(l.bowls)), loans: make([]float64, len(l.pairs)),
	}
	for bit, coef := range l.linear {
		s.fields[bit] = field{coef, coef, coef, coef}
		if !l.isSlack[bit] {
			s.values[bit], s.place[bit], s.order = unset, int32(len(s.order)), append(s.order, int32(bit))
		}
	}
	s.free = len(s.order)
	for _, p := range l.pairs {
		toA, toB, _ := p.shares(0)
		s.fields[p.a].cost += toA
		s.fields[p.b].cost += toB
		for _, bit := range [...]int32{p.a, p.b} {
			s.fields[bit].low += min(p.coef, 0)
			s.fields[bit].high += max(p.coef, 0)
		}
	}
	for i, b := range l.bowls {
		s.sums[i] = sum{fixed: b.constant, low: b.constant, high: b.constant}
	}
	for _, seats := range l.bowlsAt {
		for _, seat := range seats {
			sum := &s.sums[seat.bowl]
			sum.low, sum.high, sum.free = sum.low+min(seat.coef, 0), sum.high+max(seat.coef, 0), sum.free+1
		}
	}
	return s
}

// shares returns a linear function of the pair's bits that is nowhere above it, for a loan in 0..|coef|.
func (p *pair) shares(loan float64) (toA, toB, constant float64) {
	if p.coef > 0 {
		return loan, loan, -loan
	}
	return -loan, p.coef + loan, 0
}

func (s *state) add(to *float64, amount float64) {
	if amount != 0 {
		s.log = append(s.log, change{to, *to})
		*to += amount
	}
}

func (s *state) save() checkpoint { return checkpoint{s.free, len(s.log)} }

func (s *state) restore(c checkpoint) {
	for _, bit := range s.order[s.free:c.free] {
		s.values[bit] = unset
	}
	for i := len(s.log) - 1; i >= c.changes; i-- {
		*s.log[i].at = s.log[i].old
	}
	s.free, s.log = c.free, s.log[:c.changes]
}

// fix gives a free bit a value. It only moves bits in order that stand at or after the bit's place.
func (s *state) fix(bit int32, set bool) {
	s.free--
	last := s.order[s.free]
	s.order[s.place[bit]], s.place[last] = last, s.place[bit]
	s.order[s.free], s.place[bit] = bit, int32(s.free)
	if s.values[bit] = 0; set {
		s.values[bit] = 1
		s.add(&s.base, s.fields[bit].fixed)
	}
	for _, i := range s.pairsAt[bit] {
		p := &s.pairs[i]
		other := p.a + p.b - bit
		f := &s.fields[other]
		s.narrow(&f.low, &f.high, p.coef, set)
		if s.values[other] != unset {
			continue
		}
		lent, toB, constant := p.shares(s.loans[i])
		if other == p.b {
			lent = toB
		}
		if set {
			s.add(&f.fixed, p.coef)
			lent -= p.coef
		}
		s.add(&f.cost, -lent)
		s.add(&s.base, -constant)
	}
	for _, seat := range s.bowlsAt[bit] {
		sum := &s.sums[seat.bowl]
		s.narrow(&sum.low, &sum.high, seat.coef, set)
		if s.add(&sum.free, -1); set {
			s.add(&sum.fixed, seat.coef)
		}
	}
}

// narrow takes a term that has become fixed out of the range of a sum.
func (s *state) narrow(low, high *float64, coef float64, set bool) {
	size := coef
	if coef < 0 {
		size = -coef
	}
	if set == (coef > 0) {
		s.add(low, size)
	} else {
		s.add(high, -size)
	}
}
