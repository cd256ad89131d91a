package ews

import (
	"encoding/csv"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/testenv"
)

func evenly(n int) []float64 {
	times := make([]float64, n)
	for i := range times {
		times[i] = float64(i)
	}
	return times
}

func analyze(t *testing.T, times, values []float64, o Options) Signals {
	t.Helper()
	s, err := Analyze(t.Context(), times, values, o)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestEqualsEwstoolsOnEightClimateTransitions(t *testing.T) {
	file, err := os.Open(testenv.Data(t, "paleo-ews/df_ews_forced.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []struct{ bandwidth, variance, autocorrelation float64 }{
		{25, -0.6557, 0.7549}, {25, 0.7242, 0.2497}, {100, -0.2247, 0.7277}, {10, 0.3714, 0.5810},
		{25, 0.2755, 0.8700}, {25, 0.3787, 0.0220}, {10, 0.9137, 0.5377}, {50, -0.8155, 0.7012},
	} {
		var columns [6][]float64
		for _, row := range rows {
			if row[7] != strconv.Itoa(i+1) {
				continue
			}
			for c := range columns {
				v, err := strconv.ParseFloat(row[c], 64)
				if err != nil {
					v = math.NaN()
				}
				columns[c] = append(columns[c], v)
			}
		}
		s := analyze(t, columns[0], columns[1], Options{Bandwidth: want.bandwidth, Window: 0.5})
		for c, got := range [][]float64{s.Trend, s.Residuals, s.Variance.Values, s.Autocorrelation.Values} {
			if !slices.EqualFunc(got, columns[c+2], func(a, b float64) bool {
				return math.IsNaN(a) && math.IsNaN(b) || math.Abs(a-b) < 1e-10
			}) {
				t.Errorf("record %d: %s differs", i+1, rows[0][c+2])
			}
		}
		if !(math.Abs(s.Variance.Tau-want.variance) < 5e-5 && math.Abs(s.Autocorrelation.Tau-want.autocorrelation) < 5e-5) {
			t.Errorf("record %d: τ %.5f and %.5f, want %v", i+1, s.Variance.Tau, s.Autocorrelation.Tau, want)
		}
	}
}

func TestTiesAreCountedAsTauB(t *testing.T) {
	if tau := KendallTrend([]float64{2, 2, 3, 3}); !(math.Abs(tau-0.8165) < 5e-5) {
		t.Errorf("τ-b of 2, 2, 3, 3 is %v, want 0.8165", tau)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for n := 8; n < 80; n++ {
		x := make([]float64, n)
		var score, untied float64
		for i := range x {
			x[i] = float64(random.IntN(6))
			for _, earlier := range x[:i] {
				if earlier != x[i] {
					score += math.Copysign(1, x[i]-earlier)
					untied++
				}
			}
		}
		if got, want := KendallTrend(x), score/math.Sqrt(untied*float64(n*(n-1)/2)); !(math.Abs(got-want) < 1e-12) {
			t.Fatalf("%v: τ-b is %v, and %v pair by pair", x, got, want)
		}
	}
}

func TestAConstantSeriesHasNoTrendToTest(t *testing.T) {
	s := analyze(t, evenly(50), slices.Repeat([]float64{0.1}, 50), Options{Bandwidth: 0.2, Window: 0.5, Surrogates: 19})
	for _, v := range []float64{s.Variance.Tau, s.Variance.P, s.Autocorrelation.Tau, s.Autocorrelation.P} {
		if !math.IsNaN(v) {
			t.Errorf("got %v, want undefined", v)
		}
	}
}

// wander is an Ornstein-Uhlenbeck process whose memory may change with the sample.
func wander(random *rand.Rand, times []float64, memory func(i int) float64) []float64 {
	x := make([]float64, len(times))
	x[0] = math.Sqrt(memory(0)) * random.NormFloat64()
	for i := 1; i < len(x); i++ {
		k := math.Exp((times[i-1] - times[i]) / memory(i))
		x[i] = k*x[i-1] + math.Sqrt(memory(i)*(1-k*k))*random.NormFloat64()
	}
	return x
}

// alarms returns the share of series in which each indicator has p ≤ 0.05.
func alarms(t *testing.T, trials int, series func(*rand.Rand) (times, values []float64)) (variance, autocorrelation float64) {
	for trial := range uint64(trials) {
		times, values := series(rand.New(rand.NewPCG(7, trial)))
		s := analyze(t, times, values, Options{Bandwidth: 0.2, Window: 0.5, Surrogates: 39, Seed: 1000 + trial, Threads: 1})
		if s.Variance.P <= 0.05 {
			variance++
		}
		if s.Autocorrelation.P <= 0.05 {
			autocorrelation++
		}
	}
	return variance / float64(trials), autocorrelation / float64(trials)
}

func TestFalseAlarmsComeAtTheStatedRate(t *testing.T) {
	const n = 200
	steady := func(memory float64) func(int) float64 { return func(int) float64 { return memory } }
	for name, series := range map[string]func(*rand.Rand) (times, values []float64){
		"white": func(r *rand.Rand) (_, _ []float64) { return evenly(n), wander(r, evenly(n), steady(0.01)) },
		"red":   func(r *rand.Rand) (_, _ []float64) { return evenly(n), wander(r, evenly(n), steady(5)) },
		"ratings": func(r *rand.Rand) (_, _ []float64) {
			x := wander(r, evenly(n), steady(1.5))
			for i := range x {
				x[i] = max(0, math.Round(x[i]))
			}
			return evenly(n), x
		},
		// Lag-1 autocorrelation truly rises here, though the process does not change.
		"ever denser, with gaps": func(r *rand.Rand) (_, _ []float64) {
			times := make([]float64, n)
			for i := 1; i < n; i++ {
				times[i] = times[i-1] + (3-2.5*float64(i)/n)*(0.05+r.ExpFloat64())
			}
			return times, wander(r, times, steady(2))
		},
	} {
		trials := testenv.Size(400, 4000)
		variance, autocorrelation := alarms(t, trials, series)
		t.Logf("%s: variance %.3f, autocorrelation %.3f of %d", name, variance, autocorrelation, trials)
		margin := 0.02 + 2*math.Sqrt(0.05*0.95/float64(trials))
		if math.Abs(variance-0.05) > margin || math.Abs(autocorrelation-0.05) > margin {
			t.Errorf("%s: the rates are further than %.3f from 0.05", name, margin)
		}
	}
}

func TestSlowingDownIsDetected(t *testing.T) {
	const n = 1000
	variance, autocorrelation := alarms(t, 40, func(r *rand.Rand) (_, _ []float64) {
		return evenly(n), wander(r, evenly(n), func(i int) float64 { return 1 / (2 - 1.9*float64(i)/n) })
	})
	if variance < 0.7 || autocorrelation < 0.7 {
		t.Errorf("detected in %v and %v of the series", variance, autocorrelation)
	}
}

func TestPairsAcrossAGapAreLeftOut(t *testing.T) {
	// Within a burst each sample equals the last; across a gap the sign flips.
	var times, x []float64
	for i := range 40 {
		times, x = append(times, float64(i+i/4*10)), append(x, float64(1-i/4%2*2))
	}
	s := describe(times)
	_, autocorrelation := rolling(x, s.afterGap, 20)
	if s.Gaps != 9 || s.Even || !(math.Abs(autocorrelation[39]-1) < 1e-12) {
		t.Errorf("%d gaps, even %v, autocorrelation %v", s.Gaps, s.Even, autocorrelation[39])
	}
}

func TestThreadsDoNotChangeTheResult(t *testing.T) {
	x := wander(rand.New(rand.NewPCG(3, 3)), evenly(100), func(int) float64 { return 2 })
	one := analyze(t, evenly(100), x, Options{Bandwidth: 0.2, Window: 0.5, Surrogates: 50, Threads: 1})
	many := analyze(t, evenly(100), x, Options{Bandwidth: 0.2, Window: 0.5, Surrogates: 50, Threads: 8})
	if len(one.Variance.Surrogates) != 50 || !slices.Equal(one.Variance.Surrogates, many.Variance.Surrogates) {
		t.Error("the surrogates differ")
	}
}

func TestUnusableOptionsAreTheUsersToMend(t *testing.T) {
	for _, o := range []Options{
		{Bandwidth: 0.2, Window: 2}, {Bandwidth: 0.2, Window: 1}, {Bandwidth: 0.2, Window: math.NaN()},
		{Bandwidth: -1, Window: 0.5}, {Bandwidth: 1e12, Window: 0.5}, {Bandwidth: 0.2, Window: 0.5, Surrogates: -1},
	} {
		if _, err := Analyze(t.Context(), evenly(50), evenly(50), o); !fault.Is(err) {
			t.Errorf("%+v: got %v", o, err)
		}
	}
}
