package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// steps are instructions yet to be emitted, so that several can be interleaved.
type steps []func()

// interleave merges lists evenly, keeping the order of each.
func interleave(lists ...steps) (merged steps) {
	longest := 0
	for _, list := range lists {
		longest = max(longest, len(list))
	}
	for i := range longest {
		for _, list := range lists {
			merged = append(merged, list[i*len(list)/longest:(i+1)*len(list)/longest]...)
		}
	}
	return merged
}

func (s steps) emit() {
	for _, step := range s {
		step()
	}
}

// refinedRoot replaces r with its correctly rounded square root without using
// the divider: a 14-bit estimate, a coupled Newton step, and Markstein's
// correction by the exact residual. TestRefinedRoot tries every significand.
func refinedRoot(r, half reg.VecVirtual) steps {
	g, h, e := build.ZMM(), build.ZMM(), build.ZMM()
	return steps{
		func() { build.VRSQRT14PS(r, h) },
		func() { build.VMULPS(h, r, g); build.VMULPS(half, h, h) },
		func() { build.VMOVAPS(half, e); build.VFNMADD231PS(g, h, e) },
		func() { build.VFMADD231PS(g, e, g); build.VFMADD231PS(h, e, h) },
		func() { build.VFNMADD231PS(g, g, r) },
		func() { build.VFMADD213PS(g, h, r) },
	}
}

// fieldOfFour sums the potential at four anchors in eight dimensions. A root and
// a division keep the divider twice as long as the rest keeps the multipliers,
// so three of the four roots move to those. Each tile's roots are interleaved
// with the next one's distances.
func fieldOfFour() {
	const dims, count = 8, 4
	u := avx512
	function("fieldOfFour"+u.name, "(tiles, anchors []float32, eps float32, sums *[4]float32)")
	tile, end := extent("tiles")
	anchors, eps := base("anchors"), u.scalar("eps")
	half := u.broadcast(build.ConstData("half", operand.F32(0.5)))
	var totals, ready, next row
	for range count {
		totals, ready, next = append(totals, u.zeros()...), append(ready, u.vector()), append(next, u.vector())
	}

	distances := func(r row) (s steps) {
		for d := range dims {
			x := u.vector()
			s = append(s, func() { build.VMOVUPS(at(tile, d, 0), x) })
			for a := range r {
				s = append(s, func() {
					diff, sum := u.vector(), r[a]
					if d == 0 {
						sum = eps
					}
					build.VSUBPS_BCST(float(anchors, a*dims+d), x, diff)
					build.VMULPS(diff, diff, diff)
					build.VADDPS(diff, sum, r[a])
				})
			}
		}
		return s
	}
	// Each tile's quotients are added a turn later still, when they are ready.
	quotients := append(append(u.zeros(), u.zeros()...), append(u.zeros(), u.zeros()...)...)
	potentials := func() steps {
		w := u.vector()
		build.VMOVUPS(at(tile, -1, 0), w)
		var all steps
		for a, r := range ready {
			if a == 0 {
				all = append(all, func() { build.VSQRTPS(r, r) })
			} else {
				all = append(all, refinedRoot(r, half)...)
			}
			all = append(all, func() {
				build.VADDPS(quotients[a], totals[a], totals[a])
				build.VDIVPS(r, w, quotients[a])
			})
		}
		return all
	}

	distances(ready).emit()
	build.JMP(operand.LabelRef("test"))
	build.Label("tile")
	interleave(potentials(), distances(next)).emit()
	for a := range ready {
		build.VMOVAPS(next[a], ready[a])
	}
	build.Label("test")
	add(tile, (dims+1)*rowBytes)
	repeatUntil(tile, end, "tile")
	potentials().emit()
	sums := build.Load(build.Param("sums"), build.GP64())
	for a := range totals {
		build.VADDPS(quotients[a], totals[a], totals[a])
		u.fold(totals[a:a+1], float(sums, a))
	}
	finish()

	// The root alone, for its test.
	function("refinedRoots"+u.name, "(values *[16]float32)")
	values, r := build.Load(build.Param("values"), build.GP64()), u.row()
	build.VMOVUPS(at(values, 0, 0), r[0])
	refinedRoot(r[0], u.broadcast(operand.NewDataAddr(operand.NewStaticSymbol("half"), 0))).emit()
	r.store(values)
	finish()
}
