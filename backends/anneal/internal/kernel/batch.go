package kernel

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"unsafe"
)

// Batch is Lanes reads that are annealed together. Temperatures and energies are on the QUBO's scale.
// It belongs to one goroutine. A method that takes a context leaves its work half done if that ends.
type Batch interface {
	// Reset begins new reads, from start or else from random bits. All their randomness is fixed by seed and stream.
	Reset(ctx context.Context, seed, stream uint64, start []bool)
	// Sweep offers every bit of every read one flip.
	Sweep(ctx context.Context, temperature float64)
	// Recombine improves the first of the lanes with parts of the others, for at most the given Work.
	Recombine(ctx context.Context, lanes []int, budget int64)
	// Work estimates the processor cycles that a vector kernel spent since Reset. It is the same on every kernel.
	Work() int64
	// Rises returns what flipping each set bit of a read, and each clear bit, would add to its energy.
	Rises(lane int) (ofSet, ofClear []float64)
	// Reads returns a copy of the reads as they stand.
	Reads() *Reads
}

// Reads holds the bits and energies of a batch.
type Reads struct {
	Energies [Lanes]float64
	states   []uint32 // by index in the QUBO, a bit for each lane
}

// Bits returns one read.
func (r *Reads) Bits(lane int) []bool {
	read := make([]bool, len(r.states))
	for i, state := range r.states {
		read[i] = state>>lane&1 == 1
	}
	return read
}

// Ranking returns the first count lanes, lowest energy first.
func (r *Reads) Ranking(count int) []int {
	lanes := make([]int, count)
	for lane := range lanes {
		lanes[lane] = lane
	}
	slices.SortStableFunc(lanes, func(a, b int) int { return cmp.Compare(r.Energies[a], r.Energies[b]) })
	return lanes
}

// Twins returns, as a mask, the lanes that hold the same bits as lane.
func (r *Reads) Twins(lane int) uint32 {
	twins := ^uint32(0)
	for i := 0; i < len(r.states) && twins != 1<<lane; i++ {
		twins &^= r.states[i] ^ -(r.states[i] >> lane & 1)
	}
	return twins
}

type batch[T lane] struct {
	*graph[T]
	fields [][Lanes]T
	states []uint32 // a bit for each lane
	flips  [maxGroup]flip
	noise  []uint16
	heat   heat
	random rand.PCG
	work   int64

	cluster   []flip
	clusterOf []uint32 // 0 for a bit that no cluster has reached
}

func (g *graph[T]) NewBatch() Batch {
	n := len(g.linear)
	return &batch[T]{graph: g, fields: alignedFields[T](n), states: make([]uint32, n), noise: noiseTable()}
}

// alignedFields returns fields of which none straddles two cache lines needlessly.
func alignedFields[T lane](n int) [][Lanes]T {
	const line = 64
	room := make([]T, (n+1)*Lanes+line)
	skip := -uintptr(unsafe.Pointer(&room[0])) % line / unsafe.Sizeof(room[0])
	return unsafe.Slice((*[Lanes]T)(room[skip:]), n)
}

func (b *batch[T]) Reset(ctx context.Context, seed, stream uint64, start []bool) {
	// Neighbouring seeds of a PCG give related streams, so they are scrambled first.
	b.random.Seed(seed, stream)
	b.random.Seed(b.random.Uint64(), b.random.Uint64())
	b.work = 0
	clear(b.states)
	for i, linear := range b.linear {
		row := &b.fields[i]
		for l := range row {
			row[l] = linear
		}
	}
	first := 0
	for _, end := range b.groups {
		flips := b.flips[:0]
		for i := first; i < end; i++ {
			if start == nil {
				flips = append(flips, flip{uint32(b.random.Uint64()), uint32(i)})
			} else if start[b.original[i]] {
				flips = append(flips, flip{math.MaxUint32, uint32(i)})
			}
		}
		b.flip(flips)
		if first = end; ctx.Err() != nil {
			return
		}
	}
}

func (b *batch[T]) Sweep(ctx context.Context, temperature float64) {
	b.heat = newHeat(b.scale.toLane(temperature), laneBits[T]())
	first := 0
	for _, end := range b.groups {
		noise := b.noise[b.random.Uint64()%noiseLength:]
		if count := b.decide(b.fields[first:end], b.states[first:end], noise, &b.heat, first, b.flips[:]); count > 0 {
			b.flip(b.flips[:count])
			if ctx.Err() != nil {
				return
			}
		}
		first = end
	}
	b.work += sweepWork(len(b.linear), len(b.groups), laneBits[T]())
}

func (b *batch[T]) flip(flips []flip) {
	visited := b.apply(b.fields, b.states, b.starts, b.neighbours, b.weights, flips)
	b.work += flipWork(len(flips), visited, laneBits[T]())
}

func sweepWork(bits, groups, laneBits int) int64 {
	return 100 + 40*int64(groups) + int64(bits)*int64(4+laneBits/4)
}

func flipWork(flips, visited, laneBits int) int64 {
	return 10*int64(flips) + int64(visited)*int64(laneBits/5+1)
}

func crossWork(bits, neighbours int) int64 { return 30*int64(bits) + 10*int64(neighbours) }

func (b *batch[T]) Work() int64 { return b.work }

func (b *batch[T]) Rises(lane int) (ofSet, ofClear []float64) {
	for i, state := range b.states {
		if field := b.scale.fromLane(float64(b.fields[i][lane])); state>>lane&1 == 1 {
			ofSet = append(ofSet, -field)
		} else {
			ofClear = append(ofClear, field)
		}
	}
	return ofSet, ofClear
}

func (b *batch[T]) Reads() *Reads {
	reads := &Reads{states: make([]uint32, len(b.states))}
	for i, state := range b.states {
		reads.states[b.original[i]] = state
	}
	if !b.scale.exact {
		// Rounded or drifted fields steer well enough, but are no measure of the energy.
		for l := range reads.Energies {
			reads.Energies[l] = b.qubo.Energy(reads.Bits(l))
		}
		return reads
	}
	var doubled [Lanes]int64 // a set bit's field counts its couplers, and so do its neighbours'
	for i, state := range b.states {
		row, linear := &b.fields[i], int64(b.linear[i])
		for ; state != 0; state &= state - 1 {
			l := bits.TrailingZeros32(state) % Lanes
			doubled[l] += linear + int64(row[l])
		}
	}
	for l, twice := range doubled {
		reads.Energies[l] = b.qubo.Offset() + b.scale.fromLane(float64(twice/2))
	}
	return reads
}
