package formats

import (
	"io"
	"math/rand/v2"
	"testing"

	"github.com/quboc/quboc/qubo"
)

// benchmarkCases are shaped like N-Queens, a tour, a partition, and a portfolio.
func benchmarkCases(b *testing.B) map[string]*qubo.QUBO {
	b.Helper()
	return map[string]*qubo.QUBO{
		"equal":     randomQUBO(b, qubo.IndexLabels(10000), 0.033, func(*rand.Rand) float64 { return 2 }),
		"short":     randomQUBO(b, qubo.IndexLabels(10000), 0.04, func(random *rand.Rand) float64 { return float64(random.IntN(1400)) }),
		"long":      randomQUBO(b, qubo.IndexLabels(1000), 1, func(random *rand.Rand) float64 { return float64(random.Int64N(8e12)) }),
		"fractions": randomQUBO(b, qubo.IndexLabels(1000), 1, fractions(1)),
	}
}

func BenchmarkWriteBQM(b *testing.B) {
	for name, q := range benchmarkCases(b) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(written(b, q, BQM))))
			for b.Loop() {
				if err := Write(io.Discard, q, BQM); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkRead(b *testing.B) {
	q := benchmarkCases(b)["short"]
	for _, format := range []Format{BQM, BQMFile, COO, MatrixMarket, QBSolv} {
		b.Run(string(format), func(b *testing.B) {
			content := written(b, q, format)
			b.SetBytes(int64(len(content)))
			for b.Loop() {
				mustRead(b, "f", content, "")
			}
		})
	}
}
