package calibrate

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
)

// A coordinate is an angle whose sine spans a parameter's range, so that no step
// can leave the range and the descent can still come to rest on its edge.
type coordinate struct {
	param     Param
	low, high float64 // for AnxietyTime, of its logarithm
}

func coordinatesOf(free []Param) []coordinate {
	var all []coordinate
	for _, param := range free {
		c := coordinate{param, lowest[param], highest[param]}
		if param == AnxietyTime {
			c.low, c.high = math.Log(c.low), math.Log(c.high)
		}
		all = append(all, c)
	}
	return all
}

// at returns the parameter at an angle, and its derivative by the angle.
func (c coordinate) at(angle float64) (value, slope float64) {
	half := (c.high - c.low) / 2
	value, slope = c.low+half*(1+math.Sin(angle)), half*math.Cos(angle)
	if c.param == AnxietyTime {
		return math.Exp(value), math.Exp(value) * slope
	}
	return value, slope
}

// angle stays off the edges, where the slope is zero and a descent could not start.
func (c coordinate) angle(value float64) float64 {
	if c.param == AnxietyTime {
		value = math.Log(value)
	}
	return math.Asin(min(max(2*(value-c.low)/(c.high-c.low)-1, -0.999), 0.999))
}

// A descent is where one start led.
type descent struct {
	params  Params
	loss    float64
	losses  []float64 // after each step
	settled bool
}

const mostSteps = 150

// Init and Record make a descent gonum's Recorder.
func (*descent) Init() error { return nil }

func (d *descent) Record(at *optimize.Location, op optimize.Operation, _ *optimize.Stats) error {
	if op == optimize.MajorIteration {
		d.losses = append(d.losses, at.F)
	}
	return nil
}

// descendFromEach makes the descents side by side, each on a graph of its own.
func (m *model) descendFromEach(ctx context.Context, starts []Params, free []Param) ([]descent, error) {
	descents := make([]descent, len(starts))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(m.Threads, runtime.GOMAXPROCS(0)))
	for i, start := range starts {
		group.Go(func() (err error) {
			own := *m
			if own.graph, err = newGraph(); err != nil {
				return err
			}
			defer own.graph.machine.Close()
			descents[i], err = own.descend(ctx, start, free)
			return err
		})
	}
	return descents, group.Wait()
}

// descend fits the free parameters from start, again with new counts of substeps
// for as long as AnxietyTime moves enough to matter.
func (m *model) descend(ctx context.Context, start Params, free []Param) (descent, error) {
	d := descent{params: start}
	m.substeps = m.countSubsteps(start)
	d.losses = []float64{m.loss(start)}
	for range 4 {
		before := d.params[AnxietyTime]
		if err := m.minimize(ctx, &d, coordinatesOf(free)); err != nil {
			return d, err
		}
		held := m.substeps
		if m.substeps = m.countSubsteps(d.params); slices.Equal(held, m.substeps) || math.Abs(d.params[AnxietyTime]/before-1) < 0.02 {
			break
		}
	}
	d.loss = m.loss(d.params)
	return d, nil
}

// minimize follows the gradient, scaled by the Gauss-Newton matrix: bias and
// feedback trade off along a narrow valley, down which plain steps would crawl.
func (m *model) minimize(ctx context.Context, d *descent, coordinates []coordinate) error {
	n := len(coordinates)
	paramsAt := func(angles []float64) Params {
		p := d.params
		for i, c := range coordinates {
			p[c.param], _ = c.at(angles[i])
			p[c.param] = min(max(p[c.param], lowest[c.param]), highest[c.param])
		}
		return p
	}
	var failed error
	var evaluated []float64
	gradient, curvature := make([]float64, n), mat.NewSymDense(n, nil)
	evaluate := func(angles []float64) {
		if slices.Equal(angles, evaluated) || failed != nil {
			return
		}
		evaluated = slices.Clone(angles)
		var rows []prediction
		if rows, failed = m.predict(paramsAt(angles)); failed != nil {
			return
		}
		byParam, outer := m.slopes(rows)
		for i, c := range coordinates {
			_, slope := c.at(angles[i])
			gradient[i] = byParam[c.param] * slope
			for j, other := range coordinates[:i+1] {
				_, otherSlope := other.at(angles[j])
				curvature.SetSym(i, j, outer[c.param][other.param]*slope*otherSlope)
			}
			// The sine's own curvature is all that is left at an edge. The gradient's
			// size, added to it, keeps a step in a flat direction under a radian.
			curvature.SetSym(i, i, curvature.At(i, i)+math.Abs(gradient[i])*(1+math.Abs(math.Tan(angles[i])))+1e-18)
		}
	}

	angles := make([]float64, n)
	for i, c := range coordinates {
		angles[i] = c.angle(d.params[c.param])
	}
	result, err := optimize.Minimize(optimize.Problem{
		Func: func(angles []float64) float64 { return m.loss(paramsAt(angles)) },
		Grad: func(dst, angles []float64) { evaluate(angles); copy(dst, gradient) },
		Hess: func(dst *mat.SymDense, angles []float64) { evaluate(angles); dst.CopySym(curvature) },
		Status: func() (optimize.Status, error) {
			if failed == nil {
				failed = ctx.Err()
			}
			return optimize.NotTerminated, failed
		},
	}, angles, &optimize.Settings{
		MajorIterations: mostSteps, Recorder: d,
		Converger: &optimize.FunctionConverge{Relative: 1e-6, Absolute: 1e-20, Iterations: 2},
	}, &optimize.Newton{Linesearcher: &optimize.Backtracking{}, GradStopThreshold: 1e-16})
	if failed != nil {
		return failed
	}
	if result == nil {
		return err
	}
	// Any other error is a line search that found no lower loss: the floor.
	d.params, d.settled = paramsAt(result.X), result.Status != optimize.IterationLimit
	return nil
}

// slopes returns the loss's gradient and its Gauss-Newton matrix.
func (m *model) slopes(rows []prediction) (gradient Params, outer [paramCount]Params) {
	weight := 2 / float64(len(rows)-1)
	for i, row := range rows {
		for j, slope := range row.by {
			gradient[j] += weight * slope * (row.value - m.Anxiety[i])
			for k, other := range row.by {
				outer[j][k] += weight * slope * other
			}
		}
	}
	return gradient, outer
}
