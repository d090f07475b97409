// Package data reads the files that give a model its parameters.
package data

import "errors"

// The limits that apply where Limits has a 0.
const (
	DefaultMaxCells   = 250_000_000
	DefaultMaxNesting = 1000
)

// Limits bound what a file may make us hold. A field that is 0 has its default.
type Limits struct {
	Cells   int // numbers, strings and lists in one file
	Nesting int // depth of JSON lists and objects
}

// Want is what the model's declaration says of a parameter's shape.
type Want struct {
	Dimensions int      // 0 if none are declared
	Rows       []string // the first dimension if it is a list of names, else nil
	Columns    []string // the second, likewise
}

// File is a data file that has been read.
type File struct{}

// Read reads a data file. The name serves in messages, and its extension where the content is not enough.
func Read(name string, content []byte, limits Limits) (*File, error) {
	return nil, errors.ErrUnsupported
}

// Names returns the parameters that the file provides, as it spells them.
func (f *File) Names() []string { return nil }

// Lookup returns what the file provides for a parameter, and whether it provides anything.
func (f *File) Lookup(param string, want Want) (Value, bool, error) {
	return Value{}, false, errors.ErrUnsupported
}

// Whole returns all of the file as one value.
func (f *File) Whole(want Want) (Value, error) { return Value{}, errors.ErrUnsupported }

// Column returns one of the things that Names lists, and an error if there is no such thing.
func (f *File) Column(header string, want Want) (Value, error) {
	return Value{}, errors.ErrUnsupported
}
