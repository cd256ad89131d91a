package formula

import (
	"maps"
	"slices"
)

// Program is one step of a simulation of one cell, as assignments to numbered slots.
//
// The first Cell slots are the cell's own: its state and its parameters. The next Inputs
// slots are the same for all cells, and are never assigned. Any further slots are scratch,
// and must be assigned in each step before they are read.
type Program struct {
	Cell, Inputs int
	Stages       []Stage
}

// Stage is some assignments that are made at once: each sees the values from before the stage.
type Stage struct {
	Set []Assignment
	// While, unless it is nil, makes the stage a loop that goes on as long as this condition holds.
	While *Node
}

// Assignment gives a slot a value.
type Assignment struct {
	Slot  int
	Value *Node
}

// Values lists the values that the stage assigns.
func (s Stage) Values() []*Node {
	values := make([]*Node, len(s.Set))
	for i, set := range s.Set {
		values[i] = set.Value
	}
	return values
}

// Rewritten returns the stage with all its nodes passed through a function, such as [Graph.Rewriter] gives.
func (s Stage) Rewritten(rewrite func(*Node) *Node) Stage {
	result := Stage{Set: make([]Assignment, len(s.Set))}
	if s.While != nil {
		result.While = rewrite(s.While)
	}
	for i, set := range s.Set {
		result.Set[i] = Assignment{set.Slot, rewrite(set.Value)}
	}
	return result
}

// Slots is the number of slots that the program uses.
func (p *Program) Slots() int {
	count := p.Cell + p.Inputs
	for _, stage := range p.Stages {
		for _, set := range stage.Set {
			count = max(count, set.Slot+1)
		}
	}
	return count
}

// Assigned returns the slots that some stages assign.
func Assigned(stages []Stage) map[int]bool {
	slots := map[int]bool{}
	for _, stage := range stages {
		for _, set := range stage.Set {
			slots[set.Slot] = true
		}
	}
	return slots
}

// Used returns the slots that some stages assign or read.
func Used(stages []Stage) map[int]bool {
	slots := Assigned(stages)
	for _, stage := range stages {
		maps.Copy(slots, Reads(append(stage.Values(), stage.While)...))
	}
	return slots
}

// Needed returns the stages without the assignments that can never affect some slots.
func Needed(stages []Stage, slots ...int) (kept []Stage) {
	needed := map[int]bool{}
	for _, slot := range slots {
		needed[slot] = true
	}
	for known := -1; known != len(needed); {
		known, kept = len(needed), nil
		for _, stage := range stages {
			stage.Set = slices.DeleteFunc(slices.Clone(stage.Set), func(set Assignment) bool { return !needed[set.Slot] })
			if len(stage.Set) > 0 {
				kept = append(kept, stage)
				maps.Copy(needed, Reads(append(stage.Values(), stage.While)...))
			}
		}
	}
	return kept
}

// Affected returns some slots, and all those whose values they can affect in any number of steps.
func Affected(stages []Stage, slots ...int) map[int]bool {
	affected := map[int]bool{}
	for _, slot := range slots {
		affected[slot] = true
	}
	orders := make([][]*Node, len(stages))
	for i, stage := range stages {
		orders[i] = Order(append(stage.Values(), stage.While)...)
	}
	reached := map[*Node]bool{}
	for known := -1; known != len(affected); {
		known = len(affected)
		for i, stage := range stages {
			for _, n := range orders[i] {
				if n.Op == Slot && affected[int(n.Word)] || reached[n.Args[0]] || reached[n.Args[1]] || reached[n.Args[2]] {
					reached[n] = true
				}
			}
			for _, set := range stage.Set {
				if reached[set.Value] || reached[stage.While] {
					affected[set.Slot] = true
				}
			}
		}
	}
	return affected
}

// Specialize makes a program of some stages, and numbers its slots afresh: first those of cell,
// and then those of inputs. Any other slot is scratch if the stages assign it, and is otherwise
// the constant that values has for it.
func Specialize(stages []Stage, values []float64, cell, inputs []int) *Program {
	g, moved := &Graph{}, map[int]int{}
	for _, slot := range slices.Concat(cell, inputs, slices.Sorted(maps.Keys(Assigned(stages)))) {
		if _, ok := moved[slot]; !ok {
			moved[slot] = len(moved)
		}
	}
	rewrite := g.Rewriter(func(n *Node) *Node {
		if n.Op != Slot {
			return n
		}
		if to, ok := moved[int(n.Word)]; ok {
			return g.Slot(to)
		}
		return g.Number(values[n.Word])
	})
	p := &Program{Cell: len(cell), Inputs: len(inputs)}
	for _, stage := range stages {
		stage = stage.Rewritten(rewrite)
		for i := range stage.Set {
			stage.Set[i].Slot = moved[stage.Set[i].Slot]
		}
		p.Stages = append(p.Stages, stage)
	}
	return p
}
