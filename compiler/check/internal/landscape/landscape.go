// Package landscape finds the lowest states of an energy by branch and bound over all of its bits.
//
// No penalty is taken for a hard constraint, since that would hide a weight that is too light. The
// energy is read as linear terms, pairs and bowls, where a bowl is a convex function of one linear sum:
// a square, a square with its slack at the best, or a clique. Each bowl and pair lends part of its cost
// to its bits through a multiplier (ascent.go), after which the lowest values of the pieces add up to a
// bound, and a bit is fixed once one of its values would lift that bound past the limit (bound.go).
// So a heavy penalty propagates as a constraint does, and a light one only raises the bound. Last, a
// lowest state is not improved by any one flip (dominance.go).
package landscape

import (
	"cmp"
	"math"
	"slices"

	"github.com/quboc/quboc/internal/energy"
)

const (
	// Epsilon is twice the relative error of one float64 operation.
	Epsilon = 0x1p-52
	// exactBelow is the magnitude up to which sums of whole numbers and of eighths are exact.
	exactBelow = 0x1p50
)

// Landscape is an energy arranged for searching.
type Landscape struct {
	declared int // the bits to branch on first
	constant float64
	linear   []float64
	pairs    []pair
	bowls    []bowl

	pairsAt [][]int32 // for each bit
	bowlsAt [][]seat
	isSlack []bool // minimised within its bowl, and never branched on

	whole     bool    // any two energies differ by a whole number
	pieces    int     // bounds the length of any sum
	magnitude float64 // of all terms, multiplied out
	noisy     float64 // of the terms that can round in the energy of a low state
}

type term struct {
	bit  int32
	coef float64
}

// pair is coef·a·b.
type pair struct {
	a, b int32
	coef float64
}

// seat is a bit's place in a bowl.
type seat struct {
	bowl int32
	coef float64
}

// New arranges the weighted sum of parts, of which the first bits are declared by the model.
func New(bits, declared int, parts []energy.Part) *Landscape {
	l := &Landscape{
		declared: declared, linear: make([]float64, bits), isSlack: make([]bool, bits), whole: true, pieces: 2*bits + 16,
		pairsAt: make([][]int32, bits), bowlsAt: make([][]seat, bits),
	}
	mentions := make([]int, bits)
	for i := range parts {
		parts[i].EachBit(func(bit int32) { mentions[bit]++ })
	}
	// Encodings come last among the parts, and make the best groups.
	for i := range slices.Backward(parts) {
		l.addPart(&parts[i], mentions)
	}
	l.mergePairs()
	l.bowls = slices.DeleteFunc(l.bowls, func(b bowl) bool { return b.weight == 0 && b.slack == nil })
	for i, b := range l.bowls {
		for _, t := range b.terms {
			if b.weight > 0 {
				l.bowlsAt[t.bit] = append(l.bowlsAt[t.bit], seat{int32(i), t.coef})
			}
		}
	}
	l.findGroups()
	return l
}

func (l *Landscape) addPart(part *energy.Part, mentions []int) {
	plain := energy.Form{Constant: part.Constant, Linear: part.Linear, Pairs: part.Pairs, Blocks: part.Blocks}
	for _, square := range part.Squares {
		if square.Coef < 0 { // concave, so it is no bowl
			plain.Squares = append(plain.Squares, square)
		} else {
			l.addSquare(part.Weight*square.Coef, &square, mentions)
		}
	}
	for _, clique := range part.Cliques {
		l.addClique(part.Weight, clique)
	}
	for m := range Monomials(part.Weight, &plain) {
		l.addMonomial(m)
	}
}

// addClique rests on k(k-1)/2 = (k - 1/2)²/2 - 1/8.
func (l *Landscape) addClique(weight float64, clique energy.Clique) {
	l.addSquare(weight/2, &energy.Square{Constant: -0.5, Lits: clique}, nil)
	l.addMonomial(Monomial{NoBit, NoBit, -weight / 8})
}

