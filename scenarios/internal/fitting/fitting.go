// Package fitting calibrates an actor to a user's series, judges the result
// against simpler models on held-out time, and writes it as a scenario.
//
// [Fit] carries out a [Plan], and [WriteScenario] then saves the actor that it found.
package fitting

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/params"
	"github.com/orrery/orrery/internal/trace/study"
	"github.com/orrery/orrery/scenarios/internal/calibrate"
	"github.com/orrery/orrery/scenarios/internal/series"
	"github.com/orrery/orrery/scenarios/internal/subject"
	"github.com/orrery/orrery/scenarios/internal/tipping"
)

// Plan is what to fit. Each range is the two values that stand for 0 and for 1, or nil.
type Plan struct {
	Series          series.Query
	Stress, Support string // columns; empty for those of these names, if there are any

	Inputs []string // NAME=COLUMN, for the inputs of a scenario's equations

	Range, StressRange, SupportRange []float64

	TimeUnit string   // of a time that is a plain number, such as "d" or "15min"
	Holdout  float64  // the share of the rows, at the end, that the fit never sees
	Free     []string // parameters to fit; nil for all that the series can tell
	Threads  int      // zero for all cores
}

// decisive is the lead, in standard errors, from which one model counts as better.
const decisive = 2

// Fit calibrates an actor, and returns it with the study of the fit.
func Fit(ctx context.Context, start actor.Params, plan Plan) (*study.Fit, actor.Params, error) {
	o, err := observe(plan)
	if err != nil {
		return nil, start, err
	}
	problem := calibrate.Problem{Data: o.data, Training: o.training, Actor: start, Threads: plan.Threads}
	held := map[calibrate.Param]string{}
	for param, input := range map[calibrate.Param][]float64{calibrate.StressGain: o.data.Stress, calibrate.SupportGain: o.data.Support} {
		if constant(input[:o.training-1]) {
			held[param] = "held: its input does not vary"
		}
	}
	if problem.Free, err = free(plan.Free, held); err != nil {
		return nil, start, err
	}
	fit, err := calibrate.Solve(ctx, problem)
	if err != nil {
		return nil, start, err
	}
	fitted := subject.Isolate(fit.Params.Into(start))
	fitted.Inner.Noise = min(fit.InnerNoise, 0.5)

	r := &study.Fit{
		Source:   study.Source{File: plan.Series.Path, Column: o.Name, Time: o.TimeName, Dated: o.Dated, Notes: o.Notes},
		Training: o.training, HeldOut: len(o.Values) - o.training, Cautions: []string{},
		InnerNoise: fitted.Inner.Noise, MeasuringNoise: fit.MeasuringNoise, Trust: fit.Params[calibrate.Trust],
	}
	estimate(r, problem, fit, held)
	if err := score(ctx, r, problem, fit); err != nil {
		return nil, start, err
	}
	b, err := tipping.Bifurcate(ctx, fitted, 0)
	if err != nil {
		return nil, start, err
	}
	r.Tipping, r.Folds, r.Branches = b.Verdict, b.Folds, b.Branches
	if !slices.Contains(problem.Free, calibrate.StressGain) {
		r.Tipping += " That rests on inner.stress_gain, which was not fitted."
	}
	return r, fitted, simulate(ctx, r, problem, fit, fitted, o.Series)
}

// free resolves the names of the parameters to fit.
func free(names []string, held map[calibrate.Param]string) (chosen []calibrate.Param, err error) {
	for _, name := range names {
		i := slices.Index(calibrate.Paths[:], "inner."+strings.TrimPrefix(strings.TrimSpace(name), "inner."))
		if i < 0 {
			return nil, fault.Errorf("--free: %q is not in anxiety's equation, which has %s%s",
				name, strings.Join(calibrate.Paths[:], ", "), fault.Suggest(name, calibrate.Paths[:]))
		}
		if held[calibrate.Param(i)] != "" {
			return nil, fault.Errorf("--free: %s cannot be fitted, as its input is the same in every training row; name a column with --stress or --support", name)
		}
		chosen = append(chosen, calibrate.Param(i))
	}
	for i := range calibrate.Paths {
		if names == nil && held[calibrate.Param(i)] == "" {
			chosen = append(chosen, calibrate.Param(i))
		}
	}
	slices.Sort(chosen)
	return slices.Compact(chosen), nil
}

