package formats

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/quboc/quboc/qubo"
)

// table spells samples out: their labels as JSON, then bits, energy and occurrences of each row.
func table(s *Samples) string {
	var text []byte
	if s.Spin {
		text = append(text, "spin "...)
	}
	for _, label := range s.Labels {
		text = append(appendLabel(text, label), ' ')
	}
	for _, row := range s.Rows {
		text = append(text, '|')
		for _, bit := range row.Bits {
			text = append(text, map[bool]byte{false: '0', true: '1'}[bit])
		}
		if s.HasEnergies {
			text = fmt.Appendf(text, " %v", row.Energy)
		}
		text = fmt.Appendf(text, " x%d", row.Occurrences)
	}
	return string(text)
}

func samplesOf(q *qubo.QUBO, spin bool) *Samples {
	s := &Samples{Labels: q.Labels(), Spin: spin, HasEnergies: true}
	for r, state := range randomStates(q.Bits()) {
		s.Rows = append(s.Rows, Sample{Bits: state, Energy: q.Energy(state), Occurrences: r + 1})
	}
	return s
}

func writtenSamples(t testing.TB, s *Samples) []byte {
	t.Helper()
	var content bytes.Buffer
	if err := WriteSamples(&content, s); err != nil {
		t.Fatal(err)
	}
	return content.Bytes()
}

func TestSampleSetRoundTrips(t *testing.T) {
	for name, q := range exportCases(t) {
		for _, want := range []*Samples{samplesOf(q, false), samplesOf(q, true), {Labels: q.Labels()}} {
			if got, err := ReadSamples("f", writtenSamples(t, want)); err != nil || table(got) != table(want) {
				t.Errorf("%s: got %+v, %v", name, got, err)
			}
		}
	}
}

func TestWriteSamplesRefuses(t *testing.T) {
	var content bytes.Buffer
	wantError(t, WriteSamples(&content, &Samples{Rows: []Sample{{Bits: []bool{true}}}}), "sample 0 has 1 bits for 0 labels")
	wantError(t, WriteSamples(&content, &Samples{Rows: []Sample{{Energy: math.NaN()}}}), "not a finite number")
}

const smallSampleSet = `{"version": {"sampleset_schema": "3.0.0"}, "variable_labels": ["a", "b"], "variable_type": "BINARY",
"sample_data": {"data": [[1], [2]]}, "vectors": {"energy": {"data": [5, 6]}}}`

func editedSampleSet(oldNew ...string) string {
	return strings.NewReplacer(oldNew...).Replace(smallSampleSet)
}

var sampleCases = map[string]string{
	smallSampleSet:                          `"a" "b" |10 5 x1|01 6 x1`,
	editedSampleSet("[[1], [2]]", "[1, 2]"): `"a" "b" |10 5 x1|01 6 x1`,
	editedSampleSet("[[1], [2]]", "[[1.0, 0.0], [0, 1]]", "BINARY", "INTEGER"):            `"a" "b" |10 5 x1|01 6 x1`,
	editedSampleSet("[[1], [2]]}", `[true, false, false, true]}, "sample_packed": false`): `"a" "b" |10 5 x1|01 6 x1`,
	"a,b\n1,0\n0,1\n":    `"a" "b" |10 x1|01 x1`,
	"a\n1\n0\n":          `"a" |1 x1|0 x1`,
	"a,b,\n1,0,7\n0,1\n": `"a" "b" |10 x1|01 x1`,
	"0,1\n1,0\n":         `0 1 |10 x1`,
	",a,b,chain_break_fraction,energy,num_occurrences\n0,-1,+1,0.0,-2.5,3\n1,1,-1,0.5,1e3,1\n": `spin "a" "b" |01 -2.5 x3|10 1000 x1`,
	"Unnamed: 0,a,note\n0,1.0,best\n1,0.0,\n":                                                  `"a" |1 x1|0 x1`,
	"Results;;\n;;\nx[0,1];b;Energy\nTRUE;FALSE;-2,5\n;;\n":                                    `"x[0,1]" "b" |10 -2.5 x1`,
	"# from a run, today\na\tb\n1\t0\n":                                                        `"a" "b" |10 x1`,
	"\"('x', 0)\", \"(3,)\", é\n1, 0, 1\n":                                                     `["x",0] [3] "\u00e9" |101 x1`,
}

func TestOtherToolsSamples(t *testing.T) {
	for text, want := range sampleCases {
		for form, content := range savedForms(text) {
			if got, err := ReadSamples("f", content); err != nil {
				t.Errorf("%q, %s: %v", text, form, err)
			} else if table(got) != want {
				t.Errorf("%q, %s: got %s, want %s", text, form, table(got), want)
			}
		}
	}
}

