package kernels_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/orrery/orrery/kernels"
)

// drawDirection returns a unit vector, which is toward times one given and has at most some coordinates of its own.
func drawDirection(rng *rand.Rand, given []float32, toward float32, own int) []float32 {
	v := make([]float32, len(given))
	for _, d := range rng.Perm(len(v))[:own] {
		v[d] = float32(rng.NormFloat64() / math.Sqrt(float64(own)))
	}
	for d := range v {
		v[d] += toward * given[d]
	}
	length := float32(math.Sqrt(float64(contractDot(v, v))))
	for d := range v {
		v[d] /= length
	}
	return v
}

func TestDirectionsEstimateAndMeasureCosines(t *testing.T) {
	rng := rand.New(rand.NewPCG(17, 0))
	for _, size := range []struct{ dims, own, ids int }{{384, 384, 700}, {384, 12, 700}, {1000, 1000, 300}, {7000, 7000, 40}, {40, 40, 25_000}} {
		query := drawDirection(rng, make([]float32, size.dims), 0, size.own)
		model, ids := make([][]float32, size.ids+70), []int32{}
		for id := range model {
			if ids = append(ids, int32(id)); id < size.ids && id/8192 != 1 && id%11 != 0 {
				model[id] = drawDirection(rng, query, rng.Float32()/2, size.own)
			}
		}
		var first [2][]float32
		for _, backend := range cpuBackends() {
			for _, threads := range []int{1, 3} {
				set := must(kernels.NewDirections(size.dims, kernels.Options{Backend: backend, Threads: threads}))
				for _, id := range rng.Perm(size.ids) {
					if model[id] != nil {
						check(set.Set(id, model[id]))
					} else if id%2 == 0 && id/8192 != 1 {
						check(set.Set(id, query))
						set.Remove(id)
					}
				}
				got := [2][]float32{slices.Repeat([]float32{9}, len(ids)), slices.Repeat([]float32{9}, len(ids))}
				probe := must(set.Probe(query))
				probe.Estimate(got[0])
				if probe.Measure(got[1], ids); first[0] == nil {
					first = got
				} else if !slices.Equal(got[0], first[0]) || !slices.Equal(got[1], first[1]) {
					t.Errorf("%v: %s on %d threads gives other bits", size, backend, threads)
				}
			}
		}
		var sum, squares, n float64
		for id, vector := range model {
			estimate, measure := first[0][id], first[1][id]
			if vector == nil {
				if estimate != 0 || measure != 0 {
					t.Fatalf("%v: the unused id %d has %v and %v", size, id, estimate, measure)
				}
				continue
			}
			want := contractDot(query, vector)
			if math.Abs(float64(measure-want)) > 1.5e-4 {
				t.Fatalf("%v: id %d measures %v, want %v", size, id, measure, want)
			}
			miss := float64(estimate - want)
			sum, squares, n = sum+miss, squares+miss*miss, n+1
		}
		if bias, spread := sum/n, math.Sqrt(squares/n); math.Abs(bias) > 0.02 || spread > 0.046 {
			t.Errorf("%v: the estimates are off by %.3f on average, with a spread of %.3f", size, bias, spread)
		}
	}
}

func TestDirectionsRefuseWhatIsNoUnitVector(t *testing.T) {
	set := must(kernels.NewDirections(2, kernels.Options{}))
	for _, v := range [][]float32{{1}, {0, 0}, {1, 1}, {float32(math.NaN()), 1}} {
		if _, err := set.Probe(v); err == nil || set.Set(0, v) == nil {
			t.Errorf("%v was taken", v)
		}
	}
}
