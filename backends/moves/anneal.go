package moves

import (
	"math"
	"math/rand/v2"

	"github.com/quboc/quboc/backends/moves/internal/ledger"
	"github.com/quboc/quboc/internal/factored"
)

// An anneal runs in stages, each at one temperature, and a stage in rounds, after each of which the
// constraints' weights adapt. All are measured in the ledger's work, never by the clock.
const (
	moveWork      = 12 // of making up any move
	leastRound    = 1000
	stagesPerRead = 200
	mostStage     = 400_000
)

var (
	firstShare  = 0.1 // of the uphill moves, taken at the start
	lastClimbs  = 0.05
	boostShare  = 0.1
	boostMemory = 50.0
	roundWork   = 30.0
	levelRate   = 1.05
	levelDown   = 1.05
	curve       = 1.0
)

const quenchFrom = 0.98

// task describes one anneal.
type task struct {
	seed  uint64
	work  int64      // its length, unless moves is set
	moves int64      // its exact length
	betas [2]float64 // on the problem's scale, or zeros
	start factored.Assignment
}

// annealer runs one anneal after another. The energy of a point is its cost plus level times its weighted violations.
type annealer struct {
	walker
	records    records
	thermostat thermostat
	mix        mix

	task        task
	moves       int64
	temperature float64
	level       float64
	steepest    float64 // the largest change of cost that a move was seen to make
	wasFeasible bool    // at some time in this round
	rounds      int
}

func newAnnealer(plan *ledger.Plan, m *menu, top int) *annealer {
	l := ledger.New(plan)
	return &annealer{walker: walker{Ledger: l, menu: m}, records: records{Ledger: l, top: top}}
}

// run anneals. After each stage it asks the supervisor whether to go on, and how far it should at least have come.
func (a *annealer) run(t task, supervise func() (progress float64, goOn bool)) {
	a.begin(t)
	for progress := 0.0; progress < 1 && len(a.Slots) > 0 && !a.records.complete(); {
		began, movesBefore := a.Work, a.moves
		a.stage(progress)
		least, goOn := supervise()
		if !goOn {
			break
		}
		advance := float64(a.Work-began) / float64(t.work)
		if t.moves > 0 {
			advance = float64(a.moves-movesBefore) / float64(t.moves)
		}
		advance = max(advance, least-progress)
		if progress += advance; t.moves > 0 && least < 1 {
			progress = float64(a.moves) / float64(t.moves)
		}
		keep := max(0.5, 1-advance*stagesPerRead/2)
		a.temperature = a.temperatureAt(progress)
		a.thermostat.fade(keep)
		a.mix.rebalance(max(keep, 0.9))
	}
}

func (a *annealer) begin(t task) {
	a.task, a.random, a.mix = t, generator(t.seed), newMix(a.kinds)
	a.moves, a.rounds = 0, 0
	a.Reset(a.Start(t.start, rand.New(&a.random)))
	a.records.reset()
	a.records.consider(true)
	a.survey()
	a.temperature = 0
	a.temperature = a.temperatureAt(0)
}

// survey prices some moves without taking them, to learn the first level and temperature.
func (a *annealer) survey() {
	var costs, penalties [64]float64
	var costSize, penaltySize float64
	for i := 0; i < len(costs) && len(a.kinds) > 0; i++ {
		if a.nudge(a.anySlot()) {
			costs[i], penalties[i] = a.Price()
			costSize, penaltySize = costSize+math.Abs(costs[i]), penaltySize+math.Abs(penalties[i])
		}
		a.Undo()
	}
	a.level, a.steepest = 1, 0
	if costSize > 0 {
		a.level = costSize / max(penaltySize, 1)
	}
	a.thermostat.reset()
	for i, cost := range costs {
		a.steepest = max(a.steepest, math.Abs(cost))
		if climb := math.Abs(cost + a.level*penalties[i]); climb > 0 {
			a.thermostat.observe(climb)
		}
	}
}

// temperatureAt follows the stated betas if there are any. Else the share of uphill moves that are taken
// falls geometrically, to where hardly one in a sweep is. An anneal from a given start begins halfway down.
func (a *annealer) temperatureAt(progress float64) float64 {
	if first, last := a.task.betas[0], a.task.betas[1]; first > 0 {
		return 1 / (first * math.Pow(last/first, min(progress, 1)) * a.Unit())
	}
	if progress >= quenchFrom {
		return 0
	}
	if a.task.start != nil {
		progress = (1 + progress) / 2
	}
	lastShare := min(lastClimbs/float64(len(a.Slots)), firstShare/10)
	return a.thermostat.temperature(firstShare*math.Pow(lastShare/firstShare, math.Pow(progress, curve)), a.temperature)
}

func (a *annealer) stage(progress float64) {
	work, moves := min(a.task.work/stagesPerRead, mostStage), int64(math.MaxInt64)
	if a.task.moves > 0 {
		work, moves = mostStage, min(a.moves+a.task.moves/stagesPerRead+1, a.task.moves)
	}
	round := max(leastRound, min(int64(roundWork)*int64(len(a.Slots)), mostStage))
	for end := a.Work + work; ; {
		a.round(round, moves)
		a.reweigh(progress)
		if a.Work >= end || a.moves >= moves || a.records.complete() {
			return
		}
	}
}

// round gives each kind of move its share of some work.
func (a *annealer) round(work, mostMoves int64) {
	a.wasFeasible = len(a.Violated()) == 0
	for i := range a.mix {
		r := &a.mix[i]
		r.credit = min(r.credit, 0) + int64(r.share*float64(work))
		began := a.Work
		for a.Work-began < r.credit && a.moves < mostMoves && (r.kind != mend || len(a.Violated()) > 0) {
			if a.try(r.kind) {
				r.taken++
			}
		}
		r.credit -= a.Work - began
		r.spent += float64(a.Work - began)
	}
}

// try makes one move by the rule of Metropolis et al. (1953), and reports whether it changed the energy.
func (a *annealer) try(k kind) bool {
	a.moves++
	a.Work += moveWork
	repairs, ok := a.propose(k)
	allowed := a.temperature * a.random.exponential()
	for ; ok; repairs-- {
		cost, penalty := a.Price()
		a.steepest = max(a.steepest, cost)
		climb, worsened := cost+a.level*penalty, int32(none)
		if climb > allowed && repairs > 0 {
			worsened = a.Worsened(uint32(a.random.Uint64()))
		}
		if worsened != none {
			a.Work += moveWork
			ok = a.repair(worsened)
			continue
		}
		if climb > 0 {
			a.thermostat.observe(climb)
		}
		if climb > allowed {
			break
		}
		a.Commit()
		a.wasFeasible = a.wasFeasible || len(a.Violated()) == 0
		a.records.consider(climb >= 0)
		return climb != 0
	}
	a.Undo()
	return false
}

// reweigh adapts the weights of the constraints. One that stays violated grows heavier and then slowly forgets,
// as in the breakout method (Morris, 1993). The level of all of them together keeps the walk along the
// border of the feasible region, where the optimum is.
func (a *annealer) reweigh(progress float64) {
	const relaxEvery = 8
	a.Boost(boostShare)
	if a.rounds++; a.rounds%relaxEvery == 0 {
		a.Relax(1 - relaxEvery/boostMemory)
	}
	switch {
	case a.steepest == 0 || a.Constraints() == 0:
	case a.wasFeasible:
		a.level = max(a.level/levelDown, a.steepest*0x1p-64)
	default:
		a.level = min(a.level*levelRate, a.steepest*math.Exp2(2+10*progress))
	}
}
