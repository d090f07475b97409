// Package factoredtest makes small random problems, and solves them by plain enumeration.
package factoredtest

import (
	"cmp"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/quboc/quboc/internal/factored"
	"github.com/quboc/quboc/internal/number"
)

type generator struct {
	*rand.Rand
	problem *factored.Problem
	free    []factored.Var
}

// Random returns a problem of two to maxVariables variables with up to four values each. It mixes every
// kind of variable, cost and constraint, and has no Energy yet.
func Random(random *rand.Rand, maxVariables int) *factored.Problem {
	g := generator{Rand: random, problem: &factored.Problem{Maximize: random.IntN(2) == 0}}
	for count := 2 + g.IntN(maxVariables-1); len(g.free) < count; {
		g.addVariable()
	}
	for range g.IntN(3) {
		g.problem.Costs = append(g.problem.Costs, factored.Cost{Expr: g.cost()})
	}
	for i := range g.IntN(4) {
		rule := factored.Rule{Name: fmt.Sprint("c", i), Constraints: []factored.Constraint{g.constraint()}}
		g.problem.Rules = append(g.problem.Rules, rule)
	}
	return g.problem
}

func (g *generator) between(low, high int64) int64 { return low + g.Int64N(high-low+1) }

func (g *generator) addVariable() {
	v := factored.Var(len(g.problem.Variables))
	array := &factored.Array{Name: fmt.Sprint("v", v), First: v, Domain: factored.Bits}
	switch low := g.between(-1, 2); g.IntN(8) {
	case 0:
		array.Domain = factored.Spins
	case 1:
		array.Domain, array.Encoding = factored.Set([]int64{low, low + 2, low + 5}), factored.OneHotBits
	case 2, 3, 4:
		array.Domain = factored.Interval(low, low+g.between(0, 3))
		array.Encoding = factored.OneHotBits + factored.Encoding(g.IntN(4))
	}
	g.problem.Arrays = append(g.problem.Arrays, array)
	g.problem.Variables = append(g.problem.Variables, factored.Variable{Array: array, Domain: array.Domain})
	if array.Domain.Size() > 1 {
		g.free = append(g.free, v)
	}
}

// some returns between least and most different variables, in order.
func (g *generator) some(least, most int) []factored.Var {
	g.Shuffle(len(g.free), func(i, j int) { g.free[i], g.free[j] = g.free[j], g.free[i] })
	return slices.Sorted(slices.Values(g.free[:min(least+g.IntN(most-least+1), len(g.free))]))
}

func (g *generator) literals(least, most int) []factored.Factor {
	var literals []factored.Factor
	for _, v := range g.some(least, most) {
		literal := factored.Is(v, g.Int64N(g.problem.Domain(v).Size()))
		if g.IntN(4) == 0 {
			literal = literal.Not()
		}
		literals = append(literals, literal)
	}
	return literals
}

// wholeSum returns terms and look-ups with whole coefficients.
func (g *generator) wholeSum() *factored.Expr {
	e := &factored.Expr{}
	for range 1 + g.IntN(4) {
		coef := number.Int(cmp.Or(g.between(-4, 4), 1))
		if g.IntN(6) == 0 {
			e.Lookups = append(e.Lookups, g.lookup(coef))
			continue
		}
		factors := g.literals(1, 1+g.IntN(3))
		for i, f := range factors {
			if g.problem.Domain(f.Var) != factored.Bits && g.IntN(3) > 0 {
				factors[i] = factored.ValueOf(f.Var)
			}
		}
		e.Terms.Add(coef, factors...)
	}
	return e
}

func (g *generator) lookup(coef number.Number) factored.Lookup {
	vars := g.some(1, 2)
	l, cols := factored.Lookup{Coef: coef, Row: vars[0], Col: factored.NoVar}, 1
	if len(vars) == 2 {
		l.Col, cols = vars[1], int(g.problem.Domain(vars[1]).Size())
	}
	entries := make([]number.Number, cols*int(g.problem.Domain(l.Row).Size()))
	for i := range entries {
		entries[i] = number.Int(g.between(-2, 5))
	}
	l.Table = factored.NewTable(cols, entries)
	return l
}

func (g *generator) cost() *factored.Expr {
	e := g.wholeSum()
	e.Constant = number.Int(g.between(-3, 3))
	if g.IntN(3) == 0 {
		e.Terms.Add(number.Int(g.between(1, 30)).Quo(number.Int(10)), g.literals(1, 2)...)
	}
	if g.IntN(3) == 0 {
		low := number.Int(g.between(-2, 3))
		square := factored.Square{Coef: number.Int(g.between(1, 3)), Inner: g.wholeSum(), Low: low, High: low}
		switch g.IntN(3) {
		case 0:
			square.High = low.Add(number.Int(g.between(1, 3)))
		case 1:
			square.Coef = square.Coef.Neg()
		}
		e.Squares = append(e.Squares, square)
	}
	return e
}

func (g *generator) constraint() factored.Constraint {
	c := factored.Constraint{Kind: factored.Kind(g.IntN(int(factored.Forbid) + 1))}
	switch c.Kind {
	case factored.OneHot, factored.AtMostOne:
		c.Literals = g.literals(2, 4)
	case factored.AllDifferent:
		g.fillAllDifferent(&c)
	case factored.Within, factored.NotEqual:
		c.Expr = g.wholeSum()
		bounds := g.problem.Bounds(c.Expr)
		low, _ := bounds.Low.Int64()
		high, _ := bounds.High.Int64()
		low = g.between(low, high)
		c.Low, c.High = number.Int(low), number.Int(low)
		if c.Kind == factored.Within && g.IntN(3) > 0 {
			c.High = number.Int(g.between(low, high))
		}
	case factored.Forbid:
		for range 1 + g.IntN(2) {
			c.Products = append(c.Products, g.literals(1, 6))
		}
	}
	return c
}

func (g *generator) fillAllDifferent(c *factored.Constraint) {
	open := map[int64]bool{}
	for _, v := range g.some(2, 4) {
		member := factored.Member{Var: v, Offset: g.between(0, 3) / 3}
		c.Members = append(c.Members, member)
		for position := range g.problem.Domain(v).Size() {
			open[g.problem.Domain(v).At(position)+member.Offset] = true
		}
	}
	if g.IntN(3) == 0 {
		c.Taken = []int64{g.between(0, 3)}
		delete(open, c.Taken[0])
	}
	c.Permutation = len(open) == len(c.Members)
}

// Assignments yields every assignment of p's variables, reusing one slice.
func Assignments(p *factored.Problem) iter.Seq[factored.Assignment] {
	return func(yield func(factored.Assignment) bool) {
		a := make(factored.Assignment, len(p.Variables))
		for yield(a) {
			v := 0
			for ; v < len(a) && a[v] == p.Variables[v].Domain.Size()-1; v++ {
				a[v] = 0
			}
			if v == len(a) {
				return
			}
			a[v]++
		}
	}
}

// Optima returns the lowest cost of p and the feasible assignments that have it: none if p is infeasible.
func Optima(p *factored.Problem) (lowest number.Number, optima []factored.Assignment) {
	for a := range Assignments(p) {
		if !p.Feasible(a) {
			continue
		}
		if cost := p.Cost(a); optima == nil || cost.Cmp(lowest) < 0 {
			lowest, optima = cost, []factored.Assignment{slices.Clone(a)}
		} else if cost.Equal(lowest) {
			optima = append(optima, slices.Clone(a))
		}
	}
	return lowest, optima
}
