package penalty

import (
	"cmp"
	"slices"

	"github.com/quboc/quboc/internal/energy"
)

// slopes bounds how much a sum of parts can rise when one bit changes. The auxiliary bits that are
// made from it change along with it, and slack is always at its best.
type slopes struct {
	set, clear []float64 // whatever the other bits are

	// place is for setting a bit of a grid, when its own lines are empty and no other holds two.
	place []float64
}

// add bounds the rise on making a literal 1.
func (s *slopes) add(lit energy.Lit) float64 {
	if lit.Negated() {
		return s.clear[lit.Bit()]
	}
	return s.set[lit.Bit()]
}

// loss bounds the rise on making a literal 0.
func (s *slopes) loss(lit energy.Lit) float64 { return s.add(lit.Not()) }

// raise records that making a literal 1 can cost this much more.
func (s *slopes) raise(lit energy.Lit, by float64) {
	if lit.Negated() {
		s.clear[lit.Bit()] += by
	} else {
		s.set[lit.Bit()] += by
		s.place[lit.Bit()] += by
	}
}

// slopesOf leaves cliques out: no cost has one, and none holds a product's bit.
func slopesOf(f *energy.Function, parts []energy.Part, cells grids) *slopes {
	s := &slopes{make([]float64, f.Bits), make([]float64, f.Bits), make([]float64, f.Bits)}
	plain := make([]energy.Part, len(parts))
	tables := tableSums{}
	for i := range parts {
		p := &parts[i]
		plain[i] = energy.Part{Weight: p.Weight, Form: energy.Form{Linear: p.Linear, Pairs: p.Pairs}}
		for k := range p.Squares {
			s.addSquare(p.Weight, &p.Squares[k])
		}
		for _, block := range p.Blocks {
			s.addBlock(p.Weight, block, cells, tables)
		}
	}
	s.addRows(energy.NewRows(f.Bits, plain), cells)
	for _, product := range slices.Backward(f.Products) {
		for _, operand := range [...]energy.Lit{product.A, product.B} {
			s.raise(operand, max(0, s.set[product.Bit]))
			s.raise(operand.Not(), max(0, s.clear[product.Bit]))
		}
	}
	return s
}

// addSquare uses convexity: a step of the inner sum counts most and least at the ends of its reach.
func (s *slopes) addSquare(weight float64, square *energy.Square) {
	if square.Jump != 0 { // not convex at its best slack, but it is for each fixed one
		square = &energy.Square{Coef: square.Coef, Constant: square.Constant, Lits: square.Lits, Coefs: square.Coefs}
	}
	low, high := square.Reach()
	rise := func(from, step float64) float64 {
		before, after := square.Distance(from, from), square.Distance(from+step, from+step)
		return weight * square.Coef * (after - before) * (after + before)
	}
	for k, lit := range square.Inner() {
		step := square.At(k)
		atLow, atHigh := rise(low-min(step, 0), step), rise(high-max(step, 0), step)
		s.raise(lit, max(atLow, atHigh))
		s.raise(lit.Not(), -min(atLow, atHigh))
	}
}

// tableSide is a table seen along its rows or its columns, as it is or negated.
type tableSide struct {
	table               *energy.Table
	transposed, negated bool
}

// lineSums describes one row of a tableSide. No field is negative.
type lineSums struct {
	positive, negative    float64 // the sums of those entries' magnitudes
	diagonal, offDiagonal float64 // the entry on the diagonal, and the largest other one
}

// tableSums keeps what many blocks share.
type tableSums map[tableSide][]lineSums

// of describes the rows or the columns of a block's table, with the sign of the block's coefficient.
func (t tableSums) of(block energy.Block, transposed bool) []lineSums {
	side := tableSide{block.Table, transposed, block.Coef < 0}
	if t[side] == nil {
		t[side] = side.sums()
	}
	return t[side]
}

func (t tableSide) sums() []lineSums {
	lines := make([]lineSums, max(t.table.Rows, t.table.Cols))
	for r := range t.table.Rows {
		for c, entry := range t.table.Row(r) {
			line := &lines[r]
			if t.transposed {
				line = &lines[c]
			}
			if t.negated {
				entry = -entry
			}
			line.positive += max(entry, 0)
			line.negative += max(-entry, 0)
			if r == c {
				line.diagonal = max(entry, 0)
			} else {
				line.offDiagonal = max(line.offDiagonal, entry)
			}
		}
	}
	return lines
}

