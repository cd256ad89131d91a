package dynamics

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/orrery/orrery/internal/trace/study"
	"github.com/orrery/orrery/reports/internal/chart"
)

func orBlank(n study.Number, format string) string {
	if !n.Defined() {
		return ""
	}
	return n.Text(format)
}

// GroupFit draws a fit of any equations.
func GroupFit(f *study.GroupFit) *Report {
	r := newReport("Equations fitted to "+f.Column, "A fit describes a series. It is not a diagnosis.",
		chart.Fact{Label: "File", Value: f.File}, chart.Fact{Label: "Series", Value: strconv.Itoa(f.Series)},
		chart.Fact{Label: "Training rows", Value: strconv.Itoa(f.Training)}, chart.Fact{Label: "Held-out rows", Value: strconv.Itoa(f.HeldOut)},
		chart.Fact{Label: "Lanes", Value: f.Backend})
	r.Add(chart.Notice(f.Verdict))
	for _, caution := range f.Cautions {
		r.Add(chart.Notice(caution))
	}
	scores := chart.Table{
		Title: "Error one row ahead", Columns: []string{"Column", "Model", "Training", "Held out", "The equations' lead"},
		Caption: "Root mean squared error, in the file's units. The lead is in standard errors (Diebold-Mariano): under 2 either way is a tie.",
	}
	for _, s := range f.Scores {
		scores.Rows = append(scores.Rows, []string{s.Column, s.Model, fmt.Sprintf("%.4g", s.Training), fmt.Sprintf("%.4g", s.HeldOut), orBlank(s.Lead, "%+.1f")})
	}
	estimates := chart.Table{
		Title: "Parameters", Columns: []string{"Parameter", "Start", "Fitted", "Standard error", "Between people", "Unit", "Status"},
		Caption: "A trust is the share of each error by which a variable is then corrected. The fitted values are in scenario.yaml.",
	}
	for _, e := range f.Parameters {
		estimates.Rows = append(estimates.Rows, []string{e.Path, fmt.Sprintf("%.5g", e.Start), fmt.Sprintf("%.5g", e.Value), orBlank(e.Error, "%.3g"), orBlank(e.Spread, "%.3g"), e.Unit, e.Status})
	}
	r.Add(scores, estimates, chart.Heading("The series"))

	for i, scores := range runs(f.PersonScores, func(s study.PersonScore) string { return s.Column }) {
		if len(scores) > 1 {
			r.draw(fmt.Sprint("people-", i+1), people(scores))
		}
	}
	for i, column := range runs(f.Rows, func(row study.Rating) string { return row.Column }) {
		rows := runs(column, func(row study.Rating) string { return row.Series })[0]
		figure := chart.Figure{Title: rows[0].Column + ", predicted one row ahead", X: timeAxis(f.Source, rows[0].Time, rows[len(rows)-1].Time), Y: chart.Axis{Title: rows[0].Column}}
		if f.Series > 1 {
			figure.Caption = "This is the first series, " + rows[0].Series + "."
		}
		if at := slices.IndexFunc(rows, func(row study.Rating) bool { return row.HeldOut }); at >= 0 {
			figure.Spans = []chart.Span{{Name: "held out", From: rows[at].Time, To: rows[len(rows)-1].Time}}
		}
		figure.Series = []chart.Series{
			plot(chart.Series{Name: "observed", Color: chart.Sky, Size: 2}, rows, func(p study.Rating) (_, _ float64) { return p.Time, p.Observed }),
			plot(chart.Series{Name: "predicted", Color: chart.Vermillion, Size: 1}, rows, func(p study.Rating) (_, _ float64) { return p.Time, p.Predicted }),
		}
		r.draw(fmt.Sprint("predicted-", i+1), figure)
	}
	r.Add(chart.Heading("What ran"))
	r.paragraphs(f.Notes)
	return r
}

func people(scores []study.PersonScore) chart.Figure {
	dots := plot(chart.Series{Name: "a person", Style: chart.Scatter, Size: 5}, scores, func(s study.PersonScore) (_, _ float64) { return s.Autoregression, s.Error })
	for _, s := range scores {
		dots.Notes = append(dots.Notes, s.Series)
	}
	ends := []float64{0, max(slices.Max(dots.X), slices.Max(dots.Y))}
	return chart.Figure{
		Title: "Held-out error in " + scores[0].Column + ", person by person", Caption: "Below the line the equations do better than that person's own AR(1).",
		X: chart.Axis{Title: "error of AR(1)"}, Y: chart.Axis{Title: "error of the equations"},
		Series: []chart.Series{dots, {Name: "equal", Style: chart.Dashed, Color: chart.Grey, X: ends, Y: ends}},
	}
}

// GroupWarnings draws the early warnings of several columns or people.
func GroupWarnings(w *study.GroupWarnings) *Report {
	r := newReport("Early warnings in "+w.Column, "A trend describes a series. It is not a diagnosis.",
		chart.Fact{Label: "File", Value: w.File}, chart.Fact{Label: "Surrogates", Value: strconv.Itoa(w.Surrogates)}, chart.Fact{Label: "Seed", Value: fmt.Sprint(w.Seed)})
	r.Add(chart.Notice(w.Verdict))
	trends := chart.Figure{
		Title: "Trends", Caption: "Critical slowing down would put a series in the upper right corner.",
		X: chart.Axis{Title: "Kendall's τ of variance", Min: -1, Max: 1}, Y: chart.Axis{Title: "Kendall's τ of autocorrelation", Min: -1, Max: 1},
	}
	for _, rows := range runs(w.Series, func(s study.SeriesWarnings) string { return s.Column }) {
		trends.Series = append(trends.Series, plot(chart.Series{Name: rows[0].Column, Style: chart.Scatter, Size: 5}, rows,
			func(s study.SeriesWarnings) (_, _ float64) {
				return float64(s.VarianceTau), float64(s.AutocorrelationTau)
			}))
	}
	r.draw("trends", trends)
	table := chart.Table{Title: "Each series", Columns: []string{"Series", "Column", "Samples", "τ of variance", "p", "τ of autocorrelation", "p"}}
	for _, s := range w.Series {
		table.Rows = append(table.Rows, []string{
			s.Series, s.Column, strconv.Itoa(s.Samples),
			orBlank(s.VarianceTau, "%.3f"), orBlank(s.VarianceP, "%.3g"), orBlank(s.AutocorrelationTau, "%.3f"), orBlank(s.AutocorrelationP, "%.3g"),
		})
	}
	r.Add(table, chart.Heading("What ran"))
	r.paragraphs(w.Notes)
	return r
}
