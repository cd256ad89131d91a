package jit

import (
	"encoding/binary"

	"github.com/orrery/orrery/kernels/formula"
	"github.com/orrery/orrery/kernels/internal/plan"
)

// x86 writes AVX2 or AVX-512. The frame is at RDI, the constants are at RSI, and RCX counts the steps.
type x86 struct {
	registers shape
	wide      bool // AVX-512
	text      []byte
}

func newX86(wide, single bool) machine {
	switch {
	case single:
		return &x86{registers: shape{width: 1, group: 1, values: 12, scalars: 4}}
	case wide:
		return &x86{registers: shape{width: 8, group: 4, values: 7, scalars: 4, fusesComparison: true}, wide: true}
	}
	return &x86{registers: shape{width: 4, group: 3, values: 5, scalars: 1}}
}

func (m *x86) fit(p *plan.Plan) {
	if m.wide && mostlyWaits(p) {
		m.registers.group, m.registers.values, m.registers.scalars = 6, 5, 2
	}
}

// An opcode has its prefix (1 for 66, 2 for F3, 3 for F2) and its map (1 for 0F, 2 for 0F38, 3 for 0F3A).
type opcode struct{ prefix, table, code byte }

var x86Opcodes = map[formula.Op]opcode{
	formula.Add: {1, 1, 0x58}, formula.Sub: {1, 1, 0x5c}, formula.Mul: {1, 1, 0x59}, formula.Div: {1, 1, 0x5e},
	formula.Min: {1, 1, 0x5d}, formula.Max: {1, 1, 0x5f}, formula.Sqrt: {1, 1, 0x51},
	formula.And: {1, 1, 0x54}, formula.Or: {1, 1, 0x56}, formula.Xor: {1, 1, 0x57},
	formula.AddWords: {1, 1, 0xd4}, formula.MulHalves: {1, 1, 0xf4},
	formula.MulWords: {1, 2, 0x40}, formula.Scale: {1, 2, 0x2c}, formula.ToNumber: {2, 1, 0xe6},
}

var (
	vmovupdLoad, vmovupdStore = opcode{1, 1, 0x10}, opcode{1, 1, 0x11}
	vmovddup, vmovsdStore     = opcode{3, 1, 0x12}, opcode{3, 1, 0x11}
	vbroadcastsd              = opcode{1, 2, 0x19}
	vroundpd, vshiftq, vcmppd = opcode{1, 3, 0x09}, opcode{1, 1, 0x73}, opcode{1, 1, 0xc2}
	vblendvpd, vblendmpd      = opcode{1, 3, 0x4b}, opcode{1, 2, 0x65}
	vpmovm2q, vpmovq2m        = opcode{2, 2, 0x38}, opcode{2, 2, 0x39}
	vptest                    = opcode{1, 2, 0x17}
)

// The predicates of VCMPPD: as written, and with the operands exchanged.
var predicates = map[formula.Op][2]byte{formula.Equal: {0, 0}, formula.Less: {1, 14}, formula.LessOrEqual: {2, 13}}

const (
	negatedPredicate = 4
	zeroing          = 0x80 // with a mask, clears the lanes that it leaves out
	roundDown        = 9
	rsi, rdi         = 6, 7
)

func (m *x86) shape() shape { return m.registers }
func (m *x86) here() int    { return len(m.text) }

func (m *x86) has(op formula.Op) bool {
	return op == formula.Min || op == formula.Max || m.wide && x86Opcodes[op] != opcode{}
}

func (m *x86) direct(in *instruction, position int, inFrame [4]bool) bool {
	op := in.node.Op
	switch {
	case m.registers.width == 1 || op == formula.ShiftLeft || op == formula.ShiftRight:
		return false
	case in.zeroed && position == 2:
		return false
	case in.comparison != 0 || op.Commutes() || op.Compares():
		return position%2 == 1 || !inFrame[position+1]
	case op == formula.Select:
		return position == 1
	}
	return position == len(in.args)-1
}

// operand is a register, or else an offset from a base register.
type operand struct{ register, base, offset int }

func (m *x86) operand(p place, vector int) operand {
	switch p.kind {
	case inFrame:
		return operand{base: rdi, offset: m.registers.offset(p.index, vector)}
	case inConstants:
		return operand{base: rsi, offset: 8 * p.index}
	}
	return operand{register: m.registers.register(p, vector)}
}

// emit writes one instruction with a VEX or an EVEX prefix. The mask is the number of an AVX-512 mask register.
func (m *x86) emit(op opcode, reg, second int, rm operand, mask int, immediate ...byte) {
	inverted := func(register, bit int) byte { return byte(^register >> bit & 1) }
	head := inverted(reg, 3)<<7 | inverted(rm.register, 4)<<6 | inverted(rm.register, 3)<<5 | op.table
	tail := byte(^second&15)<<3 | op.prefix
	switch {
	case m.wide:
		m.text = append(m.text, 0x62, head|inverted(reg, 4)<<4, 0x84|tail, 0x40|inverted(second, 4)<<3|byte(mask))
	case m.registers.width == 1:
		m.text = append(m.text, 0xc4, head, tail)
	default:
		m.text = append(m.text, 0xc4, head, tail|4)
	}
	if modRM := byte(reg&7) << 3; rm.base == 0 {
		m.text = append(m.text, op.code, 0xc0|modRM|byte(rm.register&7))
	} else if short := rm.offset / 64; m.wide && rm.base == rdi && short < 128 { // EVEX counts a short offset in vectors
		m.text = append(m.text, op.code, 0x40|modRM|byte(rm.base), byte(short))
	} else {
		m.text = binary.LittleEndian.AppendUint32(append(m.text, op.code, 0x80|modRM|byte(rm.base)), uint32(rm.offset))
	}
	m.text = append(m.text, immediate...)
}

