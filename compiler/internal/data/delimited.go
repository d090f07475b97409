package data

// encoding/csv either refuses what spreadsheets accept (5" nails, a space after a closing quote) or, with
// LazyQuotes, lets an unclosed quote swallow the rest of the file. So cells are split here, in place.

import (
	"errors"
	"strings"

	"github.com/quboc/quboc/internal/lazy"
)

var (
	separatorLine      = lazy.Regexp(`^"?(?i:sep)=([[:punct:]\t ])"?[,;\t]*\n`)
	commaBetweenDigits = lazy.Regexp(`\d,\d`)
	decimalCommaCell   = lazy.Regexp(`^-?[\d.]+(,\d+)?$`)
)

// readDelimited reads CSV and TSV.
func readDelimited(in *input, text string) (contents, error) {
	if match := separatorLine().FindStringSubmatch(text); match != nil {
		return splitTable(in, text[len(match[0])-1:], match[1][0]) // the line stays, empty, to be counted
	}
	separator := guessSeparator(text)
	t, err := splitTable(in, text, separator)
	if err != nil {
		return nil, err
	}
	if separator == ',' && t.header == nil && t.titled && t.width() == 2 {
		return commaOrDecimalMark(in, text, t), nil
	}
	return t, nil
}

func splitTable(in *input, text string, separator byte) (*table, error) {
	rows, err := split(in, text, separator)
	if err != nil {
		return nil, err
	}
	return newTable(in.name, rows, separator)
}

// guessSeparator returns the character that splits most of the first rows. A comma between digits may be
// a decimal mark, so it is no evidence against a separator that splits at least half of them.
func guessSeparator(text string) byte {
	sample := text[:min(len(text), 1<<16)]
	rowsSplit := func(sample string, separator byte) int {
		rows, _ := split(newInput("", Limits{}), sample, separator) // the sample may end inside quotes
		count := 0
		for _, r := range rows {
			if r.filled() > 1 {
				count++
			}
		}
		return count
	}
	best, most := byte(','), 0
	for _, separator := range []byte("\t;|") {
		if count := rowsSplit(sample, separator); count > most {
			best, most = separator, count
		}
	}
	if most == 0 {
		// With one filled cell to a row, only the padding shows the separator.
		if at := strings.IndexAny(sample, "\t;"); at >= 0 && !strings.Contains(sample, ",") && strings.Count(sample, sample[at:at+1]) >= strings.Count(sample, "\n") {
			return sample[at]
		}
		return ','
	}
	if rowsSplit(sample, ',') > 2*most || rowsSplit(commaBetweenDigits().ReplaceAllString(sample, "0"), ',') > most {
		return ','
	}
	return best
}

// split returns the rows that are not blank lines, as far as the first error.
func split(in *input, text string, separator byte) ([]row, error) {
	var rows []row
	width := 0
	for number := 1; text != ""; number++ {
		if line, rest, _ := strings.Cut(text, "\n"); strings.TrimSpace(line) == "" || isComment(line, rows) {
			text = rest
			continue
		}
		r := row{number: number, cells: make([]string, 0, width)}
		for more := true; more; {
			cell, rest, err := cutCell(text, separator)
			if err != nil {
				return rows, in.errorAtCell(number, len(r.cells)+1, err)
			}
			if err := in.spend(number, 1); err != nil {
				return rows, err
			}
			r.cells = append(r.cells, clean(cell))
			more = rest != "" && rest[0] == separator
			text = rest[min(1, len(rest)):]
		}
		rows, width = append(rows, r), len(r.cells)
	}
	return rows, nil
}

// isComment reports whether a line is a remark above the table. "# of items" starts a header.
func isComment(line string, above []row) bool {
	return len(above) == 0 && strings.HasPrefix(line, "# ") && !strings.HasPrefix(line, "# of ")
}

// cutCell returns the first cell of text, and the rest from the separator or line break that ends it.
func cutCell(text string, separator byte) (cell, rest string, err error) {
	end := func(text string) int {
		at := 0
		for at < len(text) && text[at] != separator && text[at] != '\n' {
			at++
		}
		return at
	}
	start := text
	if separator != ' ' {
		start = strings.TrimLeft(text, " ")
	}
	if !strings.HasPrefix(start, `"`) {
		at := end(text)
		return text[:at], text[at:], nil
	}
	for rest = start[1:]; ; rest = rest[1:] {
		var closed bool
		if _, rest, closed = strings.Cut(rest, `"`); !closed {
			return "", "", errors.New("the quote that opens this cell is never closed")
		}
		if !strings.HasPrefix(rest, `"`) {
			break
		}
	}
	at := end(rest)
	if strings.TrimSpace(rest[:at]) != "" {
		return "", "", errors.New(`text follows this cell's closing quote; a quote inside a cell is written twice, as ""`)
	}
	return strings.ReplaceAll(start[1:len(start)-len(rest)-1], `""`, `"`), rest[at:], nil
}

// twoReadings is a file such as "mu", "0,18", "0,16": a column with decimal commas, or pairs under a title.
// Asking for the column by its header, or for two dimensions, settles which.
type twoReadings struct {
	*table // the column
	pairs  *table
}

func commaOrDecimalMark(in *input, text string, pairs *table) contents {
	column, err := splitTable(newInput(in.name, in.limits), text, ';')
	if err != nil || column.header == nil || column.width() != 1 {
		return pairs
	}
	for _, r := range column.body {
		if cell := r.cell(column.columns[0]); cell != "" && !decimalCommaCell().MatchString(cell) {
			return pairs
		}
	}
	column.separator = ',' // no semicolon was seen, so "1,234" stays in doubt
	return twoReadings{column, pairs}
}

func (t twoReadings) whole(want Want) (Value, error) {
	if want.Dimensions > 1 {
		return t.pairs.whole(want)
	}
	return Value{}, t.errorAt(0, 0, "the commas may separate two columns or be decimal marks; "+
		"declare two dimensions for the first, or give FILE:%s for the second", t.heading(0))
}
