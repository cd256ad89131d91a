package tree

import (
	"math"

	"github.com/orrery/orrery/kernels/internal/simd"
)

// stretch widens child i's box, and those above it, to hold a point.
func (f *Forest) stretch(h handle, i int, position []float32, weight float32) {
	for {
		boxes, changed := f.boxes(h), false
		high := boxes[(f.dims+1)*fanout:]
		for d, x := range position {
			if x < boxes[d*fanout+i] {
				boxes[d*fanout+i], changed = x, true
			}
			if x > high[d*fanout+i] {
				high[d*fanout+i], changed = x, true
			}
		}
		if weight > boxes[f.dims*fanout+i] {
			boxes[f.dims*fanout+i], changed = weight, true
		}
		parent := f.node(h).parent
		if !changed || parent == none {
			return
		}
		h, i = parent, f.node(parent).indexOf(h)
	}
}

// inside reports whether a point touches no side of child i's box, which then stays
// tight without it.
func (f *Forest) inside(h handle, i int, position []float32, weight float32) bool {
	boxes := f.boxes(h)
	for d, x := range position {
		if x == boxes[d*fanout+i] || x == boxes[(f.dims+1+d)*fanout+i] {
			return false
		}
	}
	return weight < boxes[f.dims*fanout+i]
}

// refit makes child i's box, and those above it, tight.
func (f *Forest) refit(h handle, i int) {
	for f.fit(h, i) && f.node(h).parent != none {
		parent := f.node(h).parent
		h, i = parent, f.node(parent).indexOf(h)
	}
}

// fit makes child i's box tight, and reports whether that changed it.
func (f *Forest) fit(h handle, i int) (changed bool) {
	n, boxes := f.node(h), f.boxes(h)
	set := func(row int, x float32) {
		changed = changed || boxes[row*fanout+i] != x
		boxes[row*fanout+i] = x
	}
	if n.height > 0 {
		inner, count := f.boxes(n.kids[i]), int(f.node(n.kids[i]).count)
		for row := range 2*f.dims + 1 {
			if low, high := extent(inner[row*fanout:], count, 0); row < f.dims {
				set(row, low)
			} else {
				set(row, high)
			}
		}
		return changed
	}
	tiles := f.tiles(n.kids[i])
	for row := range f.dims + 1 {
		if low, high := extent(tiles[row*simd.Lanes:], int(n.sizes[i]), simd.TileSize(f.dims)); row < f.dims {
			set(row, low)
			set(f.dims+1+row, high)
		} else {
			set(row, high)
		}
	}
	return changed
}

// extent returns the least and greatest of count values, which lie in rows of 16
// that are stride apart. It compares integers, as that needs no branch.
func extent(rows []float32, count, stride int) (low, high float32) {
	least, most := ordinal(rows[0]), ordinal(rows[0])
	for at := 0; count > 0; at, count = at+stride, count-simd.Lanes {
		for _, x := range rows[at : at+min(count, simd.Lanes)] {
			least, most = min(least, ordinal(x)), max(most, ordinal(x))
		}
	}
	return fromOrdinal(least), fromOrdinal(most)
}

// ordinal maps floats to integers in the same order.
func ordinal(x float32) int32 { return flip(int32(math.Float32bits(x))) }

func fromOrdinal(i int32) float32 { return math.Float32frombits(uint32(flip(i))) }

func flip(i int32) int32 { return i ^ i>>31&math.MaxInt32 }
