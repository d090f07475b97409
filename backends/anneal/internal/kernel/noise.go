package kernel

import (
	"math"
	"math/rand/v2"
	"sync"
)

// Metropolis accepts a rise Δ when Δ ≤ T·(-ln u) for a uniform u. The noise table holds evenly spaced
// quantiles of -ln u in random order, and each group of bits reads on from a random place in it.
const (
	noiseLength   = 1 << 15
	noiseFraction = 12 // binary places of an entry
)

var noiseTable = sync.OnceValue(func() []uint16 {
	table := make([]uint16, noiseLength, noiseLength+maxGroup*Lanes)
	random := rand.NewPCG(1, 1)
	for i := range table {
		u := (float64(i) + 0.5) / noiseLength
		j := random.Uint64() >> 32 * uint64(i+1) >> 32
		table[i] = table[j]
		table[j] = uint16(math.Round(-math.Log(u) * (1 << noiseFraction)))
	}
	return append(table, table[:maxGroup*Lanes]...) // so that no group has to wrap round
})

// heat is a temperature as the kernels use it, to turn noise into the highest rise that is accepted.
// It keeps 16 binary digits, which also hides the last-place differences between processors' math.Exp.
type heat struct {
	// Wide lanes multiply the noise by scale.
	scale float64
	// Lanes of 8 and 16 bits take min(noise·factor >> 16 >> right, ceiling) << left.
	factor, right, ceiling, left uint64
}

// newHeat takes a temperature in the units of a lane with the given number of bits.
func newHeat(temperature float64, laneBits int) heat {
	// The nudge gives a round temperature the same digits whichever way its last place was rounded.
	fraction, exponent := math.Frexp(min(temperature, 0x1p100) * (1 + 0x1p-30))
	factor := math.Floor(fraction * (1 << 16))
	shift := exponent - noiseFraction
	left := min(max(shift, 0), laneBits-1)
	return heat{
		scale:   math.Ldexp(factor, shift-16),
		factor:  uint64(factor),
		right:   uint64(max(-shift, 0)),
		ceiling: (1<<laneBits - 1) >> left,
		left:    uint64(left),
	}
}
