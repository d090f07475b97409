package kernel

import (
	"cmp"
	"context"
	"slices"
)

// ranking returns the lanes, lowest energy first.
func (b *batch[T]) ranking() []int {
	energies, lanes := b.doubledEnergies(), make([]int, Lanes)
	for lane := range lanes {
		lanes[lane] = lane
	}
	slices.SortStableFunc(lanes, func(l, m int) int { return cmp.Compare(energies[l], energies[m]) })
	b.work += workPerRankedBit * int64(len(b.states))
	return lanes
}

func (b *batch[T]) Select(count int) {
	ranking := b.ranking()
	best, worst := ranking[:count], ranking[Lanes-count:]
	for i, state := range b.states {
		row := &b.fields[i]
		for k, lane := range best {
			from, to := uint(lane)%Lanes, uint(worst[k])%Lanes
			row[to] = row[from]
			state = state&^(1<<to) | state>>from&1<<to
		}
		b.states[i] = state
	}
}

// maxFruitless is how many reads in a row may have nothing to give before recombining is given up.
const maxFruitless = 5

// Recombine is partition crossover (Tinós, Whitley and Chicano, "Partition crossover for pseudo-Boolean
// optimization", 2015). The bits in which two reads differ fall into connected clusters, and each cluster
// can be taken from whichever read does better there. Clusters of bits in which they agree are tried too,
// since in a problem without fields a read and its complement are the same solution.
//
// On a sparse graph this joins the best regions of all the reads. Where there are no small clusters
// it soon gives up, and on a dense graph it does not try.
func (b *batch[T]) Recombine(ctx context.Context, budget int64) {
	if b.dense || ctx.Err() != nil {
		return
	}
	if b.cluster == nil {
		b.cluster, b.clusterOf = make([]flip, len(b.states)), make([]uint32, len(b.states))
	}
	lanes := b.ranking()
	limit, fruitless := b.work+budget, 0
	for _, donor := range lanes[1:] {
		b.work += workPerCrossedBit*int64(len(b.states)) + workPerCrossedEdge*int64(len(b.neighbours))
		if b.work > limit || fruitless == maxFruitless {
			return
		}
		if fruitless++; b.cross(ctx, lanes[0], donor) {
			fruitless = 0
		}
	}
}

// cross flips the clusters that do not raise the energy of the lane, and reports whether it fell.
func (b *batch[T]) cross(ctx context.Context, lane, donor int) (fell bool) {
	clear(b.clusterOf)
	for root := range b.states {
		if b.clusterOf[root] != 0 {
			continue
		}
		if ctx.Err() != nil {
			break
		}
		// A tie is taken only if the cluster is small: it may open a way down, but must not cost much.
		if cluster, rise := b.grow(uint32(root), lane, donor); rise < 0 || rise == 0 && len(cluster) < len(b.states)/4 {
			b.flip(cluster)
			fell = fell || rise < 0
		}
	}
	return fell
}

// grow returns the cluster around root, and what flipping all of it would add to the lane's energy.
func (b *batch[T]) grow(root uint32, lane, donor int) (cluster []flip, rise float64) {
	states, clusterOf, mask := b.states, b.clusterOf, uint32(1)<<lane
	differs := func(bit uint32) uint32 { return (states[bit]>>(lane%Lanes) ^ states[bit]>>(donor%Lanes)) & 1 }
	direction := func(bit uint32) float64 { return float64(1 - 2*int32(states[bit]>>(lane%Lanes)&1)) }
	name, kind := root+1, differs(root)
	cluster = b.cluster[:1]
	cluster[0], clusterOf[root] = flip{mask, root}, name
	for next := 0; next < len(cluster); next++ {
		bit := cluster[next].bit
		inside := 0.0 // each coupler inside the cluster is met from both ends
		for k := b.starts[bit]; k < b.starts[bit+1]; k++ {
			other := b.neighbours[k]
			if clusterOf[other] == 0 && differs(other) == kind {
				cluster, clusterOf[other] = append(cluster, flip{mask, other}), name
			}
			if clusterOf[other] == name {
				inside += direction(other) * float64(b.weights[k])
			}
		}
		rise += direction(bit) * (float64(b.fields[bit][lane]) + float64(inside/2))
	}
	return cluster, rise
}
