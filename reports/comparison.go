package reports

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/reports/internal/chart"
)

// Compared is one of the two runs of a comparison.
type Compared struct{ Name, TraceDir string }

// Comparison is two runs, such as a fork and its parent.
type Comparison struct {
	Runs  [2]Compared
	Facts []Fact // how they differ
	// Variables are those of the state. Unless Chart names some, those that differ most are drawn.
	Variables, Chart []string
}

const (
	mostCharted = 8
	mostReplies = 1000
	probes      = 2000 // the times at which two runs are compared, since their ticks may fall differently
)

// WriteComparison saves two runs side by side in a folder: report.html, and each of its
// charts under figures/ as SVG, PNG and CSV.
func WriteComparison(dir string, c Comparison, echarts []byte) error {
	courses, err := readCourses(c)
	if err != nil {
		return err
	}
	gaps := compareCourses(courses)
	charted := c.Chart
	for i := 0; len(c.Chart) == 0 && i < min(mostCharted, len(gaps)); i++ {
		charted = append(charted, gaps[i].name)
	}
	page := &chart.Page{Title: c.Runs[0].Name + " beside " + c.Runs[1].Name}
	for _, f := range c.Facts {
		page.Facts = append(page.Facts, chart.Fact(f))
	}
	if err := os.MkdirAll(filepath.Join(dir, "figures"), 0o700); err != nil {
		return err
	}
	if len(gaps) == 0 {
		page.Add(chart.Text("No state variable differs at the times that were compared."))
	}
	stack := chart.Timeline{Title: "State", X: chart.Axis{Title: "time (UTC)", Time: true, Min: courses[0].from, Max: max(courses[0].to, courses[1].to, courses[0].from+1)}}
	for _, name := range charted {
		panel := chart.Figure{Title: name, X: stack.X, Y: chart.Axis{Title: name}, Height: 140}
		if name == "beliefs" {
			panel.Title = "beliefs and their subjects ever placed"
		}
		for i, course := range courses {
			line := course.lines[name]
			panel.Series = append(panel.Series, chart.Series{Name: c.Runs[i].Name, Style: []chart.Style{chart.Line, chart.Dashed}[i], X: line.X, Y: line.Y})
		}
		stack.Panels, err = append(stack.Panels, panel), errors.Join(err, panel.Save(filepath.Join(dir, "figures", name)))
	}
	if len(charted) > 0 {
		page.Add(stack)
	}
	if len(gaps) > 0 {
		page.Add(gapTable(c, gaps))
	}
	replies, unread := differentReplies(c.Runs)
	page.Add(replies)
	return errors.Join(err, unread, page.Save(filepath.Join(dir, "report.html"), echarts))
}

// course is a run's variables over time, in seconds.
type course struct {
	from, to float64
	lines    map[string]*chart.Peaks
	probed   map[string][]float64
}

// readCourses keeps the variables that both runs have, and probes them over the time that both cover.
func readCourses(c Comparison) (courses [2]course, err error) {
	var tables [2]*trace.Table
	names := slices.Clone(c.Variables)
	for i, run := range c.Runs {
		if tables[i], err = trace.Open(filepath.Join(run.TraceDir, trace.TicksFile)); err != nil {
			return courses, err
		}
		defer tables[i].Close()
		if tables[i].Len() == 0 {
			return courses, fault.Errorf("%s ended before its first tick, so there is nothing to compare", run.Name)
		}
		names = slices.DeleteFunc(names, func(name string) bool { return !tables[i].Has(name) })
		courses[i] = course{from: math.Inf(1), to: math.Inf(-1), lines: map[string]*chart.Peaks{}, probed: map[string][]float64{}}
		if err := tables[i].Scan(trace.Selection{Ints: []string{"time"}}, func(b *trace.Block) error {
			for _, ns := range b.Ints[0] {
				courses[i].from, courses[i].to = min(courses[i].from, seconds(ns)), max(courses[i].to, seconds(ns))
			}
			return nil
		}); err != nil {
			return courses, err
		}
	}
	for _, name := range c.Chart {
		if !slices.Contains(names, name) {
			return courses, fault.Errorf("the two runs share no variable named %q; 'orrery inspect' lists a run's variables", name)
		}
	}
	from, to := max(courses[0].from, courses[1].from), min(courses[0].to, courses[1].to)
	if from > to {
		return courses, fault.Errorf("the two runs cover no common time, so they cannot be drawn side by side")
	}
	for i, table := range tables {
		err = cmp.Or(err, courses[i].read(table, names, from, to))
	}
	return courses, err
}

func seconds(ns int64) float64 { return float64(ns/1e3) / 1e6 }

// read joins the ticks by straight lines, as the charts do.
func (c *course) read(table *trace.Table, names []string, from, to float64) error {
	last := make([][2]float64, len(names))
	for _, name := range names {
		c.lines[name] = chart.NewPeaks(table.Len())
	}
	return table.Scan(trace.Selection{Ints: []string{"time"}, Floats: names}, func(b *trace.Block) error {
		for v, name := range names {
			line, probed := c.lines[name], c.probed[name]
			for r, y := range b.Floats[v] {
				x := seconds(b.Ints[0][r])
				line.Add(x, y)
				for len(probed) < probes {
					at := min(to, from+(to-from)*float64(len(probed))/(probes-1))
					if at > x {
						break
					}
					value := y
					if at < x {
						value = last[v][1] + (y-last[v][1])*(at-last[v][0])/(x-last[v][0])
					}
					probed = append(probed, value)
				}
				last[v] = [2]float64{x, y}
			}
			c.probed[name] = probed
		}
		return nil
	})
}

// gap is how far one variable lies apart in two runs.
type gap struct {
	name         string
	means        [2]float64
	mean, widest float64
	rank         float64 // the mean, as a share of the variable's size where that is over 1
}

func compareCourses(courses [2]course) (gaps []gap) {
	for name, first := range courses[0].probed {
		g, size := gap{name: name}, 1.0
		for i, a := range first {
			b := courses[1].probed[name][i]
			g.means = [2]float64{g.means[0] + a/probes, g.means[1] + b/probes}
			g.mean, g.widest, size = g.mean+math.Abs(a-b)/probes, max(g.widest, math.Abs(a-b)), max(size, math.Abs(a), math.Abs(b))
		}
		if g.rank = g.mean / size; g.widest > 0 {
			gaps = append(gaps, g)
		}
	}
	slices.SortFunc(gaps, func(a, b gap) int { return cmp.Or(cmp.Compare(b.rank, a.rank), strings.Compare(a.name, b.name)) })
	return gaps
}

func gapTable(c Comparison, gaps []gap) chart.Table {
	t := chart.Table{
		Title: "Every variable that differs", Columns: []string{"variable", "mean in " + c.Runs[0].Name, "mean in " + c.Runs[1].Name, "mean gap", "widest gap"},
		Caption: fmt.Sprintf("The runs are compared at %d evenly spaced times that both cover. To draw other variables, name them with --chart.", probes),
	}
	for _, g := range gaps {
		t.Rows = append(t.Rows, []string{g.name, figure(g.means[0]), figure(g.means[1]), figure(g.mean), figure(g.widest)})
	}
	return t
}
