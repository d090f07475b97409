package kernel

// On a dense graph every flip reads and writes every field, and that traffic is the whole cost. So the
// vector kernels sweep it in blocks of bits. A flip reaches the fields of its own block at once, since
// they are the next to be decided. The other fields get all of a block's flips at its end, several in one
// pass. Each field still meets its flips in the same order, so the result is that of the plain kernel.

import "github.com/quboc/quboc/qubo"

const (
	blockBits = 32
	// flipsPerPass is a multiple of what any kernel's spread takes at a time.
	flipsPerPass = 4
)

// isDense reports whether half of the pairs are coupled, in enough blocks to be worth the while.
func isDense(q *qubo.QUBO) bool {
	n := int64(q.Bits())
	return n >= 4*blockBits && 4*int64(q.Couplers()) >= n*n
}

// layOutBlocks puts the couplers inside blocks into the lists of neighbours, and the others into a matrix.
func (g *graph[T]) layOutBlocks(place []uint32) {
	n := len(g.linear)
	g.distant = make([]T, n*n)
	for i, from := range place {
		columns, coefs := g.qubo.Row(i)
		for k, j := range columns {
			to, weight := place[j], toLane[T](g.scale, coefs[k])
			g.distant[int(from)*n+int(to)], g.distant[int(to)*n+int(from)] = weight, weight
		}
	}
	for i := range n {
		first := i - i%blockBits
		near := g.distant[i*n:][first:min(first+blockBits, n)]
		for k, weight := range near {
			if weight != 0 {
				g.neighbours, g.weights = append(g.neighbours, uint32(first+k)), append(g.weights, weight)
			}
		}
		clear(near)
		g.starts[i+1] = len(g.neighbours)
	}
}

// settle carries the waiting flips to the fields outside their block.
func (b *batch[T]) settle() {
	if len(b.waiting) == 0 {
		return
	}
	for len(b.waiting)%flipsPerPass != 0 {
		b.waiting = append(b.waiting, flip{})
	}
	b.spread(b.fields, b.states, b.distant, b.waiting)
	b.waiting = b.waiting[:0]
}
