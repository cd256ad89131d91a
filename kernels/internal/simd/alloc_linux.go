package simd

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages spares a scan most of its page-table walks.
func preferHugePages(s []float32) {
	const huge = 2 << 20
	if 4*len(s) < 2*huge {
		return
	}
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), 4*len(s))[-address(s)%huge:]
	_ = unix.Madvise(bytes[:len(bytes)/huge*huge], unix.MADV_HUGEPAGE) // only advice
}
