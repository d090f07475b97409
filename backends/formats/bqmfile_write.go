package formats

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"

	"github.com/quboc/quboc/qubo"
)

const (
	bqmFileMagic  = "DIMODBQM"
	labelsMagic   = "VARS"
	sectionLength = 64 // the header and the labels are padded to a multiple of this
)

// writeBQMFile writes version 2.0 of dimod's binary file, byte for byte as dimod does.
func writeBQMFile(out *output, q *qubo.QUBO) error {
	if q.Couplers() > math.MaxInt32/2 {
		return fmt.Errorf("dimod's binary file holds at most %d couplers, not %d", math.MaxInt32/2, q.Couplers())
	}
	labelled := false
	for i := 0; i < q.Bits() && !labelled; i++ {
		labelled = q.Label(i) != qubo.IndexLabel(i)
	}
	out.section(bqmFileMagic+"\x02\x00", fmt.Sprintf(
		`{"dtype": "float64", "itype": "int32", "ntype": "int32", "shape": [%d, %d], "type": "BinaryQuadraticModel", "variables": %t, "vartype": "BINARY"}`+"\n",
		q.Bits(), q.Couplers(), labelled))
	out.room()
	out.buf = binary.LittleEndian.AppendUint64(out.buf, math.Float64bits(q.Offset()))
	writeNeighbours(out, q)
	if labelled {
		list := []byte("[")
		for i := range q.Bits() {
			if i > 0 {
				list = append(list, ", "...)
			}
			list = appendLabel(list, q.Label(i))
		}
		out.section(labelsMagic, string(list)+"]")
	}
	return nil
}

// writeNeighbours writes each bit's record, then each bit's neighbours in ascending order:
// the earlier ones, which q does not list under it, before the later ones.
func writeNeighbours(out *output, q *qubo.QUBO) {
	starts, earlier := earlierNeighbours(q)
	var start int32
	for i := range q.Bits() {
		out.record(start, q.Linear(i))
		later, _ := q.Row(i)
		start += starts[i+1] - starts[i] + int32(len(later))
	}
	used := make([]int32, q.Bits()) // a row's couplers are asked for in the row's own order
	for i := range q.Bits() {
		for _, neighbour := range earlier[starts[i]:starts[i+1]] {
			_, coefs := q.Row(int(neighbour))
			out.record(neighbour, coefs[used[neighbour]])
			used[neighbour]++
		}
		later, coefs := q.Row(i)
		for k, neighbour := range later {
			out.record(neighbour, coefs[k])
		}
	}
}

// earlierNeighbours lists, in earlier[starts[i]:starts[i+1]], the bits before i that are coupled to it.
func earlierNeighbours(q *qubo.QUBO) (starts, earlier []int32) {
	// Counted two places up, starts[j+1] is where j's list begins, and where it ends once it is filled.
	starts, earlier = make([]int32, q.Bits()+2), make([]int32, q.Couplers())
	for i := range q.Bits() {
		columns, _ := q.Row(i)
		for _, j := range columns {
			starts[j+2]++
		}
	}
	for i := range q.Bits() {
		starts[i+2] += starts[i+1]
	}
	for i := range q.Bits() {
		columns, _ := q.Row(i)
		for _, j := range columns {
			earlier[starts[j+1]] = int32(i)
			starts[j+1]++
		}
	}
	return starts, earlier
}

func (o *output) record(index int32, bias float64) {
	o.room()
	o.buf = binary.LittleEndian.AppendUint32(o.buf, uint32(index))
	o.buf = binary.LittleEndian.AppendUint64(o.buf, math.Float64bits(bias))
}

// section writes a magic string, a length, and the content with its padding.
func (o *output) section(magic, content string) {
	padding := -(len(magic) + 4 + len(content)) & (sectionLength - 1)
	o.text(magic)
	o.buf = binary.LittleEndian.AppendUint32(o.buf, uint32(len(content)+padding))
	o.text(content)
	o.text(strings.Repeat(" ", padding))
}
