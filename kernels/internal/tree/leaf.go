package tree

import (
	"unsafe"

	"github.com/orrery/orrery/kernels/internal/simd"
)

// leafSize is the most points in a leaf, whose record is their ids and then
// their tiles.
const leafSize = 64

func (f *Forest) ids(leaf handle) *[leafSize]int32 {
	return (*[leafSize]int32)(unsafe.Pointer(&f.leaves.at(leaf)[0]))
}

func (f *Forest) tiles(leaf handle) []float32 { return f.leaves.at(leaf)[leafSize:] }

func (f *Forest) weight(leaf handle, slot int) *float32 {
	return &f.tiles(leaf)[simd.Offset(slot, f.dims)+f.dims*simd.Lanes]
}

func (f *Forest) parentOfLeaf(leaf handle) (twig handle, i int) {
	twig = handle(f.twigs.get(int(leaf)))
	return twig, f.node(twig).indexOf(leaf)
}

func (f *Forest) put(leaf handle, slot, id int, position []float32, weight float32) {
	simd.Store(f.tiles(leaf), slot, position, weight)
	f.ids(leaf)[slot] = int32(id)
	f.places.set(id, uint32(leaf)*leafSize+uint32(slot)+1)
}
