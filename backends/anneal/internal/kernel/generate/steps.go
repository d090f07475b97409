package main

import (
	"math/bits"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	flipBytes    = 8
	flipsPerPass = 4
)

func decide(set instructionSet, l lane) {
	begin("decide", set, l, "noise []uint16, heat *struct{ scale float64; factor, right, ceiling, left uint64 }, first int", "int")
	compare := set.compare(l)
	fields, states, noise, flips := base("fields"), base("states"), base("noise"), base("flips")
	bit, left, count := asm.GP64(), asm.GP64(), asm.GP64()
	asm.Load(asm.Param("first"), bit)
	asm.Load(asm.Param("fields").Len(), left)
	asm.XORL(count.As32(), count.As32())
	asm.TESTQ(left, left)
	asm.JZ(operand.LabelRef("done"))

	asm.Label("bit")
	small, flipping := compare(fields, noise)
	asm.XORL(states, flipping)
	asm.ORL(small, flipping)
	asm.Comment("Write the flip in any case, and count it if any lane flips.")
	asm.MOVL(flipping, flips.Idx(count, flipBytes))
	asm.MOVL(bit.As32(), flips.Idx(count, flipBytes).Offset(4))
	asm.NEGL(flipping)
	asm.ADCQ(operand.U8(0), count)
	asm.ADDQ(operand.U32(l.rowBytes()), fields.Base)
	asm.ADDQ(operand.U8(4), states.Base)
	asm.ADDQ(operand.U8(2*lanes), noise.Base)
	asm.INCQ(bit)
	asm.DECQ(left)
	asm.JNZ(operand.LabelRef("bit"))
	end(count)
}

// reach returns the emitter of the highest rise that 16-bit lanes accept, from a vector's worth of noise.
func reach(set instructionSet) func(noise operand.Mem) reg.VecVirtual {
	factor, ceiling := set.vector(int16Lane), set.vector(int16Lane)
	right, left := asm.XMM(), asm.XMM()
	asm.VPBROADCASTW(heat("factor"), factor)
	asm.VPBROADCASTW(heat("ceiling"), ceiling)
	asm.VMOVQ(heat("right"), right)
	asm.VMOVQ(heat("left"), left)
	return func(noise operand.Mem) reg.VecVirtual {
		rise := set.vector(int16Lane)
		asm.VPMULHUW(noise, factor, rise)
		asm.VPSRLW(right, rise, rise)
		asm.VPMINUW(ceiling, rise, rise)
		asm.VPSLLW(left, rise, rise)
		return rise
	}
}

// wideReach is reach for the lanes that compare as floats: of 32 bits for int32Lane, else of 64.
func wideReach(set instructionSet, l lane) func(noise operand.Mem) reg.VecVirtual {
	scale := set.vector(l)
	if l == int32Lane {
		asm.VMOVSD(heat("scale"), scale.AsX())
		asm.VCVTSD2SS(scale.AsX(), scale.AsX(), scale.AsX())
		asm.VBROADCASTSS(scale.AsX(), scale)
	} else {
		asm.VBROADCASTSD(heat("scale"), scale)
	}
	return func(noise operand.Mem) reg.VecVirtual {
		rise := set.vector(l)
		if l == int32Lane {
			asm.VPMOVZXWD(noise, rise)
			asm.VCVTDQ2PS(rise, rise)
			asm.VMULPS(scale, rise, rise)
			return rise
		}
		half := rise.AsX()
		if rise.Size() == 64 {
			half = rise.AsY()
		}
		asm.VPMOVZXWD(noise, half)
		asm.VCVTDQ2PD(half, rise)
		asm.VMULPD(scale, rise, rise)
		return rise
	}
}

