package lang

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/quboc/quboc/internal/syntax"
)

// A lineWriter indents a line only when something is written on it, so no line ends in a space.
type lineWriter struct {
	text   strings.Builder
	column int // 0 while the line is empty
	indent int // of the current line
}

// breakLine ends the line, unless it is empty, and sets the indent of the next.
func (w *lineWriter) breakLine(indent int) {
	if w.column > 0 {
		w.text.WriteByte('\n')
	}
	w.column, w.indent = 0, min(indent, maxIndent)
}

// write writes a text after so many spaces, or after the indent if it starts the line.
func (w *lineWriter) write(text string, spaces int) {
	if w.column == 0 {
		spaces = w.indent
	}
	w.text.WriteString(strings.Repeat(" ", spaces))
	w.text.WriteString(text)
	w.column += spaces + max(syntax.DisplayWidth(text), 1)
}

// writeComment writes a comment on a line of its own if it had one, and ends the line.
func (w *lineWriter) writeComment(comment syntax.Token, indent int) {
	if comment.StartsLine {
		w.breakLine(indent)
	}
	w.write(strings.TrimRightFunc(comment.Text, unicode.IsSpace), 2)
	w.breakLine(indent)
}

// room returns how many columns are left on the line.
func (w *lineWriter) room() int { return lineWidth - cmp.Or(w.column, w.indent) }
