package continuation

import (
	"math"
	"math/rand/v2"
	"testing"
)

func cubic(x, r float64) float64 { return r + x - x*x*x }

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s = %.12g, want %.12g within %g", what, got, want, within)
	}
}

func TestTheCubicFoldsWhereAlgebraSays(t *testing.T) {
	d, err := Field(cubic).Diagram(Range{-2, 2}, Range{-1, 1})
	if err != nil || len(d.Folds) != 2 || len(d.Branches) != 3 {
		t.Fatalf("%d folds, %d branches, error %v", len(d.Folds), len(d.Branches), err)
	}
	for i, sign := range []float64{1, -1} {
		near(t, "fold r", d.Folds[i].R, sign*2/(3*math.Sqrt(3)), 1e-9)
		near(t, "fold x", d.Folds[i].X, -sign/math.Sqrt(3), 1e-9)
	}
	for i, b := range d.Branches {
		if b.Stable != (i != 1) {
			t.Errorf("branch %d: stable is %v", i, b.Stable)
		}
		for _, e := range b.Points {
			near(t, "residual", cubic(e.X, e.R), 0, 1e-9)
			near(t, "eigenvalue", e.Eigenvalue, 1-3*e.X*e.X, 1e-8)
		}
	}
	near(t, "loop area", d.LoopArea(), 1.5, 1e-4)
}

func TestAWindowThatCutsTheCurveFindsEachPiece(t *testing.T) {
	for _, c := range []struct {
		r               Range
		folds, branches int
	}{{Range{0, 1}, 1, 3}, {Range{-0.1, 0.1}, 0, 3}, {Range{0.5, 1}, 0, 1}} {
		d, err := Field(cubic).Diagram(Range{-2, 2}, c.r)
		if err != nil || len(d.Folds) != c.folds || len(d.Branches) != c.branches {
			t.Errorf("%v: %d folds, %d branches, error %v", c.r, len(d.Folds), len(d.Branches), err)
		}
	}
}

func TestASteepCurveIsNotAFold(t *testing.T) {
	d, err := Field(func(x, r float64) float64 { return r - 1e-3*x - x*x*x }).Diagram(Range{-2, 2}, Range{-1, 1})
	if err != nil || len(d.Folds) != 0 || d.LoopArea() != 0 {
		t.Errorf("folds %v, area %g, error %v", d.Folds, d.LoopArea(), err)
	}
}

// The folds of −x + σ(b + s·r + g·x) lie where g·x·(1−x) = 1.
func TestSigmoidFoldsForAnyGains(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		b, s, g := -20*random.Float64(), 0.1+30*random.Float64(), 30*random.Float64()
		d, err := Field(func(x, r float64) float64 { return -x + 1/(1+math.Exp(-b-s*r-g*x)) }).
			Diagram(Range{-0.01, 1.01}, Range{0, 1})
		var want []float64
		for _, sign := range []float64{-1, 1} {
			x := (1 + sign*math.Sqrt(1-4/g)) / 2
			if r := (math.Log(x/(1-x)) - b - g*x) / s; r > 0 && r < 1 {
				want = append(want, r)
			}
		}
		if err != nil || len(d.Folds) != len(want) {
			t.Fatalf("b %g, s %g, g %g: folds %v, want %v, error %v", b, s, g, d.Folds, want, err)
		}
		for i, r := range want {
			near(t, "fold", d.Folds[i].R, r, 1e-8)
		}
	}
}

func TestFoldCurvesMeetAtTheCusp(t *testing.T) {
	normal := Family(func(x, r, q float64) float64 { return r + q*x - x*x*x })
	// In the narrower window the curve leaves by the sides, not by the top.
	for _, r := range []Range{{-2, 2}, {-0.3, 0.5}} {
		set, err := normal.Folds(Range{-3, 3}, r, Range{-1, 2})
		if err != nil || len(set.Curves) != 1 || len(set.Cusps) != 1 {
			t.Fatalf("%d curves, cusps %v, error %v", len(set.Curves), set.Cusps, err)
		}
		near(t, "cusp", math.Hypot(set.Cusps[0].R, set.Cusps[0].Q), 0, 1e-8)
		for _, p := range set.Curves[0] {
			near(t, "27r² − 4q³", 27*p.R*p.R-4*p.Q*p.Q*p.Q, 0, 1e-7)
		}
	}
}
