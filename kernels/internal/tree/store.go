package tree

import (
	"math/bits"

	"github.com/orrery/orrery/kernels/internal/simd"
)

// handle names a record of an arena: its page, then its place there.
type handle int32

const none handle = -1

// pageBits keeps a page small enough that clearing it is no stall.
const pageBits = 8

// arena hands out zeroed records of float32 that never move. Each page adds a
// sixteenth, up to a limit, so a small forest is small and a large one never copies.
type arena struct {
	size  int // of a record, in whole cache lines
	pages [][]float32
	used  int // records of the last page
	room  int // records of all pages
	free  []handle
}

func (a *arena) at(h handle) []float32 {
	return a.pages[h>>pageBits][int(h&(1<<pageBits-1))*a.size:][:a.size]
}

func (a *arena) take() handle {
	if last := len(a.free) - 1; last >= 0 {
		h := a.free[last]
		a.free = a.free[:last]
		return h
	}
	if len(a.pages) == 0 || a.used*a.size == len(a.pages[len(a.pages)-1]) {
		records := min(1+a.room/16, 1<<pageBits)
		a.room += records
		a.pages, a.used = append(a.pages, simd.Floats(records*a.size)), 0
	}
	a.used++
	return handle((len(a.pages)-1)<<pageBits | (a.used - 1))
}

func (a *arena) release(h handle) {
	clear(a.at(h))
	a.free = append(a.free, h)
}

const tableBits = 13

// table is an endless array of zeros that grows a page at a time.
type table struct{ pages [][]uint32 }

func (t *table) get(i int) uint32 {
	page, at := i>>tableBits, i&(1<<tableBits-1)
	if page >= len(t.pages) || at >= len(t.pages[page]) {
		return 0
	}
	return t.pages[page][at]
}

func (t *table) set(i int, value uint32) {
	page, at := i>>tableBits, i&(1<<tableBits-1)
	if page >= len(t.pages) {
		t.pages = append(t.pages, make([][]uint32, page+1-len(t.pages))...)
	}
	if at >= len(t.pages[page]) {
		grown := make([]uint32, max(16, 1<<bits.Len(uint(at))))
		copy(grown, t.pages[page])
		t.pages[page] = grown
	}
	t.pages[page][at] = value
}
