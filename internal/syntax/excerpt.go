package syntax

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

const (
	excerptLength = 100 // characters of a long line that are shown
	excerptLead   = 50  // how many of them come before the caret
	ellipsis      = "..."
)

// excerpt returns a source line, clipped around a column, and below it a caret under that column.
// Without a column there is no caret.
func excerpt(line string, column, length int) []string {
	chars := []rune(line)
	at := min(max(column-1, 0), len(chars))
	from := max(0, min(at-excerptLead, len(chars)-excerptLength))
	to := min(len(chars), from+excerptLength)

	before, after := printable(chars[from:at]), printable(chars[at:to])
	fault := printable(chars[at:min(at+max(length, 0), to)])
	if from > 0 {
		before = ellipsis + before
	}
	if to < len(chars) {
		after += ellipsis
	}
	if column < 1 {
		return []string{before + after}
	}
	caret := strings.Repeat(" ", DisplayWidth(before)) + "^" + strings.Repeat("~", max(DisplayWidth(fault)-1, 0))
	return []string{before + after, caret}
}

// printable expands tabs, whose width only the terminal knows, and hides what would steer the terminal.
func printable(chars []rune) string {
	var b strings.Builder
	for _, c := range chars {
		switch {
		case c == '\t':
			b.WriteString("    ")
		case unicode.In(c, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			b.WriteRune(unicode.ReplacementChar)
		default:
			b.WriteRune(c)
		}
	}
	return b.String()
}

// DisplayWidth returns how many cells of a terminal the text fills.
func DisplayWidth(text string) int {
	cells := 0
	for _, c := range text {
		cells += cellsOf(c)
	}
	return cells
}

func cellsOf(c rune) int {
	if c <= unicode.MaxASCII {
		return 1
	}
	if unicode.In(c, unicode.Mn, unicode.Me, unicode.Cf) {
		return 0
	}
	if kind := width.LookupRune(c).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}
