// Package plan prepares a program for a backend. It lowers the operations that the backend
// lacks, and moves what does not change out of the loops.
package plan

import (
	"slices"

	"github.com/orrery/orrery/kernels/formula"
)

// Target says what a backend can do.
type Target struct {
	Has func(formula.Op) bool
	// Lockstep is set if several cells share each instruction, so that a loop goes on until all have left it.
	Lockstep bool
	// Once is set if each call takes a single step.
	Once bool
}

// Plan is a program in the form that backends translate.
type Plan struct {
	Cell, Inputs, Slots int
	Setup               Block // runs whenever the inputs have changed
	Step                []Part
}

// Block is some assignments that are made at once.
type Block = []formula.Assignment

// Part is a block, or a loop around one.
type Part struct {
	// Test is nil unless this is a loop. It has one assignment, which is made before each
	// pass. The loop ends when that condition holds for no cell.
	Test Block
	Body Block
}

type planner struct {
	Plan
	graph formula.Graph
}

// New plans a program.
func New(program *formula.Program, target Target) *Plan {
	p := &planner{Plan: Plan{Cell: program.Cell, Inputs: program.Inputs, Slots: program.Slots()}}
	lower := p.graph.Lower(target.Has)
	var stages []formula.Stage
	for _, stage := range program.Stages {
		stage = stage.Rewritten(lower)
		stage.Set = slices.DeleteFunc(stage.Set, func(set formula.Assignment) bool { return set.Value == p.graph.Slot(set.Slot) })
		if len(stage.Set) > 0 && stage.While != p.graph.Bool(false) {
			stages = append(stages, stage)
		}
	}
	shared := p.sharedByAllCells(stages)
	if !target.Once {
		p.Setup = p.hoist(stages)
	}
	for i := range stages {
		if stages[i].While == nil {
			p.then(stages[i].Set)
			continue
		}
		if before := p.hoist(stages[i : i+1]); before != nil {
			p.then(before)
		}
		p.Step = append(p.Step, p.loop(stages[i], target.Lockstep && !shared[i]))
	}
	return &p.Plan
}

// then adds a block to the step. It joins a block that comes before it, so that a backend can overlap the two.
func (p *planner) then(block Block) {
	if len(p.Step) == 0 || p.Step[len(p.Step)-1].Test != nil {
		p.Step = append(p.Step, Part{Body: block})
		return
	}
	last, known := &p.Step[len(p.Step)-1], map[*formula.Node]*formula.Node{}
	for _, set := range last.Body {
		known[p.graph.Slot(set.Slot)] = set.Value
	}
	later := formula.Stage{Set: block}.Rewritten(formula.Replacer(known))
	overwritten := formula.Assigned([]formula.Stage{later})
	last.Body = append(slices.DeleteFunc(last.Body, func(set formula.Assignment) bool { return overwritten[set.Slot] }), later.Set...)
}

func (p *planner) newSlot() int {
	p.Slots++
	return p.Slots - 1
}

// loop turns a stage into a part. If it is masked, a cell that has left the loop keeps its values.
func (p *planner) loop(stage formula.Stage, masked bool) Part {
	part := Part{Test: Block{{Slot: p.newSlot(), Value: stage.While}}, Body: stage.Set}
	if masked {
		for i, set := range part.Body {
			part.Body[i].Value = stage.While.Select(set.Value, p.graph.Slot(set.Slot))
		}
	}
	return part
}

// sharedByAllCells says of each stage whether its condition is always the same for all cells.
func (p *planner) sharedByAllCells(stages []formula.Stage) []bool {
	cell := make([]int, p.Cell)
	for slot := range cell {
		cell[slot] = slot
	}
	own, shared := formula.Affected(stages, cell...), make([]bool, len(stages))
	for i, stage := range stages {
		shared[i] = true
		for slot := range formula.Reads(stage.While) {
			shared[i] = shared[i] && !own[slot]
		}
	}
	return shared
}

// hoist rewrites some stages to read from new slots whatever they do not change. It returns the block that fills those slots.
func (p *planner) hoist(stages []formula.Stage) (before Block) {
	changes := map[*formula.Node]bool{}
	var roots []*formula.Node
	for _, stage := range stages {
		roots = append(append(roots, stage.While), stage.Values()...)
		for _, set := range stage.Set {
			changes[p.graph.Slot(set.Slot)] = true
		}
	}
	moved := map[*formula.Node]*formula.Node{}
	move := func(nodes []*formula.Node) {
		for _, n := range nodes {
			if n != nil && n.Op > formula.Slot && !changes[n] && moved[n] == nil {
				before = append(before, formula.Assignment{Slot: p.newSlot(), Value: n})
				moved[n] = p.graph.Slot(p.Slots - 1)
			}
		}
	}
	for _, n := range formula.Order(roots...) {
		if changes[n] = changes[n] || changes[n.Args[0]] || changes[n.Args[1]] || changes[n.Args[2]]; changes[n] {
			move(n.Operands())
		}
	}
	move(roots)
	rewrite := formula.Replacer(moved)
	for i := range stages {
		stages[i] = stages[i].Rewritten(rewrite)
	}
	return before
}

// Operations counts the operations of one step, with one pass of each loop.
func (p *Plan) Operations() (count int) {
	for _, part := range p.Step {
		count += len(formula.Order(formula.Stage{Set: part.Body}.Values()...))
	}
	return count
}
