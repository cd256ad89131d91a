package continuation

import (
	"math"
	"slices"
)

// A Family is a Field with a second parameter, q.
type Family func(x, r, q float64) float64

// Fold is a point of a fold curve: an equilibrium whose eigenvalue is zero.
type Fold struct{ X, R, Q float64 }

// FoldSet is where a family folds, in the plane of its two parameters.
type FoldSet struct {
	Curves [][]Fold
	Cusps  []Fold // where two folds meet and vanish
}

// Folds continues every fold curve that crosses an edge of the rectangle r × q.
func (f Family) Folds(x, r, q Range) (FoldSet, error) {
	along := func(u []float64) func(float64) float64 {
		return func(s float64) float64 { return f(x.at(s), r.at(u[1]), q.at(u[2])) }
	}
	c := curve{n: 2, residual: func(dst, u []float64) {
		dst[0], dst[1] = along(u)(u[0]), derivative(first, along(u), u[0])
	}}
	at := func(u []float64) Fold { return Fold{X: x.at(u[0]), R: r.at(u[1]), Q: q.at(u[2])} }

	var set FoldSet
	var reached [][]float64
	for _, side := range []struct {
		held int
		edge float64
	}{{2, 1}, {2, 0}, {1, 0}, {1, 1}} {
		point := func(state, free float64) []float64 {
			u := []float64{state, free, free}
			u[side.held] = side.edge
			return u
		}
		unit := Range{0, 1}
		d, err := Field(func(s, free float64) float64 { return along(point(s, free))(s) }).Diagram(unit, unit)
		if err != nil {
			return set, err
		}
		for _, seed := range d.Folds {
			start := point(seed.X, seed.R)
			if slices.ContainsFunc(reached, func(u []float64) bool {
				return math.Abs(u[0]-start[0])+math.Abs(u[1]-start[1])+math.Abs(u[2]-start[2]) < 1e-5
			}) {
				continue
			}
			points, err := c.follow(start, axis(3, side.held, 1-2*side.edge))
			if err != nil {
				return set, err
			}
			reached = append(reached, points[len(points)-1])
			points, cusps, err := c.mark(points, func(u []float64) float64 { return derivative(second, along(u), u[0]) })
			if err != nil {
				return set, err
			}
			folds := make([]Fold, len(points))
			for i, u := range points {
				folds[i] = at(u)
			}
			set.Curves = append(set.Curves, folds)
			for _, i := range cusps {
				set.Cusps = append(set.Cusps, folds[i])
			}
		}
	}
	return set, nil
}
