package eval

import (
	"math"

	"github.com/quboc/quboc/compiler/internal/algebra"
	"github.com/quboc/quboc/compiler/internal/value"
	"github.com/quboc/quboc/internal/number"
	"github.com/quboc/quboc/internal/syntax"
)

// step is an operand with the operator before it.
type step struct {
	operand
	op syntax.Op
}

// steps compiles a run of operators, giving the first operand the operator first.
func (u *Unit) steps(first syntax.Op, x syntax.Expr, rest []syntax.Step) []step {
	steps := []step{{u.operand(x), first}}
	for _, s := range rest {
		steps = append(steps, step{u.operand(s.Y), s.Op})
	}
	return steps
}

func (u *Unit) unary(e *syntax.Unary) Code {
	x := u.operand(e.X)
	if e.Op == syntax.Not {
		return func(m *Machine) value.Value { return not(m, x.eval(m)) }
	}
	steps := []step{{x, syntax.Add}}
	if e.Op == syntax.Neg {
		steps[0].op = syntax.Sub
	}
	return func(m *Machine) value.Value { return add(m, steps) }
}

func (u *Unit) binary(e *syntax.Binary) Code {
	switch op := e.Steps[0].Op; op {
	case syntax.Or, syntax.And:
		steps := u.steps(op, e.X, e.Steps)
		return func(m *Machine) value.Value { return connect(m, steps) }
	case syntax.Concat:
		steps := u.steps(op, e.X, e.Steps)
		return func(m *Machine) value.Value { return concat(m, steps) }
	case syntax.Range:
		steps := u.steps(op, e.X, e.Steps)
		return func(m *Machine) value.Value {
			low, high := steps[0].eval(m).AsInt(), steps[1].eval(m).AsInt()
			return numberRange(low, high+1, 1)
		}
	case syntax.Add, syntax.Sub:
		steps := u.steps(syntax.Add, e.X, e.Steps)
		return func(m *Machine) value.Value { return add(m, steps) }
	case syntax.Pow:
		steps := u.steps(op, e.X, e.Steps)
		return func(m *Machine) value.Value {
			base, exponent := numeric(steps[0].eval(m)), steps[1].eval(m)
			if exponent.IsSymbolic() {
				panic(value.Faultf("an exponent cannot depend on variables").
					WithHint("look the power up in a list, as in [2^k for k in range(n)][v]"))
			}
			m.At = e.Span
			return power(m, base, numeric(exponent).Num())
		}
	}
	steps := u.steps(syntax.Mul, e.X, e.Steps)
	return func(m *Machine) value.Value {
		product := m.Product(number.One)
		multiply(m, &product, steps)
		m.At = e.Span
		return product.Value()
	}
}

// numeric returns v, which must be a number or symbolic.
func numeric(v value.Value) value.Value {
	if !v.IsNumber() && !v.IsSymbolic() {
		panic(algebra.NotArithmetic(v))
	}
	return v
}

func signOf(op syntax.Op) number.Number {
	if op == syntax.Sub {
		return number.Int(-1)
	}
	return number.One
}

func add(m *Machine, steps []step) value.Value {
	total := number.Zero
	for i := range steps {
		v := steps[i].eval(m)
		switch {
		case !v.IsNumber():
			return addSymbols(m, total, v, steps[i:])
		case steps[i].op == syntax.Sub:
			total = m.Fit(total.Sub(v.Num()))
		default:
			total = m.Fit(total.Add(v.Num()))
		}
	}
	return value.Number(total)
}

// addSymbols carries on where add met the first value that is no number.
func addSymbols(m *Machine, total number.Number, first value.Value, steps []step) value.Value {
	sum := m.Sum()
	sum.Add(total, value.Int(1))
	sum.Add(signOf(steps[0].op), first)
	for i := 1; i < len(steps); i++ {
		sum.Add(signOf(steps[i].op), steps[i].eval(m))
	}
	return sum.Value()
}

func multiply(m *Machine, product *algebra.Product, steps []step) {
	for i := range steps {
		v := steps[i].eval(m)
		switch op := steps[i].op; op {
		case syntax.Mul:
			product.Mul(v)
		case syntax.Div:
			product.Mul(value.Number(number.One.Quo(divisor(v))))
		default:
			by, dividend := divisor(v), product.Value()
			if dividend.IsSymbolic() {
				panic(value.Faultf("%q needs numbers, but what it divides depends on variables", op).
					WithHint("declare ints q and r, with r in range(d), and constrain A == d * q + r"))
			}
			if op == syntax.Mod {
				*product = m.Product(dividend.Num().Mod(by))
			} else {
				*product = m.Product(m.Fit(dividend.Num().FloorQuo(by)))
			}
		}
	}
}

func divisor(v value.Value) number.Number {
	switch {
	case numeric(v).IsSymbolic():
		panic(value.Faultf("cannot divide by something that depends on variables").
			WithHint("multiply both sides of the comparison by it instead"))
	case v.Num().IsZero():
		panic(value.Faultf("division by zero"))
	}
	return v.Num()
}

func power(m *Machine, base value.Value, exponent number.Number) value.Value {
	if base.IsSymbolic() {
		if !exponent.IsWhole() || exponent.Sign() < 0 {
			panic(value.Faultf("variables can be raised only to a whole power that is not negative"))
		}
		return m.Power(base, value.Number(exponent).AsInt())
	}
	n := base.Num()
	if exponent.Sign() < 0 {
		n, exponent = number.One.Quo(divisor(base)), exponent.Neg()
	}
	if !exponent.IsWhole() {
		return rounded("this power", math.Pow(n.Float(), exponent.Float()))
	}
	if !n.IsZero() && n.Abs() != number.One {
		// BitLen may overstate the size, so this only spares the work on a result that is far too large.
		m.FitNumberBits(exponent.Float() * float64(n.BitLen()/4+1) / 2)
	}
	return value.Number(m.Fit(n.Pow(int64(value.Number(exponent).AsInt()))))
}

// rounded returns the result of a function that can only be computed in floating point.
func rounded(what string, f float64) value.Value {
	n, finite := number.FromFloat(f)
	if !finite {
		panic(value.Faultf("%s is not a finite real number", what))
	}
	return value.Number(n)
}

func concat(m *Machine, steps []step) value.Value {
	lists := make([]*value.List, len(steps))
	for i := range steps {
		lists[i] = steps[i].eval(m).AsList()
	}
	return value.NewList(itemsOf(m, lists...)...).Value()
}
