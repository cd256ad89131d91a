package tipping

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/actor/dynamics"
	"github.com/orrery/orrery/kernels/equations"
	"github.com/orrery/orrery/kernels/formula"
	"github.com/orrery/orrery/kernels/lanes"
)

// replicates are an actor compiled for lanes, with as much of it as anxiety depends on.
type replicates struct {
	*experimenter
	model  *dynamics.Model
	kernel *lanes.Kernel
	rested []float64 // a cell without its seed; anxiety comes first
	unit   float64   // in the runtime's seconds
}

func (l *experimenter) replicates(p actor.Params) (*replicates, error) {
	m, err := dynamics.NewModel(equations.Source{})
	if err != nil {
		return nil, err
	}
	p = runnable(p)
	r, frame := &replicates{experimenter: l, model: m, unit: p.Inner.AnxietyTime}, m.Frame(p.Tuning(), 0)
	stages := formula.Needed(m.CheckedTick(m.Slots(), m.Graph.Bool(true)), dynamics.Anxiety)
	used := formula.Assigned(stages)
	cell := append([]int{dynamics.Anxiety}, slices.DeleteFunc(m.State(), func(slot int) bool { return !used[slot] || slot == dynamics.Anxiety })...)
	for _, slot := range cell {
		r.rested = append(r.rested, frame[slot])
	}
	program := formula.Specialize(stages, frame, append(cell, m.Streams()...), []int{dynamics.Seconds, dynamics.HeldStress, dynamics.HeldSupport})
	r.kernel, err = lanes.Compile(program, l.Backend.OnProcessor(), 0) // a crowd is looked at after every tick, which is no work for a GPU
	return r, err
}

// inCrowds gives a function some crowds in turn, which have an actor for each seed between them.
func (r *replicates) inCrowds(ctx context.Context, do func(c *crowd, first int) error) error {
	session := r.kernel.NewSession()
	for first := 0; first < r.Seeds; first += r.kernel.Batch() {
		c, size := &crowd{ctx: ctx, replicates: r, session: session}, min(r.kernel.Batch(), r.Seeds-first)
		for i := range size {
			c.cells = r.model.Seed(append(c.cells, r.rested...), r.Seed+uint64(first+i))
		}
		c.width = len(c.cells) / size
		if err := do(c, first); c.err != nil || err != nil {
			return cmp.Or(c.err, err)
		}
	}
	return nil
}

// measure returns a number for each seed.
func (r *replicates) measure(ctx context.Context, do func(*crowd) []float64) (results []float64, err error) {
	err = r.inCrowds(ctx, func(c *crowd, _ int) error {
		results = append(results, do(c)...)
		return nil
	})
	return results, err
}

// A crowd is a [trial] of many actors that differ only in their seeds. Each has the anxiety that the runtime would give it.
type crowd struct {
	*replicates
	ctx             context.Context
	session         *lanes.Session
	cells           []float64
	width           int
	stress, support float64
	err             error
}

func (c *crowd) anxieties() (all []float64) {
	for cell := range slices.Chunk(c.cells, c.width) {
		all = append(all, cell[0])
	}
	return all
}

func (c *crowd) wait(ticks int, seconds float64) {
	c.ticks.Add(int64(ticks * len(c.cells) / c.width))
	inputs := []float64{math.Round(seconds*1e9) / 1e9, c.stress, c.support} // the runtime's clock counts nanoseconds
	c.err = cmp.Or(c.err, c.session.Run(c.ctx, c.cells, []lanes.Stretch{{Steps: ticks, Inputs: inputs}}))
}

// stimulate lets a tick of some length go by under the stimulus in force, and then gives a new one.
func (c *crowd) stimulate(duration, stress, support float64) {
	c.wait(1, duration*c.unit)
	c.stress, c.support = stress, support
}

// pass lets a time go by under the stimulus in force.
func (c *crowd) pass(duration float64) {
	n := math.Ceil(duration / longestTick)
	c.wait(int(n), duration/n*c.unit)
}

// until returns how long each actor's anxiety takes to cross a level, or +Inf if it has not done so within
// the limit. The crossing is interpolated within its tick, and the actor is left as it was after that tick.
func (c *crowd) until(level, tick, limit float64) []float64 {
	before, ended := c.anxieties(), slices.Clone(c.cells)
	times := slices.Repeat([]float64{math.Inf(1)}, len(before))
	for elapsed := 0.0; elapsed < limit && finite(times) < len(times) && c.err == nil; elapsed += tick {
		c.pass(tick)
		for i, was := range before {
			if cell := c.cells[i*c.width:][:c.width]; math.IsInf(times[i], 1) {
				if before[i] = cell[0]; was < level != (cell[0] < level) {
					times[i] = elapsed + tick*(level-was)/(cell[0]-was)
				}
				copy(ended[i*c.width:], cell)
			}
		}
	}
	c.cells = ended
	return times
}

// reach is until for a level that some actors may have passed already, which takes them no time.
func (c *crowd) reach(passed func(anxiety float64) bool, level, tick, limit float64) []float64 {
	before := c.anxieties()
	times := c.until(level, tick, limit)
	for i, anxiety := range before {
		if passed(anxiety) {
			times[i] = 0
		}
	}
	return times
}
