package formats

// A large QUBO's JSON is millions of short numbers, and strconv would take most of the time of a
// compilation. So the lists are formatted here, a machine word at a time: an item's text is stored
// at a fixed width, and the position then advances by its true length. Indices come from a table,
// whole numbers from a few multiplications, and fractions, which models repeat, from a cache.

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// maxWhole bounds the numbers that are written as plain digits. Larger ones get an exponent,
// because numpy does not take an integer past 64 bits for a float.
const maxWhole = 1e16

const zeroDigits = 0x3030303030303030

// eightDigits returns the decimal digits of v < 10^8, one to a byte, the first in the lowest.
// It halves the digits three times, dividing all the parts at once by multiplying with a reciprocal
// (Granlund and Montgomery, "Division by invariant integers using multiplication", 1994).
func eightDigits(v uint64) uint64 {
	fours := v/10000 | v%10000<<32
	hundreds := fours * 10486 >> 20 & 0x0000007F0000007F
	twos := hundreds | (fours-100*hundreds)<<16
	tens := twos * 103 >> 10 & 0x000F000F000F000F
	return tens | (twos-10*tens)<<8
}

// putWhole stores v, whose size is below maxWhole, at buf[at:] and returns where it ends.
// It may overwrite 17 bytes.
func putWhole(buf []byte, at int, v int64) int {
	buf[at] = '-'
	at += int(uint64(v) >> 63)
	size := uint64(max(v, -v))
	first := size
	if size >= 1e8 {
		first = size / 1e8
	}
	digits := eightDigits(first)
	zeros := bits.TrailingZeros64(digits|1<<56) / 8
	binary.LittleEndian.PutUint64(buf[at:], (digits|zeroDigits)>>(8*zeros&63))
	at += 8 - zeros
	if size >= 1e8 {
		binary.LittleEndian.PutUint64(buf[at:], eightDigits(size%1e8)|zeroDigits)
		at += 8
	}
	return at
}

func isWhole(f float64) bool { return math.Abs(f) < maxWhole && float64(int64(f)) == f }

// appendWhole appends v, whose size is below maxWhole, to a slice with room for 17 more bytes.
func appendWhole(buf []byte, v int64) []byte { return buf[:putWhole(buf[:cap(buf)], len(buf), v)] }

// appendNumber appends the shortest text that reads back as f, to a slice with room for it.
func appendNumber(buf []byte, f float64) []byte {
	if isWhole(f) {
		return appendWhole(buf, int64(f))
	}
	if size := math.Abs(f); size < 1e-4 || size >= maxWhole {
		return strconv.AppendFloat(buf, f, 'e', -1, 64)
	}
	return strconv.AppendFloat(buf, f, 'f', -1, 64)
}

// appendDecimal is appendNumber without exponents: dimod skips a COO line that has one, in silence.
func appendDecimal(buf []byte, f float64) []byte {
	if isWhole(f) {
		return appendWhole(buf, int64(f))
	}
	return strconv.AppendFloat(buf, f, 'f', -1, 64)
}

// itemWidth holds the longest number and its comma.
const itemWidth = 32

// item is the text of a number and its comma.
type item struct {
	value  float64
	length int
	text   [itemWidth]byte
}

func (it *item) set(value float64) {
	it.value, it.length = value, len(append(appendNumber(it.text[:0], value), ','))
}

// batch returns how many of the next items fit in the buffer: at least one.
func (o *output) batch(items int) int {
	o.room()
	return min(items, (cap(o.buf)-len(o.buf))/itemWidth)
}

// repeat writes a list's item count times, doubling what it has written.
func (o *output) repeat(value float64, count int) {
	var it item
	it.set(value)
	for count > 0 {
		n := o.batch(count)
		run := o.buf[len(o.buf) : len(o.buf)+n*it.length]
		for done := copy(run, it.text[:it.length]); done < len(run); {
			done += copy(run[done:], run[:done])
		}
		o.buf, count = o.buf[:len(o.buf)+len(run)], count-n
	}
}

// indexTable holds the text of each small index and its comma in a word, with the length in the top byte.
type indexTable []uint64

func newIndexTable(indices int) indexTable {
	table := make(indexTable, min(indices, 1<<17))
	for i := range table {
		var it item
		it.set(float64(i))
		table[i] = binary.LittleEndian.Uint64(it.text[:]) | uint64(it.length)<<56
	}
	return table
}

// write writes indices as a list's items.
func (table indexTable) write(o *output, indices []int32) {
	for len(indices) > 0 {
		n := o.batch(len(indices))
		buf, at := o.buf[:cap(o.buf)], len(o.buf)
		for _, index := range indices[:n] {
			if uint(index) < uint(len(table)) {
				word := table[index]
				binary.LittleEndian.PutUint64(buf[at:at+8], word)
				at += int(word >> 56)
			} else {
				at = putWhole(buf, at, int64(index))
				buf[at] = ','
				at++
			}
		}
		o.buf, indices = buf[:at], indices[n:]
	}
}

const cacheBits = 12

// numberCache remembers the text of recent fractions, each in the place that its hash gives.
type numberCache [1 << cacheBits]item

// write writes scale times each value as a list's items.
func (cache *numberCache) write(o *output, values []float64, scale float64) {
	if allEqual(values) {
		o.repeat(scale*values[0], len(values))
		return
	}
	for len(values) > 0 {
		n := o.batch(len(values))
		buf, at := o.buf[:cap(o.buf)], len(o.buf)
		for _, value := range values[:n] {
			if value *= scale; isWhole(value) {
				at = putWhole(buf, at, int64(value))
				buf[at] = ','
				at++
				continue
			}
			it := &cache[math.Float64bits(value)*0x9E3779B97F4A7C15>>(64-cacheBits)]
			if it.value != value {
				it.set(value)
			}
			*(*[itemWidth]byte)(buf[at:]) = it.text
			at += it.length
		}
		o.buf, values = buf[:at], values[n:]
	}
}

// allEqual reports whether there are several values and all are the same.
func allEqual(values []float64) bool {
	for _, value := range values {
		if value != values[0] {
			return false
		}
	}
	return len(values) > 1
}
