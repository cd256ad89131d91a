package meter

import (
	"math"
	"slices"

	"github.com/orrery/orrery/actor/dynamics"
	"github.com/orrery/orrery/kernels/formula"
)

// In lanes a meter is three slots for each variable, in the order of their metrics, and then these.
const (
	crisisSlot = iota
	crisesSlot
	inCrisisSlot
	commonSlots
)

// crisisPhase is the phase "crisis" as the equations number it.
const crisisPhase = 2

// Stage is [Meter.Tick] for lanes, on the slots from first on. It also returns the values that those start with.
func Stage(g *formula.Graph, measured []*formula.Node, first int) (stage formula.Stage, start []float64) {
	dt := g.Slot(dynamics.Seconds)
	next := func() *formula.Node { return g.Slot(first + len(start)) }
	set := func(from float64, value *formula.Node) {
		stage.Set, start = append(stage.Set, formula.Assignment{Slot: first + len(start), Value: value}), append(start, from)
	}
	for _, x := range measured {
		last := next()
		set(0, x)
		set(0, next().Add(last.Mul(dt)))
		set(math.Inf(-1), x.Binary(formula.Max, next()))
	}
	was := g.Slot(first + len(start) + inCrisisSlot)
	is := g.Slot(dynamics.Phase).Binary(formula.Equal, g.Number(crisisPhase)).And(g.Number(1))
	set(0, next().Add(was.Mul(dt)))
	set(0, next().Add(was.Less(is).And(g.Number(1))))
	set(0, is)
	return stage, start
}

// Load takes the readings of a lane that has had the same ticks as this meter.
func (m *Meter) Load(slots []float64) {
	for i := range m.last {
		m.last[i], m.area[i], m.highest[i] = slots[3*i], slots[3*i+1], slots[3*i+2]
	}
	common := slots[3*len(m.last):][:commonSlots]
	m.crisis, m.crises = common[crisisSlot], common[crisesSlot]
}

// Store is the reverse of [Meter.Load].
func (m *Meter) Store(slots []float64) {
	for i := range m.last {
		slots[3*i], slots[3*i+1], slots[3*i+2] = m.last[i], m.area[i], m.highest[i]
	}
	common := slots[3*len(m.last):][:commonSlots]
	common[crisisSlot], common[crisesSlot] = m.crisis, m.crises
}

// Clone returns a meter with the same readings.
func (m *Meter) Clone() *Meter {
	c := *m
	c.last, c.highest, c.area = slices.Clone(m.last), slices.Clone(m.highest), slices.Clone(m.area)
	return &c
}
