package moves

import "math"

// A bin of the thermostat is the exponent of a float64 and the first two bits after it.
const (
	binShift = 50
	binCount = 1 << (63 - binShift)
)

// thermostat finds the temperature at which a given share of the uphill moves would be taken. It keeps a
// histogram of the climbs that were lately proposed, so it needs no feedback loop and knows no scale of its own.
type thermostat struct {
	counts    [binCount]float32
	low, high int // the bins outside low..high are empty
}

func (t *thermostat) reset() {
	clear(t.counts[:])
	t.low, t.high = binCount, 0
}

func (t *thermostat) observe(climb float64) {
	bin := int(math.Float64bits(climb)>>binShift) & (binCount - 1)
	t.counts[bin]++
	t.low, t.high = min(t.low, bin), max(t.high, bin)
}

func climbOf(bin int) float64 { return math.Float64frombits(uint64(bin) << binShift) }

// temperature returns the temperature for a share, searching from a guess. It returns the guess if it has seen no climb.
func (t *thermostat) temperature(share, guess float64) float64 {
	if t.low > t.high {
		return guess
	}
	seen := 0.0
	for _, count := range t.counts[t.low : t.high+1] {
		seen += float64(count)
	}
	// The answer lies between the temperatures at which the least and the greatest climb have that chance.
	cold, hot := max(climbOf(t.low), 1e-300)/-math.Log(share), min(climbOf(t.high), 1e300)/-math.Log(share)
	try := guess
	for reach := 1.02; hot > 1.02*cold; reach *= reach {
		if try <= cold || try >= hot {
			try = math.Sqrt(cold) * math.Sqrt(hot)
		}
		if t.taken(try) > share*seen {
			hot, try = try, try/reach
		} else {
			cold, try = try, try*reach
		}
	}
	return hot
}

// taken returns how many of the climbs would be taken at a temperature.
func (t *thermostat) taken(temperature float64) (total float64) {
	for bin := t.low; bin <= t.high && climbOf(bin) < 30*temperature; bin++ {
		if t.counts[bin] > 0 {
			total += float64(t.counts[bin]) * math.Exp(-climbOf(bin)/temperature)
		}
	}
	return total
}

// fade keeps only a part of each count.
func (t *thermostat) fade(keep float64) {
	low, high := binCount, 0
	for bin := t.low; bin <= t.high; bin++ {
		if t.counts[bin] *= float32(keep); t.counts[bin] < 0.01 {
			t.counts[bin] = 0
		} else {
			low, high = min(low, bin), bin
		}
	}
	t.low, t.high = low, high
}
