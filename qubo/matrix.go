package qubo

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Matrix returns the upper triangular Q for which q's energy is x'Qx + q.Offset(). It is a sparse
// view that copies nothing and is also a mat.NonZeroDoer; mat.DenseCopyOf makes it dense.
func (q *QUBO) Matrix() mat.Matrix { return triangle{q} }

// FromMatrix returns the QUBO x'Qx + offset for a square matrix, which may be triangular, symmetric
// or neither. With nil for labels, the bits are numbered from 0.
func FromMatrix(m mat.Matrix, offset float64, labels []Label) (*QUBO, error) {
	rows, columns := m.Dims()
	if rows != columns {
		return nil, fmt.Errorf("the matrix has %d rows and %d columns, but a QUBO's is square", rows, columns)
	}
	if labels == nil {
		labels = IndexLabels(rows)
	}
	if len(labels) != rows {
		return nil, fmt.Errorf("there are %d labels for a matrix of %d rows", len(labels), rows)
	}
	var b Builder
	b.AddOffset(offset)
	if view, ok := m.(triangle); ok {
		view.DoNonZero(b.Add)
		return b.Build(labels)
	}
	for i := range rows {
		for j := range columns {
			if coef := m.At(i, j); coef != 0 {
				b.Add(i, j, coef)
			}
		}
	}
	return b.Build(labels)
}

type triangle struct{ q *QUBO }

func (t triangle) Dims() (rows, columns int) { return t.q.Bits(), t.q.Bits() }

func (t triangle) T() mat.Matrix { return mat.Transpose{Matrix: t} }

// At panics outside the matrix, as mat.Matrix requires.
func (t triangle) At(i, j int) float64 {
	switch {
	case i < 0 || i >= t.q.Bits():
		panic(mat.ErrRowAccess)
	case j < 0 || j >= t.q.Bits():
		panic(mat.ErrColAccess)
	case i == j:
		return t.q.linear[i]
	}
	columns, coefs := t.q.Row(i)
	if k, found := slices.BinarySearch(columns, int32(j)); found {
		return coefs[k]
	}
	return 0
}

func (t triangle) DoNonZero(visit func(i, j int, coef float64)) {
	for i, linear := range t.q.linear {
		if linear != 0 {
			visit(i, i, linear)
		}
		columns, coefs := t.q.Row(i)
		for k, j := range columns {
			visit(i, int(j), coefs[k])
		}
	}
}
