package jit

import (
	"encoding/binary"

	"github.com/orrery/orrery/kernels/formula"
	"github.com/orrery/orrery/kernels/internal/plan"
)

// neon writes AArch64. The frame is at X0, the constants are at X1, X2 counts the steps, and X3, V30 and V31 are scratch.
type neon struct {
	registers shape
	text      []byte
}

func newNEON(single bool) machine {
	if single {
		return &neon{registers: shape{width: 1, group: 1, values: 24, scalars: 6}}
	}
	return &neon{registers: shape{width: 2, group: 4, values: 7, scalars: 2}}
}

// The comparisons are FCMGT and FCMGE, so their operands change places.
var neonOpcodes = map[formula.Op]uint32{
	formula.Add: 0x4e60d400, formula.Sub: 0x4ee0d400, formula.Mul: 0x6e60dc00, formula.Div: 0x6e60fc00,
	formula.Sqrt: 0x6ee1f800, formula.Floor: 0x4e619800, formula.ToNumber: 0x4e61d800,
	formula.Less: 0x6ee0e400, formula.LessOrEqual: 0x6e60e400, formula.Equal: 0x4e60e400,
	formula.And: 0x4e201c00, formula.Or: 0x4ea01c00, formula.Xor: 0x6e201c00, formula.AddWords: 0x4ee08400,
}

const (
	neonLoadQ, neonStoreQ = 0x3dc00000, 0x3d800000
	neonLoadD, neonStoreD = 0xfd400000, 0xfd000000
	neonDUP, neonBSL      = 0x4e080400, 0x6e601c00
	neonSHL, neonUSHR     = 0x4f005400, 0x6f000400
	neonXTN, neonUMULL    = 0x0ea12800, 0x2ea0c000
	neonUMAXV, neonFMOV   = 0x6eb0a800, 0x1e260000
	neonAddPages, neonB   = 0x91400000, 0x14000000
)

func (m *neon) shape() shape                           { return m.registers }
func (m *neon) fit(*plan.Plan)                         {}
func (m *neon) here() int                              { return len(m.text) }
func (m *neon) has(op formula.Op) bool                 { return op == formula.ToNumber }
func (m *neon) direct(*instruction, int, [4]bool) bool { return false }

func (m *neon) emit(code uint32, to, first, second int) {
	m.text = binary.LittleEndian.AppendUint32(m.text, code|uint32(second<<16|first<<5|to))
}

// transfer loads or stores so many bytes at an offset from a base register.
func (m *neon) transfer(code uint32, bytes, register, base, offset int) {
	if offset/bytes >= 4096 {
		m.emit(neonAddPages|uint32(offset>>12)<<10, 3, base, 0)
		base, offset = 3, offset&4095
	}
	m.emit(code|uint32(offset/bytes)<<10, register, base, 0)
}

func (m *neon) move(single, vector uint32, registers place, slot int) {
	s := m.registers
	if s.width == 1 {
		vector = single
	}
	for v := range s.group {
		m.transfer(vector, 8*s.width, s.register(registers, v), 0, s.offset(slot, v))
	}
}

func (m *neon) load(to, from place) {
	if from.kind == inFrame {
		m.move(neonLoadD, neonLoadQ, to, from.index)
		return
	}
	register := m.registers.register(to, 0)
	m.transfer(neonLoadD, 8, register, 1, 8*from.index)
	if m.registers.width > 1 {
		m.emit(neonDUP, register, register, 0)
	}
}

func (m *neon) store(slot int, from place) { m.move(neonStoreD, neonStoreQ, from, slot) }

func (m *neon) operate(in *instruction, result place, args [4]place) {
	s := m.registers
	for v := range s.group {
		to, a, b, c := s.register(result, v), s.register(args[0], v), s.register(args[1], v), s.register(args[2], v)
		switch op := in.node.Op; {
		case op == formula.Select:
			m.emit(neonOpcodes[formula.Or], 31, a, a)
			m.emit(neonBSL, 31, b, c)
			m.emit(neonOpcodes[formula.Or], to, 31, 31)
		case op == formula.MulHalves:
			m.emit(neonXTN, 30, a, 0)
			m.emit(neonXTN, 31, b, 0)
			m.emit(neonUMULL, to, 30, 31)
		case op == formula.ShiftLeft:
			m.emit(neonSHL, to, a, 64+int(in.node.Word))
		case op == formula.ShiftRight:
			m.emit(neonUSHR, to, a, 128-int(in.node.Word))
		case op.Compares():
			m.emit(neonOpcodes[op], to, b, a)
		case len(in.args) == 1:
			m.emit(neonOpcodes[op], to, a, 0)
		default:
			m.emit(neonOpcodes[op], to, a, b)
		}
	}
}

func (m *neon) leaveUnless(slot int) func() {
	m.load(place{inValueRegisters, 0}, place{inFrame, slot})
	for v := 1; v < m.registers.group; v++ {
		m.emit(neonOpcodes[formula.Or], 0, 0, v)
	}
	m.emit(neonUMAXV, 0, 0, 0)
	m.emit(neonFMOV, 3, 0, 0)
	m.emit(0x35000043, 0, 0, 0) // CBNZ W3, past the next
	at := m.here()
	m.jump(at)
	return func() { binary.LittleEndian.PutUint32(m.text[at:], neonB|uint32(m.here()-at)/4) }
}

func (m *neon) jump(to int) { m.emit(neonB|uint32((to-m.here())/4)&(1<<26-1), 0, 0, 0) }

func (m *neon) finish(step int) []byte {
	m.emit(0xf1000442, 0, 0, 0) // SUBS X2, X2, #1
	m.emit(0x54000040, 0, 0, 0) // B.EQ past the next
	m.jump(step)
	m.emit(0xd65f03c0, 0, 0, 0) // RET
	return m.text
}
