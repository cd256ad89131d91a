// Package tree is the exact index for gravity top-k.
package tree

import (
	"sync"

	"github.com/orrery/orrery/kernels/internal/rank"
	"github.com/orrery/orrery/kernels/internal/simd"
)

// Forest holds points by id.
type Forest struct {
	dims, n int
	points  [][]float32 // the position, then the weight
}

// New returns an empty forest.
func New(dims int) Forest { return Forest{dims: dims} }

// Len returns the number of points.
func (f *Forest) Len() int { return f.n }

// Has reports whether an id is in use.
func (f *Forest) Has(id int) bool { return id >= 0 && id < len(f.points) && f.points[id] != nil }

// Insert adds a point.
func (f *Forest) Insert(id int, position []float32, weight float32) {
	for len(f.points) <= id {
		f.points = append(f.points, nil)
	}
	f.points[id] = append(append(make([]float32, 0, f.dims+1), position...), weight)
	f.n++
}

// Remove takes a point out.
func (f *Forest) Remove(id int) { f.points[id], f.n = nil, f.n-1 }

// SetWeight changes a weight.
func (f *Forest) SetWeight(id int, weight float32) { f.points[id][f.dims] = weight }

// At reads a point.
func (f *Forest) At(id int, position []float32) float32 {
	copy(position, f.points[id][:f.dims])
	return f.points[id][f.dims]
}

// Search is the working state of a query.
type Search struct{ best rank.Best }

var searches = sync.Pool{New: func() any { return new(Search) }}

// NewSearch returns working state.
func NewSearch() *Search { return searches.Get().(*Search) }

// Release hands s back.
func (s *Search) Release() { searches.Put(s) }

// TopK scores every point.
func (s *Search) TopK(f *Forest, _ *simd.Loops, query []float32, k int, eps float32) []rank.Key {
	s.best.Reset(k)
	for id, point := range f.points {
		if point != nil {
			r := eps
			for d, q := range query {
				r += float32((point[d] - q) * (point[d] - q))
			}
			s.best.Offer(rank.NewKey(point[f.dims]/r, id))
		}
	}
	return s.best.Sorted()
}
