package spell

import "testing"

func TestNearest(t *testing.T) {
	names := []string{"N", "x", "sum", "rows", "row", "capacity", "constraint", "intérêt", "Ana"}
	for word, want := range map[string]string{
		"n": "N", "SUM": "sum", "smu": "sum", "summ": "sum", "su": "sum", "rwos": "rows", "Row": "row",
		"capcity": "capacity", "contsraitn": "", "constrain": "constraint", "intéret": "intérêt", "Anna": "Ana",
		"y": "", "xy": "", "": "", "total": "", "city": "",
	} {
		if got, ok := Nearest(word, names); got != want || ok != (want != "") {
			t.Errorf("Nearest(%q) = %q, %v; want %q", word, got, ok, want)
		}
	}
}
