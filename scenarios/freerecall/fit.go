package freerecall

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/optimize"

	"github.com/orrery/orrery/actor/num"
	"github.com/orrery/orrery/internal/params"
	"github.com/orrery/orrery/kernels/exact"
)

// knob is a parameter that can be fitted.
type knob struct {
	path string
	in   func(*Model) *float64
}

var knobs = []knob{
	{"gravity.stimulus_pull", func(m *Model) *float64 { return &m.Gravity.StimulusPull }},
	{"gravity.inertia", func(m *Model) *float64 { return &m.Gravity.Inertia }},
	{"gravity.context", func(m *Model) *float64 { return &m.Gravity.Context }},
	{"gravity.reinstate", func(m *Model) *float64 { return &m.Gravity.Reinstate }},
	{"gravity.scale", func(m *Model) *float64 { return &m.Gravity.Scale }},
	{"recall.sharpness", func(m *Model) *float64 { return &m.Recall.Sharpness }},
	{"recall.recency", func(m *Model) *float64 { return &m.Recall.Recency }},
	{"recall.primacy", func(m *Model) *float64 { return &m.Recall.Primacy }},
	{"recall.primacy_kept", func(m *Model) *float64 { return &m.Recall.PrimacyKept }},
	{"recall.first", func(m *Model) *float64 { return &m.Recall.First }},
	{"recall.tiring", func(m *Model) *float64 { return &m.Recall.Tiring }},
}

// Reads reports whether a parameter can change a result.
func Reads(path string) bool {
	_, err := params.Find[struct {
		Recall Params `yaml:"recall"`
	}](path)
	return err == nil || path == "gravity.softening" || path == "gravity.projection" || slices.ContainsFunc(knobs, func(k knob) bool { return k.path == path })
}

// example is a list with its points.
type example struct {
	*List
	points Points
}

// cost is the sum of −ln p over some lists' scored recalls, and their number.
func (m *Model) cost(f functions, lists []example) (nats, count float64) {
	longest := 0
	for _, list := range lists {
		longest = max(longest, len(list.Words))
	}
	r, chances := m.recaller(f, longest), []float64(nil)
	for _, list := range lists {
		chances = slices.DeleteFunc(r.score(chances[:0], list.points, list.Recalls), math.IsNaN)
		f.log(chances)
		nats, count = nats-sum(chances), count+float64(len(chances))
	}
	return nats, count
}

// minimise descends from a start, and returns the best place that it found. It also reports
// whether it came to rest, which a line search that can gain nothing more has done too.
func minimise(ctx context.Context, start []float64, cost func([]float64) float64) (best []float64, rested bool) {
	problem := optimize.Problem{
		Func: cost, Grad: func(gradient, x []float64) { fd.Gradient(gradient, cost, x, &fd.Settings{Step: 1e-6}) },
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}
	settings := &optimize.Settings{MajorIterations: 200, GradientThreshold: 1e-4, Converger: &optimize.FunctionConverge{Absolute: 2e-5, Iterations: 4}}
	result, _ := optimize.Minimize(problem, start, settings, &optimize.BFGS{Linesearcher: &optimize.Backtracking{}})
	if result == nil || len(result.X) == 0 || !(result.F <= cost(start)) {
		return start, false
	}
	return result.X, result.Status != optimize.IterationLimit
}

// fit returns the model under which some lists are likeliest. It searches over the logit of
// each parameter's place in its range. A pull above 0 draws those logits toward the start's.
func (m Model) fit(ctx context.Context, f functions, held []string, lists []example, pull float64) (_ Model, rested bool) {
	var free []knob
	var ranges []params.Param
	var start []float64
	for _, k := range knobs {
		if !slices.Contains(held, k.path) {
			p, _ := params.Find[Model](k.path) // the table has only the model's own
			share := min(max((*k.in(&m)-p.Min)/(p.Max-p.Min), 1e-4), 1-1e-4)
			free, ranges, start = append(free, k), append(ranges, p), append(start, exact.Log(share/(1-share)))
		}
	}
	if len(free) == 0 {
		return m, true
	}
	at := func(x []float64) Model {
		model := m
		for i, k := range free {
			*k.in(&model) = num.Toward(ranges[i].Min, ranges[i].Max, exact.Sigmoid(x[i]))
		}
		return model
	}
	best, rested := minimise(ctx, start, func(x []float64) float64 {
		model := at(x)
		nats, count := model.cost(f, lists)
		for i := range x {
			nats += num.Mul(pull*(x[i]-start[i]), x[i]-start[i])
		}
		return nats / max(count, 1)
	})
	return at(best), rested
}

// starts vary a model's own values, since the likelihood has more than one peak.
var starts = []map[string]float64{
	{},
	{"gravity.stimulus_pull": 0.5, "gravity.inertia": 0.1, "gravity.context": 0.5, "gravity.reinstate": 0.5, "gravity.scale": 0.5},
	{"gravity.stimulus_pull": 0.1, "gravity.inertia": 0.1, "gravity.context": 0.9, "gravity.reinstate": 0.9, "gravity.scale": 20, "recall.sharpness": 1},
}

// bestStart fits a sample of some lists from each start, and returns the best of those fits.
func (m Model) bestStart(ctx context.Context, f functions, held []string, lists []example) Model {
	const sampleSize = 100
	var sample []example
	for i := 0; i < len(lists); i += 1 + len(lists)/sampleSize {
		sample = append(sample, lists[i])
	}
	best, least := m, math.Inf(1)
	for _, start := range starts {
		model := m
		for _, k := range knobs {
			if value, ok := start[k.path]; ok && !slices.Contains(held, k.path) {
				*k.in(&model) = value
			}
		}
		model, _ = model.fit(ctx, f, held, sample, 0.01)
		if nats, _ := model.cost(f, sample); nats < least {
			best, least = model, nats
		}
	}
	return best
}

// stopping is the chance of giving up, whose logit is a line in the number of words recalled.
// It belongs to the task and not to the manifold, and no transition's score depends on it.
type stopping [2]float64

func (s stopping) chance(recalled int) float64 {
	return min(max(exact.Sigmoid(s[0]+num.Mul(s[1], float64(recalled))), 1e-9), 1-1e-9)
}

// cost is −ln of the chance of going on for as long as a person did, and no longer.
func (s stopping) cost(list *List) (nats float64) {
	recalled := 0
	for _, place := range list.Recalls {
		if place != Unscored {
			nats, recalled = nats-exact.Log(1-s.chance(recalled)), recalled+1
		}
	}
	if recalled < len(list.Words) {
		nats -= exact.Log(s.chance(recalled))
	}
	return nats
}

func fitStopping(ctx context.Context, lists []example) stopping {
	best, _ := minimise(ctx, []float64{-4, 0.2}, func(x []float64) (nats float64) {
		for _, list := range lists {
			nats += stopping(x).cost(list.List)
		}
		return nats / float64(max(len(lists), 1))
	})
	return stopping(best)
}
