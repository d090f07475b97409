package formats

// dimod's JSON is not encoding/json's: Python writes bare NaN and Infinity, which deserve a plain
// message, and its lists of millions of numbers would take most of a second. So a value here is
// a span of the file, found by matching brackets and parsed only when it is asked for.
// Nothing recurses, so no nesting can overflow the stack.

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/quboc/quboc/qubo"
)

// jsonValue is a value's text and the place where it starts.
type jsonValue struct {
	src  *source
	at   int
	text string
}

func (s *source) errorAtByte(at int, format string, args ...any) error {
	before := s.text[:at]
	column := 1 + utf8.RuneCountInString(before[1+strings.LastIndexByte(before, '\n'):])
	return fmt.Errorf("%s:%d:%d: %w", s.name, 1+strings.Count(before, "\n"), column, fmt.Errorf(format, args...))
}

func (v jsonValue) errorf(format string, args ...any) error {
	return v.src.errorAtByte(v.at, format, args...)
}

// locate gives a position to an error that has none.
func (v jsonValue) locate(err error) error {
	if err == nil {
		return nil
	}
	return v.errorf("%w", err)
}

// document returns the object that is the whole file.
func (s *source) document() (jsonObject, error) {
	start := skipSpace(s.text, 0)
	object, end, err := jsonValue{s, start, s.text[start:]}.scanObject()
	if end = skipSpace(s.text, end); err == nil && end < len(s.text) {
		err = s.errorAtByte(end, "there is more text after the JSON object")
	}
	return object, err
}

func skipSpace(text string, at int) int {
	for at < len(text) && text[at] <= ' ' {
		at++
	}
	return at
}

var endsWord = [256]bool{',': true, ':': true, ']': true, '}': true, ' ': true, '\t': true, '\n': true}

// valueAt returns the value that starts at a byte.
func (s *source) valueAt(at int) (jsonValue, error) {
	text, end := s.text, at
	if at < len(text) && (text[at] == '"' || text[at] == '[' || text[at] == '{') {
		if end = endOfGroup(text, at); end < 0 {
			return jsonValue{}, s.unexpected(len(text), "")
		}
	} else {
		for end < len(text) && !endsWord[text[end]] {
			end++
		}
	}
	if end == at {
		return jsonValue{}, s.unexpected(at, "a value")
	}
	return jsonValue{s, at, text[at:end]}, nil
}

var delimitsGroup = [256]bool{'"': true, '[': true, ']': true, '{': true, '}': true}

// endOfGroup returns the end of the string, list or object that starts at a byte, or -1 if it has none.
func endOfGroup(text string, start int) int {
	depth := 0
	for at := start; at < len(text); at++ {
		if !delimitsGroup[text[at]] {
			continue
		}
		switch text[at] {
		case '"':
			for at++; at < len(text) && text[at] != '"'; at++ {
				if text[at] == '\\' {
					at++
				}
			}
		case '[', '{':
			depth++
		default:
			depth--
		}
		if depth == 0 && at < len(text) {
			return at + 1
		}
	}
	return -1
}

func (s *source) unexpected(at int, wanted string) error {
	if at >= len(s.text) {
		return s.errorAtByte(len(s.text), "the file ends in the middle of its JSON: it is truncated")
	}
	found, _ := utf8.DecodeRuneInString(s.text[at:])
	return s.errorAtByte(at, "expected %s, not %q", wanted, found)
}

// scan calls item at the start of each item between v's brackets. Both return where they ended.
func (v jsonValue) scan(brackets, kind string, item func(at int) (int, error)) (end int, err error) {
	text := v.src.text
	if !strings.HasPrefix(v.text, brackets[:1]) {
		return 0, v.errorf("expected %s, not %s", kind, quote(v.text))
	}
	at := skipSpace(text, v.at+1)
	if strings.HasPrefix(text[at:], brackets[1:]) {
		return at + 1, nil
	}
	for {
		if at, err = item(at); err != nil {
			return 0, err
		}
		switch at = skipSpace(text, at); {
		case at < len(text) && text[at] == ',':
			at = skipSpace(text, at+1)
		case at < len(text) && text[at] == brackets[1]:
			return at + 1, nil
		default:
			return 0, v.src.unexpected(at, "a comma or "+brackets[1:])
		}
	}
}

