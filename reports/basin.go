package reports

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/orrery/orrery/reports/internal/chart"
	"github.com/orrery/orrery/scenarios/basin"
)

const (
	basinDots    = 5000
	basinColours = 5 // basins with a colour of their own
	basinBars    = 12
	basinRows    = 100
)

// basinPage is a basin map with its projection on the plane.
type basinPage struct {
	*basin.Map
	basin.Picture
}

func sharePercent(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }

// WriteBasin writes report.html into a folder, and the map as map.svg, map.png
// and map.csv. echarts is the text of echarts.min.js.
func WriteBasin(dir, run string, result *basin.Map, echarts []byte) error {
	m := basinPage{result, result.Picture(basinDots)}
	wells, captors := 0, 0
	for _, b := range m.Basins {
		wells += int(min(b.Resting, 1))
		captors += int(min(b.Probes, 1))
	}
	page := &chart.Page{Title: "Basin map", Subtitle: run, Facts: []chart.Fact{
		{Label: "Points", Value: fmt.Sprintf("%d, of which %d are beliefs or their subjects", m.Points, m.Beliefs)},
		{Label: "Softening", Value: fmt.Sprint(m.Softening)},
		{Label: "Hold", Value: fmt.Sprintf("%.4g", m.Hold)},
		{Label: "Seed", Value: fmt.Sprint(m.Seed)},
		{Label: "Backend", Value: m.Backend},
		{Label: "Digest", Value: m.Digest[:16]},
	}}
	for _, notice := range m.Notices() {
		page.Add(chart.Notice(notice))
	}
	stats := chart.Stats{
		{Label: "Probes", Value: strconv.Itoa(m.Probes), Note: "released in all eight dimensions"},
		{Label: "Captors", Value: strconv.Itoa(captors), Note: fmt.Sprintf("of %d that could capture", m.Candidates)},
		{Label: "Wells", Value: strconv.Itoa(wells), Note: "named by the " + m.Field + " that pulls hardest at rest"},
	}
	if len(m.Basins) > 0 {
		stats = append(stats, chart.Stat{Label: "Largest basin", Value: sharePercent(m.Basins[0].Share), Note: m.Basins[0].Label(60)})
	}
	slice := m.slice()
	page.Add(stats, slice, m.bars(), m.starts(), m.table())
	if err := page.Save(filepath.Join(dir, "report.html"), echarts); err != nil {
		return err
	}
	return slice.Save(filepath.Join(dir, "map"))
}

// classes names the colours: one for each of the largest basins, and one for the rest.
func (m basinPage) classes() (names []string) {
	for _, b := range m.Basins[:min(len(m.Basins), basinColours)] {
		names = append(names, b.Label(32))
	}
	return append(names, "another")
}

// plane returns a figure of the two widest axes, with the largest basins' captors on it.
func (m basinPage) plane(title, caption string, under ...chart.Series) chart.Figure {
	marks := chart.Series{Name: "captors", Style: chart.Diamonds, Color: chart.Ink}
	for rank, b := range m.Basins[:min(len(m.Basins), basinColours)] {
		marks.X, marks.Y = append(marks.X, m.Captors[rank].X), append(marks.Y, m.Captors[rank].Y)
		marks.Labels, marks.Notes = append(marks.Labels, fmt.Sprintf("#%d", b.Point)), append(marks.Notes, b.Label(200))
	}
	return chart.Figure{
		Title: title, Caption: caption, Series: append(under, marks), Height: 520,
		X: chart.Axis{Title: "first principal axis"}, Y: chart.Axis{Title: "second principal axis"},
	}
}

// slice colours each cell by the captor of the probe that was released in it.
func (m basinPage) slice() chart.Figure {
	figure := m.plane("Where attention is captured", "A flat slice through the centre of the manifold, along its two widest axes. "+
		"A probe starts in each cell and moves in all eight dimensions; the colour is its captor. "+
		"Captors lie off the slice, and a basin that does not cross it is not seen.")
	figure.Heat = &chart.Heat{Title: "captor", X: m.X, Y: m.Y, Classes: m.classes()}
	for _, p := range m.Cells {
		class := math.NaN()
		if p.Rank >= 0 {
			class = float64(min(p.Rank, basinColours))
		}
		figure.Heat.Values = append(figure.Heat.Values, class)
	}
	return figure
}

func (m basinPage) starts() chart.Figure {
	var series []chart.Series
	for i, name := range m.classes() {
		series = append(series, chart.Series{Name: name, Style: chart.Scatter, Color: chart.Palette[i], Size: 4, Faint: i < 2})
	}
	for _, p := range m.Starts {
		if p.Rank >= 0 {
			s := &series[min(p.Rank, basinColours)]
			s.X, s.Y = append(s.X, p.X), append(s.Y, p.Y)
		}
	}
	return m.plane("Where the probes started", fmt.Sprintf("The first %d probes, seen along the same axes and coloured by captor. "+
		"They start anywhere in eight dimensions, so basins overlap here.", len(m.Starts)),
		slices.DeleteFunc(series, func(s chart.Series) bool { return len(s.X) == 0 })...)
}

func (m basinPage) bars() chart.Figure {
	captured := chart.Series{Name: "probes captured", Style: chart.Bars}
	weight := chart.Series{Name: "weight", Style: chart.Bars, Color: chart.Grey}
	var names []string
	top := slices.Clone(m.Basins[:min(len(m.Basins), basinBars)])
	slices.Reverse(top)
	for i, b := range top {
		names = append(names, b.Label(40))
		captured.X, captured.Y = append(captured.X, 100*b.Share), append(captured.Y, float64(i))
		weight.X, weight.Y = append(weight.X, 100*b.WeightShare), append(weight.Y, float64(i))
	}
	return chart.Figure{
		Title:   "The largest basins",
		Caption: "Each captor's share of the probes, beside its share of the weight. One that captures more than it weighs lies where the field leads.",
		X:       chart.Axis{Title: "share (%)"}, Y: chart.Axis{Title: m.Field, Categories: names},
		Series: []chart.Series{captured, weight}, Height: 120 + 32*len(top),
	}
}

func (m basinPage) table() chart.Table {
	table := chart.Table{Title: "Basins", Columns: []string{"Captor", "Probes", "Share", "Weight", "Steps to capture", "At rest"}}
	if len(m.Basins) > basinRows {
		table.Caption = fmt.Sprintf("The largest %d of %d; basins.parquet has them all.", basinRows, len(m.Basins))
	}
	for _, b := range m.Basins[:min(len(m.Basins), basinRows)] {
		table.Rows = append(table.Rows, []string{
			b.Label(200), fmt.Sprint(b.Probes), sharePercent(b.Share), sharePercent(b.WeightShare), fmt.Sprintf("%.1f", b.MeanSteps), fmt.Sprint(b.Resting),
		})
	}
	return table
}
