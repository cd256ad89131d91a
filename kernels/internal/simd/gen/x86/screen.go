package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// screen tests w > bar·r for four queries with fused arithmetic and no division,
// in two thirds of a scan's instructions.
func (k kernel) screen() {
	const count = 4
	k.function("screen", "(tiles, queries []float32, eps float32, bars *[4]float32) (tile int, mask uint32)")
	tile, end := extent("tiles")
	queries, size := base("queries"), length("queries") // of one query, in bytes
	bars, eps, number := build.Load(build.Param("bars"), build.GP64()), k.scalar("eps"), build.GP64()
	build.MOVQ(operand.I32(-1), number)
	build.Label("tile")
	build.INCQ(number)
	r := make([]row, count)
	for q := range r {
		r[q] = (&query{kernel: k, eps: eps}).softened()
	}

	step := func(i int, coordinate func(q int) operand.Mem) {
		build.PREFETCHT0(at(tile, i, 0).Offset(ahead))
		x := k.row()
		for part := range x {
			build.VMOVUPS(at(tile, i, part), x[part])
		}
		for q := range r {
			for part, diff := range k.minus(x, coordinate(q)) {
				build.VFMADD231PS(diff, diff, r[q][part])
			}
		}
	}
	if k.dims == anyDims {
		first, third, stop := copyOf(queries), build.GP64(), build.GP64()
		build.LEAQ(operand.Mem{Base: first, Index: size, Scale: 2}, third)
		build.LEAQ(operand.Mem{Base: first, Index: size, Scale: 1}, stop)
		build.Label("radius")
		step(0, func(q int) operand.Mem {
			m := operand.Mem{Base: []reg.Register{first, third}[q/2]}
			if q%2 == 1 {
				return m.Idx(size, 1)
			}
			return m
		})
		add(tile, rowBytes)
		add(first, 4)
		add(third, 4)
		repeatUntil(first, stop, "radius")
	}
	for d := range k.dims {
		step(d, func(q int) operand.Mem { return float(queries, q*k.dims+d) })
	}

	// bar·r − w is negative for a lane that passes; its sign is all that counts.
	build.PREFETCHT0(at(tile, k.dims, 0).Offset(ahead))
	for q := range r {
		bar := k.broadcast(float(bars, q))
		for part := range r[q] {
			build.VFMSUB213PS(at(tile, k.dims, part), bar, r[q][part])
		}
	}
	add(tile, (k.dims+1)*rowBytes)
	mask := k.signs(r...)
	build.TESTL(mask, mask)
	build.JNZ(operand.LabelRef("done"))
	repeatUntil(tile, end, "tile")
	build.Label("done")
	build.XORL(mask, mask)
	for q := count - 1; q >= 0; q-- {
		build.NEGL(k.signs(r[q])) // carries if any is set
		build.ADCL(mask, mask)
	}
	build.Store(number, build.Return("tile"))
	build.Store(mask, build.Return("mask"))
	finish()
}

// minus returns x − scalar. AVX-512 broadcasts within the instruction.
func (u unit) minus(x row, scalar operand.Mem) row {
	out := u.row()
	if u == avx512 {
		build.VSUBPS_BCST(scalar, x[0], out[0])
		return out
	}
	build.VBROADCASTSS(scalar, out[1])
	build.VSUBPS(out[1], x[0], out[0])
	build.VSUBPS(out[1], x[1], out[1])
	return out
}

// signs returns a number that is zero unless some lane of the rows is negative.
func (u unit) signs(rows ...row) reg.GPVirtual {
	var all row
	for _, r := range rows {
		all = append(all, r...)
	}
	merged, mask := all[0], build.GP32()
	for _, v := range all[1:] {
		next := u.vector()
		build.VORPS(v, merged, next)
		merged = next
	}
	if u == avx512 {
		k := build.K()
		build.VPMOVD2M(merged, k)
		build.KMOVW(k, mask)
	} else {
		build.VMOVMSKPS(merged, mask)
	}
	return mask
}
