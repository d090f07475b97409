package explain

import (
	"fmt"
	"math"
	"strings"

	"github.com/quboc/quboc/cmd/quboc/internal/draw"
)

// mostTerms is the most that anybody would read.
const mostTerms = 20_000

// term is a coefficient times none, one or two bits.
type term struct {
	coef float64
	bits []string
}

// AddTerms expands a small model, so that the explanation includes its polynomial.
func (e *Explanation) AddTerms() error {
	if count := 1 + e.bits.all() + e.total.Couplers; count > mostTerms {
		return fmt.Errorf("--terms prints at most %s terms, and this QUBO has up to %s\n  hint: try a smaller parameter, or write it with `quboc compile -f lp`",
			draw.Whole(mostTerms), draw.Whole(count))
	}
	q, err := e.input.Problem.Expand()
	if err != nil {
		return err
	}
	e.terms = []term{{coef: q.Offset()}}
	for i := range q.Bits() {
		if q.Linear(i) != 0 {
			e.terms = append(e.terms, term{q.Linear(i), []string{q.Label(i).Text}})
		}
	}
	for i := range q.Bits() {
		columns, coefs := q.Row(i)
		for k, j := range columns {
			e.terms = append(e.terms, term{coefs[k], []string{q.Label(i).Text, q.Label(int(j)).Text}})
		}
	}
	return nil
}

// polynomial writes a term on each line.
func (e *Explanation) polynomial() string {
	if e.terms == nil {
		return ""
	}
	coefs, width := make([]string, len(e.terms)), 0
	for i, t := range e.terms {
		coefs[i] = draw.Float(math.Abs(t.coef))
		width = max(width, len(coefs[i]))
	}
	var text strings.Builder
	text.WriteString("energy =\n")
	for i, t := range e.terms {
		sign := "+"
		if t.coef < 0 {
			sign = "-"
		}
		factors := append([]string{fmt.Sprintf("%*s", width, coefs[i])}, t.bits...)
		fmt.Fprintf(&text, "%s%s %s\n", indent, sign, draw.Safe(strings.Join(factors, " * ")))
	}
	return text.String()
}
