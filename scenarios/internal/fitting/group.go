package fitting

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/actor/dynamics"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/params"
	"github.com/orrery/orrery/internal/trace/study"
	"github.com/orrery/orrery/internal/wording"
	"github.com/orrery/orrery/kernels/equations"
	"github.com/orrery/orrery/scenarios/internal/calibrate"
	"github.com/orrery/orrery/scenarios/internal/series"
	"github.com/orrery/orrery/scenarios/internal/subject"
	"github.com/orrery/orrery/scenarios/internal/tracking"
)

// OnlyAnxiety reports whether a plan fits the shipped equation of anxiety to one series, which is
// what [Fit] does. [FitGroup] takes every other plan.
func (plan *Plan) OnlyAnxiety(start actor.Params) bool {
	other := func(name string) bool {
		path := "inner." + strings.TrimPrefix(strings.TrimSpace(name), "inner.")
		_, err := params.Find[dynamics.Tuning](path)
		return !slices.Contains(calibrate.Paths[:], path) && (err == nil || strings.HasPrefix(name, "sentinel."))
	}
	return start.Equations.IsZero() && plan.Series.By == "" && plan.Inputs == nil && !slices.ContainsFunc(plan.Free, other) &&
		(!strings.ContainsAny(plan.Series.Column, ",=") || series.HasColumn(plan.Series))
}

// FitGroup fits any equations to any columns of any number of people. It returns the study, and the group's values.
func FitGroup(ctx context.Context, start actor.Params, plan Plan) (*study.GroupFit, actor.Params, error) {
	m, err := dynamics.NewModel(start.Equations.Source)
	if err != nil {
		return nil, start, err
	}
	quiet := dynamics.Tuning{Inner: start.Inner, Sentinel: start.Sentinel}
	quiet.Inner.Noise = 0
	p, err := readPanel(m.WithoutNoise(), m.Frame(quiet, 0), plan)
	if err != nil {
		return nil, start, err
	}
	if err := p.chooseFree(&start); err != nil {
		return nil, start, err
	}
	pooled := plan.Series.Pool || len(p.People) == 1
	fit, err := tracking.Solve(ctx, p.Problem, pooled)
	if errors.Is(err, tracking.ErrNoStart) {
		return nil, start, fault.Errorf("%w; give the parameters values nearer the truth, or shorten equations.step", err)
	} else if err != nil {
		return nil, start, err
	}
	if !pooled {
		p.note("Each person has values of their own, drawn toward the group's as far as their series leaves room for doubt; --pool gives all the same values.")
	}
	r := &study.GroupFit{By: plan.Series.By, Pooled: pooled, Series: len(p.People), Cautions: []string{}, Backend: fit.Backend}
	p.describe(r, fit)
	if err := p.score(r, fit); err != nil {
		return nil, start, err
	}
	r.Source = study.Source{File: plan.Series.Path, Column: plan.Series.Column, Time: p.TimeName, Dated: p.Dated, Notes: p.Notes}

	fitted := subject.Isolate(start)
	for i, free := range p.Free {
		param, _ := params.Find[actor.Params](free.Path) // chooseFree has found it
		params.SetNumber(&fitted, param, fit.Values[i])
	}
	return r, fitted, nil
}

// chooseFree resolves the parameters to fit. By default they are the scenario's own, or else those of anxiety's equation.
func (p *panel) chooseFree(start *actor.Params) error {
	m, reads, names := p.Model, p.reads(), p.plan.Free
	if names == nil {
		for _, own := range m.Source.Parameters {
			names = append(names, "equations."+own.Name)
		}
		if names == nil || slices.ContainsFunc(p.Observed, func(o tracking.Observed) bool { return o.Name == "anxiety" }) {
			names = append(names, calibrate.Paths[:]...)
		}
	}
	gaps := p.gaps()
	for _, name := range names {
		name = strings.TrimSpace(name)
		at := slices.IndexFunc([]string{name, "equations." + name, "inner." + name}, func(path string) bool { return slices.Contains(m.Paths(), path) })
		if at < 0 {
			return fault.Errorf("--free: %q is not a parameter of the equations%s", name, fault.Suggest(name, m.Paths()))
		}
		path := []string{"", "equations.", "inner."}[at] + name
		slot, _ := m.Parameter(path)
		declared, _ := params.FindIn(start, path) // the model has it
		switch tells := reads[slot] && declared.Numeric() && path != "inner.noise"; {
		case !tells && p.plan.Free != nil:
			return fault.Errorf("--free: %s has no effect on a prediction of what is observed, so it cannot be fitted; leave it out", path)
		case !tells || slices.ContainsFunc(p.Free, func(free tracking.Parameter) bool { return free.Path == path }):
			continue
		}
		free := tracking.Parameter{Path: path, Slot: slot, Start: p.Frame[slot], Low: declared.Min, High: declared.Max, Unit: declared.Unit}
		if median := gaps[len(gaps)/2]; declared.Unit == "s" {
			free.IsTime, free.Guesses = true, []float64{median, 15 * median, 3 * median}
		} else if free.Start > 0 && slices.ContainsFunc(m.Source.Variables, func(v equations.Variable) bool { return "equations."+strings.TrimSpace(v.Time) == path }) {
			unit, step, _ := m.Source.Times()
			free.IsTime, free.Low, free.High = true, min(free.Start, step/unit), free.Start*1e4
			free.Unit = strings.TrimPrefix("× "+wording.Duration(unit), "× 1 ")
		}
		p.Free = append(p.Free, free)
	}
	if p.Free == nil {
		return fault.Errorf("no parameter affects what is observed; declare some under equations.parameters, or name the actor's with --free")
	}
	return nil
}

// describe lists the parameters, and says which of them not to lean on.
func (p *panel) describe(r *study.GroupFit, fit *tracking.Fit) {
	var loose []string
	for i, free := range fit.Parameters {
		e := study.GroupEstimate{Estimate: study.Estimate{Path: free.Path, Unit: free.Unit, Start: free.Start, Value: fit.Values[i], Error: study.Number(fit.Errors[i]), Status: "fitted"}, Spread: study.Undefined()}
		if fit.Spreads != nil && !free.Shared {
			e.Spread = study.Number(fit.Spreads[i])
		}
		switch near := 1e-6 * math.Abs(e.Value); {
		case free.Low == free.High:
			e.Status, e.Error, e.Spread = "held: the series say nothing of it", study.Undefined(), study.Undefined()
		case e.Value-free.Low <= near || free.High-e.Value <= near:
			e.Status, e.Error = "at the edge of its range", study.Undefined()
		case !(fit.Errors[i] < max(math.Abs(e.Value), math.Abs(e.Start))/4):
			if e.Status = "poorly determined"; i < len(p.Free) {
				loose = append(loose, free.Path)
			}
		}
		r.Parameters = append(r.Parameters, e)
		for person := 0; !r.Pooled && person < len(p.names); person++ {
			r.People = append(r.People, study.PersonEstimate{Series: p.names[person], Path: free.Path, Value: fit.People[person][i]})
		}
	}
	if loose != nil {
		r.Cautions = append(r.Cautions, fmt.Sprintf("The series do not pin down %s; other values fit about as well.", strings.Join(loose, ", ")))
	}
	if !fit.Settled && r.Pooled {
		r.Cautions = append(r.Cautions, "The descent was still falling when it ran out of steps.")
	}
}
