package page

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	vgdraw "gonum.org/v1/plot/vg/draw"

	"github.com/quboc/quboc/backends"
	"github.com/quboc/quboc/cmd/quboc/internal/draw"
)

const (
	chartWidth, chartHeight = 420, 190

	mostSteps = 200 // of the history
	mostBars  = 40
)

// chart is a drawing with its words. It has no Drawing if its numbers cannot be drawn.
type chart struct {
	ID, Title, Caption string
	Drawing            *drawing
	Legend             *legend
}

const beyondDrawing = "The energies are too large to draw."

// newRuledSketch returns a sketch with horizontal rules.
func newRuledSketch() *sketch {
	s := newSketch(chartWidth, chartHeight)
	s.X.Color, s.X.Tick.Color, s.Y.Padding, s.X.Padding = class("axis"), class("axis"), 0, 0
	s.Add(&plotter.Grid{Horizontal: vgdraw.LineStyle{Color: class("rule"), Width: 1}})
	return s
}

// historyChart shows the energy of the best sample so far. Time is logarithmic, since most
// improvements come early.
func historyChart(result *backends.Result) *chart {
	if len(result.History) == 0 {
		return nil
	}
	c := &chart{ID: "history", Title: "Best energy over time", Caption: beyondDrawing}
	steps := slices.DeleteFunc(slices.Clone(result.History), func(step backends.Improvement) bool { return !isDrawable(step.Energy) })
	if len(steps) == 0 {
		return c
	}
	seconds := func(d time.Duration) float64 { return max(d, time.Microsecond).Seconds() }
	var points, solutions, others plotter.XYs
	shown := min(len(steps), mostSteps)
	for k := range shown {
		step := steps[k*(len(steps)-1)/max(shown-1, 1)]
		point := plotter.XY{X: seconds(step.Elapsed), Y: step.Energy}
		if points = append(points, point); step.Feasible {
			solutions = append(solutions, point)
		} else {
			others = append(others, point)
		}
	}
	last := steps[len(steps)-1]
	end := seconds(max(result.Elapsed, last.Elapsed))
	line := lineThrough(append(points, plotter.XY{X: end, Y: last.Energy}), "line")
	line.StepStyle = plotter.PostStep

	s := newRuledSketch()
	s.Add(line, dotsAt(others, "stop", 2.5), dotsAt(solutions, "dot", 2.5))
	start, _, low, high := plotter.XYRange(points)
	s.X.Scale, s.X.Tick.Marker = plot.LogScale{}, plot.TickerFunc(timeTicks)
	s.X.Min, s.X.Max = min(start/1.3, end/100), end*1.1
	setRange(&s.Y, low, high)
	c.Drawing = s.finish()
	c.Caption = fmt.Sprintf("The best, %s, came after %s of %s.", digits(last.Energy, 12), draw.Duration(last.Elapsed), draw.Duration(result.Elapsed))
	if len(others) > 0 {
		c.Caption += " A hollow point breaks a constraint."
	}
	return c
}

// read is an energy, and how often it occurred.
type read struct {
	energy float64
	count  int
}

func readsOf(energies []float64) []read {
	reads := make([]read, len(energies))
	for i, energy := range energies {
		reads[i] = read{energy, 1}
	}
	return reads
}

// spreadChart is a histogram of the energies at which the reads ended.
func spreadChart(reads []read) *chart {
	if len(reads) == 0 {
		return nil
	}
	c := &chart{ID: "spread", Title: "Spread of the reads", Caption: beyondDrawing}
	levels, drawn, beyond := levelsOf(reads)
	if len(levels) == 0 {
		return c
	}
	bars := barsOf(levels)
	s := newRuledSketch()
	s.Add(&plotter.Histogram{Bins: bars, FillColor: class("bar")})
	setRange(&s.X, bars[0].Min, bars[len(bars)-1].Max)
	if len(levels) == 1 {
		setRange(&s.X, levels[0].energy, levels[0].energy)
	}
	s.Y.Min, s.Y.Max, s.Y.Tick.Marker = 0, s.Y.Max*1.08, roundTicks{whole: true}
	c.Drawing = s.finish()
	c.Caption = fmt.Sprintf("Reads by their energy: %s of %s ended at the lowest, %s.", draw.Whole(levels[0].count), draw.Whole(drawn), digits(levels[0].energy, 12))
	if beyond > 0 {
		c.Caption += fmt.Sprintf(" The energy of %s is too large to draw.", draw.Count(beyond, "more read"))
	}
	return c
}

// levelsOf returns the distinct energies in order, and counts the reads among them and those left out.
func levelsOf(reads []read) (levels []read, drawn, beyond int) {
	slices.SortFunc(reads, func(a, b read) int { return cmp.Compare(a.energy, b.energy) })
	for _, r := range reads {
		if !isDrawable(r.energy) {
			beyond += r.count
			continue
		}
		drawn += r.count
		if last := len(levels) - 1; last >= 0 && r.energy-levels[last].energy < smallestSpan(r.energy, r.energy)/100 {
			levels[last].count += r.count // they differ by rounding at most
		} else {
			levels = append(levels, r)
		}
	}
	return levels, drawn, beyond
}

// barsOf makes the bins a whole number of the smallest gap between levels wide. Energies often lie on
// a lattice, and other bins would catch one of its points here and two there.
func barsOf(levels []read) []plotter.HistogramBin {
	low, high := levels[0].energy, levels[len(levels)-1].energy
	gap := high - low
	if len(levels) == 1 {
		gap = max(math.Abs(low)/100, 1) / 4
	}
	for i := range len(levels) - 1 {
		gap = min(gap, levels[i+1].energy-levels[i].energy)
	}
	gap = max(gap, (high-low)/1e6)
	width := gap * math.Floor((high-low)/gap/mostBars+1)
	bars := make([]plotter.HistogramBin, int((high-low+gap/2)/width)+1)
	for i := range bars {
		left := low - gap/2 + float64(i)*width
		bars[i] = plotter.HistogramBin{Min: left + width/12, Max: left + width*11/12}
	}
	for _, level := range levels {
		bars[int((level.energy-low+gap/2)/width)].Weight += float64(level.count)
	}
	return bars
}
