package penalty_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/quboc/quboc/compiler/internal/penalty"
	"github.com/quboc/quboc/internal/energy"
	"github.com/quboc/quboc/internal/factored"
	"github.com/quboc/quboc/internal/number"
)

// model writes a factored problem. Each statement's Origin is its place in order, from 1.
type model struct {
	factored.Problem
	statements factored.Origin
}

func (m *model) nextOrigin() factored.Origin {
	m.statements++
	return m.statements
}

func (m *model) declare(name string, domain *factored.Domain, encoding factored.Encoding, shape ...int) []factored.Var {
	array := &factored.Array{Name: name, Origin: m.nextOrigin(), First: factored.Var(len(m.Variables)), Domain: domain, Encoding: encoding}
	for _, length := range shape {
		array.Axes = append(array.Axes, factored.Axis{Len: length})
	}
	m.Arrays = append(m.Arrays, array)
	vars := make([]factored.Var, array.Len())
	for i := range vars {
		vars[i] = array.First + factored.Var(i)
		m.Variables = append(m.Variables, factored.Variable{Array: array, Domain: domain})
	}
	return vars
}

func (m *model) binary(name string, shape ...int) []factored.Factor {
	var literals []factored.Factor
	for _, v := range m.declare(name, factored.Bits, factored.SingleBit, shape...) {
		literals = append(literals, factored.Is(v, 1))
	}
	return literals
}

func (m *model) minimize(e *factored.Expr) {
	m.Costs = append(m.Costs, factored.Cost{Origin: m.nextOrigin(), Expr: e})
}

func (m *model) rule(name string, constraints ...factored.Constraint) *factored.Rule {
	m.Rules = append(m.Rules, factored.Rule{Name: name, Origin: m.nextOrigin(), Constraints: constraints})
	return &m.Rules[len(m.Rules)-1]
}

func (m *model) lower(t testing.TB) *factored.Problem {
	t.Helper()
	if warnings, err := penalty.Lower(&m.Problem, penalty.Limits{}); err != nil || warnings != nil {
		t.Fatal(warnings, err)
	}
	return &m.Problem
}

func (m *model) part(name string) energy.Part {
	return m.Energy.Parts[slices.IndexFunc(m.Energy.Parts, func(p energy.Part) bool { return p.Name == name })]
}

func num(value any) number.Number {
	n, err := number.Parse(fmt.Sprint(value))
	if err != nil {
		panic(err)
	}
	return n
}

func plus(e *factored.Expr, coef any, factors ...factored.Factor) *factored.Expr {
	e.Terms.Add(num(coef), sorted(factors)...)
	return e
}

func sorted(factors []factored.Factor) []factored.Factor {
	return slices.SortedFunc(slices.Values(factors), func(f, g factored.Factor) int { return cmp.Compare(f.Order(), g.Order()) })
}

func dot(factors []factored.Factor, coefs ...int) *factored.Expr {
	e := &factored.Expr{}
	for k, coef := range coefs {
		plus(e, coef, factors[k])
	}
	return e
}

func sum(factors []factored.Factor) *factored.Expr {
	return dot(factors, slices.Repeat([]int{1}, len(factors))...)
}

func values(vars []factored.Var) []factored.Factor {
	var factors []factored.Factor
	for _, v := range vars {
		factors = append(factors, factored.ValueOf(v))
	}
	return factors
}

func within(e *factored.Expr, low, high int) factored.Constraint {
	return factored.Constraint{Kind: factored.Within, Expr: e, Low: number.Int(low), High: number.Int(high)}
}

func oneHot(literals []factored.Factor) factored.Constraint {
	return factored.Constraint{Kind: factored.OneHot, Literals: literals}
}

func atMostOne(literals []factored.Factor) factored.Constraint {
	return factored.Constraint{Kind: factored.AtMostOne, Literals: literals}
}

func forbid(literals ...factored.Factor) factored.Constraint {
	return factored.Constraint{Kind: factored.Forbid, Products: [][]factored.Factor{sorted(literals)}}
}

