package moves

import (
	"math/rand/v2"

	"github.com/quboc/quboc/internal/factored"
	"github.com/quboc/quboc/internal/factored/factoredtest"
	"github.com/quboc/quboc/internal/number"
)

// families make random problems that are small enough to enumerate, one for each structure that moves look for.
var families = map[string]func(d *draft){
	"anything":     func(d *draft) { d.Problem = factoredtest.Random(d.Rand, 7) },
	"route":        (*draft).route,
	"assignment":   (*draft).assignment,
	"matrix":       (*draft).matrix,
	"overlapping":  (*draft).overlapping,
	"cardinality":  (*draft).cardinality,
	"many digits":  func(d *draft) { d.large("1234567890123457e-16") },
	"past float64": func(d *draft) { d.large("9007199254740993") },
	"past int64":   func(d *draft) { d.large("1000000000000000000000000000001") },
}

type draft struct {
	*rand.Rand
	*factored.Problem
	cost *factored.Expr
}

func generate(family string, seed uint64) *factored.Problem {
	d := newDraft(seed)
	families[family](d)
	return d.Problem
}

func newDraft(seed uint64) *draft {
	cost := &factored.Expr{}
	return &draft{rand.New(rand.NewPCG(seed, 1)), &factored.Problem{Costs: []factored.Cost{{Expr: cost}}}, cost}
}

func (d *draft) declare(count int, domain *factored.Domain, encoding factored.Encoding) []factored.Var {
	array := &factored.Array{Domain: domain, Encoding: encoding}
	vars := make([]factored.Var, count)
	for i := range vars {
		vars[i] = factored.Var(len(d.Variables))
		d.Variables = append(d.Variables, factored.Variable{Array: array, Domain: domain})
	}
	return vars
}

func (d *draft) require(c factored.Constraint) {
	d.Rules = append(d.Rules, factored.Rule{Constraints: []factored.Constraint{c}})
}

func (d *draft) coin() bool { return d.IntN(2) == 0 }

func (d *draft) coef() number.Number { return number.Int((1 + d.IntN(9)) * (1 - 2*d.IntN(2))) }

func (d *draft) table(rows, cols int, symmetric bool) *factored.Table {
	entries := make([]number.Number, rows*cols)
	for i := range entries {
		if entries[i] = number.Int(d.IntN(30)); symmetric && i%cols < i/cols {
			entries[i] = entries[i%cols*cols+i/cols]
		}
	}
	return factored.NewTable(cols, entries)
}

func (d *draft) lookUp(coef number.Number, table *factored.Table, row, col factored.Var) {
	d.cost.Lookups = append(d.cost.Lookups, factored.Lookup{Coef: coef, Table: table, Row: row, Col: col})
}

func (d *draft) allDifferent(vars []factored.Var, taken ...int64) {
	c := factored.Constraint{Kind: factored.AllDifferent, Taken: taken}
	for _, v := range vars {
		c.Members = append(c.Members, factored.Member{Var: v})
	}
	d.require(c)
}

// route is a path or a ring, perhaps with a spare stop, a cost at its first stop and an order between two.
func (d *draft) route() {
	const stops = 5
	size := stops + d.IntN(2)
	vars := d.declare(stops, factored.Interval(0, int64(size-1)), factored.OneHotBits)
	if d.IntN(5) > 0 {
		d.allDifferent(vars)
	}
	table, coef := d.table(size, size, d.coin()), d.coef()
	for i := range stops - d.IntN(2) {
		d.lookUp(coef, table, vars[i], vars[(i+1)%stops])
	}
	if d.coin() {
		d.lookUp(d.coef(), d.table(size, 1, false), vars[0], factored.NoVar)
	}
	if d.coin() {
		gap := &factored.Expr{}
		gap.Terms.Add(number.One, factored.ValueOf(vars[1]))
		gap.Terms.Add(number.Int(-1), factored.ValueOf(vars[3]))
		d.require(factored.Constraint{Kind: factored.Within, Expr: gap, Low: number.One, High: number.Int(size)})
		d.cost.Terms.Add(d.coef(), factored.Is(vars[2], 1), factored.Is(vars[4], 2).Not())
	}
}

func (d *draft) assignment() {
	size := 4 + d.IntN(2)
	vars := d.declare(4, factored.Interval(1, int64(size)), factored.OneHotBits)
	d.allDifferent(vars)
	table := d.table(size, size, d.coin())
	for _, row := range vars {
		for _, col := range vars {
			if row != col && d.IntN(4) > 0 {
				d.lookUp(d.coef(), table, row, col)
			}
		}
	}
}

