package report

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/quboc/quboc/cmd/quboc/internal/draw"
	"github.com/quboc/quboc/compiler"
)

// Object is a JSON object whose keys keep their order.
type Object []Field

// With returns the object with one more field.
func (o Object) With(key string, value any) Object { return append(o, Field{key, value}) }

// Texts is a list of strings as the value of a Field.
type Texts []string

// String returns the list as JSON.
func (texts Texts) String() string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// Field is a key and its value: nil, a bool, a string, a number, a json.Number, a compiler.Value,
// compiler.NamedValues, an Object or a slice of Objects. A number that is not finite is written as null.
type Field struct {
	Key   string
	Value any
}

// JSON returns the object with each key on a line of its own, and each item of a list of objects too.
// That is easy to read and to edit, and a large array is not spread over a million lines.
func (o Object) JSON() []byte {
	lines := make([]string, len(o))
	for i, field := range o {
		lines[i] = quote(field.Key) + ": "
		if list, ok := field.Value.([]Object); ok && len(list) > 0 {
			lines[i] += "[\n    " + joinEncoded(list, ",\n    ") + "\n  ]"
		} else {
			lines[i] += encode(field.Value)
		}
	}
	return escapeSteering("{\n  " + strings.Join(lines, ",\n  ") + "\n}\n")
}

func encode(value any) string {
	switch v := value.(type) {
	case nil:
		return "null"
	case string:
		return quote(v)
	case json.Number:
		if v == "" {
			return "null"
		}
	case float64:
		if !isFinite(v) {
			return "null"
		}
		return draw.Float(v)
	case compiler.NamedValues:
		object := make(Object, len(v))
		for i, named := range v {
			object[i] = Field{named.Name, named.Value}
		}
		return encode(object)
	case Object:
		fields := make([]string, len(v))
		for i, field := range v {
			fields[i] = quote(field.Key) + ": " + encode(field.Value)
		}
		return "{" + strings.Join(fields, ", ") + "}"
	case []Object:
		return "[" + joinEncoded(v, ", ") + "]"
	}
	return fmt.Sprint(value) // whole numbers, booleans and compiler.Value print as JSON
}

func joinEncoded(list []Object, separator string) string {
	items := make([]string, len(list))
	for i, object := range list {
		items[i] = encode(object)
	}
	return strings.Join(items, separator)
}

func quote(text string) string {
	if !strings.ContainsFunc(text, func(c rune) bool { return c < ' ' || c > '~' || c == '"' || c == '\\' }) {
		return `"` + text + `"`
	}
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}

// escapeSteering escapes the characters that JSON allows in a string, but that would steer a terminal.
func escapeSteering(text string) []byte {
	safe := make([]byte, 0, len(text))
	for _, c := range text {
		if c != '\n' && draw.Steers(c) {
			safe = fmt.Appendf(safe, `\u%04x`, c)
		} else {
			safe = append(safe, string(c)...)
		}
	}
	return safe
}
