// Command x86 writes the AVX2 and AVX-512 loops of package simd.
package main

import "github.com/mmcloughlin/avo/build"

func main() {
	for _, u := range []unit{avx2, avx512} {
		for _, dims := range []int{8, anyDims} {
			k := kernel{u, dims}
			k.scan()
			k.screen()
			k.score()
			k.bound()
			k.force()
			k.potential()
		}
		u.dots()
		u.read()
	}
	fieldOfFour()
	shortDot()
	lookup()
	prefetch()
	build.Generate()
}
