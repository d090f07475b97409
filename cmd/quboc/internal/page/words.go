package page

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/quboc/quboc/cmd/quboc/internal/draw"
)

// The most characters of a name or a value, and of a line.
const (
	mostLabel = 60
	mostLine  = 240
)

// label returns a short text without characters that would hide or reorder those around it.
func label(text string) string { return draw.Safe(clip(text, mostLabel)) }

func clip(text string, most int) string {
	if head := fmt.Sprintf("%.*s", most, text); len(head) < len(text) {
		return head + "…"
	}
	return text
}

// sentence gives a text a capital and a full stop.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return draw.Safe(clip(string(unicode.ToUpper(first))+strings.TrimSuffix(text[size:], ".")+".", 4*mostLine))
}

func sentences(texts ...string) []string {
	var all []string
	for _, text := range texts {
		if text != "" {
			all = append(all, sentence(text))
		}
	}
	return all
}

// digits writes a number to so many significant digits, with a true minus sign.
func digits(x float64, significant int) string {
	text := strconv.FormatFloat(x, 'g', significant, 64)
	if near, err := strconv.ParseFloat(text, 64); err == nil && len(draw.Float(near)) <= len(text)+3 {
		text = draw.Float(near)
	}
	return strings.ReplaceAll(text, "-", "−")
}

// abridged says what was left out, if anything was.
func abridged(length, shown int, things string) string {
	if length <= shown {
		return ""
	}
	return fmt.Sprintf("Showing %s of %s %s. ", draw.Whole(shown), draw.Whole(length), things)
}
