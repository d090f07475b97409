package formats

import (
	"maps"
	"slices"
	"strings"

	"github.com/quboc/quboc/qubo"
)

// entry is a line `i j coef`, with its indices counted from 0.
type entry struct {
	i, j int
	coef float64
	line int
}

// entryLayout says what a format's entries look like.
type entryLayout struct {
	first      int  // the index of the first variable
	bits       int  // how many variables the header claims, or unbounded
	unweighted bool // whether lines are `i j`, with a coefficient of 1
}

const unbounded = -1

// entries reads all further lines.
func (l *lines) entries(layout entryLayout) ([]entry, error) {
	if err := l.locate(l.src.checkBits(layout.bits)); err != nil {
		return nil, err
	}
	const shortestLine = len("1 2\n")
	entries := make([]entry, 0, 1+min(strings.Count(l.rest, "\n"), len(l.rest)/shortestLine))
	for l.next() {
		e, err := l.entry(layout)
		if err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
	return entries, nil
}

func (l *lines) entry(layout entryLayout) (e entry, err error) {
	switch {
	case layout.unweighted && len(l.fields) != 2:
		return e, l.expected("i j")
	case !layout.unweighted && len(l.fields) != 3:
		return e, l.expected("i j value")
	}
	e = entry{coef: 1, line: l.number}
	if e.i, err = l.index(l.fields[0], layout); err != nil {
		return e, err
	}
	if e.j, err = l.index(l.fields[1], layout); err != nil || layout.unweighted {
		return e, err
	}
	e.coef, err = parseNumber(l.fields[2])
	return e, l.locate(err)
}

func (l *lines) index(field string, layout entryLayout) (int, error) {
	index, err := parseCount(field)
	if err != nil {
		return 0, l.locate(err)
	}
	if index < layout.first || layout.bits != unbounded && index-layout.first >= layout.bits {
		return 0, l.errorf("the index %d is out of range: there are %d variables, numbered from %d", index, layout.bits, layout.first)
	}
	return index - layout.first, nil
}

// countedEntries reads all further lines, whose number the current line has claimed.
func (l *lines) countedEntries(layout entryLayout, claimed int) ([]entry, error) {
	header := l.number
	entries, err := l.entries(layout)
	if err != nil {
		return nil, err
	}
	return entries, l.src.checkEntries(header, claimed, len(entries), "entries")
}

func (s *source) checkEntries(header, claimed, found int, what string) error {
	switch {
	case found < claimed:
		return s.errorAt(header, "this line promises %d %s, but the file has only %d: it is truncated, or the count is wrong", claimed, what, found)
	case found > claimed:
		return s.errorAt(header, "this line promises %d %s, but the file has %d", claimed, what, found)
	}
	return nil
}

// alwaysKept is how many variables a header may claim in a file of any length.
const alwaysKept = 1 << 16

// number gives each variable its bit, changing the entries to match, and returns the labels: the
// variables' numbers, counted from first. A variable that no entry names changes no energy. It is
// kept only if the header claims it and the file is long enough to bear that claim out.
func (s *source) number(entries []entry, claimed, first int) ([]qubo.Label, error) {
	if claimed != unbounded && claimed <= max(alwaysKept, len(s.text)) {
		return qubo.IndexLabels(first + claimed)[first:], nil
	}
	bits := map[int]int{}
	for _, e := range entries {
		bits[e.i], bits[e.j] = 0, 0
		if err := s.checkBits(len(bits)); err != nil {
			return nil, s.errorAt(e.line, "%w", err)
		}
	}
	labels := make([]qubo.Label, len(bits))
	for bit, index := range slices.Sorted(maps.Keys(bits)) {
		bits[index], labels[bit] = bit, qubo.IndexLabel(first+index)
	}
	for k, e := range entries {
		entries[k].i, entries[k].j = bits[e.i], bits[e.j]
	}
	return labels, nil
}

// sum builds the QUBO in which add has put each entry.
func (l *lines) sum(entries []entry, claimed, first int, t *terms, add func(i, j int, coef float64)) (*File, error) {
	labels, err := l.src.number(entries, claimed, first)
	if err != nil {
		return nil, err
	}
	t.Grow(len(entries))
	for _, e := range entries {
		add(e.i, e.j, e.coef)
	}
	file, err := l.finish(t, labels)
	if err == nil && claimed != unbounded {
		file.Omitted = claimed - len(labels)
	}
	return file, err
}
