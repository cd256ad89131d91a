package calibrate

import "math"

// Param indexes Params.
type Param int

// The parameters of anxiety's equation, and then the observer's.
const (
	Bias Param = iota
	StressGain
	SupportGain
	FeedbackGain
	AnxietyTime
	// Trust is the share of the way that the model moves to each observation once
	// it has predicted it. At 1 all error is taken for noise in the dynamics, and
	// at 0 for noise in the measuring. Fixing it at either biases the rest when
	// the truth is the other.
	Trust

	paramCount
	equationParams = int(Trust)
)

// Params is a value for each Param.
type Params [paramCount]float64

// Equation is the actor's own anxiety equation at some parameters.
type Equation interface {
	Pull(anxiety, stress, support float64) float64
	Substeps(seconds float64) int
}

// Data is an observed series. Each row is one tick, and its stress and support
// hold until the next row.
type Data struct {
	Seconds, Anxiety, Stress, Support []float64
}

func (d Data) head(n int) Data {
	return Data{d.Seconds[:n], d.Anxiety[:n], d.Stress[:n], d.Support[:n]}
}

// A model predicts each row of a series from the rows before it.
type model struct {
	Problem
	graph *graph
	// substeps has the count for the tick that starts at each row. It is held
	// during a descent: it follows AnxietyTime in jumps, and so would the loss.
	substeps []int
}

func (m *model) countSubsteps(p Params) []int {
	equation, counts := m.Equation(p), make([]int, len(m.Seconds)-1)
	for i := range counts {
		counts[i] = equation.Substeps(m.Seconds[i+1] - m.Seconds[i])
	}
	return counts
}

// run returns the prediction of each row, and shows each substep to visit. Row
// 0, which nothing predicts, is the observation.
func (m *model) run(p Params, visit func(substep)) []float64 {
	equation := m.Equation(p)
	predicted := make([]float64, len(m.Anxiety))
	predicted[0] = m.Anxiety[0]
	for i, n := range m.substeps {
		a := predicted[i] + p[Trust]*(m.Anxiety[i]-predicted[i])
		h := (m.Seconds[i+1] - m.Seconds[i]) / float64(n)
		share := -math.Expm1(-h / p[AnxietyTime])
		for k := range n {
			stress := m.Felt(i, float64(k)*h)
			if visit != nil {
				visit(substep{anxiety: a, stress: stress, support: m.Support[i], seconds: h, share: share})
			}
			a += (equation.Pull(a, stress, m.Support[i]) - a) * share
		}
		predicted[i+1] = a
	}
	return predicted
}

// A prediction is a row's value, with what it depends on.
type prediction struct {
	value float64 // as the graph computes it
	by    Params  // the derivative by each parameter, through all earlier rows
	// memory is the derivative by the anxiety one row earlier, and diffusion the
	// variance that an inner.noise of 1 adds since then.
	memory, diffusion float64
}

// predict is run with derivatives, which it carries forward by the chain rule.
func (m *model) predict(p Params) ([]prediction, error) {
	rows := make([]prediction, 1, len(m.Anxiety))
	rows[0].value = m.Anxiety[0]
	var left int // substeps to go in the last row
	chain := func(s *substep) {
		if left == 0 {
			i := len(rows) - 1
			next := prediction{memory: 1}
			for j, slope := range rows[i].by {
				next.by[j] = (1 - p[Trust]) * slope
			}
			next.by[Trust] += m.Anxiety[i] - rows[i].value
			rows, left = append(rows, next), m.substeps[i]
		}
		row := &rows[len(rows)-1]
		for j := range row.by {
			row.by[j] *= s.byAnxiety
		}
		for j, slope := range s.byParam {
			row.by[j] += slope
		}
		row.value, row.memory = s.next, row.memory*s.byAnxiety
		row.diffusion = row.diffusion*s.byAnxiety*s.byAnxiety + s.share*(2-s.share)
		left--
	}

	var err error
	steps := make([]substep, 0, lanes)
	flush := func() {
		if err == nil {
			err = m.graph.differentiate(p, steps)
		}
		for i := range steps {
			chain(&steps[i])
		}
		steps = steps[:0]
	}
	m.run(p, func(s substep) {
		if len(steps) == lanes {
			flush()
		}
		steps = append(steps, s)
	})
	flush()
	return rows, err
}

// loss is the mean squared error of the predictions.
func (m *model) loss(p Params) float64 {
	return meanSquare(m.run(p, nil)[1:], m.Anxiety[1:])
}

func meanSquare(predicted, observed []float64) (sum float64) {
	for i, v := range predicted {
		sum += (v - observed[i]) * (v - observed[i])
	}
	return sum / float64(len(predicted))
}
