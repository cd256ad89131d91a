package simd

import "unsafe"

// Floats returns n zeros that start on a cache line, so that no row of a tile
// straddles two.
func Floats(n int) []float32 {
	const line = 64
	s := make([]float32, n)
	if address(s)%line != 0 {
		s = make([]float32, n+line/4)
		s = s[-address(s)%line/4:]
	}
	s = s[:n:n]
	preferHugePages(s)
	return s
}

func address(s []float32) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(s))) }
