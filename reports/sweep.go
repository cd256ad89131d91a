package reports

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/reports/internal/chart"
)

// Past this many axes, a sweep's report draws each alone and no longer every pair.
const mostMappedAxes = 3

const mostListedCells = 2000

// WriteSweep saves a sweep's report in a folder: report.html, and each of its
// charts under figures/ as SVG, PNG and CSV.
func WriteSweep(dir string, header Header, s *trace.Sweep, echarts []byte) error {
	page := &chart.Page{Title: header.Title, Subtitle: header.Note}
	for _, f := range header.Facts {
		page.Facts = append(page.Facts, chart.Fact(f))
	}
	page.Add(chart.Stats{
		{Label: "Cells", Value: fmt.Sprint(len(s.Seeds)), Note: "open one with orrery sweep FOLDER --cell N"},
		{Label: "Design", Value: s.Design},
		{Label: "Seeds", Value: fmt.Sprint(slices.Max(s.Seeds) - slices.Min(s.Seeds) + 1), Note: "at each point"},
		{Label: "Mind", Value: header.Mind},
		{Label: "Embedder", Value: header.Embedder},
	})
	for _, notice := range header.Notices {
		page.Add(chart.Notice(notice))
	}
	if err := os.MkdirAll(filepath.Join(dir, "figures"), 0o700); err != nil {
		return err
	}

	steady := chart.Table{Title: "The same in every cell", Columns: []string{"Metric", "Value"}}
	for _, metric := range s.Metrics {
		values := slices.DeleteFunc(slices.Clone(metric.Values), math.IsNaN)
		if len(values) == 0 {
			continue
		} else if slices.Min(values) == slices.Max(values) {
			steady.Rows = append(steady.Rows, []string{metric.Name, fmt.Sprintf("%.6g", values[0])})
			continue
		}
		page.Add(chart.Heading(metric.Name))
		figures := sweepFigures(s, metric)
		for i, figure := range figures {
			figure.Half = len(figures) > 1
			page.Add(figure)
			if err := figure.Save(filepath.Join(dir, "figures", fmt.Sprintf("%s-%d", metric.Name, i+1))); err != nil {
				return err
			}
		}
	}
	if steady.Rows != nil {
		page.Add(steady)
	}
	page.Add(cellFeed(s))
	return page.Save(filepath.Join(dir, "report.html"), echarts)
}

func sweepFigures(s *trace.Sweep, metric trace.Metric) (figures []chart.Figure) {
	if figure, ok := sensitivityFigure(s, metric.Name); ok {
		figures = append(figures, figure)
	}
	var axes []binned
	for _, axis := range s.Axes {
		axes = append(axes, bin(axis, s.Design == "grid"))
	}
	if len(axes) == 0 {
		seeds := trace.Axis{Path: "seed"}
		for _, seed := range s.Seeds {
			seeds.Values = append(seeds.Values, float64(seed))
		}
		axes = append(axes, bin(seeds, true))
	}
	for i, x := range axes {
		if len(axes) == 1 || len(axes) > mostMappedAxes {
			figures = append(figures, profile(x, metric))
			continue
		}
		for _, y := range axes[i+1:] {
			figures = append(figures, heatMap(x, y, metric))
		}
	}
	return figures
}

// binned is an axis cut into columns: one for each value of a grid, and else ten that hold as many cells each.
type binned struct {
	axis    chart.Axis
	centres []float64
	of      []int // each cell's column
}

func bin(axis trace.Axis, grid bool) binned {
	b := binned{axis: chart.Axis{Title: axis.Path, Log: axis.Log}, of: make([]int, 0, len(axis.Values))}
	if axis.Unit != "" {
		b.axis.Title += " (" + axis.Unit + ")"
	}
	distinct := slices.Clone(axis.Values)
	slices.Sort(distinct)
	distinct = slices.Compact(distinct)
	if axis.Switch && len(distinct) == 2 {
		b.axis.Categories = []string{"false", "true"}
	}
	b.axis.Log = b.axis.Log || grid && geometric(distinct)
	columns := len(distinct)
	if !grid {
		columns = min(columns, 10)
	}
	for c := range columns {
		b.centres = append(b.centres, distinct[(2*c+1)*len(distinct)/(2*columns)])
	}
	for _, x := range axis.Values {
		rank, _ := slices.BinarySearch(distinct, x)
		b.of = append(b.of, rank*columns/len(distinct))
	}
	return b
}

