package landscape

import (
	"iter"

	"github.com/quboc/quboc/internal/energy"
)

// NoBit stands for both bits of a constant.
const NoBit = -1

// Monomial is Coef times two bits, which are the same in a linear term.
type Monomial struct {
	Low, High int32
	Coef      float64
}

// affine is constant + coef·bit.
type affine struct {
	constant, coef float64
	bit            int32
}

func scalar(x float64) affine { return affine{x, 0, NoBit} }

func scaled(lit energy.Lit, by float64) affine {
	if lit.Negated() {
		return affine{by, -by, lit.Bit()}
	}
	return affine{0, by, lit.Bit()}
}

// Monomials multiplies a weighted form out, one product at a time and with nothing added up. It is slow
// and obvious on purpose, and shares nothing with the expansion that the compiler writes.
func Monomials(weight float64, form *energy.Form) iter.Seq[Monomial] {
	return func(yield func(Monomial) bool) {
		for coef, factors := range products(form) {
			x, y := factors[0], factors[1]
			for _, m := range [...]Monomial{
				{NoBit, NoBit, x.constant * y.constant},
				{x.bit, x.bit, x.coef * y.constant},
				{y.bit, y.bit, x.constant * y.coef},
				{min(x.bit, y.bit), max(x.bit, y.bit), x.coef * y.coef},
			} {
				if m.Coef != 0 && !yield(Monomial{m.Low, m.High, weight * coef * m.Coef}) {
					return
				}
			}
		}
	}
}

// products yields a form as a sum of coefficients times two factors.
func products(form *energy.Form) iter.Seq2[float64, [2]affine] {
	return func(yield func(float64, [2]affine) bool) {
		more := true
		add := func(coef float64, x, y affine) { more = more && (coef == 0 || yield(coef, [2]affine{x, y})) }
		add(form.Constant, scalar(1), scalar(1))
		for _, t := range form.Linear {
			add(t.Coef, scaled(t.Lit, 1), scalar(1))
		}
		for _, p := range form.Pairs {
			add(p.Coef, scaled(p.A, 1), scaled(p.B, 1))
		}
		for _, square := range form.Squares {
			summands := []affine{scalar(square.Constant)}
			for k, lit := range square.Lits {
				summands = append(summands, scaled(lit, square.At(k)))
			}
			for _, x := range summands {
				for _, y := range summands {
					add(square.Coef, x, y)
				}
			}
		}
		for _, clique := range form.Cliques {
			for k, x := range clique {
				for _, y := range clique[:k] {
					add(1, scaled(x, 1), scaled(y, 1))
				}
			}
		}
		for _, block := range form.Blocks {
			for k, entry := range block.Table.Entries {
				row, col := int(block.Row)+k/block.Table.Cols, int(block.Col)+k%block.Table.Cols
				add(block.Coef, scaled(energy.Set(row), entry), scaled(energy.Set(col), 1))
			}
		}
	}
}
