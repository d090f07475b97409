package inputs

import (
	"github.com/quboc/quboc/compiler/internal/data"
	"github.com/quboc/quboc/compiler/internal/value"
)

func convert(v data.Value) value.Value {
	switch v.Kind {
	case data.Number:
		return value.Number(v.Number)
	case data.String:
		return value.String(v.Text, v.Origin)
	case data.Missing:
		return value.Missing(v.Origin)
	case data.List:
	}
	list := value.Numbers(v.Numbers)
	if v.Items != nil {
		items := make([]value.Value, len(v.Items))
		for i, item := range v.Items {
			items[i] = convert(item)
		}
		list = value.NewList(items...)
	}
	if v.Names != nil {
		list.Names = value.NewNames(v.Names)
	}
	return list.Value()
}

// convertAxis converts a parameter that the model uses as a dimension. Staff numbers and the like are
// then names, unless they could be taken for positions.
func convertAxis(v data.Value) value.Value {
	if v.Kind != data.List {
		return convert(v)
	}
	names, items, hasNumbers := make([]string, v.Len()), make([]value.Value, v.Len()), false
	for i := range names {
		cell, isName := v.At(i), false
		if names[i], isName = cell.Name(); !isName {
			return convert(v)
		}
		items[i], hasNumbers = value.String(names[i], cell.Origin), hasNumbers || cell.Kind == data.Number
	}
	if hasNumbers && value.NewNames(names).MimicPositions() {
		return convert(v)
	}
	return value.NewList(items...).Named(convert(v).List().Names).Value()
}
