package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	anyDims = 0
	maxDims = 64
)

// kernel is a family of gravity loops: unrolled for a number of dimensions, or
// with an inner loop over any.
type kernel struct {
	unit
	dims int
}

func (k kernel) function(name, signature string) {
	if k.dims == anyDims {
		name += "Any"
	}
	function(name+k.name, signature)
}

// query is the parameter of that name: in registers if dims is known.
type query struct {
	kernel
	start, end reg.Register
	held       []reg.VecVirtual
	eps        reg.VecVirtual
}

func (k kernel) query() *query {
	q := &query{kernel: k, eps: k.scalar("eps")}
	q.start, q.end = extent("query")
	for d := range k.dims {
		q.held = append(q.held, k.broadcast(float(q.start, d)))
	}
	return q
}

// each emits step for every dimension. The step finds its row of each cursor as
// row i; afterwards the cursors have moved past all the dimensions.
func (q *query) each(label string, step func(coordinate reg.VecVirtual, i int), cursors ...reg.Register) {
	advance := func(rows int) {
		for _, cursor := range cursors {
			add(cursor, rows*rowBytes)
		}
	}
	if q.dims != anyDims {
		for d, coordinate := range q.held {
			step(coordinate, d)
		}
		advance(q.dims)
		return
	}
	next := copyOf(q.start)
	build.Label(label)
	step(q.broadcast(float(next, 0)), 0)
	advance(1)
	add(next, 4)
	repeatUntil(next, q.end, label)
}

// softened returns a row of eps, to which squared distances are added.
func (q *query) softened() row {
	r := q.row()
	for _, v := range r {
		build.VMOVAPS(q.eps, v)
	}
	return r
}

// radii returns r for the tile at a cursor, which it leaves at the weights.
func (q *query) radii(tile reg.Register, streaming bool) row {
	r := q.softened()
	q.each("radius", func(coordinate reg.VecVirtual, i int) {
		if streaming {
			build.PREFETCHT0(at(tile, i, 0).Offset(ahead))
		}
		for part := range r {
			diff := q.vector()
			build.VSUBPS(at(tile, i, part), coordinate, diff)
			build.VMULPS(diff, diff, diff)
			build.VADDPS(diff, r[part], r[part])
		}
	}, tile)
	if streaming {
		build.PREFETCHT0(at(tile, 0, 0).Offset(ahead))
	}
	return r
}

// weigh replaces r with w/r, and moves the cursor past the weights.
func (q *query) weigh(tile reg.Register, r row) {
	for part := range r {
		w := q.vector()
		build.VMOVUPS(at(tile, 0, part), w)
		build.VDIVPS(r[part], w, r[part])
	}
	add(tile, rowBytes)
}

func (k kernel) scan() {
	k.function("scan", "(tiles, query []float32, eps, floor float32, scores *[16]float32) (tile int, mask uint32)")
	q, floor := k.query(), k.scalar("floor")
	tile, end := extent("tiles")
	number := build.GP64()
	build.MOVQ(operand.I32(-1), number)
	build.Label("tile")
	build.INCQ(number)
	wake(tile)
	scores := q.radii(tile, true)
	q.weigh(tile, scores)
	mask := k.above(scores, floor).As32()
	build.TESTL(mask, mask)
	build.JNZ(operand.LabelRef("done"))
	repeatUntil(tile, end, "tile")
	build.Label("done")
	scores.store(build.Load(build.Param("scores"), build.GP64()))
	build.Store(number, build.Return("tile"))
	build.Store(mask, build.Return("mask"))
	finish()
}

func (k kernel) score() {
	k.function("score", "(tiles, query []float32, eps, floor float32, scores *[64]float32) (mask uint64)")
	q, floor := k.query(), k.scalar("floor")
	tile, end := extent("tiles")
	out, all := build.Load(build.Param("scores"), build.GP64()), build.GP64()
	build.XORQ(all, all)
	build.XORQ(reg.RCX, reg.RCX)
	build.Label("tile")
	scores := q.radii(tile, false)
	q.weigh(tile, scores)
	scores.store(out)
	mask := k.above(scores, floor)
	build.SHLQ(reg.CL, mask)
	build.ORQ(mask, all)
	add(reg.RCX, lanes)
	add(out, rowBytes)
	repeatUntil(tile, end, "tile")
	build.Store(all, build.Return("mask"))
	finish()
}

func (k kernel) bound() {
	k.function("bound", "(boxes, query []float32, eps, floor float32, bounds *[16]float32) (mask uint32)")
	q := k.query()
	low, high := base("boxes"), length("query")
	build.SHLQ(operand.U8(6), high)
	build.LEAQ(operand.Mem{Base: low, Index: high, Scale: 1, Disp: rowBytes}, high)
	r := q.softened()
	q.each("radius", func(coordinate reg.VecVirtual, i int) {
		for part := range r {
			gap := k.vector()
			build.VMAXPS(at(low, i, part), coordinate, gap)
			build.VMINPS(at(high, i, part), gap, gap)
			build.VSUBPS(coordinate, gap, gap)
			build.VMULPS(gap, gap, gap)
			build.VADDPS(gap, r[part], r[part])
		}
	}, low, high)
	q.weigh(low, r)
	r.store(build.Load(build.Param("bounds"), build.GP64()))
	build.Store(k.above(r, k.scalar("floor")).As32(), build.Return("mask"))
	finish()
}

func (k kernel) potential() {
	k.function("potential", "(tiles, query []float32, eps float32, sum *float32)")
	q, total := k.query(), k.zeros()
	tile, end := extent("tiles")
	build.Label("tile")
	r := q.radii(tile, true)
	for _, v := range r {
		build.VSQRTPS(v, v)
	}
	q.weigh(tile, r)
	for part := range r {
		build.VADDPS(r[part], total[part], total[part])
	}
	repeatUntil(tile, end, "tile")
	k.fold(total, float(build.Load(build.Param("sum"), build.GP64()), 0))
	finish()
}