func (l *Landscape) addMonomial(m Monomial) {
	l.pieces++
	l.whole = l.whole && (isWhole(m.Coef) || m.Low == NoBit && isWhole(8*m.Coef))
	l.magnitude += math.Abs(m.Coef)
	l.noisy += math.Abs(m.Coef)
	switch m.Low {
	case NoBit:
		l.constant += m.Coef
	case m.High:
		l.linear[m.Low] += m.Coef
	default:
		l.pairs = append(l.pairs, pair{m.Low, m.High, m.Coef})
	}
}

func (l *Landscape) addSquare(weight float64, square *energy.Square, mentions []int) {
	b := bowl{weight: weight, constant: square.Constant, stepped: true}
	extent := math.Abs(b.constant)
	for k, lit := range square.Lits {
		coef := square.At(k)
		if lit.Negated() {
			b.constant += coef
			extent += math.Abs(coef)
		}
		b.terms = append(b.terms, term{lit.Bit(), lit.Sign() * coef})
		b.stepped = b.stepped && isWhole(coef)
		extent += math.Abs(coef)
	}
	b.stepped = b.stepped && extent < exactBelow
	if b.stepped && isWhole(b.constant) {
		b.takeSlack(len(square.Inner()), mentions)
	}
	for _, t := range b.slack {
		l.isSlack[t.bit] = true
	}
	for _, t := range b.terms {
		b.widest = max(b.widest, math.Abs(t.coef))
	}
	l.pieces += 1 + len(square.Lits)
	// The squares of odd halves differ by even numbers.
	l.whole = l.whole && b.stepped && (isWhole(b.constant) && isWhole(weight) || isWhole(b.constant+0.5) && isWhole(2*weight))
	l.magnitude += weight * extent * extent
	if b.stepped && isWhole(2*b.constant) {
		l.noisy += weight
	} else {
		l.noisy += weight * extent * extent
	}
	l.bowls = append(l.bowls, b)
}

// mergePairs leaves one pair for any two bits, in order, and none that is 0.
func (l *Landscape) mergePairs() {
	slices.SortFunc(l.pairs, func(p, q pair) int { return cmp.Or(cmp.Compare(p.a, q.a), cmp.Compare(p.b, q.b)) })
	merged := l.pairs[:0]
	for _, p := range l.pairs {
		if last := len(merged) - 1; last >= 0 && merged[last].a == p.a && merged[last].b == p.b {
			merged[last].coef += p.coef
		} else {
			merged = append(merged, p)
		}
	}
	l.pairs = slices.DeleteFunc(merged, func(p pair) bool { return p.coef == 0 })
	for i, p := range l.pairs {
		l.pairsAt[p.a], l.pairsAt[p.b] = append(l.pairsAt[p.a], int32(i)), append(l.pairsAt[p.b], int32(i))
	}
}

func isWhole(x float64) bool { return x == math.Trunc(x) }

// Settle sets the slack bits to their best values, and returns the energy.
func (l *Landscape) Settle(bits []bool) float64 {
	total := l.constant
	for bit, coef := range l.linear {
		if bits[bit] {
			total += coef
		}
	}
	for _, p := range l.pairs {
		if bits[p.a] && bits[p.b] {
			total += p.coef
		}
	}
	for i := range l.bowls {
		total += l.bowls[i].settle(bits)
	}
	return total
}

// Exact reports whether float64 holds the energy of every state, summed in any order, without rounding.
func (l *Landscape) Exact() bool { return l.whole && l.magnitude < exactBelow }

// Rounding bounds the relative error of any sum of the energy's terms.
func (l *Landscape) Rounding() float64 {
	if l.Exact() {
		return 0
	}
	return Epsilon * float64(l.pieces)
}

// Tolerance is how far apart two energies may be in float64, in this form or multiplied out, and yet be equal.
func (l *Landscape) Tolerance() float64 {
	if l.Exact() {
		return 0
	}
	return max(4*l.Rounding()*l.magnitude, l.Step())
}

// Step is the least by which one energy counts as lower than another.
func (l *Landscape) Step() float64 {
	if l.Exact() {
		return 1
	}
	return max(16*l.Rounding()*l.noisy, math.SmallestNonzeroFloat64)
}
