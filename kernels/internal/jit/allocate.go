package jit

import (
	"math"
	"slices"

	"github.com/orrery/orrery/kernels/formula"
	"github.com/orrery/orrery/kernels/internal/plan"
)

// allocator gives values their registers. When none is free, it takes that of the value
// whose next use is furthest away (Belady's rule). No register outlives a block.
type allocator struct {
	machine    machine
	shape      shape
	constants  []uint64
	constantAt map[uint64]int
	firstSpill int
	slots      int // that the frame needs
	operations int // in all blocks so far

	values  map[*formula.Node]*value
	bySlot  map[int]*value    // what each slot held as the block began
	holders map[kind][]*value // by register
	spills  []*value          // by slot, from firstSpill
}

type value struct {
	register, memory place
	uses             []int // the instructions that have yet to read it
}

func (v *value) nextUse() int {
	if v == nil || len(v.uses) == 0 {
		return math.MaxInt
	}
	return v.uses[0]
}

func (a *allocator) block(block plan.Block) {
	code := order(block, a.shape)
	a.values, a.spills, a.operations = make(map[*formula.Node]*value, len(code)), nil, a.operations+len(code)
	a.bySlot = map[int]*value{}
	a.holders = map[kind][]*value{inValueRegisters: make([]*value, a.shape.values), inScalarRegister: make([]*value, a.shape.scalars)}
	for i, in := range code {
		for _, arg := range in.args {
			v := a.value(arg)
			v.uses = append(v.uses, i)
		}
	}
	for i := range code {
		if in := &code[i]; in.node == nil {
			a.store(in)
		} else {
			a.operate(in)
		}
	}
}

func (a *allocator) value(n *formula.Node) *value {
	if a.values[n] != nil {
		return a.values[n]
	}
	v := &value{}
	switch n.Op {
	case formula.Slot:
		v.memory, a.bySlot[int(n.Word)] = place{inFrame, int(n.Word)}, v
	case formula.Constant:
		if _, known := a.constantAt[n.Word]; !known {
			a.constantAt[n.Word], a.constants = len(a.constants), append(a.constants, n.Word)
		}
		v.memory = place{inConstants, a.constantAt[n.Word]}
	}
	a.values[n] = v
	return v
}

func (a *allocator) store(in *instruction) {
	home := place{inFrame, in.slot}
	// The old value may be wanted yet, as the new value of another slot.
	if old := a.bySlot[in.slot]; old != nil && len(old.uses) > 0 {
		a.fetch(old)
		old.memory = place{}
	}
	v := a.values[in.args[0]]
	a.fetch(v)
	a.machine.store(in.slot, v.register)
	if v.uses = v.uses[1:]; v.memory.kind == nowhere {
		v.memory = home
	}
}

func (a *allocator) operate(in *instruction) {
	var fromFrame [4]bool
	for i, arg := range in.args {
		v := a.values[arg]
		fromFrame[i] = v.register.kind == nowhere && v.memory.kind == inFrame
	}
	for i, arg := range in.args {
		if v := a.values[arg]; !fromFrame[i] || !a.machine.direct(in, i, fromFrame) {
			a.fetch(v)
			fromFrame[i] = false
		}
	}
	var args [4]place
	for i, arg := range in.args {
		v := a.values[arg]
		if args[i] = v.register; v.register.kind == nowhere {
			args[i] = v.memory
		}
	}
	// The result may take an operand's register, but a spill must not take an operand's slot.
	result := a.values[in.node]
	for _, arg := range in.args {
		if v := a.values[arg]; v.register.kind != nowhere {
			v.uses = v.uses[1:]
		}
	}
	a.claim(result, inValueRegisters)
	for i, arg := range in.args {
		if args[i].kind == inFrame {
			a.values[arg].uses = a.values[arg].uses[1:]
		}
	}
	a.machine.operate(in, result.register, args)
}

// fetch brings a value into a register.
func (a *allocator) fetch(v *value) {
	if v.register.kind != nowhere {
		return
	}
	// An instruction may read more constants than there are registers for them.
	spare := func(holder *value) bool { return holder.nextUse() > v.nextUse() }
	if v.memory.kind == inConstants && slices.ContainsFunc(a.holders[inScalarRegister], spare) {
		a.claim(v, inScalarRegister)
	} else {
		a.claim(v, inValueRegisters)
	}
	a.machine.load(v.register, v.memory)
}

// claim gives a value a register, and saves what was there if it is wanted again.
func (a *allocator) claim(v *value, kind kind) {
	holders, best := a.holders[kind], 0
	for i, holder := range holders {
		if holder.nextUse() > holders[best].nextUse() {
			best = i
		}
	}
	if old := holders[best]; old != nil {
		if len(old.uses) > 0 && old.memory.kind == nowhere {
			a.spill(old)
		}
		old.register = place{}
	}
	holders[best], v.register = v, place{kind, best}
}

func (a *allocator) spill(v *value) {
	free := slices.IndexFunc(a.spills, func(held *value) bool { return len(held.uses) == 0 })
	if free < 0 {
		free, a.spills = len(a.spills), append(a.spills, nil)
	}
	a.spills[free], v.memory = v, place{inFrame, a.firstSpill + free}
	a.slots = max(a.slots, v.memory.index+1)
	a.machine.store(v.memory.index, v.register)
}
