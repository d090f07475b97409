package energy

// Multiplying out is a sparse matrix sum, done as in Gustavson's algorithm ("Two fast algorithms for
// sparse matrices", 1978): an index lists, for each bit, the pieces that couple it to later bits; a row
// is added up in a dense scratch array, and a bitmap gives back its columns in order. A row's sums
// never depend on other rows, so any number of scanners give the same result in any order.

import (
	"math/bits"
	"slices"
)

// Rows is a sum of parts multiplied out: its offset and linear coefficients, and an index from which a
// Scanner gets the couplers. It is as large as the parts, and safe for concurrent use.
type Rows struct {
	Offset float64
	Linear []float64

	parts  []Part
	starts []int // the pieces of row i are pieces[starts[i]:starts[i+1]]
	pieces []piece
}

// piece is the place where a row's bit stands in a part.
type piece struct {
	part, item int32
	at         int32 // in the item; for pairs, the end of the run that starts at item
	kind       kind
}

type kind uint8

const (
	pairRun kind = iota
	squareTail
	cliqueTail
	blockRow
	blockColumn
)

// NewRows indexes the weighted sum of parts over the given number of bits.
func NewRows(bits int, parts []Part) *Rows {
	r := &Rows{Linear: make([]float64, bits), parts: parts, starts: make([]int, bits+2)}
	for i := range parts {
		r.addDiagonal(&parts[i])
	}
	r.eachPiece(func(row int32, _ piece) { r.starts[row+2]++ })
	for i := 2; i < len(r.starts); i++ {
		r.starts[i] += r.starts[i-1]
	}
	r.pieces = make([]piece, r.starts[bits+1])
	r.eachPiece(func(row int32, p piece) {
		r.pieces[r.starts[row+1]] = p
		r.starts[row+1]++
	})
	return r
}

func (r *Rows) addLit(lit Lit, coef float64) {
	if lit.Negated() {
		r.Offset += coef
		coef = -coef
	}
	r.Linear[lit.Bit()] += coef
}

// addDiagonal adds a part's share of the offset and of the linear coefficients.
func (r *Rows) addDiagonal(p *Part) {
	r.Offset += times(p.Weight, p.Constant)
	for _, term := range p.Linear {
		r.addLit(term.Lit, times(p.Weight, term.Coef))
	}
	for _, pair := range p.Pairs {
		if pair.A.Negated() {
			r.addLit(pair.B, times(p.Weight, pair.Coef))
		}
		if pair.B.Negated() {
			r.Linear[pair.A.Bit()] += times(p.Weight*pair.A.Sign(), pair.Coef)
		}
	}
	for i := range p.Squares {
		s := &p.Squares[i]
		weight, atZero := p.Weight*s.Coef, s.atZero()
		r.Offset += times(weight, atZero*atZero)
		for k, lit := range s.Lits {
			coef := times(lit.Sign(), s.At(k))
			r.Linear[lit.Bit()] += times(weight, coef*(coef+atZero+atZero))
		}
	}
	for _, clique := range p.Cliques {
		negated := 0
		for _, lit := range clique {
			negated += int(lit & 1)
		}
		r.Offset += times(p.Weight, float64(negated*(negated-1)/2))
		for _, lit := range clique {
			r.Linear[lit.Bit()] += times(p.Weight*lit.Sign(), float64(negated-int(lit&1)))
		}
	}
}

func (r *Rows) eachPiece(visit func(row int32, p piece)) {
	for i := range r.parts {
		p, part := &r.parts[i], int32(i)
		for start, end := 0, 0; start < len(p.Pairs); start = end {
			row := p.Pairs[start].A.Bit()
			for end < len(p.Pairs) && p.Pairs[end].A.Bit() == row {
				end++
			}
			visit(row, piece{part, int32(start), int32(end), pairRun})
		}
		visitTails := func(item int, lits []Lit, kind kind) {
			for at := range len(lits) - 1 {
				visit(lits[at].Bit(), piece{part, int32(item), int32(at), kind})
			}
		}
		for item := range p.Squares {
			visitTails(item, p.Squares[item].Lits, squareTail)
		}
		for item, clique := range p.Cliques {
			visitTails(item, clique, cliqueTail)
		}
		for item, block := range p.Blocks {
			first, count, kind := block.Row, block.Table.Rows, blockRow
			if block.Col < block.Row {
				first, count, kind = block.Col, block.Table.Cols, blockColumn
			}
			for at := range int32(count) {
				visit(first+at, piece{part, int32(item), at, kind})
			}
		}
	}
}

