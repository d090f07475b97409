package page

import (
	"math"
	"strconv"

	"github.com/quboc/quboc/compiler"
)

// table is a value, or the weights, in rows and columns. A grid has no headings.
type table struct {
	Class  string
	Header []string
	Rows   []row
	Note   string
	size   int // about so many bytes
}

type row struct {
	Heading string
	Cells   []cell
}

// tableOf lays out as much of a rectangle as there is room for.
func tableOf(class string, v compiler.Value, toCell func(compiler.Value) cell) *table {
	t, first := &table{Class: class}, v.At(0)
	columns := min(first.Len(), mostColumns)
	for j := range columns {
		t.Header = append(t.Header, heading(first, j))
	}
	t.fill(v, func(items compiler.Value) []cell {
		cells := make([]cell, columns)
		for j := range cells {
			cells[j] = toCell(items.At(j))
		}
		return cells
	})
	t.Note += abridged(first.Len(), columns, "columns")
	return t
}

// columnOf gives each item of a list a row.
func columnOf(v compiler.Value, toCell func(compiler.Value) cell) *table {
	t := &table{Class: "named"}
	t.fill(v, func(item compiler.Value) []cell { return []cell{toCell(item)} })
	return t
}

func (t *table) fill(v compiler.Value, cellsOf func(compiler.Value) []cell) {
	for i := 0; i < min(v.Len(), mostRows) && t.size < mostPictureSize; i++ {
		r := row{heading(v, i), cellsOf(v.At(i))}
		t.Rows, t.size = append(t.Rows, r), t.size+2*cellMarkup+len(r.Heading)
		for _, c := range r.Cells {
			t.size += cellMarkup + len(c.Text)
		}
	}
	t.Note = abridged(v.Len(), len(t.Rows), "rows")
}

// shadedCells returns a maker of cells that are the darker, the larger their number is within a matrix.
func shadedCells(matrix compiler.Value) func(compiler.Value) cell {
	const darkest = 4 // as in the style sheet
	low, high := math.Inf(1), math.Inf(-1)
	for _, items := range itemsOf(matrix) {
		for _, v := range itemsOf(items) {
			if x, ok := v.Float(); ok && isDrawable(x) {
				low, high = min(low, x), max(high, x)
			}
		}
	}
	return func(v compiler.Value) cell {
		c := plainCell(v)
		if x, ok := v.Float(); ok && isDrawable(x) && low < high {
			c.Class = "shade" + strconv.Itoa(int(math.Round(darkest*(x-low)/(high-low))))
		}
		return c
	}
}
