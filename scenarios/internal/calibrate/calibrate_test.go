package calibrate

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
)

// sigmoid stands in for the actor here; package scenarios holds the fit to the real reducer.
type sigmoid Params

func (p sigmoid) Pull(a, stress, support float64) float64 {
	return 1 / (1 + math.Exp(-p[Bias]-p[StressGain]*stress+p[SupportGain]*support-p[FeedbackGain]*a))
}

func (p sigmoid) Substeps(seconds float64) int {
	return int(min(32, math.Ceil(8*seconds/p[AnxietyTime])))
}

var truth = Params{Bias: -3, StressGain: 2.6, SupportGain: 1.4, FeedbackGain: 4.7, AnxietyTime: 33, Trust: 0.6}

// simulate draws an unevenly sampled series from truth.
func simulate(seed uint64, rows int, inner, measuring float64) Problem {
	random := rand.New(rand.NewPCG(seed, 0))
	p := Problem{
		Training: rows * 3 / 4, Equation: func(p Params) Equation { return sigmoid(p) },
		Start: Params{-3.55, 2, 2, 5.5, 20}, Low: Params{-20, 0, 0, 0, 0.1}, High: Params{20, 20, 20, 20, 2592000},
		Free: []Param{Bias, StressGain, SupportGain, FeedbackGain, AnxietyTime},
	}
	var now, a, stress, support float64
	for i := range rows {
		if i%20 == 0 {
			stress, support = random.Float64(), random.Float64()
		}
		p.Seconds, p.Stress, p.Support = append(p.Seconds, now), append(p.Stress, stress), append(p.Support, support)
		p.Anxiety = append(p.Anxiety, a+measuring*random.NormFloat64())
		dt := 2 + 16*random.Float64()
		n := sigmoid(truth).Substeps(dt)
		share := 1 - math.Exp(-dt/float64(n)/truth[AnxietyTime])
		for range n {
			a += (sigmoid(truth).Pull(a, stress, support)-a)*share + inner*math.Sqrt(share*(2-share))*random.NormFloat64()
		}
		now += dt
	}
	p.Felt = func(row int, _ float64) float64 { return p.Stress[row] }
	return p
}

func TestTheGraphAgreesWithTheEquationAndWithFiniteDifferences(t *testing.T) {
	g, err := newGraph()
	if err != nil {
		t.Fatal(err)
	}
	m := &model{Problem: simulate(1, 600, 0.01, 0.02), graph: g}
	// Twice, since the machine is reused.
	for _, p := range []Params{{-2, 1, 3, 6, 25, 0.3}, {-4, 4, 0.5, 2, 70, 0.9}} {
		m.substeps = m.countSubsteps(p)
		rows, err := m.predict(p)
		if err != nil {
			t.Fatal(err)
		}
		for i, want := range m.run(p, nil) {
			if !(math.Abs(rows[i].value-want) < 1e-12) {
				t.Fatalf("row %d: the graph gives %v and the equation %v", i, rows[i].value, want)
			}
		}
		got, _ := m.slopes(rows)
		want := fd.Gradient(nil, func(x []float64) float64 { return m.loss(Params(x)) }, p[:], &fd.Settings{Formula: fd.Central})
		for i := range got {
			if !(math.Abs(got[i]-want[i]) < 1e-6*math.Abs(want[i])) {
				t.Errorf("parameter %d: gradient %v, by finite differences %v", i, got[i], want[i])
			}
		}
	}
}

func TestKnownParametersAreRecoveredUnderEitherNoise(t *testing.T) {
	for seed, noise := range [][2]float64{{0.01, 0}, {0, 0.02}, {0.01, 0.01}} {
		problem := simulate(uint64(seed), 2400, noise[0], noise[1])
		fit, err := Solve(t.Context(), problem)
		if err != nil {
			t.Fatal(err)
		}
		for _, param := range problem.Free {
			if off := math.Abs(fit.Params[param] - truth[param]); !(off < 0.05*math.Abs(truth[param]) && off < 4*fit.Errors[param]) {
				t.Errorf("noise %v: parameter %d is %v ± %v, want %v", noise, param, fit.Params[param], fit.Errors[param], truth[param])
			}
		}
		if !(math.Abs(fit.InnerNoise-noise[0]) < 0.002 && math.Abs(fit.MeasuringNoise-noise[1]) < 0.002) {
			t.Errorf("noise %v was split into %v and %v", noise, fit.InnerNoise, fit.MeasuringNoise)
		}
		ar, _ := problem.Autoregression()
		if z := problem.Advantage(fit.Predicted, ar); z < 2 {
			t.Errorf("noise %v: the true model leads AR(1) by %.1f standard errors", noise, z)
		}
	}
}

func TestHeldOutRowsTakeNoPartInTheFit(t *testing.T) {
	problem := simulate(5, 200, 0.02, 0.02)
	solve := func() (*Fit, []float64) {
		fit, err := Solve(t.Context(), problem)
		if err != nil {
			t.Fatal(err)
		}
		ar, _ := problem.Autoregression()
		return fit, ar
	}
	before, arBefore := solve()
	first := problem.Training
	for i := first; i < len(problem.Anxiety); i++ {
		problem.Anxiety[i] = 1 - problem.Anxiety[i]
	}
	after, arAfter := solve()
	if before.Params != after.Params || before.Predicted[first] != after.Predicted[first] || arBefore[first] != arAfter[first] {
		t.Error("changing the held-out rows changed the fit, or the prediction of the first of them")
	}
	if before.Predicted[first+1] == after.Predicted[first+1] {
		t.Error("a prediction ignored the row before it")
	}
}

func TestBaselinesOnASeriesWhoseErrorsAreKnown(t *testing.T) {
	p := Problem{Training: 6, Data: Data{Seconds: []float64{0, 1, 2, 3, 4, 5, 6, 7}, Anxiety: []float64{0, 1, 0, 1, 0, 1, 0, 1}}}
	ar, _ := p.Autoregression()
	for want, predicted := range map[float64][]float64{1: p.Persistence(), 0.5: p.Mean(), 0: ar} {
		if _, got := p.Errors(predicted); !(math.Abs(got-want) < 1e-12) {
			t.Errorf("held-out error %v, want %v", got, want)
		}
	}
}
