package formats

import (
	"cmp"
	"slices"
	"strings"
)

const qbsolvMarks = "cC#"

// atProgramLine reports whether the line starts with `p qubo`, as no model's can.
func (l *lines) atProgramLine() bool {
	return len(l.fields) >= 2 && strings.EqualFold(l.fields[0], "p") && strings.EqualFold(l.fields[1], "qubo")
}

func readQBSolv(src *source) (*File, error) {
	const layout = "p qubo 0 maxNodes nNodes nCouplers"
	l := src.lines(qbsolvMarks)
	if !l.next() || !l.atProgramLine() {
		return nil, l.expected(layout)
	}
	counts, err := l.counts(layout, 3)
	if err != nil {
		return nil, err
	}
	header := l.number
	entries, err := l.entries(entryLayout{bits: counts[0]})
	if err != nil {
		return nil, err
	}
	nodes := 0
	for _, e := range entries {
		switch {
		case e.i > e.j:
			return nil, src.errorAt(e.line, "qbsolv wants the smaller index first, not %d %d", e.i, e.j)
		case e.i == e.j:
			nodes++
		}
	}
	if err := cmp.Or(
		src.checkEntries(header, counts[1], nodes, "nodes"),
		src.checkEntries(header, counts[2], len(entries)-nodes, "couplers"),
		src.checkDistinct(entries),
	); err != nil {
		return nil, err
	}
	var t terms
	return l.sum(entries, counts[0], 0, &t, t.Add)
}

// checkDistinct sorts the entries, nodes first as files have them, and refuses a repeat:
// qbsolv would keep the last one and dimod would add them, so the file has no one meaning.
func (s *source) checkDistinct(entries []entry) error {
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(min(a.j-a.i, 1)-min(b.j-b.i, 1), a.i-b.i, a.j-b.j, a.line-b.line)
	})
	for k := 1; k < len(entries); k++ {
		if before, e := entries[k-1], entries[k]; e.i == before.i && e.j == before.j {
			return s.errorAt(e.line, "the entry %d %d is already on line %d", e.i, e.j, before.line)
		}
	}
	return nil
}