// matrix has one-hot rows, columns of one or of at most one, and sparse or dense pair terms.
func (d *draft) matrix() {
	const rows = 3
	cols, kind := 3, factored.OneHot
	if d.coin() {
		cols, kind = 3+d.IntN(2), factored.AtMostOne
	}
	bits := d.declare(rows*cols, factored.Bits, factored.SingleBit)
	lines := make([][]factored.Factor, rows+cols)
	for i, v := range bits {
		if d.IntN(12) > 0 {
			lines[i/cols] = append(lines[i/cols], factored.Is(v, 1))
			lines[rows+i%cols] = append(lines[rows+i%cols], factored.Is(v, 1))
		}
	}
	for i, line := range lines {
		if len(line) > 1 && i < rows {
			d.require(factored.Constraint{Kind: factored.OneHot, Literals: line})
		} else if len(line) > 1 {
			d.require(factored.Constraint{Kind: kind, Literals: line})
		}
	}
	d.pairTerms(bits, 1+d.IntN(6))
}

func (d *draft) pairTerms(bits []factored.Var, oneIn int) {
	factor := func(v factored.Var) factored.Factor {
		if d.Domain(v) == factored.Spins {
			return factored.ValueOf(v)
		}
		return factored.Is(v, int64(min(d.IntN(6), 1)))
	}
	for i, v := range bits {
		d.cost.Terms.Add(d.coef(), factor(v))
		for _, w := range bits[i+1:] {
			if d.IntN(oneIn) == 0 {
				d.cost.Terms.Add(d.coef(), factor(v), factor(w))
			}
		}
	}
}

// overlapping has all-different rows and columns, some with a value taken.
func (d *draft) overlapping() {
	cells := d.declare(6, factored.Interval(1, 4), factored.OneHotBits)
	d.allDifferent(cells[:3], int64(d.IntN(5)))
	d.allDifferent(cells[3:])
	d.allDifferent([]factored.Var{cells[0], cells[3], cells[4]})
	for i := range 3 {
		d.allDifferent([]factored.Var{cells[i], cells[3+i]}, int64(d.IntN(6)))
		d.cost.Terms.Add(d.coef(), factored.ValueOf(cells[i]), factored.ValueOf(cells[5]))
	}
}

// cardinality has two overlapping counts of bits or of spins.
func (d *draft) cardinality() {
	domain, total := factored.Bits, number.Int(2+d.IntN(3))
	if d.coin() {
		domain, total = factored.Spins, number.Int(2*d.IntN(2))
	}
	bits := d.declare(10, domain, factored.SingleBit)
	for _, counted := range [][]factored.Var{bits[:6], bits[4:]} {
		sum := &factored.Expr{}
		for _, v := range counted {
			if domain == factored.Spins {
				sum.Terms.Add(number.Int(1-2*d.IntN(2)), factored.ValueOf(v))
			} else {
				sum.Terms.Add(number.One, factored.Is(v, 1))
			}
		}
		d.require(factored.Constraint{Kind: factored.Within, Expr: sum, Low: total, High: total})
	}
	d.pairTerms(bits, 2)
}

// large is decided by the last digits of long numbers, in the objective, a square and a constraint.
func (d *draft) large(text string) {
	long, _ := number.Parse(text)
	whole := long
	for !whole.IsWhole() {
		whole = whole.Mul(number.Int(10))
	}
	near := func(n number.Number) number.Number {
		return n.Mul(number.Int(1 + d.IntN(2))).Add(n.Quo(whole).Mul(d.coef()))
	}
	load, inner, limit := &factored.Expr{}, &factored.Expr{}, number.Zero
	for _, v := range d.declare(5, factored.Bits, factored.SingleBit) {
		weight := near(whole)
		if load.Terms.Add(weight, factored.Is(v, 1)); d.coin() {
			limit = limit.Add(weight)
		}
		d.cost.Terms.Add(near(long).Neg(), factored.Is(v, 1))
		inner.Terms.Add(near(long), factored.Is(v, 1))
	}
	ints := d.declare(2, factored.Interval(-1, 1), factored.OneHotBits)
	d.cost.Terms.Add(near(long), factored.ValueOf(ints[0]), factored.ValueOf(ints[1]))
	d.cost.Terms.Add(d.coef(), factored.ValueOf(ints[0]))
	d.lookUp(number.One, factored.NewTable(3, []number.Number{
		near(long), near(long), near(long), near(long), near(long), near(long), near(long), near(long), number.Zero,
	}), ints[0], ints[1])
	if d.coin() {
		aim := long.Mul(number.Int(3))
		d.cost.Squares = []factored.Square{{Coef: number.One, Inner: inner, Low: aim, High: aim}}
	}
	c := factored.Constraint{Kind: factored.Within, Expr: load, High: limit}
	if d.IntN(3) == 0 {
		c.Low = limit
	}
	d.require(c)
}
