package qubo

import "iter"

// Ising is a QUBO stated on spins s = 2x - 1, with dimod's signs:
// offset + Σ field[i]·s[i] + Σ coupling[i][j]·s[i]·s[j], each pair i < j once.
// It shares the QUBO's couplers, since each coupling is a quarter of one.
type Ising struct {
	binary *QUBO
	offset float64
	fields []float64
}

// Ising returns the function on spins that has the same energies as q.
func (q *QUBO) Ising() *Ising {
	s := &Ising{binary: q, offset: q.offset, fields: make([]float64, q.Bits())}
	for i, linear := range q.linear {
		var row float64
		columns, coefs := q.Row(i)
		for k, j := range columns {
			row += coefs[k] / 4
			s.fields[j] += coefs[k] / 4
		}
		s.fields[i] += linear/2 + row
		s.offset += linear/2 + row
	}
	return s
}

// Offset returns the constant, which is the mean energy over all states.
func (s *Ising) Offset() float64 { return s.offset }

// Field returns the coefficient of spin i alone.
func (s *Ising) Field(i int) float64 { return s.fields[i] }

// Couplings yields the later spins that spin i is coupled to, in ascending order, with the coefficients.
func (s *Ising) Couplings(i int) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		columns, coefs := s.binary.Row(i)
		for k, j := range columns {
			if !yield(int(j), coefs[k]/4) {
				return
			}
		}
	}
}

// AddField adds coef·s[i], where the spin s[i] is 2·x[i] - 1.
func (b *Builder) AddField(i int, coef float64) {
	b.Add(i, i, 2*coef)
	b.AddOffset(-coef)
}

// AddCoupling adds coef·s[i]·s[j], which is the constant coef if i and j are the same.
func (b *Builder) AddCoupling(i, j int, coef float64) {
	b.AddOffset(coef)
	if i != j {
		b.Add(i, j, 4*coef)
		b.Add(i, i, -2*coef)
		b.Add(j, j, -2*coef)
	}
}
