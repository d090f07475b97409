// Package penalty turns a problem on values into an energy on bits.
package penalty

import (
	"github.com/quboc/quboc/internal/energy"
	"github.com/quboc/quboc/internal/factored"
)

// Limits bound the size of an energy. Zero stands for the default.
type Limits struct{ Bits, Monomials, Couplers int }

// Note is a warning or an error about a statement.
type Note struct {
	Origin        factored.Origin
	Message, Hint string
}

func (n Note) Error() string { return n.Message }

// Lower lays out p's bits and sets p.Energy. Its error is a Note.
func Lower(p *factored.Problem, _ Limits) (warnings []Note, err error) {
	bits := p.LayOutBits()
	p.Energy = &energy.Function{Bits: bits, Declared: bits, DeclaredLabel: p.BitLabel}
	return nil, nil
}
