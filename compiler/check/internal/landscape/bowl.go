package landscape

import (
	"cmp"
	"math"
	"slices"
)

// bowl is weight times the squared distance from constant + Σ terms to the band 0..band.
type bowl struct {
	weight, constant, band float64
	terms                  []term
	slack                  []term  // makes the band; smallest first
	widest                 float64 // the largest magnitude in terms
	stepped                bool    // the sum moves in whole steps

	// A bowl that has several bits of one group also lists its terms by group.
	runs  []run
	loose []term
}

// run has a term, perhaps 0, for each bit of a group: a bowl that is lowest where just one bit is set.
type run struct {
	group int32
	terms []term
}

// takeSlack turns terms from first on into a band. It takes nothing on trust: a slack bit must stand
// nowhere else, and the slack must reach every whole number of the band. Other bits stay in the search.
func (b *bowl) takeSlack(first int, mentions []int) {
	candidates := slices.SortedFunc(slices.Values(b.terms[first:]), func(s, t term) int { return cmp.Compare(t.coef, s.coef) })
	b.terms = b.terms[:first]
	for _, t := range candidates {
		if mentions[t.bit] == 1 && t.coef < 0 && -t.coef <= b.band+1 {
			b.slack, b.band = append(b.slack, t), b.band-t.coef
		} else {
			b.terms = append(b.terms, t)
		}
	}
}

// settle sets the slack bits to their best values, and returns the bowl's value.
func (b *bowl) settle(bits []bool) float64 {
	sum := b.constant
	for _, t := range b.terms {
		if bits[t.bit] {
			sum += t.coef
		}
	}
	for _, t := range slices.Backward(b.slack) {
		if bits[t.bit] = sum >= -t.coef; bits[t.bit] {
			sum += t.coef
		}
	}
	return b.weight * sum * sum
}

func (b *bowl) height(sum float64) float64 {
	if sum > b.band {
		sum -= b.band
	} else if sum >= 0 {
		return 0
	}
	return b.weight * sum * sum
}

// slopes returns the bowl's slopes just below and just above a sum that it can take.
func (b *bowl) slopes(sum float64) (below, above float64) {
	if b.stepped {
		here := b.height(sum)
		return here - b.height(sum-1), b.height(sum+1) - here
	}
	return 2 * b.weight * sum, 2 * b.weight * sum
}

// bottom returns a sum in low..high at which height(sum) - tilt·sum is lowest.
func (b *bowl) bottom(tilt, low, high float64) float64 {
	sum := b.band / 2
	if tilt > 0 {
		sum = b.band + tilt/(2*b.weight)
	} else if tilt < 0 {
		sum = tilt / (2 * b.weight)
	}
	if sum = clamp(sum, low, high); b.stepped {
		return low + math.Floor(sum-low+0.5)
	}
	return sum
}

// clamp is on the hot path, where min and max would spend most of their time on NaN and signed zeros.
func clamp(x, low, high float64) float64 {
	if x < low {
		return low
	}
	if x > high {
		return high
	}
	return x
}

func (b *bowl) isOneHot() bool {
	return b.weight > 0 && b.constant == -1 && b.band == 0 && !slices.ContainsFunc(b.terms, func(t term) bool { return t.coef != 1 })
}

// findGroups picks one-hot bowls that share no bit, and lists the terms of the other bowls by them.
func (l *Landscape) findGroups() {
	groupOf := map[int32]int32{}
	isGrouped := func(t term) bool { _, grouped := groupOf[t.bit]; return grouped }
	for i := range l.bowls {
		if b := &l.bowls[i]; b.isOneHot() && !slices.ContainsFunc(b.terms, isGrouped) {
			for _, t := range b.terms {
				groupOf[t.bit] = int32(i)
			}
		}
	}
	for i := range l.bowls {
		b := &l.bowls[i]
		coefs, members := map[int32]float64{}, map[int32]int{}
		for _, t := range b.terms {
			if coefs[t.bit] = t.coef; isGrouped(t) && groupOf[t.bit] != int32(i) {
				members[groupOf[t.bit]]++
			}
		}
		for _, t := range b.terms {
			group := groupOf[t.bit]
			if !isGrouped(t) || members[group] < 2 {
				b.loose = append(b.loose, t)
			} else if !slices.ContainsFunc(b.runs, func(r run) bool { return r.group == group }) {
				terms := slices.Clone(l.bowls[group].terms)
				for k := range terms {
					terms[k].coef = coefs[terms[k].bit]
				}
				b.runs = append(b.runs, run{group, terms})
			}
		}
	}
}
