// Package jit turns a program into machine code for AVX2, AVX-512 or NEON.
//
// The code works on a frame, in which each slot has one word for each lane. A value is held
// in several vector registers at once and each instruction is repeated for all of them,
// which hides its latency, and independent chains of instructions take turns. The memory that holds the code is never writable and executable
// at the same time.
package jit

import (
	"fmt"
	"runtime"
	"unsafe"

	"github.com/orrery/orrery/kernels/formula"
	"github.com/orrery/orrery/kernels/internal/plan"
)

// A machine writes the instructions of one processor.
type machine interface {
	// fit chooses the shape for a plan.
	fit(*plan.Plan)
	shape() shape
	has(formula.Op) bool
	// direct reports whether an operand may be read from the frame, given which others are.
	direct(in *instruction, position int, inFrame [4]bool) bool

	load(to, from place)
	store(slot int, from place)
	operate(in *instruction, to place, args [4]place)

	here() int
	// leaveUnless jumps if a condition holds in no lane. It returns a function that makes the jump end here.
	leaveUnless(slot int) (land func())
	jump(to int)
	// finish counts a step, jumps back while some are left, and returns.
	finish(step int) []byte
}

// shape says how a machine uses its registers.
type shape struct {
	width, group    int  // lanes in a vector, and vectors in a value
	values, scalars int  // how many values, and how many constants, the registers hold
	fusesComparison bool // a Select may make its own comparison
}

// A place holds a value.
type place struct {
	kind  kind
	index int
}

type kind uint8

const (
	nowhere kind = iota
	inValueRegisters
	inScalarRegister // a constant, which all vectors of a group share
	inFrame
	inConstants
)

// register returns the number of the register that holds one vector of a value.
func (s shape) register(p place, vector int) int {
	if p.kind == inScalarRegister {
		return s.values*s.group + p.index
	}
	return p.index*s.group + vector
}

// offset returns the distance in bytes from the start of the frame to one vector of a slot.
func (s shape) offset(slot, vector int) int { return 8 * s.width * (slot*s.group + vector) }

// Code is a compiled program. It is safe for concurrent use.
type Code struct {
	text         []byte
	constants    []uint64
	lanes, slots int
	operations   int
}

// Compile translates a program for "avx2", "avx512" or "neon", which the processor must have.
// If single is set, the code has one lane and is meant for one step at a time.
func Compile(program *formula.Program, isa string, single bool) (*Code, error) {
	m := newX86(isa == "avx512", single)
	if isa == "neon" {
		m = newNEON(single)
	}
	p := plan.New(program, plan.Target{Has: m.has, Lockstep: !single, Once: single})
	m.fit(p)
	a := &allocator{machine: m, shape: m.shape(), firstSpill: p.Slots, slots: p.Slots, constantAt: map[uint64]int{}}
	a.block(p.Setup)
	step := m.here()
	for _, part := range p.Step {
		if part.Test == nil {
			a.block(part.Body)
			continue
		}
		top := m.here()
		a.block(part.Test)
		land := m.leaveUnless(part.Test[0].Slot)
		a.block(part.Body)
		m.jump(top)
		land()
	}
	text, err := executable(m.finish(step))
	if err != nil {
		return nil, fmt.Errorf("the system gave no memory for compiled equations (%w); the backend scalar needs none", err)
	}
	c := &Code{text: text, constants: a.constants, lanes: a.shape.width * a.shape.group, slots: a.slots, operations: a.operations}
	runtime.AddCleanup(c, release, text)
	return c, nil
}

// Lanes is the number of cells in a frame.
func (c *Code) Lanes() int { return c.lanes }

// Slots is the number of slots in a frame.
func (c *Code) Slots() int { return c.slots }

// Operations counts those of the setup and of one step, with one pass of each loop.
func (c *Code) Operations() int { return c.operations }

// Run takes some steps. The garbage collector waits for it, so a call should be short.
func (c *Code) Run(frame []float64, steps int) {
	if steps > 0 {
		call(&c.text[0], unsafe.SliceData(frame[:c.lanes*c.slots]), unsafe.SliceData(c.constants), steps)
		runtime.KeepAlive(c)
	}
}
