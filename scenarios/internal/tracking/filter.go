package tracking

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/orrery/orrery/actor/dynamics"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/kernels/formula"
	"github.com/orrery/orrery/kernels/lanes"
)

// A filter predicts a person's rows under many sets of parameters at once, one in each lane.
//
// A cell holds the parameters, the predictions, the stiffness and the state. The inputs of a step are its
// seconds, the inputs that hold during it, those at its end, and for each column an observation with
// two weights: for an observation that corrects the state, and for the first, which replaces it.
type filter struct {
	Problem
	parameters []Parameter
	kernel     *lanes.Kernel
	begin      *lanes.Function // gives a cell from its parameters
	tick       float64         // the longest step, in seconds
}

// mostHiddenShares limits the shares by which variables that are not observed follow the errors.
const mostHiddenShares = 8

func newFilter(problem Problem) (f *filter, err error) {
	f = &filter{Problem: problem, parameters: slices.Clone(problem.Free), tick: math.Inf(1)}
	m, g := f.Model, f.Model.Graph
	next := len(f.Frame)
	fresh := func(count int) (slots []int) {
		for range count {
			slots, next = append(slots, next), next+1
		}
		return slots
	}
	n := len(f.Observed)
	predicted, arriving, observations := fresh(n), fresh(len(f.Inputs)), fresh(3*n)
	atEnd := map[int]*formula.Node{}
	for i, slot := range f.Inputs {
		atEnd[slot] = g.Slot(arriving[i])
	}
	var predict formula.Stage
	for i, o := range f.Observed {
		predict.Set = append(predict.Set, formula.Assignment{Slot: predicted[i], Value: g.Substituter(atEnd)(o.Value)})
	}
	stages := formula.Needed(append(m.Stages(), predict), predicted...)
	state := slices.DeleteFunc(m.State(), func(slot int) bool { return !formula.Assigned(stages)[slot] })
	if slices.ContainsFunc(state, m.IsOwn) {
		stages = formula.Needed(append(m.Stages(), predict), append(predicted, dynamics.Stiffness)...)
		state = slices.DeleteFunc(m.State(), func(slot int) bool { return !formula.Assigned(stages)[slot] || slot == dynamics.Stiffness })
		if _, step, tick := m.Source.Times(); state[0] < dynamics.Tick { // the actor and the scenario's variables meet once in a tick
			f.tick = tick
		} else {
			f.tick = 1000 * step
		}
	}
	stages = append(stages, f.correction(state, predicted, observations, func() int { return fresh(1)[0] }))

	var cell []int
	for _, p := range f.parameters {
		cell = append(cell, p.Slot)
	}
	cell = slices.Concat(cell, predicted, []int{dynamics.Stiffness}, state)
	program := formula.Specialize(stages, f.Frame, cell, slices.Concat([]int{dynamics.Seconds}, f.Inputs, arriving, observations))
	if f.kernel, err = lanes.Compile(program, kernels.Auto, 0); err != nil {
		return nil, err
	}
	f.begin, err = f.beginning(cell)
	return f, err
}

