package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	lanes    = 16
	rowBytes = 4 * lanes // also a cache line

	// ahead is how many bytes in front of a scan its prefetches run. The
	// processor's own prefetcher stops at the end of every 4 KiB page.
	ahead = 4096
)

// unit is a width of SIMD. A row of 16 lanes takes parts registers.
type unit struct {
	name  string
	parts int
}

var (
	avx2   = unit{"AVX2", 2}
	avx512 = unit{"AVX512", 1}
)

// row is 16 lanes in registers.
type row []reg.VecVirtual

func (u unit) vector() reg.VecVirtual {
	if u == avx512 {
		return build.ZMM()
	}
	return build.YMM()
}

func (u unit) row() row {
	r := make(row, u.parts)
	for i := range r {
		r[i] = u.vector()
	}
	return r
}

func (u unit) zeros() row {
	r := u.row()
	for _, v := range r {
		build.VXORPS(v, v, v)
	}
	return r
}

// at addresses one part of the i-th row after base.
func at(base reg.Register, i, part int) operand.Mem {
	return operand.Mem{Base: base, Disp: i*rowBytes + part*rowBytes/2}
}

func float(base reg.Register, i int) operand.Mem { return operand.Mem{Base: base, Disp: 4 * i} }

func (u unit) broadcast(from operand.Op) reg.VecVirtual {
	v := u.vector()
	build.VBROADCASTSS(from, v)
	return v
}

// scalar broadcasts a float32 parameter.
func (u unit) scalar(name string) reg.VecVirtual {
	param, err := build.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return u.broadcast(param.Addr)
}

func base(name string) reg.Register   { return build.Load(build.Param(name).Base(), build.GP64()) }
func length(name string) reg.Register { return build.Load(build.Param(name).Len(), build.GP64()) }

// extent returns the start and end of a parameter that is a slice of float32.
func extent(name string) (start, end reg.Register) {
	start, end = base(name), length(name)
	build.LEAQ(operand.Mem{Base: start, Index: end, Scale: 4}, end)
	return start, end
}

func copyOf(r reg.Register) reg.Register {
	c := build.GP64()
	build.MOVQ(r, c)
	return c
}

func add(r reg.Register, n int) { build.ADDQ(operand.I32(int32(n)), r) }

// repeatUntil jumps back to label while p is short of end.
func repeatUntil(p, end reg.Register, label string) {
	build.CMPQ(p, end)
	build.JB(operand.LabelRef(label))
}

// above returns a bit for each lane that is greater than floor.
func (u unit) above(r row, floor reg.VecVirtual) reg.GPVirtual {
	const less = operand.U8(1)
	mask := build.GP64()
	if u == avx512 {
		k := build.K()
		build.VCMPPS(less, r[0], floor, k)
		build.KMOVW(k, mask.As32())
		return mask
	}
	flags, upper := u.vector(), build.GP32()
	build.VCMPPS(less, r[0], floor, flags)
	build.VMOVMSKPS(flags, mask.As32())
	build.VCMPPS(less, r[1], floor, flags)
	build.VMOVMSKPS(flags, upper)
	build.SHLL(operand.U8(lanes/2), upper)
	build.ORL(upper, mask.As32())
	return mask
}

func (r row) store(to reg.Register) {
	for part, v := range r {
		build.VMOVUPS(v, at(to, 0, part))
	}
}

// fold adds the lanes by halves, 8, 4, 2 and 1, and stores the sum.
func (u unit) fold(r row, to operand.Mem) {
	y, x, upper := r[0].AsY(), r[0].AsX(), build.YMM()
	if u == avx512 {
		build.VEXTRACTF32X8(operand.U8(1), r[0], upper)
		build.VADDPS(upper, y, y)
		build.VEXTRACTF32X4(operand.U8(1), y, upper.AsX())
	} else {
		build.VADDPS(r[1], y, y)
		build.VEXTRACTF128(operand.U8(1), y, upper.AsX())
	}
	build.VADDPS(upper.AsX(), x, x)
	build.VMOVHLPS(x, x, upper.AsX())
	build.VADDPS(upper.AsX(), x, x)
	build.VMOVSHDUP(x, upper.AsX())
	build.VADDSS(upper.AsX(), x, x)
	build.VMOVSS(x, to)
}

func function(name, signature string) {
	build.TEXT(name, 0, "func"+signature)
	build.Pragma("noescape")
}

func finish() {
	build.VZEROUPPER()
	build.RET()
}
