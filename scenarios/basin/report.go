package basin

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/chart"
	"github.com/orrery/orrery/internal/wording"
)

const (
	dots      = 5000
	coloured  = 5 // basins with a colour of their own
	barred    = 12
	tableRows = 100
)

// SaveReport writes report.html into a folder, and the map as map.svg, map.png
// and map.csv. echarts is the text of echarts.min.js.
func (m *Map) SaveReport(dir, run string, echarts []byte) error {
	kind, wells, captors := m.captors[0].field(), 0, 0
	for _, b := range m.Basins {
		wells += int(min(b.Resting, 1))
		captors += int(min(b.Probes, 1))
	}
	page := &chart.Page{Title: "Basin map", Subtitle: run, Facts: []chart.Fact{
		{Label: "Points", Value: fmt.Sprintf("%d, of which %d are beliefs", m.Points, m.Beliefs)},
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
		{Label: "Captors", Value: strconv.Itoa(captors), Note: fmt.Sprintf("of %d that could capture", len(m.captors))},
		{Label: "Wells", Value: strconv.Itoa(wells), Note: "named by the " + kind + " that pulls hardest at rest"},
	}
	if len(m.Basins) > 0 {
		stats = append(stats, chart.Stat{Label: "Largest basin", Value: percent(m.Basins[0].Share), Note: m.Basins[0].Label(60)})
	}
	slice := m.slice()
	page.Add(stats, slice, m.bars(), m.starts(), m.table())
	if err := page.Save(filepath.Join(dir, "report.html"), echarts); err != nil {
		return err
	}
	return slice.Save(filepath.Join(dir, "map"))
}

// Notices are what a reader must know before trusting the map.
func (m *Map) Notices() (notices []string) {
	if m.Beliefs == 0 {
		notices = append(notices, "The run has no belief with any weight, so memories capture the probes.")
	}
	if m.Moving > 0 {
		notices = append(notices, fmt.Sprintf("%d probes were still moving after %d steps; a larger softening settles them sooner.", m.Moving, maxSteps))
	}
	return notices
}

// Label names a basin on one line, with at most so many characters of its text.
func (b Basin) Label(characters int) string {
	text := strings.Join(strings.FieldsFunc(b.Text, func(r rune) bool { return r == ' ' || !strconv.IsGraphic(r) }), " ")
	return strings.TrimSpace(fmt.Sprintf("#%d %s", b.Point, wording.Clip(text, characters-1)))
}

func percent(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }

// classes names the colours: one for each of the largest basins, and one for the rest.
func (m *Map) classes() (names []string) {
	for _, b := range m.Basins[:min(len(m.Basins), coloured)] {
		names = append(names, b.Label(32))
	}
	return append(names, "another")
}

// class returns the place among the classes of a captor.
func (m *Map) class(captor int32) int {
	top := m.Basins[:min(len(m.Basins), coloured)]
	if i := slices.IndexFunc(top, func(b Basin) bool { return b.captor == captor }); i >= 0 {
		return i
	}
	return len(top)
}

// plane returns a figure of the two widest axes, with the largest basins' captors on it.
func (m *Map) plane(title, caption string, under ...chart.Series) chart.Figure {
	marks := chart.Series{Name: "captors", Style: chart.Diamonds, Color: chart.Ink}
	for _, b := range m.Basins[:min(len(m.Basins), coloured)] {
		x, y := m.cloud.project(m.captors[b.captor].Position)
		marks.X, marks.Y = append(marks.X, x), append(marks.Y, y)
		marks.Labels, marks.Notes = append(marks.Labels, fmt.Sprintf("#%d", b.Point)), append(marks.Notes, b.Label(200))
	}
	return chart.Figure{
		Title: title, Caption: caption, Series: append(under, marks), Height: 520,
		X: chart.Axis{Title: "first principal axis"}, Y: chart.Axis{Title: "second principal axis"},
	}
}

// slice colours each cell by the captor of the probe that was released in it.
func (m *Map) slice() chart.Figure {
	figure := m.plane("Where attention is captured", "A flat slice through the centre of the manifold, along its two widest axes. "+
		"A probe starts in each cell and moves in all eight dimensions; the colour is its captor. "+
		"Captors lie off the slice, and a basin that does not cross it is not seen.")
	figure.Heat = &chart.Heat{Title: "captor", X: m.cloud.cells(0, m.cells), Y: m.cloud.cells(1, m.cells), Classes: m.classes()}
	for _, p := range m.probes[m.Probes:] {
		class := math.NaN()
		if p.captor != none {
			class = float64(m.class(p.captor))
		}
		figure.Heat.Values = append(figure.Heat.Values, class)
	}
	return figure
}

func (m *Map) starts() chart.Figure {
	var series []chart.Series
	for i, name := range m.classes() {
		series = append(series, chart.Series{Name: name, Style: chart.Scatter, Color: chart.Palette[i], Size: 4, Faint: i < 2})
	}
	shown := m.probes[:min(m.Probes, dots)]
	for _, p := range shown {
		if p.captor != none {
			s := &series[m.class(p.captor)]
			x, y := m.cloud.project(p.start)
			s.X, s.Y = append(s.X, x), append(s.Y, y)
		}
	}
	return m.plane("Where the probes started", fmt.Sprintf("The first %d probes, seen along the same axes and coloured by captor. "+
		"They start anywhere in eight dimensions, so basins overlap here.", len(shown)),
		slices.DeleteFunc(series, func(s chart.Series) bool { return len(s.X) == 0 })...)
}

func (m *Map) bars() chart.Figure {
	captured := chart.Series{Name: "probes captured", Style: chart.Bars}
	weight := chart.Series{Name: "weight", Style: chart.Bars, Color: chart.Grey}
	var names []string
	top := slices.Clone(m.Basins[:min(len(m.Basins), barred)])
	slices.Reverse(top)
	for i, b := range top {
		names = append(names, b.Label(40))
		captured.X, captured.Y = append(captured.X, 100*b.Share), append(captured.Y, float64(i))
		weight.X, weight.Y = append(weight.X, 100*b.WeightShare), append(weight.Y, float64(i))
	}
	return chart.Figure{
		Title:   "The largest basins",
		Caption: "Each captor's share of the probes, beside its share of the weight. One that captures more than it weighs lies where the field leads.",
		X:       chart.Axis{Title: "share (%)"}, Y: chart.Axis{Title: m.captors[0].field(), Categories: names},
		Series: []chart.Series{captured, weight}, Height: 120 + 32*len(top),
	}
}

func (m *Map) table() chart.Table {
	table := chart.Table{Title: "Basins", Columns: []string{"Captor", "Probes", "Share", "Weight", "Steps to capture", "At rest"}}
	if len(m.Basins) > tableRows {
		table.Caption = fmt.Sprintf("The largest %d of %d; basins.parquet has them all.", tableRows, len(m.Basins))
	}
	for _, b := range m.Basins[:min(len(m.Basins), tableRows)] {
		table.Rows = append(table.Rows, []string{
			b.Label(200), fmt.Sprint(b.Probes), percent(b.Share), percent(b.WeightShare), fmt.Sprintf("%.1f", b.MeanSteps), fmt.Sprint(b.Resting),
		})
	}
	return table
}
