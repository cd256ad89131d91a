// Package continuation follows the equilibria of a one-dimensional system as
// its parameters change, by pseudo-arclength continuation. It needs only the
// right-hand side: derivatives are finite differences.
package continuation

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Range is a closed interval.
type Range struct{ Min, Max float64 }

func (r Range) width() float64 { return r.Max - r.Min }

// at and share map between the range and [0, 1]. Curves are followed in the
// unit box, so that one step length suits coordinates of any scale.
func (r Range) at(share float64) float64 { return r.Min + share*r.width() }
func (r Range) share(v float64) float64  { return (v - r.Min) / r.width() }

const (
	longestStep  = 1.0 / 200
	shortestStep = 1e-9
	// sharpestTurn is the cosine of the widest angle between successive tangents.
	// A wider one may mean that the corrector landed on another part of the curve.
	sharpestTurn = 0.99
	mostPoints   = 20000
	tolerance    = 1e-10
)

// A curve is the set where n equations in n+1 unknowns hold. The first unknown
// is the state, and the others are parameters that run from 0 to 1.
type curve struct {
	n        int
	residual func(dst, u []float64)
}

// bordered solves the curve's Jacobian at u, with border as its last row.
func (c curve) bordered(u, border, rhs []float64) ([]float64, error) {
	a := mat.NewDense(c.n+1, c.n+1, nil)
	jacobian := a.Slice(0, c.n, 0, c.n+1).(*mat.Dense)
	fd.Jacobian(jacobian, c.residual, u, &fd.JacobianSettings{Formula: fd.Central, Step: 1e-5})
	a.SetRow(c.n, border)
	var x mat.VecDense
	if err := x.SolveVec(a, mat.NewVecDense(c.n+1, rhs)); err != nil {
		return nil, err
	}
	return x.RawVector().Data, nil
}

// tangent returns the unit tangent at u that points the same way as heading.
func (c curve) tangent(u, heading []float64) ([]float64, error) {
	t, err := c.bordered(u, heading, axis(c.n+1, c.n, 1))
	if err != nil {
		return nil, err
	}
	floats.Scale(1/floats.Norm(t, 2), t)
	return t, nil
}

// correct moves guess onto the curve by Newton's method, at right angles to normal.
func (c curve) correct(guess, normal []float64) ([]float64, error) {
	u := slices.Clone(guess)
	rhs := make([]float64, c.n+1)
	for range 12 {
		c.residual(rhs[:c.n], u)
		step, err := c.bordered(u, normal, rhs)
		if err != nil {
			return nil, err
		}
		floats.Sub(u, step)
		if floats.Norm(step, 2) < tolerance {
			return u, nil
		}
	}
	return nil, errors.New("the corrector did not converge")
}

// follow walks from start, along heading, until a parameter leaves [0, 1]. The
// last point lies on that edge.
func (c curve) follow(start, heading []float64) ([][]float64, error) {
	t, err := c.tangent(start, heading)
	if err != nil {
		return nil, fmt.Errorf("continuation cannot start at %.6g: %w", start, err)
	}
	points := [][]float64{start}
	for step := longestStep; len(points) < mostPoints; {
		u := points[len(points)-1]
		next, err := c.correct(floats.AddScaledTo(make([]float64, len(u)), u, step, t), t)
		var turned []float64
		if err == nil {
			turned, err = c.tangent(next, t)
		}
		if err != nil || floats.Dot(t, turned) < sharpestTurn {
			if step /= 2; step < shortestStep {
				return nil, fmt.Errorf("continuation is stuck at %.6g", u)
			}
			continue
		}
		if i := slices.IndexFunc(next[1:], func(p float64) bool { return p < 0 || p > 1 }); i >= 0 {
			edge := math.Round(next[i+1])
			last, err := c.locate(u, next, func(v []float64) float64 { return v[i+1] - edge })
			if err != nil {
				return nil, err
			}
			last[i+1] = edge
			return append(points, last), nil
		}
		points, t, step = append(points, next), turned, min(2*step, longestStep)
	}
	return nil, fmt.Errorf("continuation did not reach an edge in %d steps", mostPoints)
}

// locate finds the zero of test on the arc between two neighbouring points.
// Bisection is slower than Newton's method, but cannot leave the arc.
func (c curve) locate(a, b []float64, test func([]float64) float64) ([]float64, error) {
	chord := floats.SubTo(make([]float64, len(a)), b, a)
	floats.Scale(1/floats.Norm(chord, 2), chord)
	positive := test(b) > 0
	for range 32 {
		middle := floats.AddTo(make([]float64, len(a)), a, b)
		floats.Scale(0.5, middle)
		middle, err := c.correct(middle, chord)
		if err != nil {
			return nil, fmt.Errorf("continuation lost the curve near %.6g: %w", a, err)
		}
		if test(middle) > 0 == positive {
			b = middle
		} else {
			a = middle
		}
	}
	return b, nil
}

// mark inserts the zeros of test among points, and returns where they went.
func (c curve) mark(points [][]float64, test func([]float64) float64) (all [][]float64, zeros []int, err error) {
	for i, u := range points {
		if i > 0 && test(points[i-1]) > 0 != (test(u) > 0) {
			zero, err := c.locate(points[i-1], u, test)
			if err != nil {
				return nil, nil, err
			}
			all, zeros = append(all, zero), append(zeros, len(all))
		}
		all = append(all, u)
	}
	return all, zeros, nil
}

func axis(dimensions, i int, sign float64) []float64 {
	v := make([]float64, dimensions)
	v[i] = sign
	return v
}

// Stencils of fourth order allow a step long enough that rounding stays far
// below the corrector's tolerance.
var (
	first = fd.Formula{Derivative: 1, Step: 2e-4, Stencil: []fd.Point{
		{Loc: -2, Coeff: 1.0 / 12}, {Loc: -1, Coeff: -8.0 / 12}, {Loc: 1, Coeff: 8.0 / 12}, {Loc: 2, Coeff: -1.0 / 12},
	}}
	second = fd.Formula{Derivative: 2, Step: 1e-3, Stencil: []fd.Point{
		{Loc: -2, Coeff: -1.0 / 12}, {Loc: -1, Coeff: 16.0 / 12}, {Loc: 0, Coeff: -30.0 / 12},
		{Loc: 1, Coeff: 16.0 / 12}, {Loc: 2, Coeff: -1.0 / 12},
	}}
)

func derivative(formula fd.Formula, f func(float64) float64, x float64) float64 {
	return fd.Derivative(f, x, &fd.Settings{Formula: formula})
}
