package syntax_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/alecthomas/participle/v2"

	"github.com/quboc/quboc/internal/syntax"
)

var update = flag.Bool("update", false, "rewrite the expected errors in testdata")

// In testdata/*.errors, "---" separates models. Below each line at fault stands a line that starts
// with "#", or with the caret itself in the first column, and points at the fault.
var expectation = regexp.MustCompile(`(?m)^(# *)?\^.*\n`)

func TestErrors(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.errors")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases:", err)
	}
	for _, path := range paths {
		cases := readCases(t, path)
		for i, want := range cases {
			cases[i] = annotate(expectation.ReplaceAllString(want, ""))
			if !*update && (cases[i] != want || !expectation.MatchString(want)) {
				t.Errorf("%s: got\n%swant\n%s", path, cases[i], want)
			}
		}
		if *update {
			if err := os.WriteFile(path, []byte(strings.Join(cases, "---\n")), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func readCases(t testing.TB, path string) []string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.ReplaceAll(string(content), "\r\n", "\n"), "---\n")
}

// annotate returns a model with each of its errors below the line at fault.
func annotate(model string) string {
	_, errs := parse(model)
	lines := strings.SplitAfter(model, "\n")
	for _, d := range errs {
		margin := ""
		if d.Position.Column > 1 {
			margin = "#" + strings.Repeat(" ", d.Position.Column-2)
		}
		lines[d.Position.Line-1] += strings.TrimSuffix(margin+"^ "+d.Message+" | "+d.Hint, " | ") + "\n"
	}
	return strings.Join(lines, "")
}

func TestSoundStatementsSurviveErrors(t *testing.T) {
	file, errs := parse("param n\nlet a = (\nbinary x\nminimise x\nshow y = x")
	if len(file.Stmts) != 3 || len(errs) != 2 {
		t.Errorf("%d statements, and these errors:\n%v", len(file.Stmts), errs)
	}
}

func TestErrorsAreCapped(t *testing.T) {
	_, errs := parse(strings.Repeat("let a\n", 1000))
	if len(errs) != 20 || !strings.Contains(errs[19].Error(), "more errors") {
		t.Errorf("%d errors:\n%v", len(errs), errs)
	}
}

func TestParticiplesLimitOnRepetitionIsExplained(t *testing.T) {
	defer func(limit int) { participle.MaxIterations = limit }(participle.MaxIterations)
	participle.MaxIterations = 100
	if _, errs := parse("minimize " + strings.Repeat("x + ", 200) + "x"); !strings.Contains(errs.Error(), "100 or more parts") {
		t.Errorf("got %v", errs)
	}
	if _, errs := parse("let data = [" + strings.Repeat("1, ", 200) + "1]"); errs != nil {
		t.Errorf("data has no such limit, but got %v", errs)
	}
}

func TestBareExpressionErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":      "-p:1:1: expected a value",
		"1,2":   "hint: a list needs brackets",
		"[1, 2": `-p:1:1: this "[" is never closed`,
		"-":     `-p:1:2: expected a value after "-"`,
		"show":  "reserved word",
	} {
		if expr, errs := syntax.ParseExpr(syntax.NewSource("-p", text), 0); expr != nil || !strings.Contains(errs.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, errs, want)
		}
	}
}

func TestDiagnosticText(t *testing.T) {
	long := strings.Repeat("a", 200)
	for _, c := range []struct{ text, place, line, caret string }{
		{"x\nlet bad = 1\ny", "2:5", "let bad = 1", "    ^~~"},
		{"\tx\tbad", "1:4", "    x    bad", "         ^~~"},
		{"数é e\u0301 bad", "1:7", "数é e\u0301 bad", "      ^~~"},
		{"\x1b[2J bad", "1:6", "\uFFFD[2J bad", "     ^~~"},
		{long + "bad" + long, "1:201", "..." + long[:50] + "bad" + long[:47] + "...", strings.Repeat(" ", 53) + "^~~"},
	} {
		at := syntax.Pos(strings.Index(c.text, "bad"))
		d := syntax.NewSource("m.qubo", c.text).Errorf(syntax.Span{Start: at, End: at + 3}, "wrong").WithHint("mend it").WithNote("with i = %d", 2)
		if want := fmt.Sprintf("m.qubo:%s: wrong\n  %s\n  %s\n  with i = 2\n  hint: mend it", c.place, c.line, c.caret); d.Error() != want {
			t.Errorf("got\n%v\nwant\n%s", d, want)
		}
	}
}

func TestOnlyErrorsMakeAListFail(t *testing.T) {
	src := syntax.NewSource("m.qubo", "")
	list := syntax.Diagnostics{src.Warningf(syntax.Span{}, "odd")}
	if list.Err() != nil || list.Error() != "m.qubo:1:1: warning: odd" {
		t.Errorf("got %v", list)
	}
	list = append(list, src.Errorf(syntax.Span{}, "wrong"))
	if first, ok := errors.AsType[*syntax.Diagnostic](list.Err()); !ok || first != list[0] {
		t.Errorf("got %v", first)
	}
}
