package check

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/quboc/quboc/compiler/check/internal/landscape"
	"github.com/quboc/quboc/internal/energy"
	"github.com/quboc/quboc/qubo"
)

// mostFaults is how many faults a report lists.
const mostFaults = 5

// tally is what a coefficient should be.
type tally struct{ sum, magnitude float64 }

// ledger has a tally for each coefficient of a QUBO, and for those that it lacks.
type ledger struct {
	qubo     *qubo.QUBO
	offset   tally
	linear   []tally
	couplers [][]tally // as the QUBO's rows
	absent   map[[2]int32]*tally
}

func newLedger(q *qubo.QUBO) *ledger {
	l := &ledger{qubo: q, linear: make([]tally, q.Bits()), couplers: make([][]tally, q.Bits()), absent: map[[2]int32]*tally{}}
	for row := range l.couplers {
		columns, _ := q.Row(row)
		l.couplers[row] = make([]tally, len(columns))
	}
	return l
}

func (l *ledger) at(low, high int32) *tally {
	if low == landscape.NoBit {
		return &l.offset
	}
	if low == high {
		return &l.linear[low]
	}
	columns, _ := l.qubo.Row(int(low))
	if k, found := slices.BinarySearch(columns, high); found {
		return &l.couplers[low][k]
	}
	key := [2]int32{low, high}
	if l.absent[key] == nil {
		l.absent[key] = &tally{}
	}
	return l.absent[key]
}

// each visits every coefficient as the QUBO has it, with its tally.
func (l *ledger) each(visit func(written landscape.Monomial, due tally)) {
	visit(landscape.Monomial{Low: landscape.NoBit, High: landscape.NoBit, Coef: l.qubo.Offset()}, l.offset)
	for row := range int32(len(l.linear)) {
		visit(landscape.Monomial{Low: row, High: row, Coef: l.qubo.Linear(int(row))}, l.linear[row])
		columns, coefs := l.qubo.Row(int(row))
		for k, column := range columns {
			visit(landscape.Monomial{Low: row, High: column, Coef: coefs[k]}, l.couplers[row][k])
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(l.absent), func(a, b [2]int32) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) }) {
		visit(landscape.Monomial{Low: key[0], High: key[1]}, *l.absent[key])
	}
}

// withSquaredProducts returns f's parts with each product's penalty as a square, since its pairs taken one
// by one give a bound below 0: ab - 2ay - 2by + 3y = (a + b - 2y - 1/2)²/2 - 1/8. It is the result that is
// compared with the QUBO, so this identity is checked as well.
func withSquaredProducts(f *energy.Function) []energy.Part {
	parts, products := slices.Clone(f.Parts), f.Products
	for i := range parts {
		part := &parts[i]
		if part.Role != energy.Auxiliary || part.Index >= 0 {
			continue
		}
		part.Form = energy.Form{}
		for _, p := range products[:part.AuxiliaryBits] {
			square := energy.Square{Coef: p.Weight / 2, Constant: -0.5, Lits: []energy.Lit{p.A, p.B, energy.Set(p.Bit)}, Coefs: []float64{1, 1, -2}}
			if p.A == p.B.Not() { // a + b is 1
				square.Constant, square.Lits, square.Coefs = 0.5, square.Lits[2:], square.Coefs[2:]
			}
			part.Squares, part.Constant = append(part.Squares, square), part.Constant-p.Weight/8
		}
		products = products[part.AuxiliaryBits:]
	}
	return parts
}

// compareExpansion multiplies the energy out anew. Where the QUBO differs by more than rounding, the
// difference becomes one more part of the energy.
func (p *proof) compareExpansion(ctx context.Context) error {
	ledger := newLedger(p.qubo)
	for i := range p.parts {
		for m := range landscape.Monomials(p.parts[i].Weight, &p.parts[i].Form) {
			if ctx.Err() != nil {
				return nil
			}
			t := ledger.at(m.Low, m.High)
			t.sum, t.magnitude = t.sum+m.Coef, t.magnitude+math.Abs(m.Coef)
		}
	}
	p.land = p.arrange(p.parts)
	difference := energy.Part{Role: energy.Cost, Weight: 1}
	ledger.each(func(written landscape.Monomial, due tally) {
		if excess := written.Coef - due.sum; math.Abs(excess) > p.land.Rounding()*due.magnitude {
			name := p.addDifference(&difference.Form, written.Low, written.High, excess)
			if len(p.Faults) < mostFaults {
				p.Faults = append(p.Faults, fmt.Sprintf("The QUBO's %s is %s, but the model's terms add up to %s.", name, decimal(written.Coef), decimal(due.sum)))
			}
		}
	})
	if p.Faults == nil {
		p.proved("The QUBO (%s, %s) is the sum of the model's costs and penalties.", counted(p.qubo.Bits(), "bit"), counted(p.qubo.Couplers(), "coupler"))
	} else {
		p.parts = append(slices.Clip(p.parts), difference)
		p.land = p.arrange(p.parts)
	}
	p.Tolerance = p.land.Tolerance()
	return nil
}

// addDifference adds to a coefficient of a form, and returns its name.
func (p *proof) addDifference(form *energy.Form, low, high int32, excess float64) string {
	switch low {
	case landscape.NoBit:
		form.Constant += excess
		return "offset"
	case high:
		form.Linear = append(form.Linear, energy.Term{Lit: energy.Set(low), Coef: excess})
		return fmt.Sprintf("coefficient of %s", p.qubo.Label(int(low)))
	}
	form.Pairs = append(form.Pairs, energy.Pair{A: energy.Set(low), B: energy.Set(high), Coef: excess})
	return fmt.Sprintf("coefficient of %s * %s", p.qubo.Label(int(low)), p.qubo.Label(int(high)))
}
