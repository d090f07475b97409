package formats

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/quboc/quboc/qubo"
)

// bqmFile is dimod's binary file, with what its header says.
type bqmFile struct {
	src     *source
	content []byte
	at      int // the first byte that take has not passed

	bits, couplers                    int
	biasWidth, indexWidth, startWidth int
	variables                         jsonValue // the labels, or whether a section holds them
	terms                             terms
}

func readBQMFile(src *source, content []byte) (*File, error) {
	f := &bqmFile{src: src, content: content}
	if err := f.readHeader(); err != nil {
		return nil, err
	}
	if err := f.readBiases(); err != nil {
		return nil, err
	}
	labels, err := f.readLabels()
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(content[f.at:])) > 0 {
		return nil, f.errorAt(f.at, "%d bytes follow the end of the model", len(content)-f.at)
	}
	return src.build(&f.terms, labels)
}

func (f *bqmFile) errorAt(at int, format string, args ...any) error {
	return f.src.errorf("byte %d: %w", at, fmt.Errorf(format, args...))
}

// take passes count records of a width, and returns where they start.
func (f *bqmFile) take(count uint64, width int, what string) (int, error) {
	start := f.at
	if count > uint64((len(f.content)-start)/width) {
		return 0, f.errorAt(len(f.content), "the file ends in %s: it is truncated", what)
	}
	f.at += int(count) * width
	return start, nil
}

// section reads a length and then JSON of that length. Its errors count lines and columns within it.
func (f *bqmFile) section(what string) (*source, error) {
	at, err := f.take(1, 4, what)
	if err == nil {
		at, err = f.take(f.unsigned(at, 4), 1, what)
	}
	if err != nil {
		return nil, err
	}
	return &source{name: fmt.Sprintf("%s: %s at byte %d", f.src.name, what, at), text: string(f.content[at:f.at])}, nil
}

func (f *bqmFile) unsigned(at, width int) uint64 {
	if width == 4 {
		return uint64(binary.LittleEndian.Uint32(f.content[at:]))
	}
	return binary.LittleEndian.Uint64(f.content[at:])
}

func (f *bqmFile) bias(at int) (float64, error) {
	raw := f.unsigned(at, f.biasWidth)
	bias := math.Float64frombits(raw)
	if f.biasWidth == 4 {
		bias = float64(math.Float32frombits(uint32(raw)))
	}
	if !isFinite(bias) {
		return 0, f.errorAt(at, "%v is not a finite number", bias)
	}
	return bias, nil
}

func (f *bqmFile) readHeader() error {
	if !bytes.HasPrefix(f.content, []byte(bqmFileMagic)) {
		return f.errorAt(0, "dimod's binary file starts with %s, and this one does not", bqmFileMagic)
	}
	if _, err := f.take(1, len(bqmFileMagic)+2, "the header"); err != nil {
		return err
	}
	if major, minor := f.content[f.at-2], f.content[f.at-1]; major != 1 && major != 2 {
		return f.errorAt(f.at-2, "version %d.%d cannot be read, only 1 and 2", major, minor)
	}
	section, err := f.section("the header")
	if err != nil {
		return err
	}
	header, err := section.document()
	integerWidth := widthOf(map[string]int{"int32": 4, "uint32": 4, "int64": 8, "uint64": 8})
	f.biasWidth = member(&err, header, "dtype", widthOf(map[string]int{"float32": 4, "float64": 8}))
	f.indexWidth = member(&err, header, "itype", integerWidth)
	f.startWidth = member(&err, header, "ntype", integerWidth)
	f.terms.spin = member(&err, header, "vartype", jsonValue.spin)
	f.variables = member(&err, header, "variables", jsonValue.raw)
	shape := member(&err, header, "shape", listOf(jsonValue.count))
	if err != nil {
		return err
	}
	if len(shape) != 2 {
		return header.members["shape"].errorf("the shape has %d numbers, not 2", len(shape))
	}
	f.bits, f.couplers = shape[0], shape[1]
	return header.members["shape"].locate(f.src.checkBits(f.bits))
}