func allDifferent(vars []factored.Var, permutation bool, taken ...int64) factored.Constraint {
	c := factored.Constraint{Kind: factored.AllDifferent, Permutation: permutation, Taken: taken}
	for _, v := range vars {
		c.Members = append(c.Members, factored.Member{Var: v})
	}
	return c
}

// lines groups the cells of a matrix with the given number of columns by a key in 0..count-1.
func lines(cells []factored.Factor, cols, count int, key func(r, c int) int, kind func([]factored.Factor) factored.Constraint) []factored.Constraint {
	groups := make([][]factored.Factor, count)
	for i, cell := range cells {
		k := key(i/cols, i%cols)
		groups[k] = append(groups[k], cell)
	}
	var constraints []factored.Constraint
	for _, group := range groups {
		if len(group) > 1 {
			constraints = append(constraints, kind(group))
		}
	}
	return constraints
}

func byRow(r, _ int) int    { return r }
func byColumn(_, c int) int { return c }

func table(rows, cols int, entry func(r, c int) int) *factored.Table {
	entries := make([]number.Number, rows*cols)
	for i := range entries {
		entries[i] = number.Int(entry(i/cols, i%cols))
	}
	return factored.NewTable(cols, entries)
}

func queens(n int) *model {
	m := &model{}
	q := m.binary("q", n, n)
	m.rule("column", lines(q, n, n, byColumn, oneHot)...).Weight = number.One
	m.rule("row", lines(q, n, n, byRow, oneHot)...).Weight = number.One
	m.rule("diagonal", slices.Concat(
		lines(q, n, 2*n-1, func(r, c int) int { return c - r + n - 1 }, atMostOne),
		lines(q, n, 2*n-1, func(r, c int) int { return r + c }, atMostOne),
	)...).Weight = number.Int(2)
	return m
}

func distance(r, c int) int { return min(max(r-c, c-r), 1) * (1 + (r+c+r*c)*37%101) }

func tour(n int, distance func(r, c int) int) *model {
	m, length, distances := &model{}, &factored.Expr{}, table(n, n, distance)
	stops := m.declare("tour", factored.Interval(0, int64(n-1)), factored.OneHotBits, n)
	m.rule("visit", allDifferent(stops, true))
	for i, stop := range stops {
		length.Lookups = append(length.Lookups, factored.Lookup{Coef: number.One, Table: distances, Row: stop, Col: stops[(i+1)%n]})
	}
	m.minimize(length)
	return m
}

// matrixTour is a tour as a triple sum over x[city, step].
func matrixTour(n int) *model {
	m, length := &model{}, &factored.Expr{}
	x := m.binary("x", n, n)
	m.rule("city", lines(x, n, n, byRow, oneHot)...)
	m.rule("step", lines(x, n, n, byColumn, oneHot)...)
	for from := range n {
		for to := range n {
			for step := 0; step < n && from != to; step++ {
				f, g := x[from*n+step], x[to*n+(step+1)%n]
				if from > to {
					f, g = g, f
				}
				length.Terms.Add(number.Int(distance(from, to)), f, g)
			}
		}
	}
	m.minimize(length)
	return m
}

func magic(n int) *model {
	m := &model{}
	square := m.declare("square", factored.Interval(1, int64(n*n)), factored.OneHotBits, n, n)
	m.rule("distinct", allDifferent(square, true))
	adds := func(line []factored.Factor) factored.Constraint { return within(sum(line), n*(n*n+1)/2, n*(n*n+1)/2) }
	m.rule("row", lines(values(square), n, n, byRow, adds)...)
	m.rule("column", lines(values(square), n, n, byColumn, adds)...)
	return m
}

func partition(n int) *model {
	m, numbers := &model{}, make([]int, n)
	for i := range numbers {
		numbers[i] = 1 + i*i%997
	}
	sides := values(m.declare("side", factored.Spins, factored.SingleBit, n))
	m.minimize(&factored.Expr{Squares: []factored.Square{{Coef: number.One, Inner: dot(sides, numbers...)}}})
	return m
}
