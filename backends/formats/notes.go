package formats

import (
	"fmt"
	"strings"

	"github.com/quboc/quboc/internal/lazy"
	"github.com/quboc/quboc/qubo"
)

// comment is a comment line without its mark.
type comment struct {
	line int
	text string
}

// notes holds the comments that mean something: those that output.comments writes, and dimod's vartype.
type notes struct {
	signature       comment
	format          Format // of the signature; empty in another tool's file
	bits, couplers  int    // of the signature
	vartype         comment
	offsets, labels []comment
}

var (
	signaturePattern = lazy.Regexp(`^quboc ([a-z]+): (\d{1,10}) bits, (\d{1,15}) couplers$`)
	vartypePattern   = lazy.Regexp(`vartype\s*[:=]\s*([-_.a-zA-Z0-9]+)`)
)

func (n *notes) add(c comment) {
	if rest, ok := strings.CutPrefix(c.text, "label "); ok {
		n.labels = append(n.labels, comment{c.line, rest})
	} else if rest, ok := strings.CutPrefix(c.text, "offset:"); ok {
		n.offsets = append(n.offsets, comment{c.line, strings.TrimSpace(rest)})
	} else if match := signaturePattern().FindStringSubmatch(c.text); match != nil {
		n.signature, n.format = c, Format(match[1])
		n.bits, _ = parseCount(match[2]) // the pattern lets only counts through
		n.couplers, _ = parseCount(match[3])
	} else if match := vartypePattern().FindStringSubmatch(c.text); match != nil {
		n.vartype = comment{c.line, strings.ToUpper(match[1])}
	}
}

// In our own file, a note that does not parse is an error. In another tool's, it is just a comment.
func (n *notes) ours() bool { return n.format != "" }

func (n *notes) offset(src *source) (offset float64, err error) {
	found := false
	for _, c := range n.offsets {
		if !n.ours() && !isNumber(c.text) {
			continue
		}
		if found {
			return 0, src.errorAt(c.line, "the offset is given a second time")
		}
		if offset, err = parseNumber(c.text); err != nil {
			return 0, src.errorAt(c.line, "in the offset, %w", err)
		}
		found = true
	}
	return offset, nil
}

// parseLabels returns the labels in the comments, or nil.
func (n *notes) parseLabels(src *source) ([]qubo.Label, error) {
	var labels []qubo.Label
	for _, c := range n.labels {
		index, text, _ := strings.Cut(c.text, ":")
		label, err := parseLabel(strings.TrimSpace(text))
		if !n.ours() && (err != nil || !isIndex(index)) {
			continue
		}
		if bit, ok := parseDigits(index); err == nil && (!ok || bit != int64(len(labels))) {
			err = fmt.Errorf("expected label %d, not label %s", len(labels), quote(index))
		}
		if err != nil {
			return nil, src.errorAt(c.line, "%w", err)
		}
		labels = append(labels, label)
	}
	return labels, nil
}

// finish builds a text format's QUBO, with the offset of its comments and with their labels in place of these.
func (l *lines) finish(t *terms, labels []qubo.Label) (*File, error) {
	offset, err := l.notes.offset(l.src)
	if err != nil {
		return nil, err
	}
	t.AddOffset(offset)
	noted, err := l.notes.parseLabels(l.src)
	switch {
	case err != nil:
		return nil, err
	case noted == nil && l.notes.ours() && l.notes.bits != len(labels):
		return nil, l.src.errorAt(l.notes.signature.line,
			"this line counts %d bits, but the file has %d: it is truncated or was edited", l.notes.bits, len(labels))
	case noted == nil:
		return l.src.build(t, labels)
	case len(noted) != len(labels):
		return nil, l.errorf("the comments label %d bits, but the file has %d: it is truncated or was edited", len(noted), len(labels))
	}
	return l.src.build(t, noted)
}
