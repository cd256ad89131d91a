package main

import (
	"fmt"
	"strings"
)

// op is a NEON instruction on four float32. Go's assembler knows none of these,
// so they are written as words.
type op struct {
	name string
	code uint32
}

var (
	fadd  = op{"fadd", 0x4e20d400}
	faddp = op{"faddp", 0x6e20d400}
	fsub  = op{"fsub", 0x4ea0d400}
	fmul  = op{"fmul", 0x6e20dc00}
	fdiv  = op{"fdiv", 0x6e20fc00}
	fmax  = op{"fmax", 0x4e20f400}
	fmin  = op{"fmin", 0x4ea0f400}
	fcmgt = op{"fcmgt", 0x6ea0e400}
	fsqrt = op{"fsqrt", 0x6ea1f800}
)

// row is 16 lanes in four registers, which may all be one.
type row [4]uint32

func rowAt(v uint32) row { return row{v, v + 1, v + 2, v + 3} }
func splat(v uint32) row { return row{v, v, v, v} }

func (r row) String() string {
	return fmt.Sprintf("[V%d.S4, V%d.S4, V%d.S4, V%d.S4]", r[0], r[1], r[2], r[3])
}

// file collects the assembly and its Go declarations.
type file struct{ text, stubs strings.Builder }

func (f *file) line(format string, args ...any) { fmt.Fprintf(&f.text, "\t"+format+"\n", args...) }
func (f *file) label(name string)               { fmt.Fprintf(&f.text, "\n%s:\n", name) }

func (f *file) function(name, signature string, argBytes int) {
	fmt.Fprintf(&f.stubs, "\n//go:noescape\nfunc %s%s\n", name, signature)
	fmt.Fprintf(&f.text, "\n// func %s%s\nTEXT ·%s(SB), NOSPLIT, $0-%d\n", name, signature, name, argBytes)
}

func (f *file) one(o op, d, n, m uint32) {
	f.line("WORD $%#08x // %s v%d.4s, v%d.4s, v%d.4s", o.code|m<<16|n<<5|d, o.name, d, n, m)
}

// do emits d = n op m.
func (f *file) do(o op, d, n, m row) {
	for i := range d {
		f.one(o, d[i], n[i], m[i])
	}
}

func (f *file) root(d, n row) {
	for i := range d {
		f.line("WORD $%#08x // %s v%d.4s, v%d.4s", fsqrt.code|n[i]<<5|d[i], fsqrt.name, d[i], n[i])
	}
}

// bitwise emits one of the assembler's own logical instructions.
func (f *file) bitwise(name string, d, n, m row) {
	for i := range d {
		f.line("%s V%d.B16, V%d.B16, V%d.B16", name, m[i], n[i], d[i])
	}
}

func (f *file) zero(r row) { f.bitwise("VEOR", r, r, r) }

// load and store move their cursor to the next row.
func (f *file) load(r row, cursor string)  { f.line("VLD1.P 64(%s), %v", cursor, r) }
func (f *file) store(r row, cursor string) { f.line("VST1.P %v, 64(%s)", r, cursor) }

// extent loads the start and end of a parameter that is a slice of float32.
func (f *file) extent(name string, offset int, start, end string) {
	f.line("MOVD %s_base+%d(FP), %s", name, offset, start)
	f.line("MOVD %s_len+%d(FP), %s", name, offset+8, end)
	f.line("ADD %s<<2, %s, %s", end, start, end)
}

func (f *file) broadcast(r row, param string) {
	f.line("FMOVS %s(FP), F%d", param, r[0])
	f.line("VDUP V%d.S[0], V%d.S4", r[0], r[0])
}

func (f *file) repeatUntil(cursor, end, label string) {
	f.line("CMP %s, %s", end, cursor)
	f.line("BLO %s", label)
}
