package bench

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/orrery/orrery/bench/internal/python"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/kernels/formula"
	"github.com/orrery/orrery/scenarios"
)

var operationNames = map[formula.Op]string{
	formula.Constant: "constant", formula.Slot: "slot", formula.Add: "add", formula.Sub: "sub", formula.Mul: "mul", formula.Div: "div",
	formula.Sqrt: "sqrt", formula.Floor: "floor", formula.Less: "less", formula.LessOrEqual: "less_or_equal", formula.Equal: "equal",
	formula.Select: "select", formula.And: "and", formula.Or: "or", formula.Xor: "xor", formula.Min: "min", formula.Max: "max",
	formula.Exp: "exp", formula.Log: "log", formula.Cos: "cos", formula.Sin: "sin", formula.Tanh: "tanh", formula.Sigmoid: "sigmoid",
	formula.Pow: "pow", formula.Neg: "neg", formula.Abs: "abs", formula.Normal: "normal",
}

type object = map[string]any

// askEnsemblePeers has the peers run a sample of the cells. They keep no meter and make no digest. Beside
// a scenario's own equations they compute only those, and not the actor or the check for stiffness.
func askEnsemblePeers(ctx context.Context, e *scenarios.Ensemble, ours *scenarios.SweepResult, rounds int) (rows []EnsemblePeer, err error) {
	m := e.Model
	name := strings.TrimSuffix(ours.Table.Metrics[0].Name, "_final")
	measured, _ := m.Variable(name)
	wanted := m.State()
	switch {
	case !slices.Contains(wanted, measured):
		return nil, fault.Errorf("the peers are compared on the first thing measured, and %s is not a variable; measure one first", name)
	case !slices.Contains(e.Cell, measured):
		return nil, fault.Errorf("the peers are compared on the first thing measured, and %s is the same in every cell; measure another first", name)
	case len(m.Source.Variables) > 0:
		wanted = append(slices.DeleteFunc(wanted, func(slot int) bool { return !m.IsOwn(slot) }), measured)
	}
	stages := formula.Needed(e.Stages, wanted...)
	cell, sample := peersCells(e, stages, min(2048, (e.Cells+127)/128*128))
	request, err := describe(e, stages, cell)
	if err != nil {
		return nil, err
	}
	request["cells"], request["measured"], request["rounds"] = sample.bits, slices.Index(cell, measured), rounds

	if request["jax"] = functions(stages) <= mostFunctionsForJAX; request["jax"] == false {
		rows = append(rows, EnsemblePeer{Name: "JAX", NotRun: "written out one by one, so many coupled functions take it minutes and many gigabytes to compile"})
	}
	var replies []struct {
		Name    string
		Seconds float64
		Final   []float64
	}
	if err := python.Once(ctx, python.Script{Files: peers, Path: "peers/ensemble.py", Needs: "jax and numba"}, request, &replies); err != nil {
		return nil, err
	}
	for _, reply := range replies {
		row := EnsemblePeer{Name: reply.Name, Seconds: reply.Seconds / float64(len(sample.indexes)*e.Ticks())}
		for i, n := range sample.indexes {
			row.Difference = max(row.Difference, math.Abs(reply.Final[i]-ours.Table.Metrics[0].Values[n]))
		}
		if !(row.Difference < 1e-6) {
			return nil, fmt.Errorf("the outputs of %s differ from ours by %g, so the times do not compare; chaotic equations need a shorter run", row.Name, row.Difference)
		}
		rows = append(rows, row)
	}
	return rows, nil
}

const mostFunctionsForJAX = 40

// functions counts the calls of exp, sigmoid and the like in one tick's code.
func functions(stages []formula.Stage) (count int) {
	for _, stage := range stages {
		for _, n := range formula.Order(stage.Values()...) {
			if n.Op >= formula.Exp && n.Op != formula.Neg && n.Op != formula.Abs {
				count++
			}
		}
	}
	return count
}

type cellSample struct {
	indexes []int
	bits    []uint64
}

// peersCells returns the slots that the peers' stages need for each cell, and some cells spread over the sweep.
func peersCells(e *scenarios.Ensemble, stages []formula.Stage, count int) (cell []int, sample cellSample) {
	used := formula.Used(stages)
	for i := range count {
		sample.indexes = append(sample.indexes, i*(e.Cells-1)/(count-1))
	}
	for slots := range slices.Chunk(e.Fill(nil, sample.indexes), len(e.Cell)) {
		cell = nil
		for i, slot := range e.Cell {
			if used[slot] {
				cell, sample.bits = append(cell, slot), append(sample.bits, math.Float64bits(slots[i]))
			}
		}
	}
	return cell, sample
}

// describe puts a program into the form that peers/ensemble.py reads.
func describe(e *scenarios.Ensemble, stages []formula.Stage, cell []int) (object, error) {
	var stretches []object
	runs := make([]bool, len(stages))
	for _, stretch := range e.Schedule {
		frame := slices.Clone(e.Frame)
		for i, slot := range e.Inputs {
			frame[slot] = stretch.Inputs[i]
		}
		var passes []int
		special := formula.Specialize(stages, frame, cell, nil).Stages
		for i, stage := range special {
			passes = append(passes, 1)
			// A loop goes on while its counter, which the stage before it sets, is less than a limit.
			if stage.While != nil && stage.While.Args[1].Op != formula.Constant {
				return nil, fault.Errorf("the peers need the same number of substeps in every cell; vary another parameter")
			} else if stage.While != nil {
				before := special[i-1].Set
				start := before[slices.IndexFunc(before, func(set formula.Assignment) bool { return set.Slot == int(stage.While.Args[0].Word) })]
				passes[i] = int(math.Ceil(stage.While.Args[1].Value() - start.Value.Value()))
			}
			runs[i] = runs[i] || passes[i] > 0
		}
		stretches = append(stretches, object{"steps": stretch.Steps, "inputs": stretch.Inputs, "passes": passes})
	}

	program := formula.Specialize(stages, e.Frame, cell, e.Inputs)
	var roots []*formula.Node
	for i := range program.Stages {
		if !runs[i] {
			program.Stages[i].Set = nil
		}
		roots = append(roots, program.Stages[i].Values()...)
	}
	index, streams := map[*formula.Node]int{}, map[*formula.Node]bool{}
	var nodes, written []object
	for i, n := range formula.Order(roots...) {
		args := []int{}
		for _, arg := range n.Operands() {
			args = append(args, index[arg])
		}
		index[n], nodes = i, append(nodes, object{"op": operationNames[n.Op], "args": args, "slot": n.Word, "value": literal(n)})
		if stream := n.Args[0]; n.Op == formula.Normal && !streams[stream] {
			streams[stream], nodes[index[stream]]["value"] = true, fmt.Sprintf("np.uint64(%d)", stream.Word)
		}
	}
	for _, stage := range program.Stages {
		slots, values := []int{}, []int{}
		for _, set := range stage.Set {
			slots, values = append(slots, set.Slot), append(values, index[set.Value])
		}
		written = append(written, object{"slots": slots, "values": values})
	}
	streamSlots := []uint64{}
	for stream := range streams {
		if stream.Op == formula.Slot {
			streamSlots = append(streamSlots, stream.Word)
		}
	}
	return object{"nodes": nodes, "stages": written, "stretches": stretches, "width": program.Cell, "inputs": program.Inputs, "streams": streamSlots}, nil
}

// literal writes a constant in Python.
func literal(n *formula.Node) string {
	if n.Word == math.MaxUint64 {
		return "True"
	}
	return strings.ToLower(strconv.FormatFloat(n.Value(), 'e', -1, 64))
}
