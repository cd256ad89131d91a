package kernels

import (
	"math/bits"
	"runtime"
	"unsafe"

	"github.com/orrery/orrery/kernels/internal/simd"
	"github.com/orrery/orrery/kernels/internal/sketch"
)

// A Probe compares one query with Directions. An unused id has a cosine of zero.
type Probe struct {
	of     *Directions
	row    []int16
	sketch sketch.Query
}

// Probe prepares a query, which is a unit vector.
func (d *Directions) Probe(query []float32) (*Probe, error) {
	if err := d.checkUnit(query); err != nil {
		return nil, err
	}
	p := &Probe{of: d, row: make([]int16, d.stride)}
	round(p.row, query)
	p.sketch = d.sketcher.Query(p.row[:d.dims])
	return p, nil
}

// Estimate fills cosines, which is indexed by id, from the sketches. The standard
// error is about 0.04, and a cosine near 1 comes out too high.
func (p *Probe) Estimate(cosines []float32) {
	if len(cosines) == 0 {
		return
	}
	s := searches.Get().(*search)
	defer s.release()
	s.source, s.dots = p, cosines
	s.start(newPlan(len(cosines), p.of.sketcher.Bytes(), 1, p.of.threads))
	s.run()
}

func (p *Probe) search(s *search, _ *searcher, ids, _ span) {
	for from := ids.from; from < ids.to; from = (from/pageVectors + 1) * pageVectors {
		cosines := s.dots[from:min((from/pageVectors+1)*pageVectors, ids.to)]
		if from/pageVectors < len(p.of.pages) {
			tiles := p.of.pages[from/pageVectors].sketches
			p.lookUp(cosines, tiles[min(from%pageVectors*p.of.sketcher.Bytes(), len(tiles)):])
		}
		p.of.zeroUnused(cosines, from)
	}
}

// lookUp fills as many cosines as the tiles hold.
func (p *Probe) lookUp(cosines []float32, tiles []byte) {
	q, size := &p.sketch, p.of.sketcher.Bytes()
	n := min(len(cosines), len(tiles)/size)
	whole := n / simd.SketchTile * simd.SketchTile
	if whole > 0 {
		p.of.isa.Lookup(tiles, q.Tables, q.Middle, q.Scale, cosines[:whole])
	}
	if whole < n {
		var last [simd.SketchTile]float32
		p.of.isa.Lookup(tiles[whole*size:], q.Tables, q.Middle, q.Scale, last[:])
		copy(cosines[whole:n], last[:])
	}
}

// zeroUnused takes the cosines of the ids from a multiple of 64 on.
func (d *Directions) zeroUnused(cosines []float32, from int) {
	for i := 0; i < len(cosines); i += 64 {
		unused := ^uint64(0)
		if at := (from + i) / 64; at < len(d.present) {
			unused = ^d.present[at]
		}
		for ; unused != 0 && i+bits.TrailingZeros64(unused) < len(cosines); unused &= unused - 1 {
			cosines[i+bits.TrailingZeros64(unused)] = 0
		}
	}
}

// Measure sets cosines[id] for each of ids, from the vectors. The standard error is 0.000025.
func (p *Probe) Measure(cosines []float32, ids []int32) {
	const ahead = 4 // rows on their way from memory
	d := p.of
	for i, id := range ids {
		if i+ahead < len(ids) && d.has(int(ids[i+ahead])) {
			row := d.row(int(ids[i+ahead]))
			simd.Prefetch(unsafe.Slice((*float32)(unsafe.Pointer(&row[0])), len(row)/2))
		}
		if cosines[id] = 0; d.has(int(id)) {
			cosines[id] = float32(d.isa.ShortDot(d.row(int(id)), p.row)) / (one * one)
		}
	}
	runtime.KeepAlive(d)
}
