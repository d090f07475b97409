package formats

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const packedWordBits = 32

// readSampleSet reads dimod's JSON in schema 3.
func readSampleSet(src *source) (*Samples, error) {
	doc, err := src.document()
	if err != nil {
		return nil, err
	}
	if !doc.has("sample_data") && doc.members["type"].text != `"SampleSet"` {
		return nil, src.errorf("%w", ErrNotSampleSet)
	}
	err = doc.checkSchema("sampleset_schema", "3")
	s := &Samples{Labels: member(&err, doc, "variable_labels", jsonValue.labels), HasEnergies: true}
	// The solvers of constrained models, which take our LP files, call their 0 and 1 integers.
	vartype := member(&err, doc, "variable_type", jsonValue.string)
	twoValued := !slices.Contains([]string{"INTEGER", "DISCRETE", "REAL"}, vartype)
	if twoValued {
		s.Spin = member(&err, doc, "variable_type", jsonValue.spin)
	}
	packed := twoValued
	if doc.has("sample_packed") {
		packed = member(&err, doc, "sample_packed", jsonValue.bool)
	}
	s.Rows = member(&err, doc, "vectors", readVectors)
	if err == nil {
		err = cmp.Or(doc.checkCount("num_variables", len(s.Labels), "labels"), doc.checkCount("num_rows", len(s.Rows), "energies"))
	}
	rows := member(&err, doc, "sample_data", arrayOf(func(data jsonValue) ([][]bool, error) { return s.readBits(data, packed) }))
	if err != nil {
		return nil, err
	}
	for r, bits := range rows {
		s.Rows[r].Bits = bits
	}
	return s, nil
}

// arrayOf returns a parser of dimod's object for a numpy array. Its shape is a mere claim, and is not used.
func arrayOf[T any](parse func(jsonValue) (T, error)) func(jsonValue) (T, error) {
	return func(v jsonValue) (T, error) {
		array, err := v.object()
		err = cmp.Or(err, array.checkPlain())
		data := member(&err, array, "data", parse)
		return data, err
	}
}

// readVectors returns the rows, as yet without their bits.
func readVectors(v jsonValue) ([]Sample, error) {
	vectors, err := v.object()
	rows := member(&err, vectors, "energy", arrayOf(listOf(func(v jsonValue) (Sample, error) {
		energy, err := v.number()
		return Sample{Energy: energy, Occurrences: 1}, err
	})))
	if err != nil || !vectors.has(occurrencesName) {
		return rows, err
	}
	counts := member(&err, vectors, occurrencesName, arrayOf(listOf(func(v jsonValue) (int, error) {
		count, err := parseOccurrences(v.text)
		return count, v.locate(err)
	})))
	if err = cmp.Or(err, vectors.checkLength(occurrencesName, len(counts), "energy", len(rows))); err != nil {
		return nil, err
	}
	for r, count := range counts {
		rows[r].Occurrences = count
	}
	return rows, nil
}

// readBits reads one row of bits for each of s.Rows, from a list that is flat or nested by row.
func (s *Samples) readBits(data jsonValue, packed bool) ([][]bool, error) {
	width, bitsPerItem, appendItem := len(s.Labels), 1, s.appendValue
	if packed {
		width, bitsPerItem, appendItem = (width+packedWordBits-1)/packedWordBits, packedWordBits, appendWord
	}
	var bits []bool
	add := func(item jsonValue) (err error) {
		bits, err = appendItem(bits, item)
		return err
	}
	err := data.each(func(row jsonValue) error {
		if !strings.HasPrefix(row.text, "[") {
			return add(row)
		}
		before := len(bits)
		err := row.each(add)
		if items := (len(bits) - before) / bitsPerItem; err == nil && items != width {
			err = row.errorf("this sample has %d numbers, but %d labels need %d", items, len(s.Labels), width)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if items := len(bits) / bitsPerItem; items != width*len(s.Rows) {
		return nil, data.errorf("the samples have %d numbers, but %d energies need %d each", items, len(s.Rows), width)
	}
	rows := make([][]bool, len(s.Rows))
	for r := range rows {
		rows[r] = slices.Clip(bits[r*width*bitsPerItem:][:len(s.Labels)])
	}
	return rows, nil
}

func (s *Samples) appendValue(bits []bool, item jsonValue) ([]bool, error) {
	low := 0
	if s.Spin {
		low = -1
	}
	value, ok := parseValue(item.text)
	if !ok || value != low && value != 1 {
		return nil, item.errorf("a sample's value is %d or 1, not %s", low, quote(item.text))
	}
	return append(bits, value == 1), nil
}

// appendWord appends the bits of a packed word, the lowest first.
func appendWord(bits []bool, item jsonValue) ([]bool, error) {
	word, ok := parseDigits(item.text)
	if !ok || word > math.MaxUint32 {
		return nil, item.errorf("packed samples are 32-bit words, not %s", quote(item.text))
	}
	for k := range packedWordBits {
		bits = append(bits, word>>k&1 == 1)
	}
	return bits, nil
}
