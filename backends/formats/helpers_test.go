package formats

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/quboc/quboc/qubo"
)

// awkwardLabels would break a writer that let text be anything but text.
var awkwardLabels = []qubo.Label{
	{Text: "q[2][3]"}, {Text: "q[2,3]"}, {Text: "q_2_3"}, {Text: "intérêt"}, {Text: "intèrët"}, {Text: "日本😀"}, {Text: ""},
	{Text: "two\nlines\r\n0 1 5"}, {Text: `"quoted" \ back`}, {Text: "# vartype=SPIN"}, {Text: "vartype: SPIN"}, {Text: "offset: 9"},
	{Text: "\u2028\u0085\x00\x7f"}, {Text: "inf"}, {Text: "End"}, {Text: "e1"}, {Text: "3"}, {Text: "ends,"}, {Text: strings.Repeat("long", 200)},
	{Text: "3", Literal: true}, {Text: "-4", Literal: true}, {Text: `["é\n",0,"vartype=SPIN"]`, Literal: true},
}

// randomQUBO has this share of all couplers, with coefficients that coef draws.
func randomQUBO(t testing.TB, labels []qubo.Label, density float64, coef func(*rand.Rand) float64) *qubo.QUBO {
	t.Helper()
	random := rand.New(rand.NewPCG(uint64(len(labels)), 0))
	var b qubo.Builder
	b.AddOffset(coef(random))
	for i := range labels {
		for j := i; j < len(labels); j++ {
			if i == j && random.IntN(4) > 0 || random.Float64() < density {
				b.Add(i, j, coef(random))
			}
		}
	}
	q, err := b.Build(labels)
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func smallWhole(random *rand.Rand) float64 { return float64(random.IntN(41) - 20) }

func fractions(scale float64) func(*rand.Rand) float64 {
	return func(random *rand.Rand) float64 { return scale * random.NormFloat64() }
}

// exportCases are the QUBOs that every format must hold.
func exportCases(t testing.TB) map[string]*qubo.QUBO {
	t.Helper()
	return map[string]*qubo.QUBO{
		"awkward labels": randomQUBO(t, awkwardLabels, 0.5, smallWhole),
		"fractions":      randomQUBO(t, qubo.IndexLabels(12), 0.5, fractions(1)),
		"tiny":           randomQUBO(t, qubo.IndexLabels(5), 0.8, fractions(1e-300)),
		"small":          randomQUBO(t, qubo.IndexLabels(6), 0.8, fractions(1e-7)),
		"near 2^53":      randomQUBO(t, qubo.IndexLabels(9), 0.8, fractions(1e16)),
		"past 2^64":      randomQUBO(t, qubo.IndexLabels(7), 0.8, fractions(1e20)),
		"huge":           randomQUBO(t, qubo.IndexLabels(8), 0.8, fractions(1e300)),
		"no couplers":    randomQUBO(t, awkwardLabels[:4], 0, smallWhole),
		"all zero":       randomQUBO(t, qubo.IndexLabels(2), 0, func(*rand.Rand) float64 { return 0 }),
		"three bits":     randomQUBO(t, awkwardLabels[:3], 1, func(*rand.Rand) float64 { return 2 }),
		"one bit":        randomQUBO(t, awkwardLabels[:1], 1, smallWhole),
		"no bits":        randomQUBO(t, nil, 0, fractions(1)),
	}
}

func written(t testing.TB, q *qubo.QUBO, format Format) []byte {
	t.Helper()
	var content bytes.Buffer
	if err := Write(&content, q, format); err != nil {
		t.Fatal(err)
	}
	return content.Bytes()
}

func mustRead(t testing.TB, name string, content []byte, format Format) *File {
	t.Helper()
	file, err := Read(name, content, ReadOptions{Format: format})
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func fileContent(t testing.TB, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// polynomial spells a QUBO out exactly, by its labels.
func polynomial(q *qubo.QUBO) string {
	terms := []string{fmt.Sprint(q.Offset())}
	for i := range q.Bits() {
		terms = append(terms, fmt.Sprintf("%v*%s", q.Linear(i), q.Label(i)))
	}
	for i := range q.Bits() {
		columns, coefs := q.Row(i)
		for k, j := range columns {
			terms = append(terms, fmt.Sprintf("%v*%s*%s", coefs[k], q.Label(i), q.Label(int(j))))
		}
	}
	return strings.Join(terms, " ")
}

func sameQUBO(a, b *qubo.QUBO) bool {
	return slices.Equal(a.Labels(), b.Labels()) && polynomial(a) == polynomial(b)
}

func randomStates(bits int) [][]bool {
	random := rand.New(rand.NewPCG(5, 6))
	states := make([][]bool, 12)
	for s := range states {
		states[s] = make([]bool, bits)
		for i := range bits {
			states[s][i] = random.IntN(2) == 1
		}
	}
	return states
}

// tolerance allows for rounding in sums of q's coefficients, however large or small they are.
func tolerance(q *qubo.QUBO) float64 {
	size := math.Abs(q.Offset())
	q.Matrix().(mat.NonZeroDoer).DoNonZero(func(_, _ int, coef float64) { size += math.Abs(coef) })
	return 1e-14 * size
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error: %v\nwant one with: %s", err, want)
	}
}
