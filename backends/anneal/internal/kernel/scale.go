package kernel

import (
	"iter"
	"math"
	"slices"

	"github.com/quboc/quboc/qubo"
)

const (
	maxDecimals = 9
	// Below this many couplers float lanes are fast enough, so nothing is gained by rounding.
	minCouplersToRound = 10_000
)

// scale says how coefficients are held in lanes: as coefficient·multiplier/divisor.
type scale struct {
	laneBits            int // 64 stands for floats
	multiplier, divisor float64
	exact               bool // the lanes hold whole numbers, and no coefficient was rounded
}

func (s scale) toLane(value float64) float64   { return value * s.multiplier / s.divisor }
func (s scale) fromLane(value float64) float64 { return value * s.divisor / s.multiplier }

// chooseScale picks the narrowest lane that holds every field exactly. Failing that it picks floats,
// or 32-bit fixed point if mayRound is set and the rounding blurs no detail of the coefficients.
func chooseScale(q *qubo.QUBO, mayRound bool) scale {
	widest := widestField(q)
	if whole, ok := wholeScale(q); ok {
		for _, whole.laneBits = range []int{8, 16, 32} {
			if math.Round(whole.toLane(widest)) < math.Ldexp(1, whole.laneBits-1) {
				return whole
			}
		}
	}
	_, exponent := math.Frexp(min(max(widest, 0x1p-900), math.MaxFloat64))
	// Half of the range is left for the rounding errors to add up in.
	fixed := scale{laneBits: 32, multiplier: math.Ldexp(1, 30-exponent), divisor: 1}
	if mayRound && q.Couplers() >= minCouplersToRound && !math.IsInf(widest, 0) && resolves(q, fixed.fromLane(1)) {
		return fixed
	}
	return scale{laneBits: 64, multiplier: fixed.multiplier, divisor: 1}
}

// widestField returns the greatest magnitude of any coupler, and of any field in any state.
func widestField(q *qubo.QUBO) float64 {
	sums := make([]struct{ signed, absolute float64 }, q.Bits())
	widest := 0.0
	for i := range sums {
		own := sums[i]
		columns, coefs := q.Row(i)
		for k, j := range columns {
			half, size := float64(coefs[k]/2), math.Abs(coefs[k])
			own.signed += half
			own.absolute += math.Abs(half)
			sums[j].signed += half
			sums[j].absolute += math.Abs(half)
			if size > widest {
				widest = size
			}
		}
		widest = max(widest, math.Abs(q.Linear(i)+own.signed)+own.absolute)
	}
	return widest
}

// wholeScale finds the power of ten and the common factor that make the coefficients small whole numbers.
func wholeScale(q *qubo.QUBO) (s scale, ok bool) {
	for decimals := range maxDecimals + 1 {
		multiplier := math.Pow10(decimals)
		if divisor, ok := commonFactor(q, multiplier); ok {
			return scale{multiplier: multiplier, divisor: float64(max(divisor, 1)), exact: true}, true
		}
	}
	return scale{}, false
}

// commonFactor returns the greatest common divisor of the coefficients times multiplier, if those are
// whole numbers but for the error of writing a decimal in binary.
func commonFactor(q *qubo.QUBO, multiplier float64) (divisor uint64, ok bool) {
	for coefs := range coefficients(q) {
		for _, coef := range coefs {
			value := math.Abs(float64(coef * multiplier))
			whole := math.RoundToEven(value)
			if value >= 1<<53 || value != whole && math.Abs(value-whole) > min(1e-14*value, 1e-6) {
				return 0, false
			}
			for rest := uint64(whole); divisor != 1 && rest != divisor && rest != 0; {
				divisor, rest = rest, divisor%rest
			}
		}
	}
	return divisor, true
}

// coefficients yields the linear coefficients, and then each row of couplers.
func coefficients(q *qubo.QUBO) iter.Seq[[]float64] {
	return func(yield func([]float64) bool) {
		more := yield(linearPart(q))
		for i := 0; more && i < q.Bits(); i++ {
			_, coefs := q.Row(i)
			more = yield(coefs)
		}
	}
}

func linearPart(q *qubo.QUBO) []float64 {
	linear := make([]float64, q.Bits())
	for i := range linear {
		linear[i] = q.Linear(i)
	}
	return linear
}

// resolves reports whether rounding to multiples of step keeps a sample of the coefficients well apart,
// from each other and from 0. A small objective added onto large penalties shows as values that lie close.
func resolves(q *qubo.QUBO, step float64) bool {
	const sampleSize, clearance = 256, 64
	var linear, couplers []float64
	for i := 0; i < q.Bits(); i += 1 + q.Bits()/sampleSize {
		linear = append(linear, q.Linear(i))
		if _, coefs := q.Row(i); len(coefs) > 0 {
			couplers = append(couplers, coefs[i%len(coefs)])
		}
	}
	for _, sample := range [][]float64{linear, couplers} {
		sample = slices.Compact(slices.Sorted(slices.Values(append(sample, 0))))
		blurred := 0
		for k := 1; k < len(sample); k++ {
			if sample[k]-sample[k-1] < clearance*step {
				blurred++
			}
		}
		if blurred > len(sample)/16 {
			return false
		}
	}
	return true
}
