package anneal

import (
	"context"
	"math"

	"github.com/quboc/quboc/backends/anneal/internal/kernel"
)

// span is the temperatures at which an anneal begins and ends.
type span struct {
	hot, cold float64
	given     bool // by Options.BetaRange
}

// at returns the temperature at a progress from 0 to 1.
func (s span) at(progress float64) float64 {
	return s.hot * math.Pow(s.cold/s.hot, progress)
}

// lowerHalf is the span for reads that should remember their start.
func (s span) lowerHalf() span {
	if !s.given {
		s.hot = s.at(0.5)
	}
	return s
}

func deriveSpan(ctx context.Context, batch kernel.Batch, seed uint64) span {
	batch.Reset(ctx, seed, math.MaxUint64, nil)
	for range 4 {
		batch.Sweep(ctx, 0)
	}
	var sum, count float64
	least := math.Inf(1)
	for _, rise := range batch.Rises(0) {
		if rise > 0 {
			sum, count, least = sum+rise, count+1, min(least, rise)
		}
	}
	if count == 0 {
		return span{hot: 1, cold: 1}
	}
	return span{hot: sum / count / 2, cold: least / 10}
}
