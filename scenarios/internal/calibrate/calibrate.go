// Package calibrate fits anxiety's equation to an observed series, by descending
// the gradient of the prediction error through the dynamics.
package calibrate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/orrery/orrery/actor"
)

// Problem is what to fit, and to what.
type Problem struct {
	Data
	Training int // rows from this one on are held out

	Actor actor.Params // where the descent starts, and what is not free stays
	Free  []Param      // beside Trust, which always is

	Threads int // zero for all cores
}

// Fit is the best of several descents.
type Fit struct {
	Params Params
	// Errors are standard errors. They are NaN for a parameter that was not free,
	// ended on an edge of its range, or is not determined by the series.
	Errors Params
	AtEdge [paramCount]bool
	// InnerNoise and MeasuringNoise split the errors' spread according to Trust.
	InnerNoise, MeasuringNoise float64

	Predicted []float64 // each row from those before it, held-out rows too
	Losses    []float64 // the mean squared error after each step
	Settled   bool      // false if the descent ran out of steps
	// Agreeing of the Starts ended within 1% of the least loss.
	Starts, Agreeing int
}

// Solve fits the problem's training rows.
func Solve(ctx context.Context, problem Problem) (*Fit, error) {
	g, err := newGraph()
	if err != nil {
		return nil, err
	}
	defer g.machine.Close()
	free := append(slices.Clone(problem.Free), Trust)
	whole, training := newModel(problem, g), newModel(problem, g)
	training.Data = problem.head(problem.Training)

	descents, err := training.descendFromEach(ctx, training.starts(), free)
	if err != nil {
		return nil, err
	}
	best := descents[0]
	for _, d := range descents {
		if d.loss < best.loss {
			best = d
		}
	}
	fit := &Fit{Params: best.params, Losses: best.losses, Settled: best.settled, Starts: len(descents)}
	for _, d := range descents {
		if d.loss <= 1.01*best.loss+1e-16 {
			fit.Agreeing++
		}
	}
	whole.substeps, training.substeps = whole.countSubsteps(best.params), training.countSubsteps(best.params)
	fit.Predicted = whole.run(best.params, nil)
	rows, err := training.predict(best.params)
	if err != nil {
		return nil, err
	}
	training.judge(fit, rows, free)
	scored := training.Scored(0, len(rows))
	fit.splitNoise(rows, scored, best.loss*float64(len(rows)-1)/float64(len(scored)))
	return fit, nil
}

// starts are the scenario's own values, and guesses from the series: quick and
// slow, with and without a tipping point, each at rest at the series' mean.
func (m *model) starts() []Params {
	anxiety := min(max(stat.Mean(m.Anxiety, nil), 0.02), 0.98)
	step := (m.Seconds[len(m.Seconds)-1] - m.Seconds[0]) / float64(len(m.Seconds)-1)
	own := Of(m.Actor)
	own[Trust] = 0.8
	starts := []Params{own}
	for _, feedback := range []float64{1, 5} {
		for _, steps := range []float64{1, 15} {
			p := own
			guess := func(param Param, v float64) {
				if slices.Contains(m.Free, param) {
					p[param] = min(max(v, lowest[param]), highest[param])
				}
			}
			guess(FeedbackGain, feedback)
			guess(AnxietyTime, steps*step)
			guess(StressGain, 1)
			guess(SupportGain, 1)
			guess(Bias, math.Log(anxiety/(1-anxiety))-p[FeedbackGain]*anxiety-
				p[StressGain]*stat.Mean(m.Stress, nil)+p[SupportGain]*stat.Mean(m.Support, nil))
			if !slices.Contains(starts, p) {
				starts = append(starts, p)
			}
		}
	}
	return starts
}

// judge fills in the standard errors by the sandwich formula, which allows for
// errors that are larger in some rows than in others.
func (m *model) judge(fit *Fit, rows []prediction, free []Param) {
	for i := range fit.Errors {
		fit.Errors[i] = math.NaN()
	}
	var inside []Param
	for _, c := range coordinatesOf(free) {
		v := fit.Params[c.param]
		if c.param == AnxietyTime {
			v = math.Log(v)
		}
		if fit.AtEdge[c.param] = min(v-c.low, c.high-v) < 1e-4*(c.high-c.low); !fit.AtEdge[c.param] {
			inside = append(inside, c.param)
		}
	}
	if inside == nil {
		return
	}
	// Columns of unit length keep the matrix's condition apart from the units.
	jacobian, lengths := mat.NewDense(len(rows), len(inside), nil), make([]float64, len(inside))
	for j, param := range inside {
		for _, row := range rows {
			lengths[j] = math.Hypot(lengths[j], row.by[param])
		}
		for i, row := range rows {
			jacobian.Set(i, j, row.by[param]/lengths[j])
		}
	}
	var normal, influence mat.Dense
	normal.Mul(jacobian.T(), jacobian)
	if slices.Contains(lengths, 0) || influence.Solve(&normal, jacobian.T()) != nil {
		return
	}
	for j, param := range inside {
		var spread float64
		for i, row := range rows {
			spread = math.Hypot(spread, influence.At(j, i)*(row.value-m.Anxiety[i]))
		}
		fit.Errors[param] = spread / lengths[j]
	}
}

// splitNoise reads Trust as a Kalman gain. Of the errors' variance, the share
// 1 − Trust is then the measuring's. The rest is doubt about the state: what is
// left of the last row's, and what the dynamics added since.
func (fit *Fit) splitNoise(rows []prediction, scored []int, variance float64) {
	trust := fit.Params[Trust]
	var added, diffusion float64
	for _, i := range scored {
		row := rows[i]
		added += variance * trust * (1 - row.memory*row.memory*(1-trust))
		diffusion += row.diffusion
	}
	fit.InnerNoise, fit.MeasuringNoise = math.Sqrt(max(added, 0)/diffusion), math.Sqrt(variance*(1-trust))
}
