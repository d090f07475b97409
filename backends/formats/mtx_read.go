package formats

import (
	"slices"
	"strings"
)

const matrixMarketBanner = "%%matrixmarket"

// readMatrixMarket reads a real square matrix Q, sparse or dense, whose energy is x'Qx.
func readMatrixMarket(src *source) (*File, error) {
	l := src.lines("")
	l.next()
	banner := strings.Fields(strings.ToLower(strings.Join(l.fields, " ")))
	if len(banner) != 5 || banner[0] != matrixMarketBanner || banner[1] != "matrix" {
		return nil, l.expected("%%MatrixMarket matrix coordinate real general")
	}
	for k, choices := range [][]string{{"coordinate", "array"}, {"real", "double", "integer", "pattern"}, {"general", "symmetric"}} {
		if word := banner[2+k]; !slices.Contains(choices, word) {
			return nil, l.errorf("a matrix that is %s cannot be read, only %s", quote(word), strings.Join(choices, " or "))
		}
	}
	dense, symmetric := banner[2] == "array", banner[4] == "symmetric"
	layout := "rows columns entries"
	if dense {
		layout = "rows columns"
	}
	l.marks = "%#"
	l.next()
	counts, err := l.counts(layout, 0)
	if err != nil {
		return nil, err
	}
	bits := counts[0]
	if counts[1] != bits {
		return nil, l.errorf("the matrix has %d rows and %d columns, but a QUBO's is square", bits, counts[1])
	}
	var entries []entry
	if dense {
		entries, err = l.columnMajor(bits, symmetric)
	} else {
		entries, err = l.countedEntries(entryLayout{first: 1, bits: bits, unweighted: banner[3] == "pattern"}, counts[2])
	}
	if err != nil {
		return nil, err
	}
	var t terms
	return l.sum(entries, bits, 0, &t, func(i, j int, coef float64) {
		if symmetric && i != j { // the file holds one of the two entries
			coef *= 2
		}
		t.Add(i, j, coef)
	})
}

// columnMajor reads a dense matrix's values, column by column, from the diagonal down if it is symmetric.
func (l *lines) columnMajor(bits int, symmetric bool) ([]entry, error) {
	if err := l.locate(l.src.checkBits(bits)); err != nil {
		return nil, err
	}
	header, claimed := l.number, bits*bits
	if symmetric {
		claimed = bits * (bits + 1) / 2
	}
	var entries []entry
	row, column := 0, 0
	for l.next() {
		for _, field := range l.fields {
			coef, err := parseNumber(field)
			if err != nil {
				return nil, l.locate(err)
			}
			entries = append(entries, entry{row, column, coef, l.number})
			if row++; row == bits {
				if row, column = 0, column+1; symmetric {
					row = column
				}
			}
		}
	}
	return entries, l.src.checkEntries(header, claimed, len(entries), "values")
}
