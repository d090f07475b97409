package value

import (
	"slices"
	"strconv"

	"github.com/quboc/quboc/internal/spell"
)

// Names are the distinct names of a list's items. Lists along the same axis share them.
type Names struct {
	All []string

	// These are found when they are first needed.
	positions map[string]int
	list      *List
	mimic     *bool
}

// NewNames returns these names, which it keeps.
func NewNames(names []string) *Names { return &Names{All: names} }

// Position returns where a name stands.
func (n *Names) Position(name string) (int, bool) {
	if n.positions == nil {
		n.positions = make(map[string]int, len(n.All))
		for i, each := range n.All {
			n.positions[each] = i
		}
	}
	position, ok := n.positions[name]
	return position, ok
}

// Repeated returns a name that stands twice, if there is one.
func (n *Names) Repeated() (string, bool) {
	for i, name := range n.All {
		if last, _ := n.Position(name); last != i {
			return name, true
		}
	}
	return "", false
}

// MimicPositions reports whether some name reads as a position other than its own, as in 1, 2, 3.
// A number could then mean either.
func (n *Names) MimicPositions() bool {
	if n.mimic == nil {
		n.mimic = new(false)
		for i, name := range n.All {
			if position, err := strconv.Atoi(name); err == nil && position != i && position >= 0 && position < len(n.All) {
				*n.mimic = true
			}
		}
	}
	return *n.mimic
}

// List returns the names as a list of texts. It is always the same one, so that its index is built once.
func (n *Names) List() *List {
	if n.list == nil {
		n.list = Flat(len(n.All), func(i int) Value { return String(n.All[i], nil) })
	}
	return n.list
}

// Equal reports whether both are the same names in the same order. Either may be nil.
func (n *Names) Equal(other *Names) bool {
	return n == other || n != nil && other != nil && slices.Equal(n.All, other.All)
}

// Shuffles reports whether both are the same names in different orders. Either may be nil.
func (n *Names) Shuffles(other *Names) bool {
	return n != nil && other != nil && len(n.All) == len(other.All) && !n.Equal(other) &&
		!slices.ContainsFunc(n.All, func(name string) bool {
			_, shared := other.Position(name)
			return !shared
		})
}

// Suggest adds a hint about an unknown name to a fault: the nearest spelling, or else some of the names.
func (n *Names) Suggest(fault *Fault, unknown string) *Fault {
	const shown = 6
	if nearest, ok := spell.Nearest(unknown, n.All); ok {
		return fault.WithHint("did you mean %q?", nearest)
	}
	if len(n.All) > shown {
		return fault.WithHint("the names start with %q", n.All[:shown])
	}
	return fault.WithHint("the names are %q", n.All)
}
