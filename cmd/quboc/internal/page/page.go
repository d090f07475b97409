// Package page shows the outcome of run, decode or check as one HTML file that needs nothing else.
//
// The Go code only builds plain data, and html/template writes all of the markup, that of the charts
// too. So the user's text is escaped in one place, wherever it stands. Every part is cut to a fixed
// size, so the page is as small for a million bits as for ten thousand.
package page

import (
	"embed"
	"html/template"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/quboc/quboc/cmd/quboc/internal/draw"
	"github.com/quboc/quboc/cmd/quboc/internal/input"
	"github.com/quboc/quboc/cmd/quboc/internal/report"
	"github.com/quboc/quboc/compiler"
	"github.com/quboc/quboc/lang"
)

//go:embed page.html pictures.html page.css
var templates embed.FS

// Page is what the template shows. A part that is empty is left out.
type Page struct {
	Command, Title string
	Status         string // a status or a verdict
	Remarks        []string
	Figures        []figure
	Warnings       []string

	Heading  string // of the pictures
	Pictures []picture
	Omitted  string // says which values found no room
	Findings []findings
	Weights  *table
	Proof    []string
	Charts   []*chart
	Source   listing
}

type figure struct{ Name, Value string }

// mostListed is how many warnings, weights or statements of one kind are shown.
const mostListed = 24

// Write writes the page as HTML.
func (p *Page) Write(w io.Writer) error {
	// Parsed here and not at start-up, which most calls of quboc spend without a page.
	parsed, err := template.ParseFS(templates, "page.html", "pictures.html", "page.css")
	if err != nil {
		return err
	}
	var html strings.Builder
	if err := parsed.Execute(&html, p); err != nil {
		return err
	}
	_, err = io.WriteString(w, html.String())
	return err
}

// OfReport returns the page of run or decode. It shows the first answer.
func OfReport(r *report.Report) *Page {
	p := &Page{Command: "run", Status: string(r.Status), Heading: "Solution"}
	for _, row := range r.Summary() {
		switch name, text := row[0], row[1]; name {
		case "status":
			p.Remarks = append(p.Remarks, sentence(strings.Trim(strings.TrimPrefix(text, p.Status), " ()")))
		case "objective", "energy":
			p.addFigure(name, text)
		default:
			p.Remarks = append(p.Remarks, sentence(name+": "+text))
		}
	}
	if !r.Solved() {
		p.Heading = "Best point found"
	}
	if len(r.Answers) > 0 {
		if best := r.Answers[0]; r.Input.Model != nil {
			p.addSolution(r.Input, best.Solution)
		} else {
			p.Pictures = []picture{barePicture(r.Input, best.Bits)}
		}
	}
	p.addInput(r.Input, r.Warnings)
	if r.Tally != nil {
		p.Command = "decode"
		p.addTally(r.Input, r.Tally)
	} else {
		p.addChart(historyChart(r.Result))
		p.addChart(spreadChart(readsOf(r.Result.Energies)))
	}
	return p
}

// addInput adds what every page says of its input, after the findings that mark lines of the source.
func (p *Page) addInput(in *input.Input, warnings lang.Diagnostics) {
	p.Title = label(filepath.Base(in.Name))
	p.addFigure("bits", draw.Whole(in.Problem.Bits()))
	p.addChart(heatChart(in.Problem))
	p.Source = listingOf(in.Source, p.Findings)
	warnings = slices.Concat(warnings, in.Warnings)
	for _, warning := range warnings[:min(len(warnings), mostListed)] {
		p.Warnings = append(p.Warnings, draw.SafeLines(clip(warning.Error(), 4*mostLine)))
	}
}

func (p *Page) addSolution(in *input.Input, solution *compiler.Solution) {
	coords, _ := in.Model.Data("coords")
	p.Pictures, p.Omitted = picturesOf(slices.Concat(solution.Values, solution.Shown), coords)
	p.addFindings(breachFindings("Broken", broken, in.Source, solution.Broken))
	p.addFindings(breachFindings("Missed preferences", missed, in.Source, solution.Missed))
	if len(solution.Broken) > 0 {
		p.addFigure("broken", draw.Whole(len(solution.Broken)))
	}
	if len(solution.Missed) > 0 {
		p.addFigure("missed", draw.Whole(len(solution.Missed)))
	}
}

func (p *Page) addTally(in *input.Input, tally *report.Tally) {
	reads := make([]read, len(tally.Rows))
	for i, row := range tally.Rows {
		reads[i] = read{row.Energy, row.Occurrences}
	}
	p.addChart(spreadChart(reads))
	if tally.Reads == 1 {
		return
	}
	often := findings{Title: "Broken in the samples", Class: sampled}
	for _, f := range tally.Statements {
		often.add(in.Source, f.Position, note{string(f.Kind) + " " + label(f.Name), draw.Whole(f.Reads) + " of " + draw.Count(tally.Reads, "sample")})
	}
	p.addFindings(often)
}

func (p *Page) addFigure(name, value string) {
	p.Figures = append(p.Figures, figure{name, strings.ReplaceAll(label(value), "-", "−")})
}

func (p *Page) addFindings(f findings) {
	if len(f.Statements) > 0 {
		p.Findings = append(p.Findings, f)
	}
}

func (p *Page) addChart(c *chart) {
	if c != nil {
		p.Charts = append(p.Charts, c)
	}
}
