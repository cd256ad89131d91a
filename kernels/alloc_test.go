//go:build !race

// The race detector makes sync.Pool drop what it is given.

package kernels_test

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/orrery/orrery/kernels"
)

func TestQueriesAllocateNothing(t *testing.T) {
	rng := rand.New(rand.NewPCG(10, 0))
	c := drawCloud(rng, "smooth", 8, 30_000)
	points, index := c.points(t), c.index()
	vectors := must(kernels.NewVectors(8, kernels.Options{Threads: 2}))
	for id, position := range c.positions {
		check(vectors.Set(id, position))
	}
	check(points.Use(kernels.Options{Threads: 2}))
	projection := must(kernels.NewProjection(40, 8, 1, kernels.Options{}))
	var (
		hits []kernels.Hit
		sums []float64
		dots []float32
	)
	if n := testing.AllocsPerRun(20, func() {
		var queries [40]float32 // would count, if a call moved it to the heap
		hits = must(points.TopK(hits, queries[:], 10, 1))
		hits = must(index.TopK(hits, queries[:], 10, 1))
		hits = must(vectors.TopK(hits, queries[:], 10, nil))
		sums = must(points.Force(sums, queries[:], 1))
		sums = must(points.Field(sums, queries[:], 1))
		dots = must(projection.Apply(dots, queries[:]))
		check(index.SetWeight(5, float32(rng.IntN(100))))
	}); n != 0 {
		t.Errorf("%v allocations a round", n)
	}
}

func heapBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func TestMemoryPerPoint(t *testing.T) {
	const n = 100_000
	c := drawCloud(rand.New(rand.NewPCG(11, 0)), "smooth", 8, n)
	before := heapBytes()
	points := c.points(t)
	scan := (heapBytes() - before) / n
	index := c.index()
	both := (heapBytes() - before) / n
	if scan > 40 || both > 100 {
		t.Errorf("%.1f bytes a point to scan, and %.1f with the index", scan, both)
	}
	runtime.KeepAlive([]any{c, points, index})
}
