package syntax_test

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/quboc/quboc/internal/syntax"
	"github.com/quboc/quboc/internal/syntax/syntaxtest"
)

// checkAnyText checks what must hold whether or not a text is a model.
func checkAnyText(t *testing.T, text string) {
	t.Helper()
	file, errs := parse(text)
	for _, stmt := range file.Stmts {
		outer := stmt.Extent()
		syntax.Walk(stmt, func(node syntax.Node) bool {
			if span := node.Extent(); span.Start < outer.Start || span.Start >= span.End || span.End > outer.End {
				t.Fatalf("%q: a %T spans %v in a statement that spans %v", text, node, span, outer)
			}
			return true
		})
	}
	expr, exprErrs := syntax.ParseExpr(file.Source, 0)
	if (expr == nil) == (exprErrs == nil) {
		t.Fatalf("%q: got both or neither of %v and %v", text, expr, exprErrs)
	}
	for _, d := range slices.Concat(errs, exprErrs) {
		misworded := strings.Contains(d.Message, "in a row") || strings.HasSuffix(d.Hint, ": ")
		if d.Position.Line < 1 || d.Position.Column < 1 || misworded || !strings.HasPrefix(d.Error(), "m.qubo:") {
			t.Fatalf("%q: a poor error: %v", text, d)
		}
	}
}

func TestDamagedModels(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 3000 {
		words := strings.Split(syntaxtest.Model(random), " ")
		words = words[random.IntN(2):min(len(words), 2+random.IntN(30))]
		for range min(len(words), 2) {
			words[random.IntN(len(words))] = words[random.IntN(len(words))]
		}
		checkAnyText(t, strings.Join(words, " "))
	}
}

func FuzzParse(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.errors")
	for _, path := range paths {
		for _, model := range readCases(f, path) {
			f.Add(expectation.ReplaceAllString(model, ""))
		}
	}
	f.Fuzz(checkAnyText)
}
