// Package energy holds a QUBO before its expansion.
package energy

// Function is a quadratic function of bits.
type Function struct {
	Bits     int // all of them
	Declared int // the first bits, which encode variables; the rest are slack and auxiliary
}

// Complete sets the slack and auxiliary bits to their best values for the declared ones.
func (f *Function) Complete([]bool) {}

// Value returns the energy of a string of bits.
func (f *Function) Value([]bool) float64 { return 0 }
