package simd

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

const hugePage = 2 << 20

// preferHugePages spares a scan most of its page-table walks.
func preferHugePages(s []float32) {
	if 4*len(s) < 2*hugePage {
		return
	}
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), 4*len(s))[-address(s)%hugePage:]
	_ = unix.Madvise(bytes[:len(bytes)/hugePage*hugePage], unix.MADV_HUGEPAGE) // only advice
}

// OwnedFloats is Floats for memory that is valid only while owner is reachable.
// A large block lies outside Go's heap, where it would entitle the collector to
// keep as much garbage again.
func OwnedFloats[T any](owner *T, n int) []float32 {
	if 4*n < 2*hugePage {
		return Floats(n)
	}
	bytes, err := unix.Mmap(-1, 0, 4*n, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		return Floats(n) // the heap may have room, and otherwise fails in the usual way
	}
	runtime.AddCleanup(owner, func(bytes []byte) { _ = unix.Munmap(bytes) }, bytes)
	s := unsafe.Slice((*float32)(unsafe.Pointer(&bytes[0])), n)
	preferHugePages(s)
	return s
}
