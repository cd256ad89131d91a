package sweep

import (
	"fmt"
	"maps"
	"slices"

	"github.com/orrery/orrery/kernels/equations"
	"github.com/orrery/orrery/kernels/formula"
	"github.com/orrery/orrery/scenarios/internal/meter"
)

// write gives the ensemble its stages and its slots. If it cannot, the reason is not empty.
func (e *Ensemble) write() (reason string) {
	m, plan := e.Model, &e.sweep.Scenario.Sweep
	for _, axis := range plan.Axes {
		slot, _ := m.Parameter(axis.Path)
		e.varied = append(e.varied, slot)
	}
	if plan.Seeds > 1 {
		e.varied = append(e.varied, m.Streams()...)
	}
	e.startsDiffer = len(formula.Affected(m.Begin, e.varied...)) > len(e.varied)
	measure := e.measure()
	e.flag = e.newSlot(0)

	// The other parameters become numbers first, so that a term which they switch off affects nothing.
	fixed := map[int]*formula.Node{}
	for slot := m.FirstVariable() + len(m.Source.Variables); slot < m.Slots(); slot++ {
		if !slices.Contains(e.varied, slot) {
			fixed[slot] = m.Graph.Number(e.Frame[slot])
		}
	}
	settle := m.Graph.Substituter(fixed)
	tick := func(invariants *formula.Node) (differs map[int]bool) {
		e.Stages = append(m.CheckedTick(e.flag, invariants), measure)
		for i, stage := range e.Stages {
			e.Stages[i] = stage.Rewritten(settle)
		}
		return formula.Affected(slices.Concat(m.Begin, e.Stages), e.varied...)
	}
	differs := tick(m.Graph.Bool(true))
	invariants, reason := e.invariants(differs)
	if reason != "" {
		return reason
	} else if invariants != m.Graph.Bool(true) {
		tick(invariants)
	}

	// What is the same in all cells is left to the pilot, unless something that differs reads it.
	own := append(append(m.State(), slices.Sorted(maps.Keys(formula.Assigned([]formula.Stage{measure})))...), e.flag)
	wanted := slices.DeleteFunc(slices.Clone(own), func(slot int) bool { return !differs[slot] && slot != e.flag })
	e.Stages = formula.Needed(e.Stages, wanted...)
	used := formula.Used(e.Stages)
	e.Cell = append(slices.DeleteFunc(own, func(slot int) bool { return !used[slot] && !slices.Contains(wanted, slot) }), e.varied...)
	return ""
}

func (e *Ensemble) newSlot(start float64) int {
	e.Frame = append(e.Frame, start)
	return len(e.Frame) - 1
}

// measure returns the meter's stage. A tick's event comes after its equations and before its meter, which so needs the inputs anew.
func (e *Ensemble) measure() formula.Stage {
	m, g := e.Model, e.Model.Graph
	var measured []*formula.Node
	for _, name := range e.sweep.Scenario.Sweep.Measure {
		value, _ := m.Column(name)
		measured = append(measured, value)
	}
	renamed := map[int]*formula.Node{}
	for _, slot := range slices.Sorted(maps.Keys(formula.Reads(measured...))) {
		if slices.Contains(m.Surroundings(), slot) {
			e.afterEvent, e.Inputs = append(e.afterEvent, slot), append(e.Inputs, e.newSlot(0))
			renamed[slot] = g.Slot(e.Inputs[len(e.Inputs)-1])
		}
	}
	for i := range measured {
		measured[i] = g.Substituter(renamed)(measured[i])
	}
	e.firstReading = len(e.Frame)
	stage, starts := meter.Stage(g, measured, e.firstReading)
	e.Frame = append(e.Frame, starts...)
	return stage
}

// invariants returns the condition that lanes must check for the scenario's invariants. One that
// reads nothing in which the cells differ needs no check, since the pilot has kept it.
func (e *Ensemble) invariants(differs map[int]bool) (holds *formula.Node, reason string) {
	m, s := e.Model, &e.sweep.Scenario
	scope := equations.NewScope(m.Graph)
	for _, name := range s.Settings.Variables() {
		if value, ok := m.Column(name); ok {
			scope.Bind(name, value)
		}
	}
	for _, fact := range s.Rules.Facts {
		scope.Define(equations.Definition{Name: fact.Name, Text: fact.When})
	}
	holds = m.Graph.Bool(true)
	for _, rule := range s.Rules.Invariants {
		value, err := scope.Number(rule.When)
		if err != nil {
			return nil, fmt.Sprintf("the invariant %s is not arithmetic on the variables of the equations", rule.Name)
		}
		reads := slices.Collect(maps.Keys(formula.Reads(value)))
		if !slices.ContainsFunc(reads, func(slot int) bool { return differs[slot] }) {
			continue
		} else if slices.ContainsFunc(reads, func(slot int) bool { return slices.Contains(m.Surroundings(), slot) }) {
			return nil, fmt.Sprintf("the invariant %s reads both what events set and what differs between cells", rule.Name)
		}
		holds = holds.And(m.Graph.Number(0).Less(value))
	}
	return holds, ""
}
