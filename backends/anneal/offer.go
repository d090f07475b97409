package anneal

import (
	"slices"

	"github.com/quboc/quboc/internal/factored"
	"github.com/quboc/quboc/qubo"
)

// traits say how far a read's energy tells what the pool would make of it.
type traits struct {
	constrained bool // some reads may be infeasible
	hasSlack    bool // a feasible read may cost less than its energy, if its slack or auxiliary bits are off
	costless    bool // every feasible read costs 0
}

func traitsOf(problem *qubo.Problem) traits {
	if problem.Bare() != nil {
		return traits{}
	}
	terms := factored.Of(problem)
	return traits{
		constrained: len(terms.Rules) > 0 || slices.ContainsFunc(terms.Variables, func(v factored.Variable) bool { return v.Domain.Size() > 2 }),
		hasSlack:    terms.Energy.Bits > terms.Energy.Declared,
		costless:    len(terms.Costs) == 0,
	}
}

// handIn records a batch's reads and offers those that can matter: the pool's exact evaluation of one
// read can cost as much as many sweeps of all of them.
func (s *search) handIn(o *outcome) {
	for lane := range o.reads {
		s.pool.Record(o.Energies[lane], func() []bool { return o.Bits(lane) })
	}
	lanes := o.Ranking(o.reads)
	lowest := o.Energies[lanes[0]]
	record := s.handed == 1 || lowest < s.effort.best
	var offered uint32
	for rank, lane := range lanes {
		if (rank > 0 || !record) && !s.canMatter(o.Energies[lane]) {
			break
		}
		if offered>>lane&1 == 0 {
			s.pool.OfferBits(o.Bits(lane))
			offered |= o.Twins(lane)
		}
	}
	s.effort.add(o, lowest)
	s.longest = max(s.longest, o.sweeps)
}

// canMatter reports whether a read with this energy may be a solution that the pool would keep.
func (s *search) canMatter(energy float64) bool {
	cutoff, full := s.pool.Cutoff()
	switch {
	case s.traits.costless && full:
		return false
	case s.traits.hasSlack:
		return true
	case s.traits.costless:
		return energy < 1e-6
	}
	return !full || energy < cutoff.Float()
}

func (s *search) hasSolutions() bool {
	_, full := s.pool.Cutoff()
	return full
}
