package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// dots takes four vectors at a time, as one chain of adds would wait on itself.
func (u unit) dots() {
	function("dots"+u.name, "(rows, query, dots []float32)")
	vector, size := base("rows"), length("query")
	build.SHLQ(operand.U8(2), size)
	query, queryEnd := extent("query")
	out, left := base("dots"), length("dots")

	group := func(label, after string, count int) {
		build.Label(label)
		build.CMPQ(left, operand.U8(uint8(count)))
		build.JB(operand.LabelRef(after))
		cursors, totals := make([]reg.Register, count), make([]row, count)
		for i := range count {
			cursors[i], totals[i] = copyOf(vector), u.zeros()
			build.ADDQ(size, vector)
		}
		next, coming := copyOf(query), copyOf(vector)
		build.Label(label + "Row")
		for part := range u.parts {
			q := u.vector()
			build.VMOVUPS(at(next, 0, part), q)
			for i, cursor := range cursors {
				product := u.vector()
				build.VMULPS(at(cursor, 0, part), q, product)
				build.VADDPS(product, totals[i][part], totals[i][part])
			}
		}
		for i, cursor := range cursors {
			build.PREFETCHT0(at(coming, i, 0))
			add(cursor, rowBytes)
		}
		add(coming, count*rowBytes)
		add(next, rowBytes)
		repeatUntil(next, queryEnd, label+"Row")
		for i, total := range totals {
			u.fold(total, float(out, i))
		}
		add(out, 4*count)
		add(left, -count)
		build.JMP(operand.LabelRef(label))
	}
	group("four", "one", 4)
	group("one", "done", 1)
	build.Label("done")
	finish()
}

// read is the roofline. It takes the quarters of the data side by side, which is
// the fastest way that we have found to get it from memory.
func (u unit) read() {
	const streams = 4
	function("read"+u.name, "(rows []float32, parity *[16]float32)")
	next, end := extent("rows")
	quarter, all := length("rows"), u.zeros()
	build.ANDQ(operand.I8(-streams*lanes), quarter) // floats of all, and so bytes of each
	cursors := make([]reg.Register, streams)
	for i := range cursors {
		cursors[i] = copyOf(next)
		build.ADDQ(quarter, next)
	}
	loop := func(label string, end reg.Register, cursors ...reg.Register) {
		build.JMP(operand.LabelRef(label + "Test"))
		build.Label(label)
		for _, cursor := range cursors {
			build.PREFETCHT0(at(cursor, 0, 0).Offset(ahead / streams))
			for part, v := range all {
				build.VXORPS(at(cursor, 0, part), v, v)
			}
			add(cursor, rowBytes)
		}
		build.Label(label + "Test")
		repeatUntil(cursors[len(cursors)-1], end, label)
	}
	loop("quarters", next, cursors...)
	loop("rest", end, next)
	all.store(build.Load(build.Param("parity"), build.GP64()))
	finish()
}

// wake touches the first quarter of the third page on while a cursor crosses its
// own, so that the processor's prefetcher works on several pages at once.
func wake(cursor reg.Register) {
	const page = 4096
	start, offset := copyOf(cursor), copyOf(cursor)
	build.ANDQ(operand.I32(-page), start)
	build.ANDQ(operand.I32(page-1), offset)
	build.SHRQ(operand.U8(2), offset)
	for line := range 3 {
		build.PREFETCHT1(operand.Mem{Base: start, Index: offset, Scale: 1, Disp: 3*page + line*rowBytes})
	}
}

func prefetch() {
	build.TEXT("Prefetch", build.NOSPLIT, "func(rows []float32)")
	build.Doc("Prefetch starts to bring rows into the cache.")
	build.Pragma("noescape")
	next, end := extent("rows")
	build.Label("row")
	build.PREFETCHT0(at(next, 0, 0))
	add(next, rowBytes)
	repeatUntil(next, end, "row")
	build.RET()
}
