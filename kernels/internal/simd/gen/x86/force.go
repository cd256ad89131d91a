package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// force subtracts (q−x)·pull, which rounds as adding (x−q)·pull does and lets
// the subtraction read x from memory.
func (k kernel) force() {
	k.function("force", "(tiles, query []float32, eps float32, sums []float32)")
	if q := k.query(); k == (kernel{avx512, 8}) {
		q.forceInRegisters()
	} else {
		q.forceOnStack()
	}
	finish()
}

// pull returns w/(r·√r) for the tile at a cursor, and moves it to the next.
func (q *query) pull(tile reg.Register) row {
	wake(tile)
	r := q.radii(tile, true)
	for _, v := range r {
		root := q.vector()
		build.VSQRTPS(v, root)
		build.VMULPS(root, v, v)
	}
	q.weigh(tile, r)
	return r
}

func (q *query) term(coordinate reg.VecVirtual, x operand.Mem, pull reg.VecVirtual) reg.VecVirtual {
	term := q.vector()
	build.VSUBPS(x, coordinate, term)
	build.VMULPS(pull, term, term)
	return term
}

// forceInRegisters adds up each tile while the next one's root and division,
// which take long, are under way.
func (q *query) forceInRegisters() {
	totals := make([]row, q.dims)
	for d := range totals {
		totals[d] = q.zeros()
	}
	tile, end := extent("tiles")
	behind, ready := copyOf(tile), q.pull(tile)[0]
	accumulate := func() {
		q.each("sum", func(coordinate reg.VecVirtual, d int) {
			build.VSUBPS(q.term(coordinate, at(behind, d, 0), ready), totals[d][0], totals[d][0])
		}, behind)
		add(behind, rowBytes)
	}
	build.JMP(operand.LabelRef("test"))
	build.Label("tile")
	next := q.pull(tile)[0]
	accumulate()
	build.VMOVAPS(next, ready)
	build.Label("test")
	repeatUntil(tile, end, "tile")
	accumulate()
	sums := base("sums")
	for d, total := range totals {
		q.fold(total, float(sums, d))
	}
}

func (q *query) forceOnStack() {
	totals := build.GP64()
	build.LEAQ(build.AllocLocal((maxDims+1)*rowBytes).Offset(rowBytes-1), totals)
	build.ANDQ(operand.I8(-rowBytes), totals)
	zero, total := q.zeros(), copyOf(totals)
	q.eachSum("clear", func(reg.Register) {
		zero.store(total)
		add(total, rowBytes)
	})

	tile, end := extent("tiles")
	build.Label("tile")
	again := copyOf(tile)
	pull := q.pull(tile)
	build.MOVQ(totals, total)
	q.each("sum", func(coordinate reg.VecVirtual, i int) {
		for part := range pull {
			term, sum := q.term(coordinate, at(again, i, part), pull[part]), q.vector()
			build.VMOVAPS(at(total, i, part), sum)
			build.VSUBPS(term, sum, sum)
			build.VMOVAPS(sum, at(total, i, part))
		}
	}, again, total)
	repeatUntil(tile, end, "tile")

	q.eachSum("fold", func(sum reg.Register) {
		r := q.row()
		for part := range r {
			build.VMOVAPS(at(totals, 0, part), r[part])
		}
		q.fold(r, float(sum, 0))
		add(totals, rowBytes)
	})
}

// eachSum emits a loop over the parameter sums.
func (*query) eachSum(label string, step func(sum reg.Register)) {
	sum, end := extent("sums")
	build.Label(label)
	step(sum)
	add(sum, 4)
	repeatUntil(sum, end, label)
}
