// Package tracking fits any parameters of any equations to the series of one or many people.
//
// It predicts each row from those before it, and then moves the state a fitted share of the way
// toward what was observed, as a Kalman filter does in its steady state. The squared errors are
// minimised by Levenberg and Marquardt's method, with the differences that give the slopes run
// side by side in lanes.
package tracking

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/orrery/orrery/actor/dynamics"
	"github.com/orrery/orrery/kernels/formula"
)

// Problem is what to fit, and to what.
type Problem struct {
	Model    *dynamics.Model
	Frame    []float64 // the parameters that are not free, and the state to start from
	Observed []Observed
	Inputs   []int // the slots that the rows set
	Free     []Parameter
	People   []Person
	Threads  int // zero for all cores
}

// Observed is what a column of the series measures.
type Observed struct {
	Name   string // of the variable or term
	Column string // that measures it
	Value  *formula.Node
	Spread float64 // its errors are measured in this
}

// Parameter is a free parameter, or one of the shares by which the state follows the observations.
type Parameter struct {
	Path             string
	Slot             int
	Start, Low, High float64
	IsTime           bool   // it is a length of time, and so is fitted by its logarithm
	Unit             string // of a time, for its readers
	Guesses          []float64
	Shared           bool // all people have the pooled value
}

// Person is one series.
type Person struct {
	Rows     []Row
	Training int // rows from this one on are held out
}

// Row is one moment of a series.
type Row struct {
	Seconds  float64   // since the row before
	Observed []float64 // NaN where missing
	Inputs   []float64 // they hold from this row to the next
}

// Fit is the estimates for a group and for each of its people.
type Fit struct {
	Parameters []Parameter // the free ones, and then the shares
	// Errors are the standard errors of Values, and NaN where the series do not determine one.
	// Spreads are the standard deviations between people, and nil if the fit is pooled.
	Values, Errors, Spreads []float64
	People                  [][]float64   // each person's values
	Predicted               [][][]float64 // by person, row and column; NaN where the equations gave none
	Settled                 bool          // false if the descent ran out of steps
	Backend                 string
}

// ErrNoStart says that the equations fail at every start of the descent.
var ErrNoStart = errors.New("the equations blow up, or are too stiff for their step, at every start of the fit")

// Solve fits the training rows. Unless it is pooled, each person gets values of their own.
func Solve(ctx context.Context, problem Problem, pooled bool) (*Fit, error) {
	f, err := newFilter(problem)
	if err != nil {
		return nil, err
	}
	defer f.kernel.Close()
	if err := f.holdIdle(ctx); err != nil {
		return nil, err
	}
	group, err := f.descend(ctx, f.People, f.starts(), nil, 100)
	if err != nil {
		return nil, err
	} else if math.IsInf(group.loss, 1) {
		return nil, ErrNoStart
	}
	fit := &Fit{Parameters: f.parameters, Settled: group.settled, Backend: string(f.kernel.Backend)}
	at, errs, people := group.at, group.standardErrors(), slices.Repeat([][]float64{group.at}, len(f.People))
	if !pooled && len(f.People) > 1 {
		h := &hierarchy{filter: f}
		if err := h.fit(ctx, group); err != nil {
			return nil, err
		}
		at, errs, people, fit.Spreads = h.mean, h.errors, h.people, f.inUnits(h.mean, h.spread)
	}
	fit.Values, fit.Errors = f.values(at), f.inUnits(at, errs)
	fit.People, fit.Predicted = make([][]float64, len(people)), make([][][]float64, len(people))
	return fit, f.each(len(people), func(i int) error {
		fit.People[i] = f.values(people[i])
		return f.run(ctx, f.People[i].Rows, people[i:i+1], func(_ int, predicted [][]float64) {
			fit.Predicted[i] = append(fit.Predicted[i], slices.Clone(predicted[0]))
		})
	})
}

func (p *Problem) each(n int, do func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(cmp.Or(p.Threads, runtime.GOMAXPROCS(0)))
	for i := range n {
		group.Go(func() error { return do(i) })
	}
	return group.Wait()
}

// The descent works in coordinates in which a step of 1 is large for every parameter.

func (p *Parameter) scale() float64 {
	if p.Low < p.High && p.High-p.Low < 100 {
		return max(1, math.Abs(p.Start)/2)
	}
	return cmp.Or(math.Abs(p.Start), 1)
}

func (p *Parameter) coordinate(value float64) float64 {
	if p.IsTime {
		return math.Log(value)
	}
	return value / p.scale()
}

func (p *Parameter) value(coordinate float64) float64 {
	if p.IsTime {
		return math.Exp(coordinate)
	}
	return coordinate * p.scale()
}

func (p *Parameter) held(coordinate float64) float64 {
	return min(max(coordinate, p.coordinate(p.Low)), p.coordinate(p.High))
}

func (f *filter) values(at []float64) (values []float64) {
	for i, p := range f.parameters {
		values = append(values, min(max(p.value(at[i]), p.Low), p.High))
	}
	return values
}

// inUnits turns small distances in the coordinates into the parameters' own units.
func (f *filter) inUnits(at, distances []float64) (lengths []float64) {
	for i, p := range f.parameters {
		if p.IsTime {
			lengths = append(lengths, distances[i]*p.value(at[i]))
		} else {
			lengths = append(lengths, distances[i]*p.scale())
		}
	}
	return lengths
}

// holdIdle narrows to its start the range of each parameter that changes no prediction, as the gain of an absent input does.
func (f *filter) holdIdle(ctx context.Context) error {
	points, err := f.measure(ctx, f.People, f.starts(), nil)
	for i := range f.parameters {
		if p := &f.parameters[i]; err == nil && !slices.ContainsFunc(points, func(at *point) bool { return at.curvature.At(i, i) != 0 }) {
			p.Low, p.High, p.Shared = p.Start, p.Start, true
		}
	}
	return err
}

// starts are the scenario's own values, and three guesses around them.
func (f *filter) starts() (starts [][]float64) {
	random := rand.New(rand.NewPCG(1, 1))
	for k := range 4 {
		var at []float64
		for _, p := range f.parameters {
			x := p.coordinate(p.Start)
			if k > 0 && len(p.Guesses) > 0 {
				x = p.coordinate(p.Guesses[(k-1)%len(p.Guesses)])
			} else if k > 1 {
				x += 0.3 * random.NormFloat64()
			}
			at = append(at, p.held(x))
		}
		starts = append(starts, at)
	}
	return starts
}
