package dynamics

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/orrery/orrery/actor/mechanism"
	"github.com/orrery/orrery/kernels/formula"
	"github.com/orrery/orrery/kernels/lanes"
)

// diagnose takes a tick that has failed again, one step at a time, and says which variable went wrong first, when and how.
func diagnose(s *mechanism.State) error {
	m, err := NewModel(Slot.Params(s).Source)
	if err != nil {
		return err
	}
	g := m.Graph
	resonance, err := m.single(m.resonance, s.Backend())
	if err != nil {
		return err
	}
	step, count := m.step()
	nodes := append(formula.Stage{Set: step.Next}.Values(), step.Stiffness, count)
	now := g.Substituter(map[int]*formula.Node{elapsed: g.Slot(elapsed).Add(g.Slot(substep).Mul(g.Slot(Seconds).Div(count)))})
	for _, e := range m.system.Equations {
		nodes = append(nodes, now(e.Rate.Add(e.Noise)))
	}
	look, err := lanes.NewFunction(nodes, m.Slots(), s.Backend())
	if err != nil {
		return err
	}

	frame, n := run(s, resonance, new(room)), len(m.system.Equations)
	x, stiffAt, stiffOne := frame[m.firstVariable:][:n], 0.0, -1
	unit, longest, _ := m.Source.Times()
	for frame[substep] = 0; ; frame[substep]++ {
		results := look.At(nil, frame)
		next, steps, rates := results[:n], results[n+1], results[n+2:]
		time := (frame[elapsed] + frame[substep]*frame[Seconds]/steps) / unit
		if frame[substep] >= steps {
			break
		} else if results[n] != 0 && stiffOne < 0 {
			stiffAt, stiffOne = time, int(results[n])-1
		}
		largest := slices.Index(x, slices.MaxFunc(x, func(a, b float64) int { return int(math.Copysign(1, math.Abs(a)-math.Abs(b))) }))
		bad, badRate := slices.IndexFunc(next, isNotFinite), slices.IndexFunc(rates, isNotFinite)
		switch {
		case bad < 0:
			copy(x, next)
			continue
		case stiffOne >= 0 || math.Abs(x[largest]) > 1e30:
			if math.Abs(x[largest]) > 1e30 {
				bad = largest
			} else {
				bad = stiffOne
			}
			return fmt.Errorf("%s blows up at time %.6g; either its equation grows without end, or it is too stiff for steps of %g s and needs a shorter equations.step", m.system.Equations[bad].Name, time, longest)
		case badRate >= 0:
			bad = badRate
		}
		return fmt.Errorf("the rate of %s has no finite value at time %.6g, where %[1]s is %.6[3]g; look for a division by zero, or a logarithm, root or power of a negative number", m.system.Equations[bad].Name, time, x[bad])
	}
	if stiffOne < 0 {
		return errors.New("the equations have no finite value")
	}
	return fmt.Errorf("%s changes too fast at time %.6g for steps of %g s; the equations are too stiff for that step, or are about to blow up, so shorten equations.step", m.system.Equations[stiffOne].Name, stiffAt, longest)
}