// correction returns the stage that moves the state toward the observations, and declares its shares.
func (f *filter) correction(state, predicted, observations []int, fresh func() int) (stage formula.Stage) {
	m, g := f.Model, f.Model.Graph
	share := func(p Parameter) *formula.Node {
		p.Slot = fresh()
		f.parameters = append(f.parameters, p)
		return g.Slot(p.Slot)
	}
	hidden := slices.DeleteFunc(slices.Clone(state), func(slot int) bool {
		return !m.IsOwn(slot) || slices.ContainsFunc(f.Observed, func(o Observed) bool { return o.Value == g.Slot(slot) })
	})
	if len(hidden)*len(f.Observed) > mostHiddenShares {
		hidden = nil
	}
	moved := map[int]*formula.Node{}
	move := func(slot int, by *formula.Node) {
		if moved[slot] == nil {
			moved[slot] = g.Slot(slot)
		}
		moved[slot] = moved[slot].Add(by)
	}
	for i, o := range f.Observed {
		miss, later, first := g.Slot(observations[3*i]).Sub(g.Slot(predicted[i])), g.Slot(observations[3*i+1]), g.Slot(observations[3*i+2])
		if slot := int(o.Value.Word); o.Value.Op == formula.Slot && slices.Contains(state, slot) {
			move(slot, miss.Mul(first.Add(later.Mul(share(Parameter{Path: "trust." + o.Column, Start: 0.8, High: 1, Guesses: []float64{1, 0.3, 0.6}})))))
			first = g.Number(0)
		}
		for _, slot := range hidden {
			p := Parameter{Path: "trust." + m.Name(slot) + "." + o.Column, Low: -10, High: 10, Guesses: []float64{0}, Shared: true}
			by := miss.Mul(first.Add(later))
			// A variable that is a part of the observed term takes a share of the error, and so never adds to it.
			if slope := g.Derivative(map[int]*formula.Node{slot: g.Number(1)})(o.Value); slope.Op == formula.Constant && !slope.Is(0) {
				by, p.Start, p.Low, p.High, p.Guesses = by.Div(slope), 0.2, 0, 1, nil
			}
			move(slot, by.Mul(share(p)))
		}
	}
	for _, slot := range slices.Sorted(maps.Keys(moved)) {
		stage.Set = append(stage.Set, formula.Assignment{Slot: slot, Value: moved[slot]})
	}
	return stage
}

// beginning compiles the function that fills a cell, since a start may depend on the parameters.
func (f *filter) beginning(cell []int) (*lanes.Function, error) {
	g, given := f.Model.Graph, map[int]*formula.Node{}
	for slot, x := range f.Frame {
		given[slot] = g.Number(x)
	}
	for i, p := range f.parameters {
		given[p.Slot] = g.Slot(i)
	}
	substitute := g.Substituter(maps.Clone(given))
	for _, stage := range f.Model.Begin {
		for _, set := range stage.Set {
			given[set.Slot] = substitute(set.Value)
		}
	}
	nodes := slices.Repeat([]*formula.Node{g.Number(0)}, len(cell))
	for i, slot := range cell {
		if given[slot] != nil {
			nodes[i] = given[slot]
		}
	}
	return lanes.NewFunction(nodes, len(f.parameters), kernels.Auto)
}

// run shows visit each row's predictions under each set of coordinates. They are NaN where the equations have failed.
func (f *filter) run(ctx context.Context, rows []Row, sets [][]float64, visit func(row int, predicted [][]float64)) error {
	var cells, values []float64
	for _, at := range sets {
		values = values[:0]
		for i := range f.parameters {
			values = append(values, f.parameters[i].value(at[i]))
		}
		cells = f.begin.At(cells, values)
	}
	n, width := len(f.Observed), len(cells)/len(sets)
	predicted, seen := make([][]float64, len(sets)), make([]bool, n)
	var passing, observing []float64
	session := f.kernel.NewSession()
	for r, row := range rows {
		steps := max(1, math.Ceil(row.Seconds/f.tick))
		observing = append(append(append(observing[:0], row.Seconds/steps), rows[max(r-1, 0)].Inputs...), row.Inputs...)
		passing = append(append(passing[:0], observing...), make([]float64, 3*n)...)
		for i, x := range row.Observed {
			switch {
			case math.IsNaN(x):
				observing = append(observing, 0, 0, 0)
			case seen[i]:
				observing = append(observing, x, 1, 0)
			default:
				observing, seen[i] = append(observing, x, 0, 1), true
			}
		}
		if err := session.Run(ctx, cells, []lanes.Stretch{{Steps: int(steps) - 1, Inputs: passing}, {Steps: 1, Inputs: observing}}); err != nil {
			return err
		}
		for k := range sets {
			results := cells[k*width+len(f.parameters):][:n+1]
			for i, x := range results[:n] {
				if results[n] != 0 || math.IsInf(x, 0) {
					results[i] = math.NaN()
				}
			}
			predicted[k] = results[:n]
		}
		visit(r, predicted)
	}
	return nil
}
