package formats

import "slices"

// readCOO reads dimod's lines of `i j bias`, on bits unless a comment says otherwise.
func readCOO(src *source) (*File, error) {
	l := src.lines("#%")
	entries, err := l.entries(entryLayout{bits: unbounded})
	if err != nil {
		return nil, err
	}
	var t terms
	notes := &l.notes
	if notes.vartype.text != "" {
		if t.spin, err = isSpin(notes.vartype.text); err != nil {
			return nil, src.errorAt(notes.vartype.line, "%w", err)
		}
	}
	if len(entries) == 0 && !notes.ours() {
		return nil, l.expected("i j value")
	}
	bits := unbounded
	if notes.format == COO {
		if err := src.checkEntries(notes.signature.line, notes.bits+notes.couplers, len(entries), "entries, one for each bit and coupler"); err != nil {
			return nil, err
		}
		if src.checkBits(notes.bits) == nil && !slices.ContainsFunc(entries, func(e entry) bool { return max(e.i, e.j) >= notes.bits }) {
			bits = notes.bits
		}
	}
	return l.sum(entries, bits, 0, &t, t.addEntry)
}
