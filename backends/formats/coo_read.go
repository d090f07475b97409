package formats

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
	} else if len(entries) == 0 {
		return nil, l.expected("i j value")
	}
	if notes.format == COO {
		if err := src.checkEntries(notes.signature.line, notes.bits+notes.couplers, len(entries), "entries, one for each bit and coupler"); err != nil {
			return nil, err
		}
	}
	return l.sum(entries, unbounded, 0, &t, t.addEntry)
}