// geometric reports whether some rising values are far more evenly spaced on a log axis.
func geometric(values []float64) bool {
	if len(values) < 3 || values[0] <= 0 {
		return false
	}
	var steps, ratios []float64
	for i, v := range values[1:] {
		steps, ratios = append(steps, v-values[i]), append(ratios, math.Log(v/values[i]))
	}
	return slices.Max(steps)/slices.Min(steps) > 3*slices.Max(ratios)/slices.Min(ratios)
}

// cellFeed lists the cells, so that a reader can find the number of one to open.
func cellFeed(s *trace.Sweep) chart.Feed {
	feed := chart.Feed{Title: "Cells", Caption: "Open one with orrery sweep FOLDER --cell N."}
	if len(s.Seeds) > mostListedCells {
		feed.Caption += fmt.Sprintf(" These are the first %d; results.parquet has them all.", mostListedCells)
	}
	for cell, seed := range s.Seeds[:min(len(s.Seeds), mostListedCells)] {
		entry := chart.Entry{When: fmt.Sprint("cell ", cell), Text: fmt.Sprint("seed=", seed)}
		for _, axis := range s.Axes {
			entry.Text += fmt.Sprintf(", %s=%.6g", axis.Path, axis.Values[cell])
		}
		for _, metric := range s.Metrics {
			entry.Note = phrase(", ", entry.Note, metric.Name+" "+figure(metric.Values[cell]))
		}
		feed.Entries = append(feed.Entries, entry)
	}
	return feed
}

// gather returns the mean, least and greatest of a metric in each of n groups; NaN for an empty one.
func gather(metric trace.Metric, n int, group func(cell int) int) (mean, low, high []float64) {
	blank := func() []float64 { return slices.Repeat([]float64{math.NaN()}, n) }
	mean, low, high = blank(), blank(), blank()
	counts := make([]float64, n)
	for cell, x := range metric.Values {
		g := group(cell)
		if math.IsNaN(x) {
			continue
		}
		if counts[g]++; counts[g] == 1 {
			mean[g], low[g], high[g] = x, x, x
		}
		mean[g], low[g], high[g] = mean[g]+(x-mean[g])/counts[g], min(low[g], x), max(high[g], x)
	}
	return mean, low, high
}

func profile(x binned, metric trace.Metric) chart.Figure {
	mean, low, high := gather(metric, len(x.centres), func(cell int) int { return x.of[cell] })
	return chart.Figure{
		Title: metric.Name + " by " + x.axis.Title, X: x.axis, Y: chart.Axis{Title: metric.Name},
		Caption: "The mean over seeds and any other parameters; the band runs from the least cell to the greatest.",
		Series:  []chart.Series{{Name: "mean", Style: chart.LinePoints, X: x.centres, Y: mean, Low: low, High: high}},
	}
}

func heatMap(x, y binned, metric trace.Metric) chart.Figure {
	mean, _, _ := gather(metric, len(x.centres)*len(y.centres), func(cell int) int { return y.of[cell]*len(x.centres) + x.of[cell] })
	return chart.Figure{
		Title: metric.Name, X: x.axis, Y: y.axis, Height: 460,
		Caption: "Each tile is the mean of its cells, over seeds and any other parameters. A blank one has none.",
		Heat:    &chart.Heat{Title: metric.Name, X: x.centres, Y: y.centres, Values: mean},
	}
}

func sensitivityFigure(s *trace.Sweep, metric string) (chart.Figure, bool) {
	figure := chart.Figure{
		Title: "What " + metric + " depends on", X: chart.Axis{Title: "share of variance"}, Y: chart.Axis{Title: "parameter"},
		Caption: "Sobol indices, with 95% bootstrap intervals. The total includes a parameter's interactions with the others.",
		Series:  []chart.Series{{Name: "first order", Style: chart.Bars}, {Name: "total", Style: chart.Bars}},
	}
	for _, index := range s.Indices {
		if index.Metric != metric {
			continue
		}
		series := &figure.Series[1]
		if index.Order == "first" {
			series, figure.Y.Categories = &figure.Series[0], append(figure.Y.Categories, index.Parameter)
		}
		series.X, series.Y = append(series.X, index.Index), append(series.Y, float64(len(series.Y)))
		series.Low, series.High = append(series.Low, index.Low), append(series.High, index.High)
	}
	return figure, figure.Y.Categories != nil
}