func TestSampleErrors(t *testing.T) {
	for content, want := range map[string]string{
		smallSampleSet[:150]:                   "it is truncated",
		editedSampleSet("3.0.0", "2.0.0"):      `sampleset_schema "2.0.0" cannot be read`,
		editedSampleSet("[2]", "[2, 0]"):       "f:2:31: this sample has 2 numbers, but 2 labels need 1",
		editedSampleSet(", [2]", ""):           "the samples have 1 numbers, but 2 energies need 1 each",
		editedSampleSet("[2]", "[4294967296]"): "packed samples are 32-bit words",
		editedSampleSet("6]", "NaN]"):          `"NaN" is not a finite number`,
		editedSampleSet("BINARY", "INTEGER"):   "this sample has 1 numbers, but 2 labels need 2",
		editedSampleSet(`"BINARY"`, `"SPIN", "sample_packed": false`, "[1]", "[1, 0]"): `a sample's value is -1 or 1, not "0"`,
		editedSampleSet("6]}", `6]}, "num_occurrences": {"data": [1]}`):                "num_occurrences has 1 entries, but energy has 2",
		"":                           "there are no samples",
		"a,b\n":                      "there are no samples",
		"1,0,1\n0,1,1\n":             "f:1: the first row must hold the variables' labels",
		"a,a\n1,0\n":                 `f:1: two columns have the label "a"`,
		"a,b\n1,0\n1,2\n":            `f:3: in column "b", a sample's value is 0 or 1, or -1 or +1, not "2"`,
		"a,b\n1,0\n1,\n":             `f:3: in column "b", a sample's value is 0 or 1, or -1 or +1, not ""`,
		"a,b,c\n1,0,1\n1\n":          "f:3: this row has 1 cells, but the header has 3",
		"a,b\n1,0,1\n":               "f:2: this row has 3 cells, but the header has 2",
		"a,b\n1,0\n-1,1\n":           "f:3: this row has a -1 and line 2 has a 0",
		"a,energy\n1,nan\n":          `f:2: in column "energy", "nan" is not a finite number`,
		"a,num_occurrences\n1,2.5\n": `"2.5" is not a whole number`,
	} {
		_, err := ReadSamples("f", []byte(content))
		wantError(t, err, want)
	}
	if _, err := ReadSamples("f", []byte(`{"status": "feasible", "values": {"x": 1}}`)); !errors.Is(err, ErrNotSampleSet) {
		t.Errorf("a report gives %v", err)
	}
}

func TestAlign(t *testing.T) {
	for _, c := range []struct {
		content, wanted, want string
		match                 Match
	}{
		{"b,c,a\n1,1,0\n", "a b", `"a" "b" |01 x1`, ByLabel},
		{"1,0\n1,0\n", "0 1", `"0" "1" |01 x1`, ByLabel},
		{"2,0,1\n1,0,0\n", "a b c", `"a" "b" "c" |001 x1`, ByPosition},
		{"v_x_1.2,v_x_1,v_x_0\n1,0,0\n", "x[0] x[1] x_1", `"x[0]" "x[1]" "x_1" |001 x1`, ByLPName},
		{"a,energy,index\n0,1,1\n", "energy index a", `"energy" "index" "a" |110 x1`, ByLabel},
		{"a,d\n1,0\n", "a b c", `the samples have no value for "b", nor for 1 more`, ByLabel},
		{"0,1,2\n1,0,0\n", "a b", `the samples have no value for "a", nor for 1 more`, ByLabel},
		{"v_a,v_c\n1,0\n", "a b c", `the samples have no value for "b"`, ByLabel},
		{"a,b\n1,2\n", "a b", `f:2: in column "b", a sample's value is 0 or 1, or -1 or +1, not "2"`, ByLabel},
	} {
		s, err := ReadSamples("f", []byte(c.content))
		if err != nil {
			t.Fatal(err)
		}
		var labels []qubo.Label
		for name := range strings.FieldsSeq(c.wanted) {
			labels = append(labels, qubo.Label{Text: name})
		}
		aligned, match, err := s.Align(labels)
		got := fmt.Sprint(err)
		if err == nil {
			got = table(aligned)
		}
		if got != c.want || match != c.match {
			t.Errorf("%q: got %s by %d, want %s by %d", c.content, got, match, c.want, c.match)
		}
	}
}

func TestAlignKeepsAnIntegerAndItsStringApart(t *testing.T) {
	both := []qubo.Label{{Text: "3"}, qubo.IndexLabel(3)}
	s := &Samples{Labels: both[1:], Rows: []Sample{{Bits: []bool{true}}}}
	_, _, err := s.Align(both)
	wantError(t, err, `no value for "3"`)
}
