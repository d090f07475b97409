package page

import (
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/quboc/quboc/cmd/quboc/internal/draw"
	"github.com/quboc/quboc/compiler"
)

// The most places of a route that is drawn, of one with dots, and of one with names.
const (
	mostPlaces = 5000
	mostDotted = 300
	mostNamed  = 60
)

// placesOf returns the points of a list of pairs of numbers, or nil for any other value.
func placesOf(coords compiler.Value) plotter.XYs {
	if coords.Len() < 2 || coords.Len() > mostPlaces {
		return nil
	}
	places := make(plotter.XYs, coords.Len())
	for i, pair := range itemsOf(coords) {
		x, hasX := pair.At(0).Float()
		y, hasY := pair.At(1).Float()
		if pair.Len() != 2 || !hasX || !hasY || !isDrawable(x) || !isDrawable(y) {
			return nil
		}
		places[i] = plotter.XY{X: x, Y: y}
	}
	return places
}

// orderOf reads a value as the order in which the places are visited, or returns nil. Nothing says
// whether the rows of a one-hot matrix are steps or places, so it is read in the way that is shorter.
func orderOf(v compiler.Value, places plotter.XYs) []int {
	if v.Len() != len(places) {
		return nil
	}
	order, inverse := make([]int, len(places)), slices.Repeat([]int{-1}, len(places))
	for i, step := range itemsOf(v) {
		place, ok := step.Int()
		if ones := setIn(step); len(ones) == 1 && step.Len() == len(places) && draw.IsBits(step) {
			place, ok = int64(ones[0]), true
		}
		if !ok || place < 0 || place >= int64(len(places)) || inverse[place] >= 0 {
			return nil
		}
		order[i], inverse[place] = int(place), i
	}
	if v.At(0).IsList() && lengthOf(inverse, places) < lengthOf(order, places) {
		return inverse
	}
	return order
}

func lengthOf(order []int, places plotter.XYs) float64 {
	length, from := 0.0, places[order[len(order)-1]]
	for _, i := range order {
		length, from = length+math.Hypot(places[i].X-from.X, places[i].Y-from.Y), places[i]
	}
	return length
}

// routePicture draws a round trip, if the value is an order of the places.
func routePicture(named compiler.Named, places plotter.XYs, coords compiler.Value) (picture, bool) {
	order := orderOf(named.Value, places)
	if order == nil {
		return picture{}, false
	}
	// Both axes have one scale, so that the map keeps its shape.
	const width, tallest, margin = 520, 420, 22
	left, right, bottom, top := plotter.XYRange(places)
	unit := max((right-left)/(width-2*margin), (top-bottom)/(tallest-2*margin), smallestSpan(left, right), smallestSpan(bottom, top))
	height := math.Round((top-bottom)/unit) + 2*margin
	points := make(plotter.XYs, len(places))
	for i, place := range places {
		points[i] = plotter.XY{X: width/2 + (place.X-(left+right)/2)/unit, Y: height/2 + (place.Y-(bottom+top)/2)/unit}
	}
	var trip plotter.XYs
	for _, i := range order {
		trip = append(trip, points[i])
	}
	s := newSketch(width, height)
	s.Add(lineThrough(append(trip, trip[0]), "line"))
	if len(places) <= mostDotted {
		s.Add(dotsAt(trip[1:], "stop", 3))
	}
	s.Add(dotsAt(trip[:1], "start", 5))
	s.HideAxes()
	s.X.Min, s.X.Max, s.Y.Min, s.Y.Max = 0, width, 0, height
	s.X.Padding, s.Y.Padding = 0, 0
	if len(places) <= mostNamed {
		nameStops(s, trip, func(k int) string { return clip(heading(coords, order[k]), mostLabel/3) })
	}
	caption := "a round trip through " + draw.Count(len(places), "place") + ", from the orange one"
	return picture{Name: label(named.Name), Caption: caption, Route: s.finish()}, true
}

// nameStops writes each stop's name beside it, unless it would cover a stop or another name.
func nameStops(s *sketch, trip plotter.XYs, name func(k int) string) {
	const clearance = 11
	taken := slices.Clone(trip)
	for k, stop := range trip {
		at := outside(trip[(k+len(trip)-1)%len(trip)], stop, trip[(k+1)%len(trip)])
		if !slices.ContainsFunc(taken, func(p plotter.XY) bool { return math.Hypot(p.X-at.X, p.Y-at.Y) < clearance }) {
			taken = append(taken, at)
			s.write(name(k), vg.Point{X: vg.Length(at.X), Y: vg.Length(at.Y)}, "middle")
		}
	}
}

// outside returns a point near a corner, on the side where the route does not run.
func outside(before, corner, after plotter.XY) plotter.XY {
	const distance = 12
	from, to := math.Atan2(before.Y-corner.Y, before.X-corner.X), math.Atan2(after.Y-corner.Y, after.X-corner.X)
	sin, cos := math.Sincos(from + math.Remainder(to-from, 2*math.Pi)/2)
	return plotter.XY{X: corner.X - distance*cos, Y: corner.Y - distance*sin}
}
