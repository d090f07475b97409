package main

import (
	"math"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// inOrder undoes the interleaving of a packing instruction, which works on each half of a vector apart.
const inOrder = operand.U8(0b11_01_10_00)

// avx2 has no mask registers, so it needs tables to spread a mask over a vector.
type avx2 struct {
	ownByte operand.Mem          // for 8-bit lanes, the byte of the mask that holds each lane's bit
	ownBit  map[lane]operand.Mem // each lane's bit within its part of the mask
}

func newAVX2() avx2 {
	set := avx2{ownBit: map[lane]operand.Mem{}}
	set.ownByte = table("ownByte", int8Lane, func(i int) uint64 { return uint64(i / 8) })
	for _, l := range []lane{int8Lane, int16Lane, int32Lane, floatLane} {
		set.ownBit[l] = table("ownBit"+l.name, l, func(i int) uint64 { return 1 << (i % (8 * l.bytes)) })
	}
	return set
}

// table declares a constant vector.
func table(name string, l lane, value func(i int) uint64) operand.Mem {
	address := asm.GLOBL(name, asm.RODATA|asm.NOPTR)
	for offset := 0; offset < 32; offset += 8 {
		var word uint64
		for b := 0; b < 8; b += l.bytes {
			word |= value((offset+b)/l.bytes) << (8 * b)
		}
		asm.DATA(offset, operand.U64(word))
	}
	return address
}

func (avx2) name() string { return "AVX2" }

func (avx2) registers() int { return 16 }

func (avx2) vector(lane) reg.VecVirtual { return asm.YMM() }

func (set avx2) compare(l lane) comparison {
	switch l {
	case int8Lane:
		return set.compareBytes()
	case int16Lane:
		return set.compareWords()
	}
	return set.compareWide(l)
}

func (set avx2) compareBytes() comparison {
	reachOf := reach(set)
	return func(fields, noise operand.Mem) (small, negative reg.GPVirtual) {
		field, rise := asm.YMM(), reachOf(noise)
		asm.VPACKUSWB(reachOf(noise.Offset(32)), rise, rise)
		asm.VPERMQ(inOrder, rise, rise)
		asm.VMOVDQU(fields, field)
		negative = signs(asm.VPMOVMSKB, field)
		asm.VPABSB(field, field)
		asm.VPMINUB(field, rise, rise)
		asm.VPCMPEQB(field, rise, rise)
		return signs(asm.VPMOVMSKB, rise), negative
	}
}

func (set avx2) compareWords() comparison {
	reachOf := reach(set)
	wordSigns := func(halves []reg.VecVirtual) reg.GPVirtual {
		packed := asm.YMM()
		asm.VPACKSSWB(halves[1], halves[0], packed)
		asm.VPERMQ(inOrder, packed, packed)
		return signs(asm.VPMOVMSKB, packed)
	}
	return func(fields, noise operand.Mem) (small, negative reg.GPVirtual) {
		var halves, isSmall []reg.VecVirtual
		eachVector(set, int16Lane, func(first int) {
			field, size, rise := asm.YMM(), asm.YMM(), reachOf(noise.Offset(2*first))
			asm.VMOVDQU(fields.Offset(2*first), field)
			asm.VPABSW(field, size)
			asm.VPMINUW(size, rise, rise)
			asm.VPCMPEQW(size, rise, rise)
			halves, isSmall = append(halves, field), append(isSmall, rise)
		})
		return wordSigns(isSmall), wordSigns(halves)
	}
}

func (set avx2) compareWide(l lane) comparison {
	reachOf, moveMask := wideReach(set, l), asm.VMOVMSKPS
	var unsigned reg.VecVirtual
	if l == floatLane {
		unsigned, moveMask = splat(asm.YMM(), math.MaxInt64), asm.VMOVMSKPD
	}
	return func(fields, noise operand.Mem) (small, negative reg.GPVirtual) {
		eachVector(set, l, func(first int) {
			field, rise := asm.YMM(), reachOf(noise.Offset(2*first))
			asm.VMOVUPS(fields.Offset(first*l.bytes), field)
			negative = merge(negative, signs(moveMask, field), first)
			if l == floatLane {
				asm.VANDPD(unsigned, field, field)
				asm.VCMPPD(lessOrEqual, rise, field, field)
			} else {
				asm.VPABSD(field, field)
				asm.VCVTDQ2PS(field, field)
				asm.VCMPPS(lessOrEqual, rise, field, field)
			}
			small = merge(small, signs(moveMask, field), first)
		})
		return small, negative
	}
}

func signs(moveMask func(vector, mask operand.Op), vector reg.VecVirtual) reg.GPVirtual {
	mask := asm.GP32()
	moveMask(vector, mask)
	return mask
}

func (set avx2) directions(l lane, rising, falling reg.GPVirtual) (directions []reg.VecVirtual) {
	eachVector(set, l, func(first int) {
		direction := set.minusOnes(l, falling, first)
		subtract[l](set.minusOnes(l, rising, first), direction, direction)
		directions = append(directions, direction)
	})
	return directions
}

// minusOnes returns the vector that begins at lane first, with -1 in the lanes of mask and else 0.
func (set avx2) minusOnes(l lane, mask reg.GPVirtual, first int) reg.VecVirtual {
	vector := asm.YMM()
	asm.VMOVD(mask, vector.AsX())
	if first > 0 {
		asm.VPSRLD(operand.U8(first), vector.AsX(), vector.AsX())
	}
	if l == int16Lane {
		asm.VPBROADCASTW(vector.AsX(), vector)
	} else {
		asm.VPBROADCASTD(vector.AsX(), vector)
	}
	if l == int8Lane {
		asm.VPSHUFB(set.ownByte, vector, vector)
	}
	asm.VPAND(set.ownBit[l], vector, vector)
	equal := perLane{int8Lane: asm.VPCMPEQB, int16Lane: asm.VPCMPEQW, int32Lane: asm.VPCMPEQD, floatLane: asm.VPCMPEQQ}
	equal[l](set.ownBit[l], vector, vector)
	if l == floatLane {
		asm.VPAND(splat(asm.YMM(), math.Float64bits(-1)), vector, vector)
	}
	return vector
}

func (avx2) multiply(l lane, direction, weight, product reg.VecVirtual) {
	switch l {
	case int8Lane:
		asm.VPSIGNB(direction, weight, product)
	case int16Lane:
		asm.VPSIGNW(direction, weight, product)
	case int32Lane:
		asm.VPSIGND(direction, weight, product)
	case floatLane:
		asm.VMULPD(direction, weight, product)
	}
}
