package formats

import (
	"cmp"
	"fmt"
	"io"

	"github.com/quboc/quboc/qubo"
)

// WriteSamples writes a dimod SampleSet as JSON, in schema 3.2.0. The rows are not packed, so that any JSON reader can use them.
func WriteSamples(w io.Writer, s *Samples) error {
	label := func(i int) qubo.Label { return s.Labels[i] }
	if err := cmp.Or(s.checkRows(), checkLabels(len(s.Labels), label)); err != nil {
		return err
	}
	for r, row := range s.Rows {
		if !isFinite(row.Energy) {
			return fmt.Errorf("the energy of sample %d is not a finite number", r)
		}
	}
	vartype, low := binaryType, "0,"
	if s.Spin {
		vartype, low = spinType, "-1,"
	}
	out := newOutput(w)
	out.printf(`{"type": "SampleSet",
"version": {"sampleset_schema": "3.2.0"},
"num_variables": %d,
"num_rows": %d,
"variable_type": %q,
"sample_type": "int8",
"sample_packed": false,
"info": {},
"variable_labels": `, len(s.Labels), len(s.Rows), vartype)
	out.labelList(len(s.Labels), label)
	out.text(",\n\"vectors\": {\"energy\": ")
	out.array("float64", fmt.Sprint(len(s.Rows)), s.Rows, func(row Sample) { out.number(row.Energy) })
	out.text(",\n\"num_occurrences\": ")
	out.array("int64", fmt.Sprint(len(s.Rows)), s.Rows, func(row Sample) { out.number(float64(max(1, row.Occurrences))) })
	out.text("},\n\"sample_data\": ")
	out.array("int8", fmt.Sprintf("%d, %d", len(s.Rows), len(s.Labels)), s.Rows, func(row Sample) {
		out.text("\n[")
		for _, bit := range row.Bits {
			if bit {
				out.text("1,")
			} else {
				out.text(low)
			}
		}
		out.endList("]")
	})
	out.text("}\n")
	return out.close()
}

// array writes dimod's object for a numpy array, with an item for each row.
func (o *output) array(dataType, shape string, rows []Sample, item func(Sample)) {
	o.printf(`{"type": "array", "data_type": %q, "shape": [%s], "use_bytes": false, "data": [`, dataType, shape)
	for _, row := range rows {
		item(row)
		o.text(",")
	}
	o.endList("]}")
}
