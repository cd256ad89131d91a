package reports

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/orrery/orrery/internal/text"
	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/internal/wording"
	"github.com/orrery/orrery/reports/internal/chart"
)

// plane is the flat view of the manifold that keeps most of its spread.
type plane struct {
	axes   [2][]float64
	shares [2]float64 // of the variance
}

// fitPlane finds the first two principal components of some groups of places.
// The groups count alike, so a long path cannot outvote the points.
func fitPlane(groups ...[][dims]float64) (p plane, ok bool) {
	var rows, weights []float64
	for _, group := range groups {
		for _, at := range group {
			rows, weights = append(rows, at[:]...), append(weights, 2/float64(len(group)))
		}
	}
	if len(weights) < 2 {
		return p, false
	}
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, mat.NewDense(len(weights), dims, rows), weights)
	var eigen mat.EigenSym
	if total := covariance.Trace(); !(total > 0) || math.IsInf(total, 0) || !eigen.Factorize(&covariance, true) {
		return p, false
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	values := eigen.Values(nil) // rising
	for i := range p.axes {
		p.axes[i], p.shares[i] = mat.Col(nil, dims-1-i, &vectors), max(0, values[dims-1-i])/floats.Sum(values)
	}
	return p, true
}

func (p plane) add(s *chart.Series, at [dims]float64, note string) {
	s.X, s.Y, s.Notes = append(s.X, floats.Dot(p.axes[0], at[:])), append(s.Y, floats.Dot(p.axes[1], at[:])), append(s.Notes, note)
}

func (r run) manifold() (chart.Figure, bool) {
	beliefs, memories, path := &r.points.beliefs, &r.points.memories, r.states.path.kept
	var places, stops [][dims]float64
	for _, p := range slices.Concat(beliefs.kept, memories.kept) {
		places = append(places, p.at)
	}
	for _, s := range path {
		stops = append(stops, s.at)
	}
	view, ok := fitPlane(places, stops)
	if !ok {
		return chart.Figure{}, false
	}
	axis := func(i int) chart.Axis {
		return chart.Axis{Title: fmt.Sprintf("principal component %d (%.0f%% of the variance)", i+1, 100*view.shares[i])}
	}
	f := chart.Figure{
		Title: "Attention's path through the manifold", X: axis(0), Y: axis(1), Height: 560,
		Caption: phrase(" ",
			"Eight dimensions are seen on one plane, so points that look close may not be. Points are those held at the run's end; "+
				"a larger one is heavier, and the most recalled are labelled. Ctrl + wheel zooms, and a double click resets.",
			memories.omission("memories", trace.PointsFile), beliefs.omission("beliefs", trace.PointsFile),
			r.states.path.omission("moves of attention", trace.TicksFile)),
	}
	f.Series = slices.Concat(
		view.dots(memories, chart.Series{Name: "memory", Style: chart.Scatter, Color: chart.Blue}),
		view.path(path),
		view.dots(beliefs, chart.Series{Name: "belief or its subject", Style: chart.Diamonds, Color: chart.Green}))
	return f, true
}

// dots draws a field as a faint crowd, with its most recalled points labelled.
func (p plane) dots(f *field, style chart.Series) []chart.Series {
	if f.seen == 0 {
		return nil
	}
	heaviest := math.SmallestNonzeroFloat64
	for _, pt := range slices.Concat(f.kept, f.salient) {
		heaviest = max(heaviest, pt.mass)
	}
	largest := 13 - 5*min(1, float64(len(f.kept))/500)
	add := func(s *chart.Series, pt point) {
		p.add(s, pt.at, fmt.Sprintf("%s\nformed at tick %s, recalled %s, mass %s", text.Shorten(pt.text, 280), wording.Whole(pt.tick), counted(pt.accesses, "time"), figure(pt.mass)))
		s.Sizes = append(s.Sizes, math.Round(3+(largest-3)*max(0, pt.mass)/heaviest))
	}
	crowd, labelled := style, style
	crowd.Faint = true
	for _, pt := range f.kept {
		if !slices.ContainsFunc(f.salient, func(s point) bool { return s.number == pt.number }) {
			add(&crowd, pt)
		}
	}
	for _, pt := range f.salient {
		add(&labelled, pt)
		labelled.Labels = append(labelled.Labels, label(pt.text))
	}
	return []chart.Series{labelled, crowd}
}

// path draws attention's moves, with those made in a crisis picked out.
func (p plane) path(stops []stop) []chart.Series {
	if len(stops) == 0 {
		return nil
	}
	line := chart.Series{Name: "attention", Color: chart.Grey, Size: 1.1, Faint: len(stops) > 150}
	for _, s := range stops {
		p.add(&line, s.at, "tick "+wording.Whole(s.tick)+" · "+moment(s.time))
		line.At = append(line.At, float64(s.tick))
	}
	ends := chart.Series{Name: line.Name, Style: chart.Scatter, Color: chart.Ink, Size: 7, Labels: []string{"start", "end"}}
	for _, i := range []int{0, len(stops) - 1} {
		p.add(&ends, stops[i].at, line.Notes[i])
	}
	if !slices.ContainsFunc(stops, func(s stop) bool { return s.crisis }) {
		return []chart.Series{line, ends}
	}
	crisis := chart.Series{Name: "attention in crisis", Color: chart.Vermillion, X: line.X, Y: slices.Clone(line.Y), At: line.At, Notes: line.Notes}
	for i, s := range stops {
		if !s.crisis && (i+1 == len(stops) || !stops[i+1].crisis) {
			crisis.Y[i] = math.NaN()
		}
	}
	return []chart.Series{line, crisis, ends}
}
