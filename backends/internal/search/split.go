package search

import (
	"github.com/quboc/quboc/backends/internal/search/scaled"
	"github.com/quboc/quboc/internal/factored"
)

// component is a part of a cost that shares no variable with the rest, as a problem of its own.
type component struct {
	vars    []factored.Var // in the whole problem
	problem factored.Problem
	cost    factored.Expr
}

// split returns the components of a cost, without its constant. Every variable is in one.
func split(p *factored.Problem, cost *factored.Expr) []*component {
	leaders := join(len(p.Variables), cost)
	var components []*component
	home, renamed := make([]*component, len(p.Variables)), make([]factored.Var, len(p.Variables))
	for v, variable := range p.Variables {
		leader := leaders.find(factored.Var(v))
		if home[leader] == nil {
			home[leader] = &component{}
			components = append(components, home[leader])
		}
		c := home[leader]
		home[v], renamed[v] = c, factored.Var(len(c.vars))
		c.vars, c.problem.Variables = append(c.vars, factored.Var(v)), append(c.problem.Variables, variable)
	}
	if len(components) > 1 {
		distribute(cost, renamed, func(v factored.Var) *factored.Expr { return &home[v].cost })
	}
	return components
}

// distribute copies each part of e, with its variables renamed, to the expression that one of them picks.
func distribute(e *factored.Expr, renamed []factored.Var, pick func(factored.Var) *factored.Expr) {
	var buffer []factored.Factor
	for coef, factors := range e.Terms.All() {
		buffer = append(buffer[:0], factors...)
		for i := range buffer {
			buffer[i].Var = renamed[buffer[i].Var]
		}
		pick(factors[0].Var).Terms.Add(coef, buffer...)
	}
	for _, l := range e.Lookups {
		to := pick(l.Row)
		if l.Row = renamed[l.Row]; l.Col != factored.NoVar {
			l.Col = renamed[l.Col]
		}
		to.Lookups = append(to.Lookups, l)
	}
	for _, square := range e.Squares {
		inner, some := &factored.Expr{Constant: square.Inner.Constant}, factored.Var(0)
		distribute(square.Inner, renamed, func(v factored.Var) *factored.Expr { some = v; return inner })
		square.Inner = inner
		pick(some).Squares = append(pick(some).Squares, square)
	}
}

// leaders is a union-find forest of variables.
type leaders []factored.Var

func (l leaders) find(v factored.Var) factored.Var {
	for l[v] != v {
		l[v] = l[l[v]]
		v = l[v]
	}
	return v
}

func (l leaders) unite(u, v factored.Var) { l[l.find(v)] = l.find(u) }

// join unites the variables that share a part of the cost.
func join(variables int, cost *factored.Expr) leaders {
	l := make(leaders, variables)
	for v := range l {
		l[v] = factored.Var(v)
	}
	for _, factors := range cost.Terms.All() {
		for _, f := range factors[1:] {
			l.unite(factors[0].Var, f.Var)
		}
	}
	for _, lookup := range cost.Lookups {
		if lookup.Col != factored.NoVar {
			l.unite(lookup.Row, lookup.Col)
		}
	}
	for _, square := range cost.Squares {
		vars := scaled.Variables(square.Inner)
		for _, v := range vars {
			l.unite(vars[0], v)
		}
	}
	return l
}