func apply(set instructionSet, l lane) {
	begin("apply", set, l, "starts []int, neighbours []uint32, weights []"+l.goType, "int")
	fields, flips := base("fields"), base("flips")
	left, visited := asm.GP64(), asm.GP64()
	asm.Load(asm.Param("flips").Len(), left)
	asm.XORL(visited.As32(), visited.As32())

	asm.Label("flip")
	asm.DECQ(left)
	asm.JS(operand.LabelRef("done"))
	bit, rising, falling := asm.GP64(), asm.GP32(), asm.GP32()
	asm.MOVL(flips, falling)
	asm.MOVL(flips.Offset(4), bit.As32())
	asm.ADDQ(operand.U8(flipBytes), flips.Base)
	state := base("states").Idx(bit, 4)
	asm.MOVL(state, rising)
	asm.XORL(falling, rising)
	asm.MOVL(rising, state)
	asm.ANDL(falling, rising)
	asm.XORL(rising, falling)
	directions := set.directions(l, rising, falling)

	edge, last := asm.GP64(), asm.GP64()
	start := base("starts").Idx(bit, 8)
	asm.MOVQ(start, edge)
	asm.MOVQ(start.Offset(8), last)
	asm.ADDQ(last, visited)
	asm.SUBQ(edge, visited)
	neighbours, weights := base("neighbours").Idx(edge, 4), base("weights").Idx(edge, uint8(l.bytes))
	visit := func(ahead int) {
		row, weight := asm.GP64(), set.vector(l)
		asm.MOVL(neighbours.Offset(4*ahead), row.As32())
		asm.SHLQ(operand.U8(bits.TrailingZeros(uint(l.rowBytes()))), row)
		broadcast[l](weights.Offset(l.bytes*ahead), weight)
		for v, direction := range directions {
			sum := set.vector(l)
			place := fields.Idx(row, 1).Offset(v * int(sum.Size()))
			set.multiply(l, direction, weight, sum)
			add[l](place, sum, sum)
			asm.VMOVUPS(sum, place)
		}
	}

	asm.Comment("Visit the neighbours in twos, after the odd one.")
	odd := asm.GP64()
	asm.LEAQ(operand.Mem{Base: edge, Index: last, Scale: 1}, odd)
	asm.TESTB(operand.U8(1), odd.As8())
	asm.JZ(operand.LabelRef("even"))
	visit(0)
	asm.INCQ(edge)
	asm.Label("even")
	asm.CMPQ(edge, last)
	asm.JEQ(operand.LabelRef("flip"))
	asm.Label("pair")
	visit(0)
	visit(1)
	asm.ADDQ(operand.U8(2), edge)
	asm.CMPQ(edge, last)
	asm.JNE(operand.LabelRef("pair"))
	asm.JMP(operand.LabelRef("flip"))
	end(visited)
}

func spread(set instructionSet, l lane) {
	begin("spread", set, l, "matrix []"+l.goType, "")
	flips, left := base("flips"), asm.GP64()
	asm.Load(asm.Param("flips").Len(), left)
	// Half of the registers hold directions.
	atOnce := min(flipsPerPass, set.registers()/2*int(set.vector(l).Size())/l.rowBytes())

	asm.Label("pass")
	asm.SUBQ(operand.U8(atOnce), left)
	asm.JS(operand.LabelRef("done"))
	bits, row := asm.Load(asm.Param("fields").Len(), asm.GP64()), asm.GP64()
	directions, couplers := make([][]reg.VecVirtual, atOnce), make([]operand.Mem, atOnce)
	for k := range atOnce {
		bit, rising, falling := asm.GP64(), asm.GP32(), asm.GP32()
		asm.MOVL(flips.Offset(k*flipBytes), falling)
		asm.MOVL(flips.Offset(k*flipBytes+4), bit.As32())
		asm.MOVL(base("states").Idx(bit, 4), rising)
		asm.ANDL(falling, rising)
		asm.XORL(rising, falling)
		directions[k] = set.directions(l, rising, falling)
		asm.IMULQ(bits, bit)
		asm.LEAQ(base("matrix").Idx(bit, uint8(l.bytes)), bit)
		couplers[k] = operand.Mem{Base: bit}.Idx(row, uint8(l.bytes))
	}
	asm.ADDQ(operand.U8(atOnce*flipBytes), flips.Base)
	fields := base("fields")
	asm.XORL(row.As32(), row.As32())

	asm.Label("row")
	weights := make([]reg.VecVirtual, atOnce)
	for k := range weights {
		weights[k] = set.vector(l)
		broadcast[l](couplers[k], weights[k])
	}
	for v := range directions[0] {
		sum, product := set.vector(l), set.vector(l)
		place := fields.Offset(v * int(sum.Size()))
		asm.VMOVUPS(place, sum)
		for k, weight := range weights {
			set.multiply(l, directions[k][v], weight, product)
			add[l](product, sum, sum)
		}
		asm.VMOVUPS(sum, place)
	}
	asm.ADDQ(operand.U32(l.rowBytes()), fields.Base)
	asm.INCQ(row)
	asm.CMPQ(row, bits)
	asm.JNE(operand.LabelRef("row"))
	asm.JMP(operand.LabelRef("pass"))
	end()
}
