package plan

import (
	"unsafe"

	"github.com/orrery/orrery/kernels/formula"
)

// Interpreter runs a plan in plain Go, one cell at a time. It is the reference for the other backends.
type Interpreter struct {
	slots     int // of the plan; the constants follow them in a frame, and then the intermediate values
	size      int
	constants []uint64
	setup     []instruction
	step      []routine
}

type instruction struct {
	op   formula.Op // Slot copies its operand
	to   int32
	args [3]int32
}

type routine struct{ test, body []instruction }

// NewInterpreter translates a plan whose operations are all known to [formula.Apply].
func NewInterpreter(p *Plan) *Interpreter {
	in := &Interpreter{slots: p.Slots}
	blocks := []Block{p.Setup}
	for _, part := range p.Step {
		blocks = append(blocks, part.Test, part.Body)
	}
	constants := map[uint64]int32{}
	for _, block := range blocks {
		for _, n := range formula.Order(formula.Stage{Set: block}.Values()...) {
			if _, known := constants[n.Word]; !known && n.Op != formula.Slot {
				constants[n.Word] = int32(p.Slots + len(in.constants))
				in.constants = append(in.constants, n.Word)
			}
		}
	}
	in.size = p.Slots + len(in.constants)
	in.setup = in.translate(p.Setup, constants)
	for _, part := range p.Step {
		in.step = append(in.step, routine{in.translate(part.Test, constants), in.translate(part.Body, constants)})
	}
	return in
}

func (in *Interpreter) translate(block Block, constants map[uint64]int32) (code []instruction) {
	next, at := int32(in.slots+len(in.constants)), map[*formula.Node]int32{}
	emit := func(op formula.Op, args [3]int32) int32 {
		code = append(code, instruction{op, next, args})
		next++
		return next - 1
	}
	for _, n := range formula.Order(formula.Stage{Set: block}.Values()...) {
		switch n.Op {
		case formula.Constant:
			at[n] = constants[n.Word]
		case formula.Slot:
			at[n] = int32(n.Word)
		case formula.ShiftLeft, formula.ShiftRight:
			at[n] = emit(n.Op, [3]int32{at[n.Args[0]], constants[n.Word]})
		default:
			at[n] = emit(n.Op, [3]int32{at[n.Args[0]], at[n.Args[1]], at[n.Args[2]]})
		}
	}
	for _, set := range block {
		if set.Value.Op == formula.Slot { // it may be overwritten before it is copied
			at[set.Value] = emit(formula.Slot, [3]int32{at[set.Value]})
		}
	}
	for _, set := range block {
		code = append(code, instruction{formula.Slot, int32(set.Slot), [3]int32{at[set.Value]}})
	}
	in.size = max(in.size, int(next))
	return code
}

// Lanes is the number of cells in a frame.
func (in *Interpreter) Lanes() int { return 1 }

// Slots is the length of a frame.
func (in *Interpreter) Slots() int { return in.size }

// Operations counts those of one step, with one pass of each loop.
func (in *Interpreter) Operations() (count int) {
	for _, r := range in.step {
		count += len(r.body)
	}
	return count
}

// Run takes some steps.
func (in *Interpreter) Run(frame []float64, steps int) {
	words := unsafe.Slice((*uint64)(unsafe.Pointer(&frame[0])), len(frame))
	copy(words[in.slots:], in.constants)
	execute(in.setup, words)
	for range steps {
		for _, r := range in.step {
			if r.test == nil {
				execute(r.body, words)
				continue
			}
			for execute(r.test, words); words[r.test[len(r.test)-1].to] != 0; execute(r.test, words) {
				execute(r.body, words)
			}
		}
	}
}

func execute(code []instruction, words []uint64) {
	for i := range code {
		if c := &code[i]; c.op == formula.Slot {
			words[c.to] = words[c.args[0]]
		} else {
			words[c.to] = formula.Apply(c.op, words[c.args[0]], words[c.args[1]], words[c.args[2]])
		}
	}
}
