package dynamics

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/orrery/orrery/internal/trace/study"
	"github.com/orrery/orrery/reports/internal/chart"
)

// Fit draws a calibration.
func Fit(f *study.Fit) *Report {
	r := newReport("The actor fitted to "+f.Column, "A fit describes a series. It is not a diagnosis.",
		chart.Fact{Label: "File", Value: f.File}, chart.Fact{Label: "Training rows", Value: strconv.Itoa(f.Training)},
		chart.Fact{Label: "Held-out rows", Value: strconv.Itoa(f.HeldOut)})
	r.Add(chart.Notice(f.Verdict))
	for _, caution := range f.Cautions {
		r.Add(chart.Notice(caution))
	}
	scores := chart.Table{
		Title:   "Error one row ahead",
		Caption: "Root mean squared error, with " + f.Column + " on a scale of 0 to 1. The lead is in standard errors (Diebold-Mariano): under 2 either way is a tie.",
		Columns: []string{"Model", "Training", "Held out", "The actor's lead"},
	}
	for _, s := range f.Scores {
		lead := ""
		if s.Lead.Defined() {
			lead = s.Lead.Text("%+.1f")
		}
		scores.Rows = append(scores.Rows, []string{s.Model, fmt.Sprintf("%.4g", s.Training), fmt.Sprintf("%.4g", s.HeldOut), lead})
	}
	estimates := chart.Table{
		Title: "Parameters", Columns: []string{"Parameter", "Start", "Fitted", "Standard error", "Unit", "Status"},
		Caption: fmt.Sprintf("The errors' spread splits into %.3g in the dynamics, which becomes inner.noise, and %.3g in the measuring. The fitted actor is in scenario.yaml.",
			f.InnerNoise, f.MeasuringNoise),
	}
	for _, e := range f.Parameters {
		spread := ""
		if e.Error.Defined() {
			spread = e.Error.Text("%.3g")
		}
		estimates.Rows = append(estimates.Rows, []string{e.Path, fmt.Sprintf("%.5g", e.Start), fmt.Sprintf("%.5g", e.Value), spread, cmp.Or(e.Unit, "none"), e.Status})
	}
	r.Add(scores, estimates, chart.Heading("The series"))

	last := f.Rows[len(f.Rows)-1].Time
	x, heldOut := timeAxis(f.Source, f.Rows[0].Time, last), []chart.Span{{Name: "held out", From: f.Rows[f.Training].Time, To: last}}
	y := chart.Axis{Title: f.Column + " (0 to 1)"}
	line := func(s chart.Series, of func(study.Prediction) float64) chart.Series {
		return plot(s, f.Rows, func(p study.Prediction) (_, _ float64) { return p.Time, of(p) })
	}
	observed := line(chart.Series{Name: "observed", Color: chart.Sky, Size: 2}, func(p study.Prediction) float64 { return p.Observed })
	r.draw("predicted", chart.Figure{
		Title: "Predicted one row ahead", X: x, Y: y, Spans: heldOut,
		Caption: fmt.Sprintf("After each prediction the model moves %.0f%% of the way to what was observed.", 100*f.Trust),
		Series:  []chart.Series{observed, line(chart.Series{Name: "predicted", Color: chart.Vermillion, Size: 1}, func(p study.Prediction) float64 { return p.Predicted })},
	})
	r.draw("simulated", chart.Figure{
		Title: "Left to itself", X: x, Y: y, Spans: heldOut,
		Caption: "The fitted actor in the runtime, without noise. It starts rested, and is given the stress and support but none of the observations.",
		Series:  []chart.Series{observed, line(chart.Series{Name: "simulated", Color: chart.Ink, Size: 1}, func(p study.Prediction) float64 { return p.Simulated })},
	})

	r.Add(chart.Heading("The fitted actor"), chart.Text(f.Tipping))
	r.draw("bifurcation", chart.Figure{
		Title: "Its bifurcation diagram", X: unitAxis("stress"), Y: unitAxis(y.Title), Half: true,
		Caption: "Without support. Beyond the stress that the series holds, this is extrapolation.",
		Series:  append(branches(f.Branches), foldMarks(f.Folds)...),
	})
	r.draw("descent", chart.Figure{
		Title: "The descent", X: chart.Axis{Title: "step"}, Y: chart.Axis{Title: "training error"}, Half: true,
		Caption: "From the start that ended lowest. The error can jump where a new time constant calls for new substeps.",
		Series: []chart.Series{plot(chart.Series{Name: "root mean squared error", Style: chart.LinePoints}, f.Descent,
			func(s study.Step) (x, y float64) { return float64(s.Step), s.Error })},
	})
	r.Add(chart.Heading("How the series was read"))
	r.paragraphs(f.Notes)
	return r
}
