package energy

// Lit is a bit or its complement. Literals sort by their bits.
type Lit int32

// Set returns the literal that is 1 where a bit is set.
func Set[T int | int32](bit T) Lit { return Lit(bit << 1) }

// Bit returns the literal's bit.
func (l Lit) Bit() int32 { return int32(l >> 1) }

// Negated reports whether l is 1 where its bit is clear.
func (l Lit) Negated() bool { return l&1 == 1 }

// Not returns 1 - l.
func (l Lit) Not() Lit { return l ^ 1 }

// If returns l if same is true, and 1 - l otherwise.
func (l Lit) If(same bool) Lit {
	if same {
		return l
	}
	return l.Not()
}

// In reports whether l is 1 in a string of bits.
func (l Lit) In(bits []bool) bool { return bits[l>>1] != l.Negated() }

// Sign returns how much l rises when its bit is set: 1 or -1.
func (l Lit) Sign() float64 { return float64(1 - 2*(l&1)) }

// Form is the sum of all its pieces. The same bits may meet in any number of them.
type Form struct {
	Constant float64
	Linear   []Term
	Pairs    []Pair
	Squares  []Square
	Cliques  []Clique
	Blocks   []Block
}

// Term is Coef·Lit.
type Term struct {
	Lit  Lit
	Coef float64
}

// Pair is Coef·A·B, where A's bit is below B's.
type Pair struct {
	A, B Lit
	Coef float64
}

// Clique is the sum of the products of each two of its literals, which is k(k-1)/2 when k are 1.
// Their bits ascend strictly.
type Clique []Lit

// Block is Coef times the sum of Table[r][c]·bit[Row+r]·bit[Col+c]. The two runs of bits do not
// overlap, and either may come first.
type Block struct {
	Coef     float64
	Table    *Table
	Row, Col int32
}

// Table is a matrix that blocks share.
type Table struct {
	Rows, Cols int
	Entries    []float64 // row by row
}

// Row returns the entries of row r.
func (t *Table) Row(r int) []float64 { return t.Entries[r*t.Cols:][:t.Cols] }

// Value returns the form's value for a string of bits, with the slack bits as they are.
func (f *Form) Value(bits []bool) float64 {
	total := f.Constant
	for _, term := range f.Linear {
		if term.Lit.In(bits) {
			total += term.Coef
		}
	}
	for _, pair := range f.Pairs {
		if pair.A.In(bits) && pair.B.In(bits) {
			total += pair.Coef
		}
	}
	for i := range f.Squares {
		total += f.Squares[i].Value(bits)
	}
	for _, clique := range f.Cliques {
		total += clique.Value(bits)
	}
	for _, block := range f.Blocks {
		total += block.Value(bits)
	}
	return total
}

// Value returns the number of pairs of literals that are both 1.
func (c Clique) Value(bits []bool) float64 {
	set := 0
	for _, lit := range c {
		if lit.In(bits) {
			set++
		}
	}
	return float64(set * (set - 1) / 2)
}

// Value returns the block's value for a string of bits.
func (b Block) Value(bits []bool) float64 {
	total := 0.0
	for r, set := range bits[b.Row:][:b.Table.Rows] {
		if !set {
			continue
		}
		for c, entry := range b.Table.Row(r) {
			if bits[int(b.Col)+c] {
				total += entry
			}
		}
	}
	return times(b.Coef, total)
}

// EachBit calls visit with every bit that the form mentions, perhaps many times.
func (f *Form) EachBit(visit func(bit int32)) {
	visitAll := func(lits []Lit) {
		for _, lit := range lits {
			visit(lit.Bit())
		}
	}
	for _, term := range f.Linear {
		visit(term.Lit.Bit())
	}
	for _, pair := range f.Pairs {
		visit(pair.A.Bit())
		visit(pair.B.Bit())
	}
	for i := range f.Squares {
		visitAll(f.Squares[i].Lits)
	}
	for _, clique := range f.Cliques {
		visitAll(clique)
	}
	for _, block := range f.Blocks {
		for r := range int32(block.Table.Rows) {
			visit(block.Row + r)
		}
		for c := range int32(block.Table.Cols) {
			visit(block.Col + c)
		}
	}
}
