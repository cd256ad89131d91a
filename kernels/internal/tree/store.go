package tree

import (
	"math/bits"

	"github.com/orrery/orrery/kernels/internal/simd"
)

// handle names a record of an arena: its page, then its place there.
type handle int32

const none handle = -1

const (
	pageBits = 12

	// largePage is 8 MiB of float32, most of which the system can back with huge
	// pages. They make a search of a million points a quarter faster.
	largePage = 2 << 20
)

// arena hands out zeroed records of float32 that never move. Each page adds a
// sixteenth until they make a large one, so a small forest is small and none copies.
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
		records := 1 + a.room/16
		if a.room*a.size >= largePage {
			records = largePage / a.size
		}
		records = min(records, 1<<pageBits)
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

// table is an endless array of zeros that grows a page at a time. Its pages match
// an arena's, so that a table by handle spends nothing on the gaps between them.
type table struct{ pages [][]uint32 }

func (t *table) get(i int) uint32 {
	page, at := i>>pageBits, i&(1<<pageBits-1)
	if page >= len(t.pages) || at >= len(t.pages[page]) {
		return 0
	}
	return t.pages[page][at]
}

func (t *table) set(i int, value uint32) {
	page, at := i>>pageBits, i&(1<<pageBits-1)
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