func (s *slopes) addBlock(weight float64, block energy.Block, cells grids, tables tableSums) {
	scale := weight * max(block.Coef, -block.Coef)
	addSide := func(transposed bool, own int32, count int, other int32, others int) {
		for k, line := range tables.of(block, transposed)[:count] {
			bit, met := own+int32(k), line.positive
			if cells.together(bit, other) { // then the other run is one line of the grid, or a lone bit
				met = line.offDiagonal
				if k < others && !cells.exclusive(bit, other+int32(k)) {
					met = max(met, line.diagonal)
				}
			}
			s.set[bit] += scale * line.positive
			s.clear[bit] += scale * line.negative
			s.place[bit] += scale * met
		}
	}
	addSide(false, block.Row, block.Table.Rows, block.Col, block.Table.Cols)
	addSide(true, block.Col, block.Table.Cols, block.Row, block.Table.Rows)
}

// addRows adds linear terms and pairs, after like ones have been added up.
func (s *slopes) addRows(rows *energy.Rows, cells grids) {
	var columns []int32
	var coefs []float64
	scanner := rows.Scanner()
	meetings := [...]*meeting{newMeeting(cells, 0), newMeeting(cells, 1)}
	for row, linear := range rows.Linear {
		s.raise(energy.Set(row), linear)
		s.clear[row] -= linear
		columns, coefs = scanner.AppendRow(columns[:0], coefs[:0], row)
		for k, column := range columns {
			coef, side := coefs[k], s.set
			if coef < 0 {
				coef, side = -coef, s.clear
			}
			side[row] += coef
			side[column] += coef
			if coefs[k] > 0 && !cells.together(int32(row), column) {
				s.place[row] += coef
				s.place[column] += coef
			}
		}
	}
	if cells == nil {
		return
	}
	for _, m := range meetings {
		m.scan(scanner)
	}
	for bit := range cells {
		s.place[bit] += min(meetings[0].total[bit], meetings[1].total[bit])
	}
}

// meeting finds, for each bit of a grid, the sum over the grid's lines in one direction of its heaviest
// coupler into that line: no more than one bit of a line is set.
type meeting struct {
	cells     grids
	direction int
	total     []float64

	// For each bit, the line whose couplers to it are being read, and the heaviest of them.
	line     []int32
	heaviest []float64
}

func newMeeting(cells grids, direction int) *meeting {
	return &meeting{cells, direction, make([]float64, len(cells)), make([]int32, len(cells)), make([]float64, len(cells))}
}

// scan reads the rows line by line, so that the couplers from one line to a later bit come together.
func (m *meeting) scan(scanner *energy.Scanner) {
	var order, columns, lines []int32
	var coefs []float64
	for bit, c := range m.cells {
		if c.grid != 0 {
			order = append(order, int32(bit))
		}
	}
	lineOf := func(bit int32) int32 { return m.cells[bit].lines[m.direction] }
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(lineOf(a), lineOf(b)) })
	if len(order) == 0 {
		return
	}
	into := make([]float64, lineOf(order[len(order)-1])+1) // from the row's bit to each line
	for _, row := range order {
		columns, coefs = scanner.AppendRow(columns[:0], coefs[:0], int(row))
		own := lineOf(row)
		for k, column := range columns {
			coef := coefs[k]
			if !(coef > 0) || !m.cells.together(row, column) || m.cells.exclusive(row, column) {
				continue
			}
			if m.line[column] != own {
				m.line[column], m.heaviest[column] = own, 0
			}
			if coef > m.heaviest[column] {
				m.total[column] += coef - m.heaviest[column]
				m.heaviest[column] = coef
			}
			if line := lineOf(column); coef > into[line] {
				if into[line] == 0 {
					lines = append(lines, line)
				}
				into[line] = coef
			}
		}
		for _, line := range lines {
			m.total[row] += into[line]
			into[line] = 0
		}
		lines = lines[:0]
	}
}
