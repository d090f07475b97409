package formats

import (
	"maps"
	"math"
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

func (layout entryLayout) holds(index int64) bool {
	bit := index - int64(layout.first)
	return bit >= 0 && (bit < int64(layout.bits) || layout.bits == unbounded && index <= math.MaxInt)
}

// entries reads all further lines.
func (l *lines) entries(layout entryLayout) ([]entry, error) {
	if err := l.locate(l.src.checkBits(layout.bits)); err != nil {
		return nil, err
	}
	const shortestLine = len("1 2\n")
	entries := make([]entry, 0, 1+min(strings.Count(l.rest, "\n"), len(l.rest)/shortestLine))
	for {
		if entries = l.appendPlainEntries(entries, layout); !l.next() {
			return entries, nil
		}
		e, err := l.entry(layout)
		if err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
}

// appendPlainEntries is the quick path for the lines of most files: three whole numbers parted by single
// spaces. It stops before any other line, and before a faulty one.
func (l *lines) appendPlainEntries(entries []entry, layout entryLayout) []entry {
	text, start := l.rest, 0
	followedBy := func(end int, c byte) bool { return end < len(text) && text[end] == c }
	for !layout.unweighted {
		i, iEnd := leadingDigits(text, start)
		j, jEnd := leadingDigits(text, iEnd+1)
		sign, digits := int64(1), jEnd+1
		if followedBy(digits, '-') {
			sign, digits = -1, digits+1
		}
		size, end := leadingDigits(text, digits)
		if iEnd == start || jEnd == iEnd+1 || end == digits || !followedBy(iEnd, ' ') || !followedBy(jEnd, ' ') ||
			!followedBy(end, '\n') || !layout.holds(i) || !layout.holds(j) {
			break
		}
		l.number++
		entries = append(entries, entry{int(i) - layout.first, int(j) - layout.first, float64(sign * size), l.number})
		start = end + 1
	}
	l.rest = text[start:]
	return entries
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
	if !layout.holds(int64(index)) {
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
