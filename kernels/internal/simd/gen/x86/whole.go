package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

func shortDot() {
	function("shortDotAVX2", "(a, b []int16) int32")
	a, end, b := base("a"), length("a"), base("b")
	build.LEAQ(operand.Mem{Base: a, Index: end, Scale: 2}, end)
	totals := avx2.zeros()
	build.Label("row")
	for part, total := range totals {
		pairs := build.YMM()
		build.VMOVDQU(at(a, 0, part), pairs)
		build.VPMADDWD(at(b, 0, part), pairs, pairs)
		build.VPADDD(pairs, total, total)
	}
	add(a, rowBytes)
	add(b, rowBytes)
	repeatUntil(a, end, "row")
	x, upper, sum := totals[0].AsX(), build.XMM(), build.GP32()
	build.VPADDD(totals[1], totals[0], totals[0])
	build.VEXTRACTI128(operand.U8(1), totals[0], upper)
	build.VPADDD(upper, x, x)
	build.VPHADDD(x, x, x)
	build.VPHADDD(x, x, x)
	build.VMOVD(x, sum)
	build.Store(sum, build.ReturnIndex(0))
	finish()
}

// lookup holds each table in a register, where one shuffle looks up 32 half bytes.
func lookup() {
	const tile, rowsAtOnce = 32, 4
	function("lookupAVX2", "(tiles, tables []byte, middle, scale float32, out []float32)")
	next, tables, tablesEnd := base("tiles"), base("tables"), length("tables")
	build.ADDQ(tables, tablesEnd)
	out, outEnd := extent("out")
	middle, scale, lowBits, fifteen := avx2.scalar("middle"), avx2.scalar("scale"), build.YMM(), build.GP32()
	build.MOVL(operand.U32(15), fifteen)
	build.VMOVD(fifteen, lowBits.AsX())
	build.VPBROADCASTB(lowBits.AsX(), lowBits)

	build.Label("tile")
	table, sums := copyOf(tables), avx2.zeros()
	build.Label("rows")
	bytes, wide := build.YMM(), build.YMM()
	build.VPXOR(bytes, bytes, bytes)
	for r := range rowsAtOnce {
		halves := avx2.row()
		build.VMOVDQU(operand.Mem{Base: next, Disp: r * tile}, halves[0])
		build.VPSRLW(operand.U8(4), halves[0], halves[1])
		for h, half := range halves {
			found := build.YMM()
			build.VBROADCASTI128(operand.Mem{Base: table, Disp: 32*r + 16*h}, found)
			build.VPAND(lowBits, half, half)
			build.VPSHUFB(half, found, found)
			build.VPADDB(found, bytes, bytes)
		}
	}
	for part, sum := range sums {
		build.PREFETCHT0(operand.Mem{Base: next, Disp: ahead + part*rowBytes})
		if part == 1 {
			build.VEXTRACTI128(operand.U8(1), bytes, bytes.AsX())
		}
		build.VPMOVZXBW(bytes.AsX(), wide)
		build.VPADDW(wide, sum, sum)
	}
	add(next, rowsAtOnce*tile)
	add(table, rowsAtOnce*32)
	repeatUntil(table, tablesEnd, "rows")

	for quarter := range 4 {
		sum := sums[quarter/2]
		if quarter%2 == 1 {
			build.VEXTRACTI128(operand.U8(1), sum, sum.AsX())
		}
		build.VPMOVZXWD(sum.AsX(), wide)
		build.VCVTDQ2PS(wide, wide)
		build.VSUBPS(middle, wide, wide)
		build.VMULPS(scale, wide, wide)
		build.VMOVUPS(wide, float(out, 8*quarter))
	}
	add(out, 4*tile)
	repeatUntil(out, outEnd, "tile")
	finish()
}
