package energy

import "math"

// Most returns the first of f's parts with the largest measure, and that measure. There must be a part.
func (f *Function) Most(measure func(*Part) float64) (most *Part, largest float64) {
	for i := range f.Parts {
		if value := measure(&f.Parts[i]); most == nil || value > largest {
			most, largest = &f.Parts[i], value
		}
	}
	return most, largest
}

// Widest returns the part most to blame for large coefficients, and about the largest that any part
// gives, the offset included. There must be a part.
func (f *Function) Widest() (blamed *Part, largest float64) {
	tables, peaks := map[*Table]float64{}, map[*Part]float64{}
	blamed, largest = f.Most(func(p *Part) float64 {
		peaks[p] = p.peak(tables)
		if weighted := times(p.Weight, peaks[p]); !math.IsNaN(weighted) {
			return weighted
		}
		return math.Inf(1)
	})
	if !blamed.Stated && blamed.Weight > peaks[blamed] { // an automatic weight is as large as the costs make it
		blamed, _ = f.Most(func(p *Part) float64 {
			if p.Stated || p.Role == Cost {
				return p.Weight * peaks[p]
			}
			return -1
		})
	}
	return blamed, largest
}

// peak estimates the form's largest coefficient. Squares add up, since they all meet in the offset.
func (f *Form) peak(tables map[*Table]float64) float64 {
	single, squares := float64(min(len(f.Cliques), 1)), math.Abs(f.Constant)
	for _, term := range f.Linear {
		single = max(single, math.Abs(term.Coef))
	}
	for _, pair := range f.Pairs {
		single = max(single, math.Abs(pair.Coef))
	}
	for _, block := range f.Blocks {
		largest, known := tables[block.Table]
		if !known {
			largest = largestMagnitude(block.Table.Entries)
			tables[block.Table] = largest
		}
		single = max(single, math.Abs(block.Coef)*largest)
	}
	for i := range f.Squares {
		s := &f.Squares[i]
		coef, constant := 1.0, math.Abs(s.atZero())
		if s.Coefs != nil {
			coef = largestMagnitude(s.Coefs)
		}
		squares += math.Abs(s.Coef) * max(constant*constant, coef*(coef+2*constant))
	}
	return max(single, squares)
}

func largestMagnitude(values []float64) float64 {
	var s Survey
	s.seeAll(values)
	return s.Largest
}
