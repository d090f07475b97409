package scaled

import (
	"slices"

	"github.com/quboc/quboc/backends/internal/search/store"
	"github.com/quboc/quboc/internal/factored"
)

// workPerExactPart is the price of exact arithmetic, which allocates.
const workPerExactPart = 100

// Exact bounds the expression over the open positions without rounding. It is a point once they are fixed.
func (f *Form) Exact(s *store.Store) factored.Span {
	r := residue{store: s, renamed: map[store.Var]store.Var{}}
	return r.problem.Bounds(r.of(f.Source))
}

// residue is what is left of an expression at a node, on variables that have only their open intervals.
type residue struct {
	store   *store.Store
	problem factored.Problem
	renamed map[store.Var]store.Var
}

func (r *residue) of(e *factored.Expr) *factored.Expr {
	s, left := r.store, &factored.Expr{Constant: e.Constant}
	s.Work += int64(workPerExactPart * (1 + e.Terms.Len() + len(e.Lookups)))
	var open []factored.Factor
	for coef, factors := range e.Terms.All() {
		if slices.ContainsFunc(factors, func(f factored.Factor) bool { return f.IsLiteral() && s.Truth(f) == store.False }) {
			continue
		}
		open = open[:0]
		for _, f := range factors {
			if !f.IsLiteral() {
				open = append(open, factored.ValueOf(r.rename(f.Var)))
			} else if s.Truth(f) == store.Open {
				open = append(open, f)
			}
		}
		if len(open) == 0 {
			left.Constant = left.Constant.Add(coef)
		} else {
			left.Terms.Add(coef, open...)
		}
	}
	for _, l := range e.Lookups {
		if !s.Fixed(l.Row) || l.Col != factored.NoVar && !s.Fixed(l.Col) {
			left.Lookups = append(left.Lookups, l)
			continue
		}
		entry := s.Low(l.Row) * int64(l.Table.Cols)
		if l.Col != factored.NoVar {
			entry += s.Low(l.Col)
		}
		left.Constant = left.Constant.Add(l.Coef.Mul(l.Table.Entries[entry]))
	}
	for _, square := range e.Squares {
		square.Inner = r.of(square.Inner)
		left.Squares = append(left.Squares, square)
	}
	return left
}

func (r *residue) rename(v store.Var) store.Var {
	name, known := r.renamed[v]
	if !known {
		name = store.Var(len(r.problem.Variables))
		r.renamed[v] = name
		domain := factored.Interval(factorRange(r.store, factored.ValueOf(v)))
		r.problem.Variables = append(r.problem.Variables, factored.Variable{Domain: domain})
	}
	return name
}

// Variables returns the variables of an expression, in order and once each.
func Variables(e *factored.Expr) []store.Var {
	vars := appendVariables(nil, e)
	slices.Sort(vars)
	return slices.Compact(vars)
}

func appendVariables(vars []store.Var, e *factored.Expr) []store.Var {
	for _, factors := range e.Terms.All() {
		for _, f := range factors {
			vars = append(vars, f.Var)
		}
	}
	for _, l := range e.Lookups {
		if vars = append(vars, l.Row); l.Col != factored.NoVar {
			vars = append(vars, l.Col)
		}
	}
	for _, square := range e.Squares {
		vars = appendVariables(vars, square.Inner)
	}
	return vars
}
