package bifurcation

import (
	"context"
	"slices"

	"github.com/orrery/orrery/kernels/formula"
	"github.com/orrery/orrery/kernels/lanes"
)

// An ensemble is many runs of the field, each with its own state, value of the parameter and seed.
// A cell holds the variables, the meters, the parameter, the count of steps and the streams, in that order.
type ensemble struct {
	*lab
	kernel        *lanes.Kernel
	cells         []float64
	meters, width int
}

// A meter is a number that each cell keeps beside its state. The slots of the meters are given in
// their order, and so is the step's count. It returns what each becomes after a step.
type meters struct {
	count  int
	update func(x, meters []*formula.Node, steps *formula.Node) []*formula.Node
}

// newEnsemble compiles one for about so many steps of all its cells.
func (l *lab) newEnsemble(steps float64, noisy bool, m *meters) (*ensemble, error) {
	g, system := l.field.Graph, l.field.System
	if system.Equations = slices.Clone(system.Equations); !noisy {
		for i := range system.Equations {
			system.Equations[i].Noise = g.Number(0)
		}
	}
	e := &ensemble{lab: l}
	if m != nil {
		e.meters = m.count
	}
	counter := len(l.Frame) + e.meters
	next := system.Step(g.Number(0), g.Number(l.step), 1, g.Slot(counter)).Next
	stages := []formula.Stage{{Set: append(next, formula.Assignment{Slot: counter, Value: g.Slot(counter).Plus(1)})}}
	cell := slices.Clone(l.slots)
	for i := range e.meters {
		cell = append(cell, len(l.Frame)+i)
	}
	if m != nil {
		var nodes []*formula.Node
		for _, slot := range cell {
			nodes = append(nodes, g.Slot(slot))
		}
		var measure formula.Stage
		for i, value := range m.update(nodes[:len(l.slots)], nodes[len(l.slots):], g.Slot(counter)) {
			measure.Set = append(measure.Set, formula.Assignment{Slot: len(l.Frame) + i, Value: value})
		}
		stages = append(stages, measure)
	}
	cell = slices.Concat(cell, []int{l.varied[0], counter}, l.Model.Streams())
	e.width = len(cell)
	var err error
	if e.kernel, err = lanes.Compile(formula.Specialize(stages, l.Frame, cell, nil), l.Backend, steps); err != nil {
		return nil, err
	}
	if e.kernel.Notice != "" {
		l.note("%s", e.kernel.Notice)
	}
	if l.result.Backend == "" || e.kernel.Backend.GPU() {
		l.result.Backend = string(e.kernel.Backend)
	}
	return e, nil
}

// Freeing fails only on a device that is lost, which its next use reports.
func (e *ensemble) close() { _ = e.kernel.Close() }

func (e *ensemble) add(x []float64, p float64, seed uint64) {
	e.cells = e.Model.Seed(append(append(append(e.cells, x...), make([]float64, e.meters)...), p, 0), seed)
}

func (e *ensemble) run(ctx context.Context, steps int) error {
	e.result.Steps += float64(steps) * float64(e.count())
	return e.kernel.RunOnThreads(ctx, e.cells, []lanes.Stretch{{Steps: steps}}, e.Threads)
}

func (e *ensemble) count() int { return len(e.cells) / e.width }

// state returns a copy of a cell's variables.
func (e *ensemble) state(i int) []float64 { return slices.Clone(e.cells[i*e.width:][:len(e.slots)]) }

// readings returns a cell's meters, which the caller may set.
func (e *ensemble) readings(i int) []float64 { return e.cells[i*e.width+len(e.slots):][:e.meters] }

func (e *ensemble) parameter(i int) float64 { return e.cells[i*e.width+len(e.slots)+e.meters] }