func (v jsonValue) scanObject() (object jsonObject, end int, err error) {
	object = jsonObject{v, map[string]jsonValue{}}
	end, err = v.scan("{}", "a JSON object", func(at int) (int, error) {
		key, err := v.src.valueAt(at)
		if err != nil {
			return 0, err
		}
		if at = skipSpace(v.src.text, at+len(key.text)); !strings.HasPrefix(v.src.text[at:], ":") {
			return 0, v.src.unexpected(at, "a colon")
		}
		name, err := key.string()
		if err != nil {
			return 0, err
		}
		if _, repeated := object.members[name]; repeated {
			return 0, key.errorf("the key %s appears twice", quote(name))
		}
		value, err := v.src.valueAt(skipSpace(v.src.text, at+1))
		object.members[name] = value
		return value.at + len(value.text), err
	})
	return object, end, err
}

func (v jsonValue) raw() (jsonValue, error) { return v, nil }

func (v jsonValue) object() (jsonObject, error) {
	object, _, err := v.scanObject()
	return object, err
}

func (v jsonValue) string() (string, error) {
	label, err := parseLabel(v.text)
	if err != nil || label.Literal {
		return "", v.errorf("expected a string in double quotes, not %s", quote(v.text))
	}
	return label.Text, nil
}

func (v jsonValue) bool() (bool, error) {
	if v.text != "true" && v.text != "false" {
		return false, v.errorf("expected true or false, not %s", quote(v.text))
	}
	return v.text == "true", nil
}

func (v jsonValue) number() (float64, error) {
	number, err := parseNumber(v.text)
	return number, v.locate(err)
}

func (v jsonValue) count() (int, error) {
	count, err := parseCount(v.text)
	return count, v.locate(err)
}

// each calls visit for each item of a list.
func (v jsonValue) each(visit func(jsonValue) error) error {
	_, err := v.scan("[]", "a list", func(at int) (int, error) {
		item, err := v.src.valueAt(at)
		if err != nil {
			return 0, err
		}
		return at + len(item.text), visit(item)
	})
	return err
}

// listOf returns a parser of lists whose items parse reads.
func listOf[T any](parse func(jsonValue) (T, error)) func(jsonValue) ([]T, error) {
	return func(list jsonValue) ([]T, error) {
		items := make([]T, 0, 1+strings.Count(list.text, ","))
		err := list.each(func(v jsonValue) error {
			item, err := parse(v)
			items = append(items, item)
			return err
		})
		return items, err
	}
}

// numbers is listOf(parse) for the lists that make up a large file. Their plain whole numbers
// up to largest, which parse must accept, are read in one tight loop.
func numbers[T int32 | float64](largest int64, parse func(jsonValue) (T, error)) func(jsonValue) ([]T, error) {
	return func(list jsonValue) ([]T, error) {
		items := make([]T, 0, 1+strings.Count(list.text, ","))
		text := list.src.text
		_, err := list.scan("[]", "a list", func(at int) (int, error) {
			for {
				value, end := leadingDigits(text, at)
				if end == at || end == len(text) || text[end] != ',' || value > largest {
					break
				}
				items, at = append(items, T(value)), skipSpace(text, end+1)
			}
			item, err := list.src.valueAt(at)
			if err != nil {
				return 0, err
			}
			value, err := parse(item)
			items = append(items, value)
			return at + len(item.text), err
		})
		return items, err
	}
}

// labels reads a list of distinct labels.
func (v jsonValue) labels() ([]qubo.Label, error) {
	seen := map[qubo.Label]bool{}
	return listOf(func(item jsonValue) (qubo.Label, error) {
		label, err := parseLabel(item.text)
		if err == nil && seen[label] {
			err = fmt.Errorf("the label %s appears twice", quote(label.Text))
		}
		seen[label] = true
		return label, item.locate(err)
	})(v)
}

// spin reads dimod's name for a kind of variable.
func (v jsonValue) spin() (bool, error) {
	vartype, err := v.string()
	if err != nil {
		return false, err
	}
	spin, err := isSpin(vartype)
	return spin, v.locate(err)
}
