package gpu

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/orrery/orrery/kernels/internal/gpu/source"
	"github.com/orrery/orrery/kernels/internal/rank"
	"github.com/orrery/orrery/kernels/internal/simd"
)

// selfCheck loads a variant and compares it with scalar Go. The trials reach
// every kernel that computes, both levels of combine, ties and denormals.
func (d *Device) selfCheck(v source.Variant) error {
	if err := d.do(func() error { return d.driver.load(v) }); err != nil {
		return err
	}
	dims := 8
	if v == source.Wide {
		dims = 11
	}
	for _, t := range []trial{
		newTrial(dims, combineRows*simd.Block+37, 1, 20, 1),
		newTrial(dims, 700, minTiledQueries, 5, 1),
		newTrial(dims, 50, 1, 50, 1e-40),
	} {
		p := d.points(dims)
		if err := errors.Join(t.run(p), p.Close()); err != nil {
			return fmt.Errorf("the self-check failed, so the device is not used: %w", err)
		}
	}
	return nil
}

// A trial is a problem that is put to both a device and scalar Go.
type trial struct {
	dims, n, k     int
	tiles, queries []float32
	eps            float32
}

// newTrial draws n points with weights up to scale. Every third repeats the one
// before, for ties, and the first query lies on a point.
func newTrial(dims, n, queries, k int, scale float32) trial {
	random := rand.New(rand.NewPCG(uint64(n), uint64(dims)))
	t := trial{dims: dims, n: n, k: k, eps: 1e-3}
	t.tiles = make([]float32, ceilDiv(n, simd.Lanes)*simd.TileSize(dims))
	position, weight := make([]float32, dims), float32(0)
	for i := range n {
		if i%3 != 2 {
			for d := range position {
				position[d] = random.Float32() - 0.5
			}
			weight = scale * random.Float32()
		}
		simd.Store(t.tiles, i, position, weight)
	}
	t.queries = position
	for len(t.queries) < queries*dims {
		t.queries = append(t.queries, random.Float32()-0.5)
	}
	return t
}

// run loads the trial into p, and returns an error unless every bit agrees.
func (t trial) run(p *Points) error {
	if err := p.Load(t.tiles, t.n); err != nil {
		return err
	}
	return t.compare(p)
}

func (t trial) compare(p *Points) error {
	count := len(t.queries) / t.dims
	keys, field, force := make([]rank.Key, count*t.k), make([]float64, count), make([]float64, len(t.queries))
	if err := p.TopK(keys, t.queries, t.k, t.eps); err != nil {
		return err
	}
	if err := p.Field(field, t.queries, t.eps); err != nil {
		return err
	}
	if err := p.Force(force, t.queries, t.eps); err != nil {
		return err
	}
	sameBits := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	for q := range count {
		wantKeys, want := t.scalar(t.queries[q*t.dims:][:t.dims])
		for i, key := range keys[q*t.k:][:t.k] {
			if key != wantKeys[i] {
				return fmt.Errorf("%s ranks point %d with score %v where scalar Go has point %d with %v",
					p.device.Name, key.ID(), key.Score(), wantKeys[i].ID(), wantKeys[i].Score())
			}
		}
		if got := slices.Concat(field[q:q+1], force[q*t.dims:][:t.dims]); !slices.EqualFunc(got, want, sameBits) {
			return fmt.Errorf("%s gives the field and force %v where scalar Go gives %v", p.device.Name, got, want)
		}
	}
	return nil
}

// scalar returns one query's best keys, and its potential followed by its force.
func (t trial) scalar(query []float32) ([]rank.Key, []float64) {
	loops, size := simd.ISAs[0].Loops(t.dims), simd.TileSize(t.dims)
	var best rank.Best
	var scores [simd.Lanes]float32
	best.Reset(t.k)
	for i := range t.n {
		if i%simd.Lanes == 0 {
			loops.Scan(t.tiles[i/simd.Lanes*size:][:size], query, t.eps, -1, &scores)
		}
		best.Offer(rank.NewKey(scores[i%simd.Lanes], i))
	}
	var sums []float64
	narrow := make([]float32, 1+t.dims)
	for block := range slices.Chunk(t.tiles, simd.Block/simd.Lanes*size) {
		loops.Field(block, query, t.eps, narrow[:1])
		loops.Force(block, query, t.eps, narrow[1:])
		for _, sum := range narrow {
			sums = append(sums, float64(sum))
		}
	}
	return best.Sorted(), addPairwise(sums, len(narrow))
}
