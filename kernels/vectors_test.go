package kernels_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/orrery/orrery/kernels"
)

func contractDot(a, b []float32) float32 {
	terms := make([]float32, len(a))
	for i := range a {
		terms[i] = float32(a[i] * b[i])
	}
	return laneSum(terms)
}

func TestVectorsRankByDotProduct(t *testing.T) {
	rng := rand.New(rand.NewPCG(13, 0))
	for _, size := range []struct {
		shape        string
		dims, ids, k int
	}{{"smooth", 384, 2003, 10}, {"ties", 17, 30_001, 40}, {"smooth", 5, 7, 10}, {"extreme", 64, 70, 70}} {
		vectors, model := must(kernels.NewVectors(size.dims, kernels.Options{})), make([][]float32, size.ids)
		for _, id := range append(rng.Perm(size.ids), size.ids-1) {
			if id/8192 == 1 { // a whole page of unused ids
				continue
			}
			model[id] = drawPosition(rng, size.shape, size.dims)
			check(vectors.Set(id, model[id]))
			if victim := rng.IntN(4 * size.ids); victim < size.ids {
				if vectors.Remove(victim) != (model[victim] != nil) {
					t.Fatalf("Remove(%d) misreports", victim)
				}
				model[victim] = nil
			}
		}
		queries, odd := drawQueries(rng, size.shape, size.dims, 3), func(id int) bool { return id%2 == 1 }
		var all, kept []kernels.Hit
		dots := make([]float32, size.ids) // of the last query
		for query := range slices.Chunk(queries, size.dims) {
			var hits []kernels.Hit
			for id, vector := range model {
				if got := make([]float32, size.dims); vectors.At(id, got) != (vector != nil) || vector != nil && !slices.Equal(got, vector) {
					t.Fatalf("vector %d reads back wrong", id)
				}
				if vector != nil {
					dots[id] = contractDot(query, vector)
					hits = append(hits, kernels.Hit{ID: id, Score: dots[id]})
				}
			}
			all = append(all, best(hits, size.k)...)
			kept = append(kept, best(slices.DeleteFunc(hits, func(h kernels.Hit) bool { return !odd(h.ID) }), size.k)...)
		}
		for _, backend := range cpuBackends() {
			for _, threads := range []int{1, 3} {
				check(vectors.Use(kernels.Options{Backend: backend, Threads: threads}))
				if got := must(vectors.TopK(nil, queries, size.k, nil)); !sameHits(got, all) {
					t.Errorf("%+v on %s:\n got %v\nwant %v", size, backend, got, all)
				}
				if got := must(vectors.TopK(nil, queries, size.k, odd)); !sameHits(got, kept) {
					t.Errorf("%+v on %s, odd ids:\n got %v\nwant %v", size, backend, got, kept)
				}
				if got := must(vectors.Dots(slices.Repeat([]float32{9}, size.ids), queries[2*size.dims:])); !slices.Equal(got, dots) {
					t.Errorf("%+v on %s: Dots differs", size, backend)
				}
			}
		}
	}
}

func TestProjectionIsOrthonormalAndSeeded(t *testing.T) {
	const from, to = 384, 16
	columns := func(to int, seed uint64) (columns [][]float32) {
		projection := must(kernels.NewProjection(from, to, seed, kernels.Options{}))
		for i := range from {
			unit := make([]float32, from)
			unit[i] = 1
			columns = append(columns, must(projection.Apply(nil, unit)))
		}
		return columns
	}
	matrix := columns(to, 1)
	for a := range to {
		for b := range to {
			var product float64
			for _, column := range matrix {
				product += float64(column[a]) * float64(column[b])
			}
			if a == b {
				product--
			}
			if !(math.Abs(product) < 1e-6) {
				t.Errorf("axes %d and %d are off by %g", a, b, product)
			}
		}
	}
	if !slices.Equal(columns(8, 1)[5], matrix[5][:8]) {
		t.Error("a narrower projection of one seed has other axes")
	}
	if slices.Equal(columns(to, 2)[5], matrix[5]) {
		t.Error("the seed changes nothing")
	}
}
