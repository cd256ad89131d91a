package kernels

import (
	"cmp"

	"github.com/orrery/orrery/kernels/internal/simd"
)

// Points is a list of weighted points, laid out for scanning. A point's id is
// its place in the list. Each takes 4·(dims+1) bytes.
type Points struct {
	dims, n int
	tiles   []float32
	asked   Backend
	isa     *simd.ISA
	loops   *simd.Loops
	threads int
	mirror  mirror
}

// NewPoints returns an empty list of points of 1 to 64 dimensions. Eight are the
// fastest.
func NewPoints(dims int, opts Options) (*Points, error) {
	if err := checkDims(dims, MaxDims); err != nil {
		return nil, err
	}
	p := &Points{dims: dims}
	if err := p.Use(opts); err != nil {
		return nil, err
	}
	return p, nil
}

// Use changes where later queries run.
func (p *Points) Use(opts Options) error {
	isa, threads, err := opts.resolve()
	if err != nil {
		return err
	}
	p.isa, p.loops, p.threads = isa, isa.Loops(p.dims), threads
	if asked := cmp.Or(opts.Backend, Auto); asked != p.asked {
		p.Close()
		p.asked, p.mirror = asked, mirror{}
		if asked.GPU() {
			p.mirror.backend = asked
		}
	}
	return nil
}

// Len returns the number of points.
func (p *Points) Len() int { return p.n }

// Dims returns the number of dimensions.
func (p *Points) Dims() int { return p.dims }

// Grow makes room for n more points, so that appending them copies nothing.
func (p *Points) Grow(n int) {
	if size := ceilDiv(p.n+n, simd.Lanes) * simd.TileSize(p.dims); size > cap(p.tiles) {
		p.tiles = append(simd.Floats(size)[:0], p.tiles...)
		p.mirror.invalidate()
	}
}

// Append adds a point, whose id is the previous Len.
func (p *Points) Append(position []float32, weight float32) error {
	weight, err := checkWeight(weight)
	if err = cmp.Or(checkPosition(position, p.dims), err, checkID(p.n)); err != nil {
		return err
	}
	if p.n%simd.Lanes == 0 {
		if len(p.tiles) == cap(p.tiles) {
			p.Grow(max(1, p.n/10)) // keeps eight dimensions within 40 bytes a point
		}
		p.tiles = p.tiles[:len(p.tiles)+simd.TileSize(p.dims)]
	}
	p.n++
	p.store(p.n-1, position, weight)
	return nil
}

// Set replaces a point.
func (p *Points) Set(id int, position []float32, weight float32) error {
	weight, err := checkWeight(weight)
	if err = cmp.Or(checkPosition(position, p.dims), err); err != nil {
		return err
	}
	if id < 0 || id >= p.n {
		return noPoint(id)
	}
	p.store(id, position, weight)
	return nil
}

func (p *Points) store(id int, position []float32, weight float32) {
	simd.Store(p.tiles, id, position, weight)
	p.mirror.invalidate()
}

// At fills position, which has room for Dims numbers, and returns the weight. If
// there is no such point, ok is false.
func (p *Points) At(id int, position []float32) (weight float32, ok bool) {
	if id < 0 || id >= p.n {
		return 0, false
	}
	return simd.Load(p.tiles, id, position[:p.dims]), true
}

func noPoint(id int) error { return badInput("there is no point with id %d", id) }

// tilesOf returns the tiles that hold some points, of which the first starts one.
func (p *Points) tilesOf(from, to int) []float32 {
	size := simd.TileSize(p.dims)
	return p.tiles[from/simd.Lanes*size : ceilDiv(to, simd.Lanes)*size]
}
