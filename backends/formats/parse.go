package formats

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// leadingDigits reads the digits at text[start:], but no more than float64 holds exactly.
func leadingDigits(text string, start int) (value int64, end int) {
	const exactDigits = 15
	limit := min(len(text), start+exactDigits)
	for end = start; end < limit && text[end]-'0' <= 9; end++ {
		value = 10*value + int64(text[end]-'0')
	}
	return value, end
}

// parseDigits is the quick path for a whole number without a sign.
func parseDigits(text string) (value int64, ok bool) {
	value, end := leadingDigits(text, 0)
	return value, end > 0 && end == len(text)
}

// parseFloat reads any decimal number, also NaN and the infinities.
func parseFloat(text string) (value float64, ok bool) {
	if strings.HasPrefix(text, "−") { // the typographic minus
		text = "-" + strings.TrimPrefix(text, "−")
	}
	value, err := strconv.ParseFloat(text, 64)
	return value, (err == nil || errors.Is(err, strconv.ErrRange)) && !strings.ContainsAny(text, "xX_")
}

func isNumber(text string) bool {
	_, ok := parseFloat(text)
	return ok
}

// parseNumber reads a finite number. Its error has no position.
func parseNumber(text string) (float64, error) {
	if size, ok := parseDigits(strings.TrimPrefix(text, "-")); ok {
		if text[0] == '-' {
			size = -size
		}
		return float64(size), nil
	}
	value, ok := parseFloat(text)
	switch {
	case text == "":
		return 0, errors.New("a number is missing")
	case !ok:
		return 0, fmt.Errorf("%s is not a number", quote(text))
	case !isFinite(value):
		return 0, fmt.Errorf("%s is not a finite number", quote(text))
	}
	return value, nil
}

// parseCount reads a count or an index, also as numpy saves one: 3.000e+00. Its error has no position.
func parseCount(text string) (int, error) {
	if value, ok := parseDigits(text); ok && value <= math.MaxInt {
		return int(value), nil
	}
	value, err := parseNumber(text)
	switch {
	case err != nil:
		return 0, err
	case value < 0 || value != math.Trunc(value):
		return 0, fmt.Errorf("%s is not a whole number from 0", quote(text))
	case value >= min(1<<53, math.MaxInt):
		return 0, fmt.Errorf("%s is too large for a count or an index", quote(text))
	}
	return int(value), nil
}
