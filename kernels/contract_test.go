package kernels_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/orrery/orrery/internal/testenv"
	"github.com/orrery/orrery/kernels"
)

// obeysContract compares every backend, some thread counts and the index with the
// reference, bit for bit.
func obeysContract(t *testing.T, c cloud, queries []float32, k int, eps float32, threads ...int) {
	t.Helper()
	hits := c.topK(queries, k, eps)
	force, field := c.sums(queries, eps)
	for _, sum := range slices.Concat(force, field) {
		if math.IsInf(sum, 0) || math.IsNaN(sum) {
			t.Fatalf("input within the limits overflowed")
		}
	}
	points, index := c.points(t), c.index()
	defer points.Close()
	backends := cpuBackends()
	if c.dims == 8 { // a GPU compiles anew for each number of dimensions
		backends = kernels.Available()
	}
	for _, backend := range backends {
		for _, threads := range append(threads, 1) {
			opts := kernels.Options{Backend: backend, Threads: threads}
			where := fmt.Sprintf("%+v, %d points of %d dimensions, k=%d, eps=%g", opts, len(c.weights), c.dims, k, eps)
			if backend.GPU() && threads > 1 {
				continue
			}
			check(points.Use(opts))
			check(index.Use(opts))
			if got := must(points.TopK(nil, queries, k, eps)); !sameHits(got, hits) {
				t.Fatalf("%s: top-k\n got %v\nwant %v", where, got, hits)
			}
			if got := must(index.TopK(nil, queries, k, eps)); !sameHits(got, hits) {
				t.Fatalf("%s: index\n got %v\nwant %v", where, got, hits)
			}
			if got := must(points.Force(nil, queries, eps)); !sameSums(got, force) {
				t.Fatalf("%s: force\n got %v\nwant %v", where, got, force)
			}
			if got := must(points.Field(nil, queries, eps)); !sameSums(got, field) {
				t.Fatalf("%s: field\n got %v\nwant %v", where, got, field)
			}
			if points.Backend() != backend {
				t.Fatalf("%s: %s ran", where, points.Backend())
			}
		}
	}
}

func TestEveryTailLength(t *testing.T) {
	t.Log("backends:", kernels.Available())
	if runtime.GOARCH == "arm64" && kernels.NEON.Check() != nil {
		t.Fatal(kernels.NEON.Check())
	}
	rng := rand.New(rand.NewPCG(1, 0))
	for _, shape := range shapes {
		for _, first := range []int{0, 17, 1016} {
			for n := first; n <= first+16; n++ {
				obeysContract(t, drawCloud(rng, shape, 8, n), drawQueries(rng, shape, 8, 5), 10, 1e-3)
			}
		}
	}
}

func TestEveryNumberOfDimensions(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 0))
	for dims := 1; dims <= kernels.MaxDims; dims++ {
		if testing.Short() && dims%21 != 1 {
			continue
		}
		shape := shapes[dims%len(shapes)]
		obeysContract(t, drawCloud(rng, shape, dims, 1100), drawQueries(rng, shape, dims, 5), 7, 1e-3)
	}
}

func TestRandomClouds(t *testing.T) {
	for seed := range uint64(testenv.Size(40, 300)) {
		rng := rand.New(rand.NewPCG(3, seed))
		shape, dims := shapes[rng.IntN(len(shapes))], []int{8, 8, 8, 3, 16, 64}[rng.IntN(6)]
		eps := []float32{kernels.MinSoftening, 1e-3, 1, kernels.MaxSoftening}[rng.IntN(4)]
		c := drawCloud(rng, shape, dims, rng.IntN(40000/dims))
		obeysContract(t, c, drawQueries(rng, shape, dims, 1+rng.IntN(9)), 1<<rng.IntN(10), eps)
	}
}

func TestThreadsShareLargeWork(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 0))
	for _, size := range []struct {
		shape           string
		points, queries int
	}{{"smooth", 203_001, 1}, {"ties", 23_555, 13}, {"smooth", 4100, 70}, {"ties", 300, 1100}} {
		c := drawCloud(rng, size.shape, 8, size.points)
		obeysContract(t, c, drawQueries(rng, size.shape, 8, size.queries), 10, 1e-3, 2, 3, 7)
	}
}

