package stats

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"testing"

	"github.com/orrery/orrery/internal/testenv"
)

// noise draws the differences of right-or-wrong items between two rungs that are
// alike. Items of one cluster share a difficulty, so they are not independent.
func noise(random *rand.Rand, clusters int, items func() int) []Cluster {
	drawn := make([]Cluster, clusters)
	for i := range drawn {
		a, b := random.Float64(), random.Float64()
		for range items() {
			drawn[i].Sum += math.Floor(random.Float64()+a) - math.Floor(random.Float64()+b)
			drawn[i].Count++
		}
	}
	return drawn
}

func TestFalseAlarmsComeOneTimeInTwenty(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for name, draw := range map[string]func() []Cluster{
		"twenty seeds of three items":  func() []Cluster { return noise(random, 20, func() int { return 3 }) },
		"six conversations, all sizes": func() []Cluster { return noise(random, 6, func() int { return 80 + random.IntN(120) }) },
	} {
		const repeats = 4000
		alarms := 0
		random = rand.New(rand.NewPCG(7, 7))
		for range repeats {
			if p, _ := Test(draw()); p < Alpha {
				alarms++
			}
		}
		if rate := float64(alarms) / repeats; rate < 0.035 || rate > 0.07 {
			t.Errorf("%s: %.3f of the repeats were called different", name, rate)
		}
	}
}

func TestDifferencesThatDoNotVary(t *testing.T) {
	if p, effect := Test(slices.Repeat([]Cluster{{0, 3}}, 20)); p != 1 || !math.IsNaN(effect) {
		t.Errorf("no difference: p %v, effect %v", p, effect)
	}
	if p, _ := Test(slices.Repeat([]Cluster{{1, 3}}, 4)); p != 0.125 {
		t.Errorf("four equal gains: p %v, and four heads or tails have 0.125", p)
	}
}

func TestHolm(t *testing.T) {
	if got := Holm([]float64{0.25, 0.0625, 0.03125, 0.75, 0.078125}); !slices.Equal(got, []float64{0.5, 0.25, 0.15625, 0.75, 0.25}) {
		t.Error(got)
	}
}

const bySciPy = `
import json, sys, numpy as np
from scipy import stats
out = []
for table in json.load(sys.stdin):
    sums, counts = (np.array([c[key] for c in table], float) for key in ("Sum", "Count"))
    ci = stats.bootstrap((sums, counts), lambda s, c, axis: s.sum(axis) / c.sum(axis), paired=True,
                         method="percentile", n_resamples=50000, rng=1).confidence_interval
    means = sums / counts
    out.append([ci.low, ci.high, stats.ttest_1samp(means, 0).pvalue, means.mean() / means.std(ddof=1)])
print(json.dumps(out))`

func TestAgreesWithSciPy(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	tables := [][]Cluster{noise(random, 20, func() int { return 21 }), noise(random, 6, func() int { return 80 + random.IntN(120) })}
	input, _ := json.Marshal(tables)
	python := exec.CommandContext(t.Context(), testenv.Python(t), "-c", bySciPy)
	python.Stdin = bytes.NewReader(input)
	output, err := python.Output()
	var want [][4]float64
	if err != nil || json.Unmarshal(output, &want) != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for i, table := range tables {
		low, high := Interval(table)
		if slack := 0.025 * (high - low); math.Abs(low-want[i][0]) > slack || math.Abs(high-want[i][1]) > slack {
			t.Errorf("table %d: [%v, %v], and SciPy has %v", i, low, high, want[i][:2])
		}
	}
	if p, effect := Test(tables[0]); math.Abs(p-want[0][2]) > 1e-9 || math.Abs(effect-want[0][3]) > 1e-9 {
		t.Errorf("p %v and effect %v, and SciPy has %v", p, effect, want[0][2:])
	}
}
