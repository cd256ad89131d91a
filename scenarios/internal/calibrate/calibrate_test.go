package calibrate

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/internal/params"
	"github.com/orrery/orrery/scenarios/internal/subject"
)

var truth = Params{Bias: -3, StressGain: 2.6, SupportGain: 1.4, FeedbackGain: 4.7, AnxietyTime: 33}

// simulate has the runtime make an unevenly sampled series from truth.
func simulate(t *testing.T, seed uint64, rows int, inner, measuring float64) Problem {
	random := rand.New(rand.NewPCG(seed, 0))
	p := Problem{Training: rows * 3 / 4, Actor: params.Defaults[actor.Params](), Free: []Param{Bias, StressGain, SupportGain, FeedbackGain, AnxietyTime}}
	p.Actor.Inner.Noise, p.Disturbed = inner, make([]bool, rows)
	s, err := subject.Start(t.Context(), truth.Into(p.Actor), seed)
	if err != nil {
		t.Fatal(err)
	}
	var now, stress, support float64
	for i := range rows {
		if i%20 == 0 {
			stress, support = random.Float64(), random.Float64()*random.Float64()
		}
		dt := float64(2 + random.IntN(16))
		s.Tick(dt, stress, support)
		now += dt
		p.Seconds, p.Stress, p.Support = append(p.Seconds, now), append(p.Stress, stress), append(p.Support, support)
		p.Anxiety = append(p.Anxiety, s.Anxiety()+measuring*random.NormFloat64())
	}
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	return p
}

func predictWith(t *testing.T, m *model, p Params) []prediction {
	var err error
	if m.graph == nil {
		if m.graph, err = newGraph(); err != nil {
			t.Fatal(err)
		}
	}
	m.substeps = m.countSubsteps(p)
	rows, err := m.predict(p)
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

// With no trust the model never looks at the observed anxiety, but for the rebound.
func TestTheGraphFollowsTheReducerThroughCrisesAndRebounds(t *testing.T) {
	m := newModel(simulate(t, 1, 1500, 0, 0), nil)
	for i, row := range predictWith(t, m, truth) {
		if !(math.Abs(row.value-m.Anxiety[i]) < 1e-10) {
			t.Fatalf("row %d: the graph gives %v and the runtime %v", i, row.value, m.Anxiety[i])
		}
	}
	if rebounds := floats.Count(func(r float64) bool { return r == 1 }, m.rebound); rebounds < 3 {
		t.Errorf("the series has only %d rebounds", rebounds)
	}
}

func TestGradientsEqualFiniteDifferences(t *testing.T) {
	m := newModel(simulate(t, 1, 600, 0.01, 0.02), nil)
	m.Disturbed[100], m.Disturbed[101], m.Disturbed[300] = true, true, true
	// Twice, since the machine is reused.
	for _, p := range []Params{{-2, 1, 3, 6, 25, 0.3}, {-4, 4, 0.5, 2, 70, 0.9}} {
		got, _ := m.slopes(predictWith(t, m, p))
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
		problem := simulate(t, uint64(seed), 2400, noise[0], noise[1])
		fit, err := Solve(t.Context(), problem)
		if err != nil {
			t.Fatal(err)
		}
		for _, param := range problem.Free {
			if off := math.Abs(fit.Params[param] - truth[param]); !(off < 0.05*math.Abs(truth[param]) && off < 4*fit.Errors[param]) {
				t.Errorf("noise %v: parameter %d is %v ± %v, want %v", noise, param, fit.Params[param], fit.Errors[param], truth[param])
			}
		}
		if !(math.Abs(fit.InnerNoise*fit.InnerNoise-noise[0]*noise[0]) < 3e-5 && math.Abs(fit.MeasuringNoise*fit.MeasuringNoise-noise[1]*noise[1]) < 3e-5) {
			t.Errorf("noise %v was split into %v and %v", noise, fit.InnerNoise, fit.MeasuringNoise)
		}
		ar, _ := problem.Autoregression()
		if z := problem.Advantage(fit.Predicted, ar); z < 2 {
			t.Errorf("noise %v: the true model leads AR(1) by %.1f standard errors", noise, z)
		}
	}
}

func TestHeldOutRowsTakeNoPartInTheFit(t *testing.T) {
	problem := simulate(t, 5, 200, 0.02, 0.02)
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
	p := Problem{Training: 6, Data: Data{Disturbed: make([]bool, 8), Seconds: []float64{0, 1, 2, 3, 4, 5, 6, 7}, Anxiety: []float64{0, 1, 0, 1, 0, 1, 0, 1}}}
	ar, _ := p.Autoregression()
	for want, predicted := range map[float64][]float64{1: p.Persistence(), 0.5: p.Mean(), 0: ar} {
		if _, got := p.Errors(predicted); !(math.Abs(got-want) < 1e-12) {
			t.Errorf("held-out error %v, want %v", got, want)
		}
	}
}
