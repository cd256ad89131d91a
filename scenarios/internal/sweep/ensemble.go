package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/actor/dynamics"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/kernels/formula"
	"github.com/orrery/orrery/kernels/lanes"
	"github.com/orrery/orrery/scenarios/internal/meter"
	"github.com/orrery/orrery/sim"
)

// Ensemble is a sweep as work for lanes. Without pulses and sleep, nothing in a run depends on
// the equations' values but the equations themselves. One governed run, the pilot, therefore
// gives every cell its ticks, its inputs and all of its final state that the sweep cannot affect.
type Ensemble struct {
	Model    *dynamics.Model
	Stages   []formula.Stage // of one tick, with the meter
	Frame    []float64       // the value of each slot before the first tick
	Cell     []int           // the slots that each cell has for itself
	Inputs   []int           // the slots that the schedule sets
	Schedule []lanes.Stretch
	Cells    int

	sweep        *definition
	begin        *lanes.Function // gives the first values of the scenario's variables
	startsDiffer bool            // whether those depend on the cell

	varied       []int // the slots of the axes, and then of the streams if there are several seeds
	afterEvent   []int // the slots that the last of the Inputs repeat, as they are after a tick's event
	firstReading int   // the meter's slots lie from here up to the flag
	flag         int   // the slot that is not 0 once a cell has broken a range or an invariant

	pilot      *sim.Engine
	pilotCell  int
	pilotMeter *meter.Meter
	end        []float64 // the pilot's last frame, with its meter
}

// whyGoverned says what keeps a sweep out of lanes, or returns "".
func (w *definition) whyGoverned(m *dynamics.Model) string {
	s := &w.Scenario
	switch {
	case s.Settings.Pulse.Enabled || s.Settings.Sleep.Enabled:
		return "pulses or sleep are on"
	case w.text != "" || w.hasWords || w.Bootstrap != "" || len(s.Reviews) > 0 || len(s.Servers) > 0:
		return "the scenario has texts, tools or reviews"
	}
	for _, axis := range s.Sweep.Axes {
		if _, ok := m.Parameter(axis.Path); !ok {
			return axis.Path + " is not a parameter of the equations"
		}
	}
	for _, name := range s.Sweep.Measure {
		if _, ok := m.Column(name); !ok {
			return name + " is not a variable of the equations"
		}
	}
	return ""
}

// ensemble prepares the sweep for lanes. If it cannot run in them, the reason is not empty.
func (r *runner) ensemble(ctx context.Context) (e *Ensemble, reason string, err error) {
	settings := &r.Scenario.Settings
	m, err := dynamics.NewModel(settings.Equations.Source)
	if err != nil {
		return nil, "", err
	} else if reason = r.whyGoverned(m); reason != "" {
		return nil, reason, nil
	}
	e = &Ensemble{Model: m, Frame: m.Frame(settings.Tuning(), r.Scenario.Seed), Inputs: m.Surroundings(), Cells: r.cells(), sweep: r.definition}
	if reason = e.write(); reason != "" {
		return nil, reason, nil
	}
	if e.begin, err = m.Starts(r.backend); err != nil {
		return nil, "", err
	}

	const tries = 8
	for try := range min(tries, e.Cells) {
		e.pilotCell = try * e.Cells / min(tries, e.Cells)
		if err = e.fly(ctx, r); err == nil || ctx.Err() != nil {
			e.dropSteadyInputs()
			return e, "", ctx.Err()
		}
	}
	return nil, fmt.Sprintf("each of the %d cells that were tried first failed", min(tries, e.Cells)), nil
}

// fly runs the pilot, and notes what each of its ticks is told.
func (e *Ensemble) fly(ctx context.Context, r *runner) (err error) {
	surroundings := e.Model.Surroundings()
	before, inputs := slices.Clone(e.Frame), make([]float64, len(e.Inputs))
	e.Schedule, e.end, e.pilotMeter = nil, slices.Clone(e.Frame), r.meter()
	if e.pilot, err = r.engine(e.pilotCell, func(s *actor.State) {
		e.pilotMeter.Tick(s)
		s.Frame(e.end)
		before[dynamics.Seconds] = e.end[dynamics.Seconds]
		for i, slot := range surroundings {
			inputs[i], before[slot] = before[slot], e.end[slot]
		}
		for i, slot := range e.afterEvent {
			inputs[len(surroundings)+i] = e.end[slot]
		}
		if n := len(e.Schedule); n == 0 || !sameBits(e.Schedule[n-1].Inputs, inputs) {
			e.Schedule = append(e.Schedule, lanes.Stretch{Inputs: slices.Clone(inputs)})
		}
		e.Schedule[len(e.Schedule)-1].Steps++
	}); err != nil {
		return err
	}
	e.pilot.State().Frame(before)
	if err = errors.Join(e.pilot.Play(ctx, r.source()), e.pilot.Close()); e.pilot.Failures() > 0 {
		return cmp.Or(err, errors.New("a proposal failed"))
	}
	e.pilotMeter.Store(e.end[e.firstReading:e.flag])
	return err
}

// dropSteadyInputs makes a constant of each input that never changes, since the compiler can do more with that.
func (e *Ensemble) dropSteadyInputs() {
	for i := len(e.Inputs) - 1; i >= 0 && len(e.Schedule) > 0; i-- {
		first := e.Schedule[0].Inputs[i : i+1]
		if slices.ContainsFunc(e.Schedule, func(s lanes.Stretch) bool { return !sameBits(s.Inputs[i:i+1], first) }) {
			continue
		}
		e.Frame[e.Inputs[i]] = first[0]
		e.Inputs = slices.Delete(e.Inputs, i, i+1)
		for k := range e.Schedule {
			e.Schedule[k].Inputs = slices.Delete(e.Schedule[k].Inputs, i, i+1)
		}
	}
}

func sameBits(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) })
}

// Ticks is the number of each cell's.
func (e *Ensemble) Ticks() (ticks int) {
	for _, stretch := range e.Schedule {
		ticks += stretch.Steps
	}
	return ticks
}

// Fill appends the slots of some cells as they are before the first tick.
func (e *Ensemble) Fill(cells []float64, indexes []int) []float64 {
	plan, frame := &e.sweep.Scenario.Sweep, slices.Clone(e.Frame)
	firstVariable, firstStream := e.Model.FirstVariable(), e.Model.Streams()[0]
	for i, n := range indexes {
		for d, x := range e.sweep.point(n) {
			frame[e.varied[d]] = x + 0
		}
		if plan.Seeds > 1 {
			e.Model.Seed(frame[:firstStream], e.sweep.seed(n))
		}
		if i == 0 || e.startsDiffer {
			e.begin.At(frame[:firstVariable], frame)
			if frame[e.flag] = 0; !e.Model.StartsInRange(frame) {
				frame[e.flag] = 1
			}
		}
		for _, slot := range e.Cell {
			cells = append(cells, frame[slot])
		}
	}
	return cells
}

// Prepare returns a scenario's sweep as an ensemble, for a benchmark to give to its peers.
func Prepare(ctx context.Context, s *Source) (*Ensemble, error) {
	w, err := openSweep(s)
	if err != nil {
		return nil, err
	}
	defer w.events.Close()
	local := &runner{definition: w, first: w.events.First, source: w.events.Source}
	defer local.Close()
	e, reason, err := local.ensemble(ctx)
	if reason != "" {
		return nil, fault.Errorf("the sweep of %s cannot run in lanes, as %s", s.Name, reason)
	}
	return e, err
}
