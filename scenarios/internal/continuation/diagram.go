package continuation

import (
	"cmp"
	"math"
	"slices"
)

// A Field is dx/dt at state x and parameter r. It must be smooth, and defined a
// little beyond the ranges that it is studied on.
type Field func(x, r float64) float64

// Equilibrium is a state at which the field vanishes.
type Equilibrium struct {
	X, R float64
	// Eigenvalue is ∂f/∂x: the rate at which a small disturbance grows.
	Eigenvalue float64
}

// Branch is a stretch of equilibria of one stability, from a fold or an edge of
// the parameter's range to the next.
type Branch struct {
	Stable bool
	Points []Equilibrium
}

// Diagram is a bifurcation diagram.
type Diagram struct {
	Branches []Branch
	Folds    []Equilibrium // by rising X
}

// Equilibria returns the equilibria at r that lie within x, by rising X. It can
// miss a pair that is less than a 2,000th of the range apart.
func (f Field) Equilibria(r float64, x Range) []Equilibrium {
	const cells = 2000
	var found []Equilibrium
	for i := range cells {
		lo, hi := x.at(float64(i)/cells), x.at(float64(i+1)/cells)
		rising := f(hi, r) > 0
		if f(lo, r) > 0 == rising {
			continue
		}
		for range 50 {
			if middle := (lo + hi) / 2; f(middle, r) > 0 == rising {
				hi = middle
			} else {
				lo = middle
			}
		}
		found = append(found, f.equilibrium(lo, r, x))
	}
	return found
}

func (f Field) equilibrium(at, r float64, x Range) Equilibrium {
	slope := derivative(first, func(s float64) float64 { return f(x.at(s), r) }, x.share(at))
	return Equilibrium{X: at, R: r, Eigenvalue: slope / x.width()}
}

// Diagram continues every equilibrium that lies within x at either end of r. A
// closed loop of equilibria that touches neither end is not found; a field that
// is monotonic in r has none.
func (f Field) Diagram(x, r Range) (Diagram, error) {
	c := curve{n: 1, residual: func(dst, u []float64) { dst[0] = f(x.at(u[0]), r.at(u[1])) }}
	at := func(u []float64) Equilibrium { return f.equilibrium(x.at(u[0]), r.at(u[1]), x) }

	var d Diagram
	var reached [][]float64
	for _, edge := range []float64{0, 1} {
		for _, seed := range f.Equilibria(r.at(edge), x) {
			start := []float64{x.share(seed.X), edge}
			if slices.ContainsFunc(reached, func(u []float64) bool { return u[1] == edge && math.Abs(u[0]-start[0]) < 1e-6 }) {
				continue
			}
			points, err := c.follow(start, axis(2, 1, 1-2*edge))
			if err != nil {
				return d, err
			}
			reached = append(reached, points[len(points)-1])
			points, folds, err := c.mark(points, func(u []float64) float64 { return at(u).Eigenvalue })
			if err != nil {
				return d, err
			}
			from := 0
			for _, to := range append(folds, len(points)-1) {
				var b Branch
				var growth float64
				for _, u := range points[from : to+1] {
					e := at(u)
					b.Points, growth = append(b.Points, e), growth+e.Eigenvalue
				}
				b.Stable = growth < 0
				d.Branches, from = append(d.Branches, b), to
			}
			for _, i := range folds {
				d.Folds = append(d.Folds, at(points[i]))
			}
		}
	}
	slices.SortFunc(d.Folds, func(a, b Equilibrium) int { return cmp.Compare(a.X, b.X) })
	return d, nil
}

// LoopArea is the area between the highest and the lowest stable branch: that
// of the hysteresis loop of an infinitely slow sweep through both folds.
func (d Diagram) LoopArea() float64 {
	var stable []Branch
	var knots []float64
	for _, b := range d.Branches {
		if b.Stable {
			stable = append(stable, b)
			for _, e := range b.Points {
				knots = append(knots, e.R)
			}
		}
	}
	slices.Sort(knots)
	var area float64
	for i := 1; i < len(knots); i++ {
		low, high := math.Inf(1), math.Inf(-1)
		for _, b := range stable {
			if x, ok := b.at((knots[i-1] + knots[i]) / 2); ok {
				low, high = min(low, x), max(high, x)
			}
		}
		if high > low {
			area += (high - low) * (knots[i] - knots[i-1])
		}
	}
	return area
}

// at interpolates the branch's state at r, if the branch reaches that far.
func (b Branch) at(r float64) (float64, bool) {
	for i := 1; i < len(b.Points); i++ {
		if p, q := b.Points[i-1], b.Points[i]; (p.R < r) != (q.R < r) {
			return p.X + (q.X-p.X)*(r-p.R)/(q.R-p.R), true
		}
	}
	return 0, false
}
