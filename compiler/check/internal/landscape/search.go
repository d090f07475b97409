package landscape

import (
	"context"
	"math"
)

// Goal says which of the states within the limit a search must not miss. It may visit others too.
type Goal uint8

// The goals.
const (
	AllLowest Goal = iota // each state within the Tolerance of the lowest
	OneLowest             // one of the lowest states
	AllStates             // every one
)

// longestLog is the number of logged changes from which multipliers stay as they are, to bound the memory.
const longestLog = 1 << 22

// Search visits the states of a Landscape whose energy is at most Limit, with their slack at its best.
// While it runs, Limit and MaxNodes may be lowered.
type Search struct {
	Goal     Goal
	Limit    float64
	MaxNodes uint64
	Nodes    uint64

	state
	ctx   context.Context
	visit func(bits []bool, energy float64) bool

	blame             []float64 // for each bowl, the dead ends that it has caused
	ascent, dominance record

	bits        []bool // scratch, as are the rest
	rises       [][2]float64
	urgency     []float64
	breakpoints []breakpoint
	extremes    []extremes
}

// record keeps a step that seldom helps from running at every node.
type record struct{ offers, tries, successes uint64 }

func (r *record) due() bool {
	r.offers++
	if r.tries > 100+20*r.successes && r.offers%32 != 0 {
		return false
	}
	r.tries++
	return true
}

// NewSearch returns a search that can be run once.
func (l *Landscape) NewSearch(goal Goal, limit float64) *Search {
	return &Search{
		Goal: goal, Limit: limit, MaxNodes: math.MaxUint64, state: newState(l),
		bits: make([]bool, len(l.linear)), rises: make([][2]float64, len(l.linear)),
		blame: make([]float64, len(l.bowls)), urgency: make([]float64, len(l.bowls)),
	}
}

// Run calls visit with each state, whose bits it must copy to keep. It reports whether the search was
// finished, and not ended by the context, by MaxNodes or by visit returning false.
func (s *Search) Run(ctx context.Context, visit func(bits []bool, energy float64) bool) bool {
	s.ctx, s.visit = ctx, visit
	return s.explore()
}

func (s *Search) explore() bool {
	for {
		if s.Nodes++; s.Nodes > s.MaxNodes || s.ctx.Err() != nil {
			return false
		}
		if !s.propagate() {
			return true
		}
		if s.free == 0 {
			return s.visitLeaf()
		}
		bit, set := s.choose()
		before := s.save()
		if s.fix(bit, set); !s.explore() {
			return false
		}
		s.restore(before)
		s.fix(bit, !set)
	}
}

func (s *Search) visitLeaf() bool {
	for bit, value := range s.values {
		s.bits[bit] = value == 1
	}
	energy := s.Settle(s.bits)
	return energy > s.Limit || s.visit(s.bits, energy)
}

// propagate fixes what bits it can, and reports false if no state is left.
func (s *Search) propagate() bool {
	if !s.tightenFully() {
		return false
	}
	if s.free > 0 && len(s.log) < longestLog && s.ascent.due() {
		free := s.free
		s.ascend()
		alive := s.tightenFully()
		if !alive || s.free < free {
			s.ascent.successes++
		}
		if !alive {
			return false
		}
	}
	if s.free > 0 && s.Goal != AllStates && s.dominance.due() {
		free := s.free
		if alive := s.dominate(); !alive || s.free < free {
			s.dominance.successes++
			return alive && s.tightenFully()
		}
	}
	return true
}

func (s *Search) tightenFully() bool {
	for {
		free := s.free
		if !s.tighten() {
			return false
		}
		if s.free == free || s.ctx.Err() != nil {
			return true
		}
	}
}

// choose picks the bit with the largest say in bowls that are nearly decided and have often caused a dead
// end (Boussemart, Hemery, Lecoutre and Sais, "Boosting systematic search by weighting constraints", 2004).
// Auxiliary bits come last, since the declared ones mostly decide them.
func (s *Search) choose() (best int32, set bool) {
	for i := range s.bowls {
		b, sum := &s.bowls[i], &s.sums[i]
		if s.urgency[i] = 0; sum.high > sum.low && (sum.low < -0.5 || sum.high > b.band+0.5) {
			s.urgency[i] = (1 + s.blame[i]) / (sum.high - sum.low)
		}
	}
	highest := math.Inf(-1)
	for _, bit := range s.order[:s.free] {
		score := 0.0
		for _, seat := range s.bowlsAt[bit] {
			score += s.urgency[seat.bowl] * math.Abs(seat.coef)
		}
		f := &s.fields[bit]
		score += 1e-6 * (f.high - f.low + math.Abs(f.cost)) / (1 + s.noisy)
		if int(bit) >= s.declared {
			score = -1 / (1 + score)
		}
		if score > highest || score == highest && bit < best {
			best, highest = bit, score
		}
	}
	return best, s.rises[best][1] <= s.rises[best][0]
}