// estimate lists the parameters, and says which of them not to lean on.
func estimate(r *study.Fit, problem calibrate.Problem, fit *calibrate.Fit, held map[calibrate.Param]string) {
	var loose []string
	for i, path := range calibrate.Paths {
		e := study.Estimate{Path: path, Start: calibrate.Of(problem.Actor)[i], Value: fit.Params[i], Error: study.Number(fit.Errors[i]), Status: "fitted"}
		if declared, err := params.Find[actor.Params](path); err == nil {
			e.Unit = declared.Unit
		}
		// A bias or a gain near zero is well known if it is known to a tenth or so.
		scale := max(math.Abs(e.Value), 0.5)
		if calibrate.Param(i) == calibrate.AnxietyTime {
			scale = e.Value
		}
		switch param := calibrate.Param(i); {
		case held[param] != "":
			e.Status = held[param]
		case !slices.Contains(problem.Free, param):
			e.Status = "held"
		case fit.AtEdge[i]:
			e.Status = "at the edge of its range"
		case !(fit.Errors[i] < scale/4):
			e.Status, loose = "poorly determined", append(loose, path)
		}
		r.Parameters = append(r.Parameters, e)
	}
	if loose != nil {
		r.Cautions = append(r.Cautions, fmt.Sprintf("The series does not pin down %s; other values fit about as well.", strings.Join(loose, ", ")))
	}
	if !fit.Settled {
		r.Cautions = append(r.Cautions, "The descent was still falling when it ran out of steps.")
	}
	r.Notes = append(r.Notes, fmt.Sprintf("Of %d starts, %d ended within 1%% of the least error.", fit.Starts, fit.Agreeing))
	for step, loss := range fit.Losses {
		r.Descent = append(r.Descent, study.Step{Step: step, Error: math.Sqrt(loss)})
	}
}

// score sets the actor beside simpler models. The one without feedback shows
// whether a lead over AR(1) is the loop's, or only that of smoothing and inputs.
func score(ctx context.Context, r *study.Fit, problem calibrate.Problem, fit *calibrate.Fit) error {
	add := func(model string, predicted []float64) study.Score {
		s := study.Score{Model: model, Lead: study.Undefined()}
		if s.Training, s.HeldOut = problem.Errors(predicted); len(r.Scores) > 0 {
			s.Lead = study.Number(problem.Advantage(fit.Predicted, predicted))
		}
		r.Scores = append(r.Scores, s)
		return s
	}
	ar, byTime := problem.Autoregression()
	if byTime {
		r.Notes = append(r.Notes, "The AR(1) baseline forgets with the time between rows, which fits the training rows better than forgetting by the row.")
	}
	ours := add("actor", fit.Predicted)
	r.Verdict = fmt.Sprintf("On held-out time the actor's error is %.4g: %s, %s, and %s.", ours.HeldOut,
		against(add("persistence", problem.Persistence())), against(add("AR(1)", ar)), against(add("the training mean", problem.Mean())))

	if !slices.Contains(problem.Free, calibrate.FeedbackGain) {
		return nil
	}
	control := problem
	control.Actor.Inner.FeedbackGain = 0
	control.Free = slices.DeleteFunc(slices.Clone(problem.Free), func(p calibrate.Param) bool { return p == calibrate.FeedbackGain })
	plain, err := calibrate.Solve(ctx, control)
	if err != nil {
		return err
	}
	if s := add("the actor without feedback", plain.Predicted); s.Lead < decisive {
		r.Cautions = append(r.Cautions, fmt.Sprintf("The fit is %s, so the series is no evidence for a feedback loop or a tipping point.", against(s)))
	}
	return nil
}

// against says how the fit compares with another model.
func against(s study.Score) string {
	relation := "within chance of"
	if s.Lead >= decisive {
		relation = "better than"
	} else if s.Lead <= -decisive {
		relation = "worse than"
	}
	return fmt.Sprintf("%s %s (%.4g)", relation, s.Model, s.HeldOut)
}

// simulate fills in the rows, with the fitted actor's own course in the runtime.
func simulate(ctx context.Context, r *study.Fit, problem calibrate.Problem, fit *calibrate.Fit, fitted actor.Params, read *series.Series) error {
	clock := read.Clock()
	fitted.Inner.Noise = 0
	s, err := subject.Start(ctx, fitted, 0)
	if err != nil {
		return err
	}
	ar, _ := problem.Autoregression()
	for i, at := range problem.Seconds {
		s.Tick(at-problem.Seconds[max(i-1, 0)], problem.Stress[i], problem.Support[i])
		predicted := fit.Predicted[i]
		if i == 0 || problem.Disturbed[i] {
			predicted = math.NaN()
		}
		r.Rows = append(r.Rows, study.Prediction{
			Row: int64(read.Rows[i]), Time: clock[i], Seconds: at, HeldOut: i >= problem.Training, Stress: problem.Stress[i], Support: problem.Support[i],
			Observed: problem.Anxiety[i], Predicted: predicted, Simulated: s.Anxiety(), Autoregression: ar[i],
		})
	}
	return s.Close()
}
