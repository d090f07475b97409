package inputs

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/quboc/quboc/compiler/internal/value"
)

// Dimension is one axis of a parameter or an array of variables.
type Dimension struct {
	Text  string // as the model writes it
	Len   int    // Open until the data has set it
	Names *value.Names
}

// Open is the length of a dimension that names nothing yet.
const Open = -1

// NewDimension returns the dimension that a length or a list of names stands for.
func NewDimension(budget *value.Budget, text string, v value.Value) Dimension {
	list := v.List()
	if list == nil {
		if v.AsInt() < 0 {
			panic(value.Faultf("a dimension cannot be negative, but this is %s", v))
		}
		return Dimension{Text: text, Len: v.AsInt()}
	}
	budget.FitCells(list.Len())
	var names []string
	for i := range list.Len() {
		name, ok := list.At(i).Text()
		if !ok {
			panic(value.Faultf("a dimension is a length or a list of names, but this list holds %s", list.At(i).Describe()).
				WithHint("numbers could be mistaken for positions: write len(%s), and index by position", text))
		}
		names = append(names, name)
	}
	dim := Dimension{Text: text, Len: len(names), Names: value.NewNames(names)}
	if name, repeated := dim.Names.Repeated(); repeated {
		panic(value.Faultf("the name %q stands twice in this dimension", name))
	}
	return dim
}

// Fit checks a parameter's leading axes against its dimensions, sets those that are Open, and returns
// the value with each named axis in the order of its names.
func (g *Given) Fit(budget *value.Budget, param string, dims []Dimension) value.Value {
	f := fitting{budget, g.From, dims}
	fitted := f.fit(g.Value, 0, func() string { return param })
	for i := range dims {
		dims[i].Len = max(dims[i].Len, 0) // inside an empty list
	}
	return fitted
}

type fitting struct {
	*value.Budget
	from string
	dims []Dimension
}

func (f *fitting) fit(v value.Value, axis int, path func() string) value.Value {
	if axis == len(f.dims) {
		return v
	}
	list, dim := v.List(), &f.dims[axis]
	if list == nil {
		panic(value.Faultf("%s must be a list, but in %s it is %s", path(), f.from, v.Describe()))
	}
	if dim.Len == Open {
		for i := range f.dims {
			if f.dims[i].Text == dim.Text {
				f.dims[i].Len = list.Len()
			}
		}
	}
	names, order := list.Names, f.order(list, dim, path)
	if list.Len() != dim.Len {
		fault := value.Faultf("%s has %d items in %s, but its dimension is %d", path(), list.Len(), f.from, dim.Len)
		if dim.Text != strconv.Itoa(dim.Len) {
			fault.Message += fmt.Sprintf(" (%s)", dim.Text)
		}
		panic(fault)
	}
	if dim.Names != nil {
		names = dim.Names
	}
	if axis == len(f.dims)-1 && order == nil {
		return list.Renamed(names).Value()
	}
	return f.Build(list.Len(), func(i int) value.Value {
		if order != nil {
			i = order[i]
		}
		return f.fit(list.At(i), axis+1, func() string { return path() + subscript(list, i) })
	}).Named(names).Value()
}

func subscript(list *value.List, i int) string {
	if list.Names != nil {
		return fmt.Sprintf("[%q]", list.Names.All[i])
	}
	return fmt.Sprintf("[%d]", i)
}

// order returns where each of a dimension's names stands in a list, or nil if the list is to be taken as it is.
func (f *fitting) order(list *value.List, dim *Dimension, path func() string) []int {
	if list.Names == nil || dim.Names == nil || slices.Equal(list.Names.All, dim.Names.All) {
		return nil
	}
	for _, name := range list.Names.All {
		if _, known := dim.Names.Position(name); !known {
			panic(dim.Names.Suggest(value.Faultf("%s has the name %q in %s, which is not one of %s", path(), name, f.from, dim.Text), name))
		}
	}
	order := make([]int, dim.Len)
	for i, name := range dim.Names.All {
		var found bool
		if order[i], found = list.Names.Position(name); !found {
			panic(value.Faultf("%s has nothing for %q in %s", path(), name, f.from))
		}
	}
	return order
}
