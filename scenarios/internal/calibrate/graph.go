package calibrate

import (
	"fmt"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// lanes is how many substeps the graph differentiates at a time.
const lanes = 1024

// A substep is one application of anxiety's update, with its derivatives.
type substep struct {
	anxiety, stress, support, seconds float64
	share                             float64 // of the way to its pull that anxiety moves

	next      float64
	byAnxiety float64
	byParam   [equationParams]float64
}

// graph is the substep as a gorgonia expression over vectors. Unrolled over a
// series, a graph would need a dozen nodes for each substep and minutes to
// compile. This one is built once: the parameters are repeated in every lane, so
// the gradient of the lanes' sum is each substep's own derivative, and the chain
// rule along the series is left to predict.
type graph struct {
	machine gorgonia.VM
	// Both start with the parameters and anxiety.
	inputs  [equationParams + 4]*gorgonia.Node
	outputs [equationParams + 2]gorgonia.Value
}

func newGraph() (*graph, error) {
	g, expression := &graph{}, gorgonia.NewGraph()
	for i := range g.inputs {
		g.inputs[i] = gorgonia.NewVector(expression, tensor.Float64, gorgonia.WithShape(lanes), gorgonia.WithName(fmt.Sprint("input", i)))
	}
	must, in := gorgonia.Must, g.inputs[:]
	anxiety, stress, support, seconds := in[equationParams], in[equationParams+1], in[equationParams+2], in[equationParams+3]

	drive := must(gorgonia.Add(in[Bias], must(gorgonia.HadamardProd(in[StressGain], stress))))
	drive = must(gorgonia.Sub(drive, must(gorgonia.HadamardProd(in[SupportGain], support))))
	drive = must(gorgonia.Add(drive, must(gorgonia.HadamardProd(in[FeedbackGain], anxiety))))
	pull := must(gorgonia.Sigmoid(drive))
	kept := must(gorgonia.Exp(must(gorgonia.Neg(must(gorgonia.HadamardDiv(seconds, in[AnxietyTime]))))))
	next := must(gorgonia.Add(pull, must(gorgonia.HadamardProd(kept, must(gorgonia.Sub(anxiety, pull))))))

	gorgonia.Read(next, &g.outputs[equationParams+1])
	gradients, err := gorgonia.Grad(must(gorgonia.Sum(next)), in[:equationParams+1]...)
	if err != nil {
		return nil, fmt.Errorf("differentiating anxiety's equation: %w", err)
	}
	for i, gradient := range gradients {
		gorgonia.Read(gradient, &g.outputs[i])
	}
	g.machine = gorgonia.NewTapeMachine(expression)
	return g, nil
}

// differentiate fills in the results of up to lanes substeps.
func (g *graph) differentiate(p Params, steps []substep) error {
	var columns [len(g.inputs)][lanes]float64
	for lane := range lanes {
		for i, v := range p[:equationParams] {
			columns[i][lane] = v
		}
	}
	for lane, s := range steps {
		for i, v := range [...]float64{s.anxiety, s.stress, s.support, s.seconds} {
			columns[equationParams+i][lane] = v
		}
	}
	for i, node := range g.inputs {
		if err := gorgonia.Let(node, tensor.New(tensor.WithBacking(columns[i][:]))); err != nil {
			return err
		}
	}
	defer g.machine.Reset()
	if err := g.machine.RunAll(); err != nil {
		return err
	}
	var results [len(g.outputs)][]float64
	for i, value := range g.outputs {
		results[i] = value.Data().([]float64)
	}
	for lane := range steps {
		s := &steps[lane]
		for i := range s.byParam {
			s.byParam[i] = results[i][lane]
		}
		s.byAnxiety, s.next = results[equationParams][lane], results[equationParams+1][lane]
	}
	return nil
}
