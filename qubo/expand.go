package qubo

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/quboc/quboc/internal/energy"
	"github.com/quboc/quboc/internal/factored"
)

// rowsPerBatch is small enough to share out a few long rows evenly.
const rowsPerBatch = 32

// Expand multiplies the problem out, on all cores. It fails if the result would have more couplers
// than the compiler's limit, or a coefficient beyond float64.
func (p *Problem) Expand() (*QUBO, error) {
	if p.bare != nil {
		return p.bare, nil
	}
	f := factored.Of(p).Energy
	q, fault := expand(f)
	switch {
	case fault == nil:
		return q, nil
	case f.Diagnose != nil:
		return nil, f.Diagnose(*fault)
	}
	return nil, *fault
}

// expand makes two passes over the rows. The first only counts, so that the limit is checked before
// the memory is taken, and the second writes each row straight to its final place.
func expand(f *energy.Function) (*QUBO, *energy.Fault) {
	rows := energy.NewRows(f.Bits, f.Parts)
	q := &QUBO{offset: rows.Offset, linear: rows.Linear, starts: make([]int, f.Bits+1)}
	if !isFinite(q.offset) || !allFinite(q.linear) {
		return nil, overflow(f)
	}
	workers := make([]rowWorker, min(runtime.GOMAXPROCS(0), f.Bits/rowsPerBatch+1, maxScratchBits/(f.Bits+1)+2))
	for i := range workers {
		workers[i].scanner = rows.Scanner()
	}

	var couplers atomic.Int64
	withinLimit := inBatches(workers, f.Bits, func(w *rowWorker, first, end int) bool {
		count := 0
		for row := first; row < end; row++ {
			w.columns, w.coefs = w.scanner.AppendRow(w.columns[:0], w.coefs[:0], row)
			q.starts[row+1] = len(w.columns)
			count += len(w.columns)
		}
		return couplers.Add(int64(count)) <= int64(f.MaxCouplers)
	})
	if !withinLimit {
		return nil, tooManyCouplers(f)
	}
	for row := range f.Bits {
		q.starts[row+1] += q.starts[row]
	}

	q.labels = make([]Label, f.Bits)
	q.columns, q.coefs = make([]int32, q.starts[f.Bits]), make([]float64, q.starts[f.Bits])
	finite := inBatches(workers, f.Bits, func(w *rowWorker, first, end int) bool {
		for row := first; row < end; row++ {
			q.labels[row].Text = f.Label(row)
			columns, coefs := q.Row(row)
			if w.scanner.AppendRow(columns[:0], coefs[:0], row); !allFinite(coefs) {
				return false
			}
		}
		return true
	})
	if !finite {
		return nil, overflow(f)
	}
	return q, nil
}

// maxScratchBits bounds the scratch rows of the workers beyond the first two, to 32 MB.
const maxScratchBits = 1 << 22

type rowWorker struct {
	scanner *energy.Scanner
	columns []int32
	coefs   []float64
	_       [64]byte // keeps two workers off one cache line
}

// inBatches shares the rows out among the workers, and reports whether do returned true for them all.
func inBatches(workers []rowWorker, rows int, do func(w *rowWorker, first, end int) bool) bool {
	var taken atomic.Int64
	var failed atomic.Bool
	var group sync.WaitGroup
	for i := range workers {
		group.Go(func() {
			for !failed.Load() {
				end := int(taken.Add(rowsPerBatch))
				first := end - rowsPerBatch
				if first >= rows {
					return
				}
				if !do(&workers[i], first, min(end, rows)) {
					failed.Store(true)
				}
			}
		})
	}
	group.Wait()
	return !failed.Load()
}

func allFinite(values []float64) bool {
	return !slices.ContainsFunc(values, func(value float64) bool { return value-value != 0 })
}

func tooManyCouplers(f *energy.Function) *energy.Fault {
	part, terms := f.Most(func(p *energy.Part) float64 { return float64(p.QuadraticTerms()) })
	return &energy.Fault{
		Origin:  part.Origin,
		Message: fmt.Sprintf("the QUBO would have more than %d couplers; this statement alone gives up to %.0f", f.MaxCouplers, terms),
		Hint:    "raise the limit with --max-couplers, or run with --solver moves, which does not expand the model",
	}
}

func overflow(f *energy.Function) *energy.Fault {
	part, _ := f.Widest()
	return &energy.Fault{
		Origin:  part.Origin,
		Message: "this statement gives the QUBO a coefficient that is too large for a float64",
		Hint:    "scale its numbers down, or run with --solver moves or --solver exact, which do not need the QUBO",
	}
}
