package compiler_test

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/quboc/quboc/compiler"
	"github.com/quboc/quboc/lang"
)

var update = flag.Bool("update", false, "rewrite the expected diagnostics in testdata/errors.txt")

// Below each line at fault in testdata/errors.txt stands a comment that points at the fault, with its message, notes and hint.
var expectation = regexp.MustCompile(`(?m)\n# *\^.*$`)

var smallLimits = compiler.Limits{Nesting: 50, Steps: 100_000, Cells: 20_000, Bits: 5000, Couplers: 100_000, NumberBits: 2000, Monomials: 5000}

func diagnosticsOf(text string, options compiler.Options) lang.Diagnostics {
	model, err := compiler.Compile("model.qubo", text, options)
	if err == nil {
		return model.Warnings
	}
	diagnostics, _ := errors.AsType[lang.Diagnostics](err)
	return diagnostics
}

func TestErrors(t *testing.T) {
	const path = "testdata/errors.txt"
	cases := readCases(t, path)
	for i, want := range cases {
		text := expectation.ReplaceAllString(want, "")
		lines := strings.Split(text, "\n")
		for _, d := range diagnosticsOf(text, compiler.Options{Limits: smallLimits}) {
			words := strings.Join(slices.Concat([]string{d.Message}, d.Notes, []string{d.Hint}), " | ")
			lines[d.Position.Line-1] += "\n#" + strings.Repeat(" ", max(0, d.Position.Column-2)) + "^ " + strings.TrimSuffix(words, " | ")
		}
		if cases[i] = strings.Join(lines, "\n"); !*update && cases[i] != want || !expectation.MatchString(cases[i]) {
			t.Errorf("got\n%s\nwant\n%s", cases[i], want)
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(strings.Join(cases, "\n---\n")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestLoopsWithinTheLimitsAreNotRefused(t *testing.T) {
	for _, loop := range []string{
		"sum(sum(1 for j in range(1000)) if i == 0 else 0 for i in range(1000))",
		"sum(sum(1 for j in range(1000)) for i in range(1000) if i == 0)",
		"sum(i > 0 or sum(0 for j in range(1000)) for i in range(1000))",
		"sum(sum(1 for j in range(1000 // (i + 1))) for i in range(1000))",
		"sum(sum(sum(1 for k in range(1000 // (i + 1))) for j in [0]) for i in range(1000))",
		"sum([sum(1 for j in range(1000))][0] for i in range(1000))",
		"sum(len([0 for j in range(200)]) for i in range(200))",
		"[i for i in range(30000) if i < 5]",
	} {
		compile(t, "let a = "+loop, compiler.Options{Limits: smallLimits})
	}
}

func TestRepeatedSumsDoNotDouble(t *testing.T) {
	sameQUBO(t, "binary x let twice(a) = a + a minimize "+strings.Repeat("twice(", 40)+"x"+strings.Repeat(")", 40),
		"binary x minimize 2^40 * x", compiler.Options{Limits: smallLimits})
}

func TestJudgeListsOnlySoManyBreaches(t *testing.T) {
	model := compile(t, "binary x prefer p: false for i in range(100005) assert a: x for i in range(10^8)", compiler.Options{})
	s := judge(t, model, []bool{false})
	if len(s.Broken) != 100_000 || len(s.Missed) != 100_000 || len(s.Warnings) != 2 || s.Objective.String() != "100005" {
		t.Errorf("got %d broken, %d missed, the objective %v and the warnings %v", len(s.Broken), len(s.Missed), s.Objective, s.Warnings)
	}
}

// FuzzCompile looks for a model that crashes the compiler, or on which its problem and the judge disagree.
func FuzzCompile(f *testing.F) {
	for _, path := range []string{"testdata/errors.txt", "testdata/traps.txt", "testdata/weights.txt"} {
		for _, text := range readCases(f, path) {
			f.Add(expectation.ReplaceAllString(text, ""))
		}
	}
	for _, example := range specExample.FindAllStringSubmatch(read(f, "../spec.md"), -1) {
		f.Add(example[1])
	}
	for seed := range 30 {
		text, _ := randomModel(f, seed)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		model, err := compiler.Compile("model.qubo", text, compiler.Options{Limits: smallLimits})
		if err != nil {
			if diagnostics, ok := errors.AsType[lang.Diagnostics](err); !ok || diagnostics.Error() == "" {
				t.Fatalf("the error %q is no list of diagnostics", err)
			}
			return
		}
		_, _ = model.Problem.Expand() // it may refuse, but not crash
		solution := judge(t, model, make([]bool, model.Problem.Bits()))
		if _, err := json.Marshal([]any{solution.Values, solution.Shown, solution.Objective}); err != nil {
			t.Fatal(err)
		}
		if model.Problem.Bits() <= 10 && !strings.Contains(text, "assert") && !strings.Contains(text, "show") {
			judgedOptima(t, model)
		}
	})
}