// widthOf returns a parser of numpy's names for types.
func widthOf(widths map[string]int) func(jsonValue) (int, error) {
	return func(v jsonValue) (int, error) {
		name, err := v.string()
		if err == nil && widths[name] == 0 {
			err = v.errorf("the type %s cannot be read here", quote(name))
		}
		return widths[name], err
	}
}

func (f *bqmFile) readBiases() error {
	variableWidth := f.startWidth + f.biasWidth
	at, err := f.take(1, f.biasWidth, "the offset")
	if err != nil {
		return err
	}
	offset, err := f.bias(at)
	if err != nil {
		return err
	}
	f.terms.AddOffset(offset)
	if at, err = f.take(uint64(f.bits), variableWidth, "the linear biases"); err != nil {
		return err
	}
	neighbours, err := f.take(2*uint64(f.couplers), f.indexWidth+f.biasWidth, "the quadratic biases")
	if err != nil {
		return err
	}
	starts := make([]int, f.bits+1)
	starts[f.bits] = 2 * f.couplers
	for i := range f.bits {
		start := f.unsigned(at, f.startWidth)
		if start > uint64(2*f.couplers) || i > 0 && int(start) < starts[i-1] {
			return f.errorAt(at, "the neighbours of variable %d start at record %d, out of order or past the end", i, start)
		}
		bias, err := f.bias(at + f.startWidth)
		if err != nil {
			return err
		}
		f.terms.addLinear(i, bias)
		starts[i], at = int(start), at+variableWidth
	}
	if starts[0] != 0 {
		return f.errorAt(neighbours, "the first %d neighbours belong to no variable", starts[0])
	}
	return f.readNeighbours(neighbours, starts)
}

// readNeighbours takes each coupler from its earlier bit. Lists ascend, so its twin
// must be the first record of the later bit that has not been matched yet.
func (f *bqmFile) readNeighbours(base int, starts []int) error {
	width := f.indexWidth + f.biasWidth
	matched := make([]int, f.bits)
	f.terms.Grow(f.couplers)
	for i := range f.bits {
		for record := starts[i] + matched[i]; record < starts[i+1]; record++ {
			at := base + record*width
			j := f.unsigned(at, f.indexWidth)
			if j >= uint64(f.bits) {
				return f.errorAt(at, "the neighbour %d is out of range: there are %d variables", j, f.bits)
			}
			bias, err := f.bias(at + f.indexWidth)
			if err != nil {
				return err
			}
			twin := starts[j] + matched[j]
			if twinAt := base + twin*width; int(j) <= i || twin == starts[j+1] || f.unsigned(twinAt, f.indexWidth) != uint64(i) ||
				f.unsigned(twinAt+f.indexWidth, f.biasWidth) != f.unsigned(at+f.indexWidth, f.biasWidth) {
				return f.errorAt(at, "variable %d lists the neighbour %d, whose list does not agree or is not ascending", i, j)
			}
			matched[j]++
			f.terms.addProduct(i, int(j), bias)
		}
	}
	return nil
}

// readLabels takes the labels from the header in version 1, and from their own section in version 2.
func (f *bqmFile) readLabels() ([]qubo.Label, error) {
	list := f.variables
	switch list.text {
	case "false":
		return qubo.IndexLabels(f.bits), nil
	case "true":
		at, err := f.take(1, len(labelsMagic), "the labels")
		if err != nil {
			return nil, err
		}
		if string(f.content[at:f.at]) != labelsMagic {
			return nil, f.errorAt(at, "the labels do not start here: the header's shape does not fit the file")
		}
		section, err := f.section("the labels")
		if err != nil {
			return nil, err
		}
		list = jsonValue{src: section, text: section.text}
	}
	labels, err := list.labels()
	if err == nil && len(labels) != f.bits {
		err = list.errorf("there are %d labels for %d variables", len(labels), f.bits)
	}
	return labels, err
}
