package design

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/orrery/orrery/kernels/exact"
)

// Estimate is a value with its 95% interval.
type Estimate struct{ Value, Low, High float64 }

// Index is one axis's share of a result's variance: alone, and with all its interactions.
type Index struct{ First, Total Estimate }

const resamples = 400

// Sensitivity returns Sobol's indices from the results at Saltelli's points, by the
// estimators of Saltelli (2010) and Jansen (1999). The intervals are bootstrapped
// over the base points. It returns nil if the result does not vary.
func Sensitivity(results []float64, dims int, seed uint64) []Index {
	blocks := slices.Collect(slices.Chunk(results, dims+2))
	whole := estimate(blocks)
	if whole == nil {
		return nil
	}
	draws := exact.NewStream(seed, "design.bootstrap")
	samples, resampled := make([][]float64, len(whole)), make([][]float64, len(blocks))
	for r := range resamples {
		for i := range resampled {
			resampled[i] = blocks[draws.Uint64(uint64(r*len(blocks)+i))%uint64(len(blocks))]
		}
		for i, x := range estimate(resampled) {
			samples[i] = append(samples[i], x)
		}
	}
	interval := func(i int) Estimate {
		slices.Sort(samples[i])
		return Estimate{whole[i], stat.Quantile(0.025, stat.Empirical, samples[i], nil), stat.Quantile(0.975, stat.Empirical, samples[i], nil)}
	}
	indices := make([]Index, dims)
	for d := range indices {
		indices[d] = Index{interval(2 * d), interval(2*d + 1)}
	}
	return indices
}

// estimate returns each axis's first and total index in turn.
func estimate(blocks [][]float64) []float64 {
	var independent []float64
	for _, block := range blocks {
		independent = append(independent, block[:2]...)
	}
	mean, variance := stat.PopMeanVariance(independent, nil)
	if !(math.Sqrt(variance) > 1e-12*math.Abs(mean)) {
		return nil
	}
	indices := make([]float64, 2*(len(blocks[0])-2))
	scale := float64(len(blocks)) * variance
	for _, block := range blocks {
		a, b := block[0], block[1]
		for d, mixed := range block[2:] {
			indices[2*d] += (b - mean) * (mixed - a) / scale
			indices[2*d+1] += (mixed - a) * (mixed - a) / 2 / scale
		}
	}
	return indices
}
