package check

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/quboc/quboc/backends"
	"github.com/quboc/quboc/compiler"
	"github.com/quboc/quboc/compiler/check/internal/landscape"
)

const (
	// glance is the number of nodes for a first try at the ground energy alone. If that is enough, a check
	// that runs out of time among the ground states has still proved something.
	glance = 2000
	// groundGrace is the least time that the ground energy gets once the verdict is known.
	groundGrace = 10 * time.Second
	// mostListed is how many optima are asked for, to find one that is no ground state.
	mostListed = 10_000

	rescale = "Round or rescale the model's numbers. The solvers moves and exact do not use the QUBO, and are not affected."
)

// ground is the lowest state that is known.
type ground struct {
	land    *landscape.Landscape
	bits    []bool
	energy  float64
	settled bool // there is none lower
}

func (p *proof) startFromBest(land *landscape.Landscape) *ground {
	bits := slices.Clone(p.best.Bits)
	return &ground{land: land, bits: bits, energy: land.Settle(bits)}
}

// descend looks for lower states.
func (p *proof) descend(ctx context.Context, g *ground, nodes uint64) {
	if g.settled {
		return
	}
	search := g.land.NewSearch(landscape.OneLowest, g.energy-g.land.Step())
	search.MaxNodes = nodes
	g.settled = search.Run(ctx, func(bits []bool, energy float64) bool {
		g.bits, g.energy, search.Limit = slices.Clone(bits), energy, energy-g.land.Step()
		return true
	})
	p.Nodes += search.Nodes
}

// examineGround gives the verdict on a model that has a solution, unless time runs out.
func (p *proof) examineGround(ctx context.Context) error {
	g := p.startFromBest(p.land)
	if p.descend(ctx, g, glance); !p.solved {
		p.descend(ctx, g, math.MaxUint64)
	}
	c, err := p.takeCensus(ctx, g)
	if err != nil {
		return err
	}
	if p.solved {
		p.GroundStates = c.optima
	}
	if g.settled {
		p.GroundEnergy = &g.energy
		p.proved("The QUBO's ground energy is %s, over all 2^%d states.", decimal(g.energy), p.qubo.Bits())
	}
	switch {
	case c.rival != nil && (p.solved || g.settled):
		p.Counterexample = c.rival
		p.conclude(Unfaithful, p.accuse(c.rival, g), "")
		if c.rival.Solution.Feasible() && p.Faults == nil {
			p.Advice = rescale
		}
	case c.rival != nil:
		p.conclude(Undecided, fmt.Sprintf("%s %s But a lower state may exist.", whyStopped(ctx), p.accuse(c.rival, g)), trySmaller)
	case !p.solved:
		p.conclude(Undecided, whyStopped(ctx), trySmaller)
	case !c.complete:
		if c.optima > 0 {
			p.proved("Each ground state so far is an optimum: %d, counted by values.", c.optima)
		}
	case c.blurred:
		reason := "Rounding may move an energy by %.2g, and a state that is no optimum is closer to the optimum than that."
		p.conclude(Undecided, fmt.Sprintf(reason, p.Tolerance), rescale)
	default:
		p.proved("Every ground state is an optimum: %d, counted by values.", c.optima)
		return p.compareCounts(ctx, g)
	}
	return nil
}

// accuse says what is wrong with a state that is as low as an optimum.
func (p *proof) accuse(rival *Counterexample, g *ground) string {
	subject := "The lowest state found"
	if g.settled {
		subject = "A ground state"
	}
	var names []string
	asserts := true
	for _, breach := range rival.Solution.Broken {
		name := "the " + string(breach.Kind) + " " + breach.Name
		if breach.Kind == compiler.EncodingBreach {
			name = "the encoding of " + breach.Name
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		asserts = asserts && breach.Kind == compiler.AssertBreach
	}
	switch energy := decimal(rival.Energy); {
	case names == nil:
		return fmt.Sprintf("%s has the objective %s, not %s, yet in float64 its energy of %s is as low as an optimum's.",
			subject, rival.Solution.Objective, p.best.Solution.Objective, energy)
	case asserts || !p.solved:
		return fmt.Sprintf("%s, at energy %s, breaks %s.", subject, energy, listed(names))
	case rival.Energy < p.best.Energy-p.Tolerance:
		return fmt.Sprintf("%s breaks %s. Its energy is %s, below the %s of the best solution.", subject, listed(names), energy, decimal(p.best.Energy))
	default:
		return fmt.Sprintf("%s breaks %s. Its energy is %s, the same as that of the best solution.", subject, listed(names), energy)
	}
}

// countOptima returns 0 if time runs out.
func (p *proof) countOptima(ctx context.Context) (uint64, error) {
	result, err := p.solve(ctx, p.model.Problem, backends.Options{All: true, Start: p.best.Bits})
	if err != nil || result.Stop != backends.Finished {
		return 0, err
	}
	return result.Count, nil
}

// compareCounts finishes the proof: every ground state is an optimum, so equal counts make the sets equal.
func (p *proof) compareCounts(ctx context.Context, g *ground) error {
	optima, err := p.countOptima(ctx)
	if optima == 0 {
		return err
	}
	if optima == p.GroundStates {
		p.proved("The model has no other optimum.")
		p.conclude(Faithful, "The QUBO's ground states are exactly the model's optima.", "")
		return nil
	}
	p.conclude(Unfaithful, fmt.Sprintf("The model has %d optima, but %d are ground states.", optima, p.GroundStates), "")
	result, err := p.solve(ctx, p.model.Problem, backends.Options{Top: int(min(p.GroundStates+1, optima, mostListed))})
	if err != nil || result.Status != backends.Optimal {
		return err
	}
	for _, optimum := range result.Best {
		if p.land.Settle(optimum.Bits) > g.energy+p.Tolerance {
			p.Reason += " This one is not."
			p.Counterexample, err = p.judge(optimum.Bits)
			return err
		}
	}
	return nil
}