// Scores that differ by a rounding are where a batch's fused screen could drop a
// winner: each point here is built to score within a few bits of every other.
func TestBatchesKeepNearTies(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 0))
	for _, dims := range []int{8, 64} {
		for _, scale := range []float32{1, 0x1p-101, 0x1p-128} {
			c, query := drawCloud(rng, "smooth", dims, 3000), drawPosition(rng, "smooth", dims)
			for i := range c.weights {
				c.weights[i] = math.Float32frombits(math.Float32bits(c.radius(i, query, 1e-3)*scale) + uint32(i/200))
			}
			obeysContract(t, c, slices.Repeat(query, 4), 300, 1e-3)
		}
	}
}

func TestAgreesWithFloat64(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 0))
	const eps = float32(1e-3)
	for _, dims := range []int{8, 16, 64} {
		c, query := drawCloud(rng, "smooth", dims, 20_000), drawPosition(rng, "smooth", dims)
		scores, force, field, pulls := make([]float64, len(c.weights)), make([]float64, dims), 0.0, 0.0
		for i, position := range c.positions {
			r, w := float64(eps), float64(c.weights[i])
			for d, x := range position {
				r += math.Pow(float64(x)-float64(query[d]), 2)
			}
			scores[i], field, pulls = w/r, field+w/math.Sqrt(r), pulls+w/r
			for d, x := range position {
				force[d] += (float64(x) - float64(query[d])) * w / math.Pow(r, 1.5)
			}
		}
		near := func(what string, got, want, scale float64) {
			if !(math.Abs(got-want) <= 1e-6*scale) {
				t.Errorf("%d dimensions: %s is %v, and %v in float64", dims, what, got, want)
			}
		}
		points, sorted := c.points(t), slices.Sorted(slices.Values(scores))
		for rank, hit := range must(points.TopK(nil, query, 50, eps)) {
			want := sorted[len(sorted)-1-rank]
			near("a score", float64(hit.Score), want, want)
			near("a hit's true score", scores[hit.ID], want, want)
		}
		near("the field", must(points.Field(nil, query, eps))[0], field, field)
		for d, got := range must(points.Force(nil, query, eps)) {
			near("a force", got, force[d], pulls/10)
		}
	}
}

// The reference is compiled like the package, so a compiler that fused both alike
// would pass the tests above. This digest is the same on every processor.
func TestSameBitsOnEveryProcessor(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 0))
	points, queries := drawCloud(rng, "smooth", 8, 5000).points(t), drawQueries(rng, "smooth", 8, 6)
	vector := drawPosition(rng, "smooth", 384)
	for _, backend := range cpuBackends() {
		opts := kernels.Options{Backend: backend}
		check(points.Use(opts))
		text := fmt.Sprint(must(points.TopK(nil, queries, 10, 1e-3)), must(points.Force(nil, queries, 1e-3)),
			must(points.Field(nil, queries, 1e-3)), must(must(kernels.NewProjection(384, 8, 1, opts)).Apply(nil, vector)))
		if got, want := fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))), "9060152c478d27a7"; got != want {
			t.Errorf("%s: digest %s, want %s", backend, got, want)
		}
	}
}

func TestQueriesSeeChanges(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 0))
	for _, backend := range kernels.Available() {
		c, query := drawCloud(rng, "smooth", 8, 100), drawPosition(rng, "smooth", 8)
		points := c.points(t)
		check(points.Use(kernels.Options{Backend: backend}))
		for _, change := range []func(){
			func() {},
			func() { c.positions[3], c.weights[3] = query, 5; check(points.Set(3, query, 5)) },
			func() {
				c.positions, c.weights = append(c.positions, query), append(c.weights, 6)
				check(points.Append(query, 6))
			},
			func() { points.Grow(5000) },
			points.Close,
		} {
			change()
			if got, want := must(points.TopK(nil, query, 3, 1)), c.topK(query, 3, 1); !sameHits(got, want) {
				t.Errorf("%s: got %v, want %v", backend, got, want)
			}
		}
	}
}

func TestConcurrentQueries(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 0))
	c := drawCloud(rng, "smooth", 8, 20_000)
	points, index := c.points(t), c.index()
	var group sync.WaitGroup
	for range 4 {
		queries := drawQueries(rng, "smooth", 8, 8)
		group.Go(func() {
			hits := c.topK(queries, 5, 1)
			force, _ := c.sums(queries, 1)
			for range 10 {
				if !sameHits(must(points.TopK(nil, queries, 5, 1)), hits) || !sameHits(must(index.TopK(nil, queries, 5, 1)), hits) ||
					!sameSums(must(points.Force(nil, queries, 1)), force) {
					t.Error("one query disturbed another")
				}
			}
		})
	}
	group.Wait()
}
