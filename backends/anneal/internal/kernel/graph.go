package kernel

import (
	"math"

	"github.com/quboc/quboc/qubo"
)

// maxGroup keeps a group's fields and flips in the nearest cache between its two steps.
const maxGroup = 256

// Graph is a QUBO laid out for a kernel. Any number of batches may use it at once.
type Graph interface {
	NewBatch() Batch
	QUBO() *qubo.QUBO
}

// graph numbers the bits in the order in which they are swept.
type graph[T lane] struct {
	steps[T]
	qubo  *qubo.QUBO
	scale scale

	original []uint32 // each bit's index in the QUBO
	groups   []int    // where each group ends
	linear   []T

	// Bit i is coupled to neighbours[starts[i]:starts[i+1]], so each coupler stands twice.
	starts     []int
	neighbours []uint32
	weights    []T

	dense   bool
	distant []T // if not nil, the couplers between blocks, which the neighbours then lack
}

// Load lays q out for a kernel that Choose returned. With mayRound, fractions may be annealed in fixed
// point; energies are still those of q.
func Load(q *qubo.QUBO, kernel string, mayRound bool) Graph {
	switch s := chooseScale(q, mayRound); s.laneBits {
	case 8:
		return load[int8](q, kernel, s)
	case 16:
		return load[int16](q, kernel, s)
	case 32:
		return load[int32](q, kernel, s)
	default:
		return load[float64](q, kernel, s)
	}
}

func load[T lane](q *qubo.QUBO, kernel string, s scale) Graph {
	n := q.Bits()
	g := &graph[T]{steps: stepsOf[T](kernel), qubo: q, scale: s, dense: isDense(q), linear: make([]T, n), starts: make([]int, n+1)}
	colours, degrees := colour(q)
	g.original = sortedBy(colours, sortedBy(degrees, identity(n)))
	place, next := make([]uint32, n), make([]int, n) // by index in the QUBO
	groupStart := 0
	for i, bit := range g.original {
		place[bit], next[bit] = uint32(i), g.starts[i]
		g.starts[i+1] = g.starts[i] + int(degrees[bit])
		g.linear[i] = toLane[T](s, q.Linear(int(bit)))
		if end := i + 1; end == n || g.dense && end%blockBits == 0 || end-groupStart == maxGroup || colours[g.original[end]] != colours[bit] {
			g.groups, groupStart = append(g.groups, end), end
		}
	}
	if g.dense && g.spread != nil {
		g.layOutBlocks(place)
		return g
	}
	neighbours, weights := make([]uint32, 2*q.Couplers()), make([]T, 2*q.Couplers())
	for i := range n {
		columns, coefs := q.Row(i)
		own := next[i]
		for k, j := range columns {
			weight := toLane[T](s, coefs[k])
			neighbours[own+k], weights[own+k] = place[j], weight
			neighbours[next[j]], weights[next[j]] = place[i], weight
			next[j]++
		}
	}
	g.neighbours, g.weights = neighbours, weights
	return g
}

func (g *graph[T]) QUBO() *qubo.QUBO { return g.qubo }

func toLane[T lane](s scale, coef float64) T {
	if laneBits[T]() == 64 {
		return T(s.toLane(coef))
	}
	return T(math.RoundToEven(s.toLane(coef)))
}

// colour gives each bit, from the last to the first, the lowest colour that no later neighbour has.
// It also counts each bit's neighbours: a group sorted by that count makes apply's loops predictable.
func colour(q *qubo.QUBO) (colours, degrees []uint32) {
	colours, degrees = make([]uint32, q.Bits()), make([]uint32, q.Bits())
	takenFor := make([]int32, q.Bits()+1) // one more than the last bit to find each colour taken
	for i := q.Bits() - 1; i >= 0; i-- {
		columns, _ := q.Row(i)
		degrees[i] += uint32(len(columns))
		for _, j := range columns {
			takenFor[colours[j]] = int32(i + 1)
			degrees[j]++
		}
		for takenFor[colours[i]] == int32(i+1) {
			colours[i]++
		}
	}
	return colours, degrees
}

func identity(n int) []uint32 {
	order := make([]uint32, n)
	for i := range order {
		order[i] = uint32(i)
	}
	return order
}

// sortedBy is a stable counting sort of bits by their keys, which are below the number of bits.
func sortedBy(keys, bits []uint32) []uint32 {
	next := make([]uint32, len(bits)+1)
	for _, key := range keys {
		next[key+1]++
	}
	for key := range keys {
		next[key+1] += next[key]
	}
	sorted := make([]uint32, len(bits))
	for _, bit := range bits {
		sorted[next[keys[bit]]] = bit
		next[keys[bit]]++
	}
	return sorted
}
