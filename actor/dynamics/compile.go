package dynamics

import (
	"slices"
	"sync"

	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/kernels/equations"
	"github.com/orrery/orrery/kernels/formula"
	"github.com/orrery/orrery/kernels/lanes"
	"github.com/orrery/orrery/sim/world"
)

// compiled is a model's code for one actor. It serves any values of the parameters.
type compiled struct {
	begin, drift, resonance *lanes.Single
	firstParameter          int
}

// recent keeps compiled code, since an experiment starts thousands of actors with the same equations. No result depends on it.
var recent struct {
	sync.Mutex
	code map[string]*compiled
}

const mostRecent = 64

func compile(source *equations.Source, backend kernels.Backend) (_ *compiled, err error) {
	form := *source
	form.Parameters = slices.Clone(form.Parameters)
	for i := range form.Parameters {
		form.Parameters[i].Value = 0
	}
	key := string(backend) + string(world.Marshal(form))
	recent.Lock()
	defer recent.Unlock()
	if c := recent.code[key]; c != nil {
		return c, nil
	}
	m, err := NewModel(form)
	if err != nil {
		return nil, err
	}
	c := &compiled{firstParameter: m.firstParameter}
	for code, stages := range map[**lanes.Single][]formula.Stage{&c.begin: m.Begin, &c.drift: m.drift, &c.resonance: slices.Concat(m.resonance, m.own, m.aging)} {
		if *code, err = m.single(stages, backend); err != nil {
			return nil, err
		}
	}
	if recent.code == nil || len(recent.code) >= mostRecent {
		recent.code = map[string]*compiled{}
	}
	recent.code[key] = c
	return c, nil
}

func (m *Model) single(stages []formula.Stage, backend kernels.Backend) (*lanes.Single, error) {
	return lanes.CompileSingle(&formula.Program{Cell: m.Slots(), Stages: stages}, backend)
}

// Starts compiles the function from a frame to the first values of the scenario's variables.
func (m *Model) Starts(backend kernels.Backend) (*lanes.Function, error) {
	var values []*formula.Node
	for _, stage := range m.Begin {
		values = append(values, stage.Values()...)
	}
	return lanes.NewFunction(values, m.Slots(), backend)
}

// StartsInRange reports whether each of the scenario's variables is finite and within its range.
func (m *Model) StartsInRange(frame []float64) bool { return m.outOfRange(frame) < 0 }

func (m *Model) outOfRange(frame []float64) int {
	return slices.IndexFunc(m.system.Equations, func(e equations.Equation) bool {
		return isNotFinite(frame[e.Slot]) || frame[e.Slot] < e.Low || frame[e.Slot] > e.High
	})
}

// FirstVariable is the slot of the first of the scenario's variables. The others follow it.
func (m *Model) FirstVariable() int { return m.firstVariable }
