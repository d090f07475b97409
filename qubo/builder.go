package qubo

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Builder collects the terms of a QUBO in any order. Terms of the same bits add up. The zero value is ready to use.
type Builder struct {
	offset float64
	terms  []term
}

type term struct {
	row, column int32
	coef        float64
}

// AddOffset adds a constant.
func (b *Builder) AddOffset(constant float64) { b.offset += constant }

// Add adds coef·x[i]·x[j], which is coef·x[i] if i and j are the same.
func (b *Builder) Add(i, j int, coef float64) {
	narrow := func(index int) int32 { return int32(max(-1, min(index, math.MaxInt32))) }
	b.terms = append(b.terms, term{narrow(min(i, j)), narrow(max(i, j)), coef})
}

// Build returns the QUBO with one bit for each label, and keeps the slice. It fails if a label
// repeats, a term's bit has no label, or a coefficient is not finite.
func (b *Builder) Build(labels []Label) (*QUBO, error) {
	seen := make(map[Label]bool, len(labels))
	for _, label := range labels {
		if seen[label] {
			return nil, fmt.Errorf("two bits have the label %q", label)
		}
		seen[label] = true
	}
	byPosition := func(s, t term) int { return cmp.Or(cmp.Compare(s.row, t.row), cmp.Compare(s.column, t.column)) }
	if !slices.IsSortedFunc(b.terms, byPosition) {
		slices.SortFunc(b.terms, byPosition)
	}
	q := &QUBO{
		labels: labels, offset: b.offset, linear: make([]float64, len(labels)), starts: make([]int, len(labels)+1),
		columns: make([]int32, 0, len(b.terms)), coefs: make([]float64, 0, len(b.terms)),
	}
	for rest := b.terms; len(rest) > 0; {
		sum := rest[0]
		for rest = rest[1:]; len(rest) > 0 && byPosition(sum, rest[0]) == 0; rest = rest[1:] {
			sum.coef += rest[0].coef
		}
		switch {
		case sum.row < 0 || int(sum.column) >= len(labels):
			return nil, fmt.Errorf("a term joins bits %d and %d, but there are %d bits", sum.row, sum.column, len(labels))
		case !isFinite(sum.coef):
			return nil, fmt.Errorf("the coefficient of %q and %q is not a finite number", labels[sum.row], labels[sum.column])
		case sum.row == sum.column:
			q.linear[sum.row] = sum.coef
		case sum.coef != 0:
			q.columns, q.coefs = append(q.columns, sum.column), append(q.coefs, sum.coef)
			q.starts[sum.row+1]++
		}
	}
	if !isFinite(q.offset) {
		return nil, errors.New("the offset is not a finite number")
	}
	for i := range labels {
		q.starts[i+1] += q.starts[i]
	}
	return q, nil
}

func isFinite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }
