package formats

import (
	"bytes"
	"strings"

	"github.com/quboc/quboc/qubo"
)

// comments writes what a text format has no place for, each line behind the format's comment mark.
// The layout is kept for good; notes.go reads it.
func (o *output) comments(mark string, format Format, q *qubo.QUBO) {
	o.printf("%s quboc %s: %d bits, %d couplers\n%s offset: ", mark, format, q.Bits(), q.Couplers(), mark)
	o.number(q.Offset())
	o.text("\n")
	var label []byte
	for i := range q.Bits() {
		// dimod takes "vartype=" anywhere in a comment for the type of the variables.
		label = appendLabel(label[:0], q.Label(i))
		o.printf("%s label %d: %s\n", mark, i, bytes.ReplaceAll(label, []byte("vartype"), []byte(`\u0076artype`)))
	}
}

// entry writes the line `i j coef`.
func (o *output) entry(i, j int, coef float64, appendCoef func([]byte, float64) []byte) {
	o.room()
	line := append(appendWhole(o.buf, int64(i)), ' ')
	line = append(appendWhole(line, int64(j)), ' ')
	o.buf = append(appendCoef(line, coef), '\n')
}

// couplers writes an entry for each coupler of a row, with the bits numbered from first.
func (o *output) couplers(q *qubo.QUBO, row, first int, appendCoef func([]byte, float64) []byte) {
	columns, coefs := q.Row(row)
	for k, j := range columns {
		o.entry(first+row, first+int(j), coefs[k], appendCoef)
	}
}

// writeCOO gives every bit its linear entry, even 0: dimod knows only the variables that a line names.
func writeCOO(out *output, q *qubo.QUBO) {
	out.text("# vartype=" + binaryType + "\n")
	out.comments("#", COO, q)
	for i := range q.Bits() {
		out.entry(i, i, q.Linear(i), appendDecimal)
		out.couplers(q, i, 0, appendDecimal)
	}
}

func writeQBSolv(out *output, q *qubo.QUBO) {
	out.comments("c", QBSolv, q)
	out.printf("p qubo 0 %d %d %d\n", q.Bits(), q.Bits(), q.Couplers())
	for i := range q.Bits() {
		out.entry(i, i, q.Linear(i), appendDecimal)
	}
	for i := range q.Bits() {
		out.couplers(q, i, 0, appendDecimal)
	}
}

func writeMatrixMarket(out *output, q *qubo.QUBO) {
	entries := q.Couplers()
	for i := range q.Bits() {
		if q.Linear(i) != 0 {
			entries++
		}
	}
	out.text("%%MatrixMarket matrix coordinate real general\n")
	out.comments("%", MatrixMarket, q)
	out.printf("%d %d %d\n", q.Bits(), q.Bits(), entries)
	for i := range q.Bits() {
		if q.Linear(i) != 0 {
			out.entry(i+1, i+1, q.Linear(i), appendNumber)
		}
		out.couplers(q, i, 1, appendNumber)
	}
}

func writeMatrix(out *output, q *qubo.QUBO) {
	out.comments("#", Matrix, q)
	zeros := strings.Repeat(" 0", q.Bits()) + " "
	for i := range q.Bits() {
		out.text(zeros[1 : 1+2*i])
		out.number(q.Linear(i))
		last := i
		columns, coefs := q.Row(i)
		for k, j := range columns {
			out.text(zeros[:2*(int(j)-last)-1])
			out.number(coefs[k])
			last = int(j)
		}
		out.text(zeros[:2*(q.Bits()-1-last)])
		out.text("\n")
	}
}
