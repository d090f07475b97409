package report

import "strings"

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
