package data

// A spreadsheet saves numbers as its locale shows them. Most spellings have one reading (1,5 and
// 1,234.5 and 1 234); only the likes of 1,234 and 1.234 have two, and then the other cells decide.

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/quboc/quboc/internal/lazy"
	"github.com/quboc/quboc/internal/number"
)

// marks is a set of decimal marks.
type marks uint8

const (
	decimalPoint marks = 1 << iota
	decimalComma
	eitherMark = decimalPoint | decimalComma
)

// numeral is a cell read as a number under each decimal mark that fits it.
type numeral struct {
	fits                 marks
	withPoint, withComma number.Number
}

func (n numeral) inDoubt() bool { return n.fits == eitherMark && !n.withPoint.Equal(n.withComma) }

func (n numeral) under(mark marks) number.Number {
	if mark&n.fits&decimalPoint != 0 {
		return n.withPoint
	}
	return n.withComma
}

const currencies = "$€£¥₹"

var (
	// Groups are of three digits, or of two before the last three as in India.
	pointNumeral = lazy.Regexp(`^\+?([1-9]\d{0,2}([, ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3}|\d*)(\.\d*)?([eE][-+]?\d+)?$`)
	commaNumeral = lazy.Regexp(`^\+?([1-9]\d{0,2}([. ]\d{3})+|\d*)(,\d+)?([eE][-+]?\d+)?$`)

	plainSigns     = strings.NewReplacer("\u2212", "-", "\u2013", "-", "\u00A0", " ", "\u202F", " ", "\u2009", " ", "'", " ", "\u2019", " ")
	fromPointStyle = strings.NewReplacer(",", "", " ", "")
	fromCommaStyle = strings.NewReplacer(".", "", " ", "", ",", ".")
)

func readNumeral(cell string) numeral {
	if n, ok := readBareNumeral(cell); ok {
		return n
	}
	switch {
	case strings.EqualFold(cell, "true"):
		return numeral{eitherMark, number.One, number.One}
	case strings.EqualFold(cell, "false"):
		return numeral{fits: eitherMark}
	case !strings.ContainsFunc(cell, unicode.IsDigit):
		return numeral{}
	}
	text, scale := undecorated(plainSigns.Replace(width.Fold.String(cell)))
	var result numeral
	if pointNumeral().MatchString(text) {
		if n, err := parseNumber(fromPointStyle.Replace(text)); err == nil {
			result.fits, result.withPoint = decimalPoint, n.Mul(scale)
		}
	}
	if commaNumeral().MatchString(text) {
		if n, err := parseNumber(fromCommaStyle.Replace(text)); err == nil {
			result.fits, result.withComma = result.fits|decimalComma, n.Mul(scale)
		}
	}
	return result
}

// readBareNumeral is the quick way for a number with at most one mark and nothing else.
func readBareNumeral(cell string) (numeral, bool) {
	dotted := strings.Replace(cell, ",", ".", 1)
	n, err := parseNumber(dotted)
	if err != nil {
		return numeral{}, false
	}
	before, after, hasMark := strings.Cut(strings.TrimLeft(dotted, "+-"), ".")
	if !hasMark {
		return numeral{eitherMark, n, n}, true
	}
	fits, grouped := marks(0), number.Zero
	if len(after) == 3 && 1 <= len(before) && len(before) <= 3 && before[0] != '0' && !strings.ContainsAny(after, "eE") {
		fits, grouped = eitherMark, n.Mul(number.Int(1000))
	}
	if dotted == cell {
		return numeral{fits | decimalPoint, n, grouped}, true
	}
	return numeral{fits | decimalComma, grouped, n}, before != "" && after != "" && !strings.ContainsAny(after, "eE")
}

// undecorated takes off a currency sign, a percent sign and the ways in which accounts show a loss,
// and returns what they leave to multiply by.
func undecorated(text string) (string, number.Number) {
	const padding = currencies + " "
	text, scale := strings.Trim(text, padding), number.One
	for _, around := range [][2]string{{"(", ")"}, {"-", ""}, {"", "-"}} {
		if rest, ok := strings.CutPrefix(text, around[0]); ok && strings.HasSuffix(rest, around[1]) {
			text, scale = strings.Trim(strings.TrimSuffix(rest, around[1]), padding), scale.Neg()
			break
		}
	}
	if rest, percent := strings.CutSuffix(text, "%"); percent {
		return strings.TrimSpace(rest), scale.Quo(number.Int(100))
	}
	return text, scale
}

func isText(cell string) bool { return cell != "" && readNumeral(cell).fits == 0 }

// settle returns the decimal mark of a cell in column j that has two readings, or 0 if nothing shows it.
func (t *table) settle(cell string, j int) marks {
	hasPoint := strings.Contains(cell, ".")
	if hasPoint && t.separator == ' ' {
		return decimalPoint
	}
	if t.shown == nil {
		t.findMarks()
	}
	shown := t.shown[j]
	if hasPoint && t.separator == 0 {
		// A workbook stores numbers with a point, but beside text with decimal commas this may be text too.
		if shown == decimalComma {
			return 0
		}
		return decimalPoint
	}
	if shown == 0 && (!hasPoint || t.separator != ',') {
		shown = t.shownAnywhere
	}
	switch {
	case shown == decimalPoint || shown == decimalComma:
		return shown
	case shown == 0 && hasPoint && t.separator != ';':
		return decimalPoint
	case shown == 0 && !hasPoint && t.separator == ';':
		return decimalComma
	}
	return 0
}

// findMarks notes the decimal marks of the cells that have only one reading.
func (t *table) findMarks() {
	t.shown = make([]marks, t.width())
	for i := range t.body {
		for j := range t.columns {
			if fits := readNumeral(t.cell(i, j)).fits; fits != eitherMark {
				t.shown[j] |= fits
				t.shownAnywhere |= fits
			}
		}
	}
}
