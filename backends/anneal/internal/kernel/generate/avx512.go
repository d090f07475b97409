package main

import (
	"math"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// lessOrEqual is a predicate of the comparing instructions.
const lessOrEqual = operand.U8(2)

// avx512 needs the F, BW, DQ and VL extensions.
type avx512 struct{}

func (avx512) name() string { return "AVX512" }

func (avx512) registers() int { return 32 }

func (avx512) vector(l lane) reg.VecVirtual {
	if l == int8Lane {
		return asm.YMM()
	}
	return asm.ZMM()
}

func (set avx512) compare(l lane) comparison {
	var reachOf func(operand.Mem) reg.VecVirtual
	var unsigned reg.VecVirtual
	if l.bytes <= 2 {
		reachOf = reach(set)
	} else {
		reachOf = wideReach(set, l)
	}
	if l == floatLane {
		unsigned = splat(asm.ZMM(), math.MaxInt64)
	}
	return func(fields, noise operand.Mem) (small, negative reg.GPVirtual) {
		eachVector(set, l, func(first int) {
			field, rise := set.vector(l), reachOf(noise.Offset(2*first))
			isSmall, isNegative := asm.K(), asm.K()
			asm.VMOVUPS(fields.Offset(first*l.bytes), field)
			switch l {
			case int8Lane:
				asm.VPMOVB2M(field, isNegative)
				asm.VPABSB(field, field)
				asm.VPMOVZXBW(field, field.AsZ())
				asm.VPCMPUW(lessOrEqual, rise, field.AsZ(), isSmall)
			case int16Lane:
				asm.VPMOVW2M(field, isNegative)
				asm.VPABSW(field, field)
				asm.VPCMPUW(lessOrEqual, rise, field, isSmall)
			case int32Lane:
				asm.VPMOVD2M(field, isNegative)
				asm.VPABSD(field, field)
				asm.VCVTDQ2PS(field, field)
				asm.VCMPPS(lessOrEqual, rise, field, isSmall)
			case floatLane:
				asm.VPMOVQ2M(field, isNegative)
				asm.VANDPD(unsigned, field, field)
				asm.VCMPPD(lessOrEqual, rise, field, isSmall)
			}
			small, negative = merge(small, fromMask(isSmall), first), merge(negative, fromMask(isNegative), first)
		})
		return small, negative
	}
}

func fromMask(mask reg.OpmaskVirtual) reg.GPVirtual {
	scalar := asm.GP32()
	asm.KMOVD(mask, scalar)
	return scalar
}

func (set avx512) directions(l lane, rising, falling reg.GPVirtual) (directions []reg.VecVirtual) {
	spread := map[lane]func(mask, vector operand.Op){
		int8Lane: asm.VPMOVM2B, int16Lane: asm.VPMOVM2W, int32Lane: asm.VPMOVM2D, floatLane: asm.VPMOVM2Q,
	}[l]
	minusOnes := func(lanes reg.GPVirtual, first int) reg.VecVirtual {
		mask, vector := asm.K(), set.vector(l)
		asm.KMOVD(lanes, mask)
		if first > 0 {
			asm.KSHIFTRD(operand.U8(first), mask, mask)
		}
		spread(mask, vector)
		if l == floatLane {
			asm.VCVTQQ2PD(vector, vector)
		}
		return vector
	}
	eachVector(set, l, func(first int) {
		direction := minusOnes(falling, first)
		subtract[l](minusOnes(rising, first), direction, direction)
		directions = append(directions, direction)
	})
	return directions
}

func (avx512) multiply(l lane, direction, weight, product reg.VecVirtual) {
	if l == int8Lane {
		asm.VPSIGNB(direction, weight, product) // there is no product of bytes
		return
	}
	perLane{int16Lane: asm.VPMULLW, int32Lane: asm.VPMULLD, floatLane: asm.VMULPD}[l](direction, weight, product)
}