func (m *x86) load(to, from place) {
	op, vectors := vmovupdLoad, m.registers.group
	if m.registers.width == 1 {
		op = vmovddup
	} else if from.kind == inConstants {
		op = vbroadcastsd
	}
	if to.kind == inScalarRegister {
		vectors = 1
	}
	for v := range vectors {
		m.emit(op, m.registers.register(to, v), 0, m.operand(from, v), 0)
	}
}

func (m *x86) store(slot int, from place) {
	op := vmovupdStore
	if m.registers.width == 1 {
		op = vmovsdStore
	}
	for v := range m.registers.group {
		m.emit(op, m.registers.register(from, v), 0, m.operand(place{inFrame, slot}, v), 0)
	}
}

func (m *x86) operate(in *instruction, to place, args [4]place) {
	for v := range m.registers.group {
		m.operateOn(in, m.registers.register(to, v), 1+v, m.operand(args[0], v), m.operand(args[1], v), m.operand(args[2], v), m.operand(args[3], v))
	}
}

// operateOn computes one vector, and may use the mask register k.
func (m *x86) operateOn(in *instruction, to, k int, a, b, c, d operand) {
	switch op := in.node.Op; {
	case in.zeroed:
		m.compare(in.comparison, negatedPredicate, k, a, b)
		m.emit(x86Opcodes[in.node.Args[2].Op], to, c.register, d, k|zeroing)
	case in.comparison != 0 && d.base != 0:
		m.compare(in.comparison, negatedPredicate, k, a, b)
		m.emit(vblendmpd, to, c.register, d, k)
	case in.comparison != 0:
		m.compare(in.comparison, 0, k, a, b)
		m.emit(vblendmpd, to, d.register, c, k)
	case op == formula.Select && m.wide:
		m.emit(vpmovq2m, k, 0, a, 0)
		m.emit(vblendmpd, to, c.register, b, k)
	case op == formula.Select:
		m.emit(vblendvpd, to, c.register, b, 0, byte(a.register<<4))
	case op.Compares() && m.wide:
		m.compare(op, 0, k, a, b)
		m.emit(vpmovm2q, to, 0, operand{register: k}, 0)
	case op.Compares():
		m.compare(op, 0, to, a, b)
	case op == formula.Floor:
		m.emit(vroundpd, to, 0, a, 0, roundDown)
	case op == formula.ShiftLeft:
		m.emit(vshiftq, 6, to, a, 0, byte(in.node.Word))
	case op == formula.ShiftRight:
		m.emit(vshiftq, 2, to, a, 0, byte(in.node.Word))
	case len(in.args) == 1:
		m.emit(x86Opcodes[op], to, 0, a, 0)
	case a.base != 0:
		m.emit(x86Opcodes[op], to, b.register, a, 0)
	default:
		m.emit(x86Opcodes[op], to, a.register, b, 0)
	}
}

func (m *x86) compare(op formula.Op, negation byte, to int, a, b operand) {
	if a.base != 0 {
		m.emit(vcmppd, to, b.register, a, 0, predicates[op][1]^negation)
	} else {
		m.emit(vcmppd, to, a.register, b, 0, predicates[op][0]^negation)
	}
}

func (m *x86) leaveUnless(slot int) func() {
	m.load(place{inValueRegisters, 0}, place{inFrame, slot})
	for v := 1; v < m.registers.group; v++ {
		m.emit(x86Opcodes[formula.Or], 0, 0, operand{register: v}, 0)
	}
	if m.wide {
		m.emit(vpmovq2m, 1, 0, operand{}, 0)
		m.text = append(m.text, 0xc5, 0xf9, 0x98, 0xc9) // KORTESTB K1, K1
	} else {
		m.emit(vptest, 0, 0, operand{}, 0)
	}
	m.branch(0, 0x0f, 0x84) // JZ
	end := m.here()
	return func() { binary.LittleEndian.PutUint32(m.text[end-4:], uint32(m.here()-end)) }
}

func (m *x86) branch(to int, code ...byte) {
	m.text = append(m.text, code...)
	m.text = binary.LittleEndian.AppendUint32(m.text, uint32(to-m.here()-4))
}

func (m *x86) jump(to int) { m.branch(to, 0xe9) }

func (m *x86) finish(step int) []byte {
	m.branch(step, 0x48, 0xff, 0xc9, 0x0f, 0x85)  // DEC RCX; JNZ
	return append(m.text, 0xc5, 0xf8, 0x77, 0xc3) // VZEROUPPER; RET
}
