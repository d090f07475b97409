package formats

import (
	"errors"

	"github.com/quboc/quboc/qubo"
)

// dimod's names for the two kinds of variable.
const (
	binaryType = "BINARY"
	spinType   = "SPIN"
)

// biases is what differs between a QUBO's binary and spin forms.
type biases struct {
	vartype      string
	offset       float64
	linear       func(bit int) float64
	couplerScale float64
}

func writeIsing(out *output, q *qubo.QUBO) error {
	ising := q.Ising()
	finite := isFinite(ising.Offset())
	for i := range q.Bits() {
		finite = finite && isFinite(ising.Field(i))
	}
	if !finite {
		return errors.New("the coefficients are too large for the Ising form: their sums overflow")
	}
	writeBQM(out, q, biases{vartype: spinType, offset: ising.Offset(), linear: ising.Field, couplerScale: 0.25})
	return nil
}

// writeBQM writes dimod's schema 3.0.0, a key to a line.
func writeBQM(out *output, q *qubo.QUBO, form biases) {
	out.printf(`{"type": "BinaryQuadraticModel",
"version": {"bqm_schema": "3.0.0"},
"use_bytes": false,
"index_type": "int32",
"bias_type": "float64",
"num_variables": %d,
"num_interactions": %d,
"variable_type": %q,
"info": {},
"offset": `, q.Bits(), q.Couplers(), form.vartype)
	out.number(form.offset)
	out.text(",\n\"variable_labels\": ")
	out.labelList(q.Bits(), q.Label)

	out.text(",\n\"linear_biases\": [")
	for i := range q.Bits() {
		out.number(form.linear(i))
		out.text(",")
	}
	out.endList("],\n\"quadratic_biases\": [")
	numbers := newNumberList(q.Bits())
	for i := range q.Bits() {
		_, coefs := q.Row(i)
		numbers.writeValues(out, coefs, form.couplerScale)
	}
	out.endList("],\n\"quadratic_head\": [")
	for i := range q.Bits() {
		columns, _ := q.Row(i)
		out.repeat(float64(i), len(columns))
	}
	out.endList("],\n\"quadratic_tail\": [")
	for i := range q.Bits() {
		columns, _ := q.Row(i)
		numbers.writeIndices(out, columns)
	}
	out.endList("]}\n")
}
