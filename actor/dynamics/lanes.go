package dynamics

import (
	"slices"

	"github.com/orrery/orrery/kernels/formula"
)

// CheckedTick is a whole tick for lanes, where no runtime counts the ticks or checks invariants. It sets
// a flag to 1 if one of the actor's variables leaves its range (INV-B1), or if a condition fails
// before or after either of the tick's actions. The slots after the flag are its scratch.
func (m *Model) CheckedTick(flag int, invariants *formula.Node) []formula.Stage {
	g := m.Graph
	check := func(holds *formula.Node) []formula.Stage {
		return []formula.Stage{{Set: []formula.Assignment{{Slot: flag, Value: holds.And(invariants).Select(g.Slot(flag), g.Number(1))}}}}
	}
	count := []formula.Stage{{Set: []formula.Assignment{{Slot: Tick, Value: g.Slot(Tick).Plus(1)}}}}
	return slices.Concat(check(g.Bool(true)), count, m.drift, check(m.inRange(m.drift)),
		m.resonance, m.ownInLanes(flag+1), m.aging, check(m.inRange(m.resonance)))
}

// inRange returns the condition that what some stages assign is within its range. The shipped equations hold
// the variables in range unless one is NaN, which lasts, so only equations that a scenario has changed need it.
func (m *Model) inRange(stages []formula.Stage) *formula.Node {
	g := m.Graph
	holds, assigned := g.Bool(true), formula.Assigned(stages)
	for slot := range Tick {
		if low, high := limits(slot); assigned[slot] && !m.Source.Actor.IsZero() {
			holds = holds.And(g.Number(low).Binary(formula.LessOrEqual, g.Slot(slot))).And(g.Slot(slot).Binary(formula.LessOrEqual, g.Number(high)))
		}
	}
	return holds
}

// ownInLanes has the effect of the stages m.own. Its steps work out only their doubt, and a cell that
// is left in doubt takes the tick's steps again, on a copy of its variables, to find their stiffness.
func (m *Model) ownInLanes(scratch int) []formula.Stage {
	if m.own == nil {
		return nil
	}
	g, zero := m.Graph, m.Graph.Number(0)
	taken, retaken, doubt, firstCopy := scratch, scratch+1, scratch+2, scratch+3
	step, count := m.step()
	loop := func(counter int, moved map[int]*formula.Node, set ...formula.Assignment) formula.Stage {
		moved[substep] = g.Slot(counter)
		set = append(set, formula.Assignment{Slot: counter, Value: g.Slot(substep).Plus(1)})
		return formula.Stage{Set: set, While: g.Slot(substep).Less(count)}.Rewritten(g.Substituter(moved))
	}

	begin := formula.Stage{Set: []formula.Assignment{{Slot: taken, Value: zero}, {Slot: doubt, Value: zero}}}
	copies, again := map[int]*formula.Node{}, []formula.Assignment{m.raise(Stiffness, step.Stiffness)}
	for i, next := range step.Next {
		copies[next.Slot] = g.Slot(firstCopy + i)
		begin.Set = append(begin.Set, formula.Assignment{Slot: firstCopy + i, Value: g.Slot(next.Slot)})
		again = append(again, formula.Assignment{Slot: firstCopy + i, Value: next.Value})
	}
	doubted := formula.Assignment{Slot: doubt, Value: step.Doubt.Binary(formula.Max, g.Slot(doubt))} // in this order a NaN hides no earlier doubt
	return []formula.Stage{
		begin,
		loop(taken, map[int]*formula.Node{}, append(step.Next, doubted)...),
		{Set: []formula.Assignment{{Slot: retaken, Value: zero.Less(g.Slot(doubt)).Select(zero, count)}}},
		loop(retaken, copies, again...),
	}
}
