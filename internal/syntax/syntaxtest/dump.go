// Package syntaxtest helps to test the parser and the formatter.
package syntaxtest

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/quboc/quboc/internal/syntax"
)

// Dump returns a tree as nested brackets, with every field but the positions. Two trees mean the
// same exactly if their dumps are equal.
func Dump(tree any) string {
	var b strings.Builder
	dump(&b, reflect.ValueOf(tree))
	return b.String()
}

func dump(b *strings.Builder, v reflect.Value) {
	switch kind := v.Kind(); {
	case (kind == reflect.Pointer || kind == reflect.Interface) && v.IsNil():
		b.WriteString("_")
	case kind == reflect.Pointer || kind == reflect.Interface:
		dump(b, v.Elem())
	case kind == reflect.Slice:
		b.WriteString("[")
		for i := range v.Len() {
			if i > 0 {
				b.WriteString(" ")
			}
			dump(b, v.Index(i))
		}
		b.WriteString("]")
	case kind == reflect.Struct:
		dumpStruct(b, v)
	default:
		fmt.Fprint(b, v.Interface())
	}
}

func dumpStruct(b *strings.Builder, v reflect.Value) {
	switch node := v.Interface().(type) {
	case syntax.Ident:
		b.WriteString(node.Name)
	case syntax.Number:
		b.WriteString(node.Text)
	case syntax.String:
		b.WriteString(strconv.Quote(node.Value))
	case syntax.Step:
		b.WriteString(node.Op.String() + " ")
		dump(b, reflect.ValueOf(node.Y))
	default:
		b.WriteString("(" + v.Type().Name())
		for i := 1; i < v.NumField(); i++ { // The first field is the span.
			b.WriteString(" ")
			dump(b, v.Field(i))
		}
		b.WriteString(")")
	}
}
