package kernels_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/orrery/orrery/kernels"
)

// cloud is a point set with the numeric contract written out as plainly as it is
// stated. It shares no code with the package.
type cloud struct {
	dims      int
	positions [][]float32
	weights   []float32
}

// shapes are the kinds of data that break kernels.
var shapes = []string{"smooth", "ties", "coincident", "zeros", "denormal", "extreme"}

func drawPosition(rng *rand.Rand, shape string, dims int) []float32 {
	position := make([]float32, dims)
	for d := range position {
		switch shape {
		case "ties":
			position[d] = float32(rng.IntN(3) - 1)
		case "coincident":
			position[d] = 0.25
		case "extreme":
			position[d] = []float32{-kernels.MaxCoordinate, -1, 0, 1e-30, 1e-7, kernels.MaxCoordinate}[rng.IntN(6)]
		default:
			position[d] = float32(rng.IntN(1<<20)-1<<19) / 300007
		}
	}
	return position
}

func drawWeight(rng *rand.Rand, shape string) float32 {
	switch shape {
	case "ties", "coincident":
		return float32(int(1) << (2 * rng.IntN(3)))
	case "zeros":
		return float32(rng.IntN(40) / 39)
	case "denormal":
		return math.Float32frombits(rng.Uint32N(1 << rng.IntN(25)))
	case "extreme":
		return []float32{0, 1e-44, 1e-20, 1, kernels.MaxWeight}[rng.IntN(5)]
	}
	return math.Float32frombits(123<<23 + rng.Uint32N(8<<23))
}

func drawCloud(rng *rand.Rand, shape string, dims, n int) cloud {
	c := cloud{dims: dims}
	for range n {
		c.positions = append(c.positions, drawPosition(rng, shape, dims))
		c.weights = append(c.weights, drawWeight(rng, shape))
	}
	return c
}

func drawQueries(rng *rand.Rand, shape string, dims, n int) []float32 {
	return slices.Concat(drawCloud(rng, shape, dims, n).positions...)
}

func (c cloud) points(t testing.TB) *kernels.Points {
	p := must(kernels.NewPoints(c.dims, kernels.Options{}))
	t.Cleanup(p.Close)
	for i, position := range c.positions {
		check(p.Append(position, c.weights[i]))
	}
	return p
}

func (c cloud) index() *kernels.Index {
	x := must(kernels.NewIndex(c.dims, kernels.Options{}))
	for i, position := range c.positions {
		check(x.Insert(i, position, c.weights[i]))
	}
	return x
}

func (c cloud) radius(i int, query []float32, eps float32) float32 {
	r := eps
	for d, x := range c.positions[i] {
		r += float32((x - query[d]) * (x - query[d]))
	}
	return r
}

func best(hits []kernels.Hit, k int) []kernels.Hit {
	slices.SortFunc(hits, func(a, b kernels.Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.ID, b.ID))
	})
	return hits[:min(k, len(hits))]
}

// topK skips points whose position is nil.
func (c cloud) topK(queries []float32, k int, eps float32) (all []kernels.Hit) {
	for query := range slices.Chunk(queries, c.dims) {
		var hits []kernels.Hit
		for i, w := range c.weights {
			if c.positions[i] != nil {
				hits = append(hits, kernels.Hit{ID: i, Score: w / c.radius(i, query, eps)})
			}
		}
		all = append(all, best(hits, k)...)
	}
	return all
}

func laneSum(terms []float32) float32 {
	var lanes [16]float32
	for i, term := range terms {
		lanes[i%16] += term
	}
	for _, half := range []int{8, 4, 2, 1} {
		for i := range half {
			lanes[i] += lanes[i+half]
		}
	}
	return lanes[0]
}

func contractSum(terms []float32) float64 {
	var level []float64
	for block := range slices.Chunk(terms, 1024) {
		level = append(level, float64(laneSum(block)))
	}
	for len(level) > 1 {
		var above []float64
		for pair := range slices.Chunk(level, 2) {
			if len(pair) == 2 {
				pair[0] += pair[1]
			}
			above = append(above, pair[0])
		}
		level = above
	}
	return append(level, 0)[0]
}

func (c cloud) sums(queries []float32, eps float32) (force, field []float64) {
	terms, pulls := make([]float32, len(c.weights)), make([]float32, len(c.weights))
	for query := range slices.Chunk(queries, c.dims) {
		for i, w := range c.weights {
			r := c.radius(i, query, eps)
			root := float32(math.Sqrt(float64(r)))
			terms[i], pulls[i] = w/root, w/float32(r*root)
		}
		field = append(field, contractSum(terms))
		for d, q := range query {
			for i, pull := range pulls {
				terms[i] = float32((c.positions[i][d] - q) * pull)
			}
			force = append(force, contractSum(terms))
		}
	}
	return force, field
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func cpuBackends() []kernels.Backend {
	return slices.DeleteFunc(kernels.Backends(), func(b kernels.Backend) bool { return b.GPU() || b.Check() != nil })
}

func sameHits(a, b []kernels.Hit) bool {
	return slices.EqualFunc(a, b, func(x, y kernels.Hit) bool {
		return x.ID == y.ID && math.Float32bits(x.Score) == math.Float32bits(y.Score)
	})
}

func sameSums(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) })
}
