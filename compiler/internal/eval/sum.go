package eval

// A model's largest sums have millions of terms. So the inside of sum(... for ...) is compiled to add
// itself to the running total, where ordinary code would allocate a polynomial for each term.

import (
	"github.com/quboc/quboc/compiler/internal/algebra"
	"github.com/quboc/quboc/compiler/internal/value"
	"github.com/quboc/quboc/internal/number"
	"github.com/quboc/quboc/internal/syntax"
)

// addend adds sign times an expression to a sum.
type addend func(m *Machine, sum *algebra.Sum, sign number.Number)

func (u *Unit) sum(e *syntax.Call) Code {
	add := u.summed(e.Args[0])
	return func(m *Machine) value.Value {
		sum := m.Sum()
		add(m, &sum, number.One)
		return sum.Value()
	}
}

// summed compiles the argument of sum.
func (u *Unit) summed(arg syntax.Expr) addend {
	c, ok := arg.(*syntax.Comprehension)
	if !ok {
		list := u.operand(arg)
		return func(m *Machine, sum *algebra.Sum, sign number.Number) {
			addLeaves(m, sum, sign, list.eval(m).AsList().Value())
		}
	}
	var body addend
	loop := u.Loop(c.Clauses, func() { body = u.addend(c.Body, true) })
	return func(m *Machine, sum *algebra.Sum, sign number.Number) {
		loop.Each(m, func() bool {
			body(m, sum, sign)
			return true
		})
	}
}

func addLeaves(m *Machine, sum *algebra.Sum, sign number.Number, v value.Value) {
	walk(m, v, func(leaf value.Value) bool {
		sum.Add(sign, leaf)
		return true
	})
}

// addend compiles a term of a sum. If flatten is set, a list counts as the sum of its items.
func (u *Unit) addend(expr syntax.Expr, flatten bool) addend {
	u.depth++
	defer func() { u.depth-- }()
	switch e := expr.(type) {
	case *syntax.Call:
		if e.Func.Name == "sum" && len(e.Args) == 1 && u.scope.functions["sum"] == nil {
			return u.summed(e.Args[0])
		}
	case *syntax.Binary:
		switch e.Steps[0].Op {
		case syntax.Add, syntax.Sub:
			return u.addedTerms(e)
		case syntax.Mul, syntax.Div:
			if !hasWholeDivision(e) {
				return u.addedProduct(e)
			}
		default:
		}
	}
	o := u.operand(expr)
	return func(m *Machine, sum *algebra.Sum, sign number.Number) {
		if v := o.eval(m); flatten && v.List() != nil {
			addLeaves(m, sum, sign, v)
		} else {
			sum.Add(sign, v)
		}
	}
}

func hasWholeDivision(e *syntax.Binary) bool {
	for _, s := range e.Steps {
		if s.Op == syntax.FloorDiv || s.Op == syntax.Mod {
			return true
		}
	}
	return false
}

func (u *Unit) addedTerms(e *syntax.Binary) addend {
	first, rest := u.addend(e.X, false), make([]addend, len(e.Steps))
	for i, s := range e.Steps {
		rest[i] = u.addend(s.Y, false)
	}
	return func(m *Machine, sum *algebra.Sum, sign number.Number) {
		first(m, sum, sign)
		for i, term := range rest {
			term(m, sum, sign.Mul(signOf(e.Steps[i].Op)))
		}
	}
}

func (u *Unit) addedProduct(e *syntax.Binary) addend {
	steps := u.steps(syntax.Mul, e.X, e.Steps)
	return func(m *Machine, sum *algebra.Sum, sign number.Number) {
		product := m.Product(sign)
		multiply(m, &product, steps)
		m.At = e.Span
		product.AddTo(sum)
	}
}
