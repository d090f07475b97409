package ledger

// dense holds the objective's look-ups as matrices of coefficients, where a run of slots is linked nearly each to
// each through one table, as in quadratic assignment. It prices a swap in one pass over two rows
// (Burkard and Rendl, 1984).
type dense struct {
	first, size int32
	layers      []layer // one for a symmetric table, else one for each way round
}

type layer struct {
	table *table
	coefs []int64 // size by size
}

func (b *builder) findDense() {
	var shared *table
	first, last, links := int32(none), int32(none), 0
	for slot := range int32(len(b.terms)) {
		for _, l := range b.terms[slot].costLinks {
			if shared == nil {
				shared, first = l.table, slot
			}
			if l.table != shared && l.table != shared.transposed {
				return
			}
			last, links = slot, links+1
		}
	}
	size := last - first + 1
	if shared == nil || 4*links < int(size)*int(size) {
		return
	}
	d := &dense{first: first, size: size, layers: []layer{{table: shared}}}
	if shared.transposed != shared {
		d.layers = append(d.layers, layer{table: shared.transposed})
	}
	for i := range d.layers {
		d.layers[i].coefs = make([]int64, int(size)*int(size))
	}
	for row, t := range b.terms[first : last+1] {
		if t.domain.Size() != shared.cols || t.domain.Size() != shared.transposed.cols {
			return
		}
		for _, l := range t.costLinks {
			layer := d.layers[0]
			if l.table != shared {
				layer = d.layers[1]
			}
			layer.coefs[row*int(size)+int(l.other-first)] = l.coef
		}
	}
	b.dense = d
}

func (d *dense) has(slot int32) bool { return d != nil && uint32(slot-d.first) < uint32(d.size) }

// swap returns what the look-ups gain if two slots trade positions.
func (d *dense) swap(all []int64, slotA, slotB int32) (gain int64) {
	positions := all[d.first:][:d.size]
	a, b := int(slotA-d.first), int(slotB-d.first)
	atA, atB := positions[a], positions[b]
	for i := range d.layers {
		layer := &d.layers[i]
		coefsA, coefsB := layer.coefs[a*len(positions):][:len(positions)], layer.coefs[b*len(positions):][:len(positions)]
		rowA, rowB := layer.table.row(atA), layer.table.row(atB)
		gain += crossSum(positions, coefsA, coefsB, rowA, rowB)
		// That took each of the two to stay while the other moved.
		gain += coefsB[a]*(rowB[atA]-rowA[atA]) + coefsA[b]*(rowB[atA]-rowB[atB])
	}
	return gain
}

// crossSum is the hot loop. On its own it keeps all that it needs in registers.
//
//go:noinline
func crossSum(positions, coefsA, coefsB, rowA, rowB []int64) (total int64) {
	coefsA, coefsB, rowB = coefsA[:len(positions)], coefsB[:len(positions)], rowB[:len(rowA)]
	for k, position := range positions {
		total += (coefsA[k] - coefsB[k]) * (rowB[position] - rowA[position])
	}
	return total
}
