// Package lift restates a quadratic cost on a permutation matrix as look-ups over a permutation.
//
// The textbook QUBO of a tour or an assignment has a matrix of bits with one 1 in each row and column.
// Term by term, its cost has no useful bound. With a variable for each row, whose value is the column of
// its 1, the terms between two rows are one table, and the bounds for tours and assignments apply.
package lift

import (
	"cmp"
	"slices"

	"github.com/quboc/quboc/internal/factored"
)

// maxSparsity is the most entries that the tables may have for each term that they replace.
const maxSparsity = 16

// Lifting is a problem with the same solutions and costs as another. Its first variables are the rows.
type Lifting struct {
	Problem factored.Problem
	Cost    *factored.Expr

	grid
	renamed []factored.Var // of the variables outside the grid
	broken  bool           // a bit of the grid is used as more than a literal
}

// New returns the lifting of a problem with a cost, or nil if it has no such structure.
func New(p *factored.Problem, cost *factored.Expr) *Lifting {
	g, ok := chooseGrid(p, cost)
	if !ok {
		return nil
	}
	l := &Lifting{grid: g, renamed: make([]factored.Var, len(p.Variables))}
	array := &factored.Array{Domain: factored.Interval(0, int64(len(g.cols.constraints)-1)), Encoding: factored.OneHotBits}
	l.Problem.Variables = slices.Repeat([]factored.Variable{{Array: array, Domain: array.Domain}}, len(g.rows.constraints))
	for v, variable := range p.Variables {
		if g.rows.of[v] < 0 {
			l.renamed[v] = factored.Var(len(l.Problem.Variables))
			l.Problem.Variables = append(l.Problem.Variables, variable)
		}
	}
	l.Problem.Rules = []factored.Rule{{Constraints: l.constraints(p)}}
	if l.Cost = l.tabulate(cost); l.broken {
		return nil
	}
	return l
}

// chooseGrid turns the grid so that the cost joins the fewest pairs of rows: for a tour, rows are its steps.
func chooseGrid(p *factored.Problem, cost *factored.Expr) (grid, bool) {
	if cost.Terms.Len() == 0 {
		return grid{}, false
	}
	g, found := findGrid(p)
	if !found {
		return g, false
	}
	terms, pairs := g.survey(cost)
	if turned, ok := g.turned(); ok {
		if _, fewer := turned.survey(cost); fewer < pairs {
			g, pairs = turned, fewer
		}
	}
	return g, terms > 0 && pairs*len(g.cols.constraints)*len(g.cols.constraints) <= maxSparsity*terms
}

func (l *Lifting) constraints(p *factored.Problem) []factored.Constraint {
	rows, cols := len(l.rows.constraints), len(l.cols.constraints)
	distinct, missing := factored.Constraint{Kind: factored.AllDifferent}, factored.Constraint{Kind: factored.Forbid}
	implied := map[*factored.Constraint]bool{}
	for row, c := range l.rows.constraints {
		implied[c], distinct.Members = true, append(distinct.Members, factored.Member{Var: factored.Var(row)})
		present := make([]bool, cols)
		for _, f := range c.Literals {
			present[l.cols.of[f.Var]] = true
		}
		for col := range present {
			if !present[col] {
				missing.Products = append(missing.Products, []factored.Factor{factored.Is(factored.Var(row), int64(col))})
			}
		}
	}
	for _, c := range l.cols.constraints {
		implied[c] = c.Kind == factored.AtMostOne || rows >= cols
	}
	constraints := []factored.Constraint{distinct}
	if missing.Products != nil {
		constraints = append(constraints, missing)
	}
	for _, rule := range p.Rules {
		for i := range rule.Constraints {
			if !implied[&rule.Constraints[i]] {
				constraints = append(constraints, l.constraint(rule.Constraints[i]))
			}
		}
	}
	return constraints
}

// constraint may leave several literals on one variable, which the propagators allow.
func (l *Lifting) constraint(c factored.Constraint) factored.Constraint {
	c.Literals, c.Members, c.Products = l.factors(c.Literals), slices.Clone(c.Members), slices.Clone(c.Products)
	for i, m := range c.Members {
		c.Members[i].Var = l.variable(m.Var)
	}
	for i, product := range c.Products {
		c.Products[i] = l.factors(product)
	}
	if c.Expr != nil {
		c.Expr = l.expr(c.Expr)
	}
	return c
}

func (l *Lifting) expr(e *factored.Expr) *factored.Expr {
	lifted := &factored.Expr{Constant: e.Constant}
	for coef, factors := range e.Terms.All() {
		lifted.Terms.Add(coef, l.factors(factors)...)
	}
	for _, lookup := range e.Lookups {
		lookup.Row, lookup.Col = l.variable(lookup.Row), l.variable(lookup.Col)
		lifted.Lookups = append(lifted.Lookups, lookup)
	}
	for _, square := range e.Squares {
		square.Inner = l.expr(square.Inner)
		lifted.Squares = append(lifted.Squares, square)
	}
	return lifted
}

func (l *Lifting) factors(factors []factored.Factor) []factored.Factor {
	lifted := slices.Clone(factors)
	for i, f := range factors {
		if row := l.rows.of[f.Var]; row < 0 || !f.IsLiteral() {
			lifted[i].Var = l.variable(f.Var)
		} else if lifted[i] = factored.Is(factored.Var(row), int64(l.cols.of[f.Var])); f.At(nil, 1) == 0 {
			lifted[i] = lifted[i].Not()
		}
	}
	slices.SortFunc(lifted, func(a, b factored.Factor) int { return cmp.Compare(a.Order(), b.Order()) })
	return lifted
}

func (l *Lifting) variable(v factored.Var) factored.Var {
	if v == factored.NoVar {
		return v
	}
	l.broken = l.broken || l.rows.of[v] >= 0
	return l.renamed[v]
}

// Raise translates a solution of the original problem.
func (l *Lifting) Raise(a factored.Assignment) factored.Assignment {
	lifted := make(factored.Assignment, len(l.Problem.Variables))
	for v, position := range a {
		if row := l.rows.of[v]; row < 0 {
			lifted[l.renamed[v]] = position
		} else if position == 1 {
			lifted[row] = int64(l.cols.of[v])
		}
	}
	return lifted
}

// Lower translates a solution back.
func (l *Lifting) Lower(lifted factored.Assignment) factored.Assignment {
	a := make(factored.Assignment, len(l.renamed))
	for v := range a {
		if row := l.rows.of[v]; row < 0 {
			a[v] = lifted[l.renamed[v]]
		} else if lifted[row] == int64(l.cols.of[v]) {
			a[v] = 1
		}
	}
	return a
}