// Scanner reads the couplers of Rows. Each goroutine needs its own.
type Scanner struct {
	rows    *Rows
	sums    []float64 // 0 between rows
	marks   []uint64  // the columns of sums that the row has touched
	touched []int32   // the words of marks that are not 0
}

// Scanner returns a new Scanner of r.
func (r *Rows) Scanner() *Scanner {
	return &Scanner{rows: r, sums: make([]float64, len(r.Linear)), marks: make([]uint64, len(r.Linear)/64+1)}
}

// AppendRow appends the later bits that a bit is coupled to, ascending, and their coefficients. None is 0.
func (s *Scanner) AppendRow(columns []int32, coefs []float64, row int) ([]int32, []float64) {
	for _, p := range s.rows.pieces[s.rows.starts[row]:s.rows.starts[row+1]] {
		s.addPiece(&s.rows.parts[p.part], p)
	}
	s.orderTouched()
	sums := s.sums
	for _, word := range s.touched {
		for marks := s.marks[word]; marks != 0; marks &= marks - 1 {
			column := word<<6 | int32(bits.TrailingZeros64(marks))
			if sum := sums[column]; sum != 0 {
				columns, coefs = append(columns, column), append(coefs, sum)
				sums[column] = 0
			}
		}
		s.marks[word] = 0
	}
	s.touched = s.touched[:0]
	return columns, coefs
}

// orderTouched sorts the touched words, by reading them off the bitmap if they lie close together.
func (s *Scanner) orderTouched() {
	if slices.IsSorted(s.touched) {
		return
	}
	first, last := slices.Min(s.touched), slices.Max(s.touched)
	if int(last-first) > 16*len(s.touched) {
		slices.Sort(s.touched)
		return
	}
	s.touched = s.touched[:0]
	for word := first; word <= last; word++ {
		if s.marks[word] != 0 {
			s.touched = append(s.touched, word)
		}
	}
}

func (s *Scanner) mark(word int32, mask uint64) {
	if s.marks[word] == 0 {
		s.touched = append(s.touched, word)
	}
	s.marks[word] |= mask
}

func (s *Scanner) add(lit Lit, coef float64) {
	bit := lit.Bit()
	s.sums[bit] += float64(lit.Sign() * coef)
	s.mark(bit>>6, 1<<(bit&63))
}

// addRun adds scale times every stride-th entry to the count columns from first.
func (s *Scanner) addRun(first int32, count int, scale float64, entries []float64, stride int) {
	sums := s.sums[first:][:count]
	for k := range sums {
		sums[k] += float64(scale * entries[k*stride])
	}
	for bit, end := first, first+int32(count); bit < end; bit = (bit | 63) + 1 {
		s.mark(bit>>6, ^uint64(0)>>(64-min(end-bit, 64))<<(bit&63))
	}
}

func (s *Scanner) addPiece(part *Part, p piece) {
	switch p.kind {
	case pairRun:
		for _, pair := range part.Pairs[p.item:p.at] {
			s.add(pair.B, part.Weight*pair.A.Sign()*pair.Coef)
		}
	case squareTail:
		square := &part.Squares[p.item]
		scale := 2 * part.Weight * square.Coef * square.Lits[p.at].Sign() * square.At(int(p.at))
		for k := int(p.at) + 1; k < len(square.Lits); k++ {
			s.add(square.Lits[k], scale*square.At(k))
		}
	case cliqueTail:
		clique := part.Cliques[p.item]
		scale := part.Weight * clique[p.at].Sign()
		for _, lit := range clique[p.at+1:] {
			s.add(lit, scale)
		}
	case blockRow:
		b := part.Blocks[p.item]
		s.addRun(b.Col, b.Table.Cols, part.Weight*b.Coef, b.Table.Row(int(p.at)), 1)
	case blockColumn:
		b := part.Blocks[p.item]
		s.addRun(b.Row, b.Table.Rows, part.Weight*b.Coef, b.Table.Entries[p.at:], b.Table.Cols)
	}
}
