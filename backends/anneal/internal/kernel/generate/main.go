// Command generate writes the annealer's AVX-512 and AVX2 kernels. Run it by `go generate` in the
// folder above, whose plain.go defines what they compute.
//
// It is a module of its own so that avo is no dependency of quboc.
package main

import (
	"fmt"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const lanes = 32

// lane is a type of field.
type lane struct {
	name, goType string
	bytes        int
}

var (
	int8Lane  = lane{"Int8", "int8", 1}
	int16Lane = lane{"Int16", "int16", 2}
	int32Lane = lane{"Int32", "int32", 4}
	floatLane = lane{"Float", "float64", 8}
)

// rowBytes is the size of one bit's fields.
func (l lane) rowBytes() int { return lanes * l.bytes }

// comparison emits code that reads one bit's fields and noise. It returns two masks of lanes: those whose
// field is small enough for the heat to climb, and those whose field is negative.
type comparison func(fields, noise operand.Mem) (small, negative reg.GPVirtual)

// instructionSet emits the parts of the kernels that differ between processors.
type instructionSet interface {
	name() string
	registers() int
	// vector returns a new register for as many of a bit's fields as fit in one.
	vector(l lane) reg.VecVirtual
	// compare loads the heat, ahead of the loop in which the comparison will stand.
	compare(l lane) comparison
	// directions returns, for each vector of a row, +1 in the lanes of rising, -1 in those of falling, else 0.
	directions(l lane, rising, falling reg.GPVirtual) []reg.VecVirtual
	// multiply sets product to weight times direction.
	multiply(l lane, direction, weight, product reg.VecVirtual)
}

func main() {
	asm.ConstraintExpr("!purego")
	for _, set := range []instructionSet{avx512{}, newAVX2()} {
		for _, l := range []lane{int8Lane, int16Lane, int32Lane, floatLane} {
			decide(set, l)
			apply(set, l)
			spread(set, l)
		}
	}
	asm.Generate()
}

// begin opens a function with the parameters that all steps have, and those given.
func begin(step string, set instructionSet, l lane, parameters, result string) {
	signature := "func(fields [][%d]%s, states []uint32, %s, flips []struct{ lanes, bit uint32 }) %s"
	asm.TEXT(step+l.name+set.name(), asm.NOSPLIT, fmt.Sprintf(signature, lanes, l.goType, parameters, result))
}

func end(results ...reg.Register) {
	asm.Label("done")
	asm.VZEROUPPER()
	for i, result := range results {
		asm.Store(result, asm.ReturnIndex(i))
	}
	asm.RET()
}

// base returns the address of a slice parameter's first element.
func base(name string) operand.Mem {
	return operand.Mem{Base: asm.Load(asm.Param(name).Base(), asm.GP64())}
}

// heat returns the address of a member of the heat parameter.
func heat(member string) operand.Mem {
	resolved, err := asm.Dereference(asm.Param("heat")).Field(member).Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

// instruction is one of avo's functions that take any number of operands.
type instruction = func(...operand.Op)

// perLane is the same instruction for each type of lane.
type perLane map[lane]instruction

var (
	broadcast = perLane{int8Lane: asm.VPBROADCASTB, int16Lane: asm.VPBROADCASTW, int32Lane: asm.VPBROADCASTD, floatLane: asm.VBROADCASTSD}
	add       = perLane{int8Lane: asm.VPADDB, int16Lane: asm.VPADDW, int32Lane: asm.VPADDD, floatLane: asm.VADDPD}
	subtract  = perLane{int8Lane: asm.VPSUBB, int16Lane: asm.VPSUBW, int32Lane: asm.VPSUBD, floatLane: asm.VSUBPD}
)

// eachVector calls emit for each vector of a row, with its first lane.
func eachVector(set instructionSet, l lane, emit func(first int)) {
	for first := 0; first < lanes; first += int(set.vector(l).Size()) / l.bytes {
		emit(first)
	}
}

// splat returns a vector with the same 64 bits in every place.
func splat(vector reg.VecVirtual, bits uint64) reg.VecVirtual {
	scalar := asm.GP64()
	asm.MOVQ(operand.U64(bits), scalar)
	asm.VMOVQ(scalar, vector.AsX())
	asm.VPBROADCASTQ(vector.AsX(), vector)
	return vector
}

// merge adds the mask of a vector that begins at lane first to the mask of those before it.
func merge(mask, part reg.GPVirtual, first int) reg.GPVirtual {
	if first == 0 {
		return part
	}
	asm.SHLL(operand.U8(first), part)
	asm.ORL(part, mask)
	return mask
}
