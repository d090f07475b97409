package input

import (
	"slices"
	"testing"
)

func TestParseData(t *testing.T) {
	existing := []string{"a.csv", "n=8.json", "12:30.csv", `C:\data\a.csv`, "runs/k=3/a.csv"}
	for argument, want := range map[string][3]string{ // parameter, file, column
		"a.csv":                 {"", "a.csv", ""},
		"n=8.json":              {"", "n=8.json", ""},
		"runs/k=3/a.csv":        {"", "runs/k=3/a.csv", ""},
		"runs/k=4/absent.csv":   {"", "runs/k=4/absent.csv", ""},
		`C:\data\a.csv`:         {"", `C:\data\a.csv`, ""},
		"w=a.csv":               {"w", "a.csv", ""},
		"w=n=8.json":            {"w", "n=8.json", ""},
		"w=a.csv:Max Shifts":    {"w", "a.csv", "Max Shifts"},
		"w=a.csv:time: h=1":     {"w", "a.csv", "time: h=1"},
		"w=12:30.csv":           {"w", "12:30.csv", ""},
		"w=12:30.csv:cost":      {"w", "12:30.csv", "cost"},
		`w=C:\data\a.csv:cost`:  {"w", `C:\data\a.csv`, "cost"},
		`w=D:\absent.csv`:       {"w", `D:\absent.csv`, ""},
		"w=D:/absent.csv:cost":  {"w", "D:/absent.csv", "cost"},
		"w=absent.csv:cost":     {"w", "absent.csv", "cost"},
		"w=-:cost":              {"w", "-", "cost"},
		"intérêt=a.csv:Intérêt": {"intérêt", "a.csv", "Intérêt"},
	} {
		file := ParseData(argument, func(path string) bool { return slices.Contains(existing, path) })
		if got := [3]string{file.Param, file.Name, file.Column}; got != want {
			t.Errorf("-d %s gives %q, want %q", argument, got, want)
		}
	}
}
