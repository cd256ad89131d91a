// Package reports draws every page and chart. Each page is one HTML file that opens offline, so
// each function takes the text of echarts.min.js to embed.
//
// [Write] draws a run from its tables, under a [Header]. It reads each table once and keeps a
// bounded part of it, so a run of any length makes a page of a few megabytes, and the page says
// what it left out. The other Write functions draw the result of an experiment or a benchmark.
// None of them runs anything. The subpackage dashboard serves a live run.
package reports

import (
	"cmp"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/internal/wording"
	"github.com/orrery/orrery/reports/internal/chart"
	"github.com/orrery/orrery/sim/view"
)

// Header is what a report says of a run beyond its tables. Any of it may be empty.
type Header struct {
	Title string
	Note  string // under the title: what the run is, and whether it is fiction

	World, Backend, Embedder, Mind string

	Beliefs   uint64   // those held at the end
	Variables []string // the columns that the scenario's equations add, which are drawn first

	// Sources gives the texts behind the beliefs that no single event is evidence for, such as those formed in sleep.
	Sources func(handles []int64) (map[int64][]view.Quote, error)

	Facts   []Fact   // anything else that describes the run
	Notices []string // what the reader must not miss
}

// Fact is a short label and value.
type Fact struct{ Label, Value string }

// Write saves the report of the tables in traceDir at path. The page embeds
// echarts, the text of echarts.min.js.
func Write(path, traceDir string, header Header, echarts []byte) error {
	r, err := read(traceDir, header.Variables)
	if err != nil {
		return err
	}
	if header.Sources != nil {
		if r.beliefs.sources, err = header.Sources(r.beliefs.withoutEvent()); err != nil {
			return err
		}
	}
	return r.page(header).Save(path, echarts)
}

// run is the part of a run's tables that the page shows.
type run struct {
	states     *states
	beliefs    *beliefs
	events     *events
	recalls    *recalls
	points     *points
	monologues *monologues
	governance *governance
	turns      *turns
	learning   *learning
}

func read(dir string, own []string) (r run, err error) {
	// The ticks take as long as all the rest, and depend on none of it.
	var statesErr error
	var states sync.WaitGroup
	states.Go(func() { r.states, statesErr = readStates(filepath.Join(dir, trace.TicksFile), own) })
	err = r.readOthers(dir)
	states.Wait()
	return r, cmp.Or(statesErr, err)
}

// readOthers goes in an order in which each table says what to keep of the next.
func (r *run) readOthers(dir string) (err error) {
	in := func(name string) string { return filepath.Join(dir, name) }
	if r.beliefs, err = readBeliefs(in(trace.BeliefsFile)); err != nil {
		return err
	}
	if r.turns, err = readTurns(dir); err != nil {
		return err
	}
	if r.learning, err = readLearning(in(trace.LearningFile)); err != nil {
		return err
	}
	if r.events, err = readEvents(in(trace.EventsFile), r.beliefs.evidenceTicks(), r.turns.heard()); err != nil {
		return err
	}
	if r.recalls, err = readRecalls(in(trace.RecallsFile), r.events.spoken.kept); err != nil {
		return err
	}
	if r.points, err = readPoints(in(trace.PointsFile), r.recalls.points()); err != nil {
		return err
	}
	if r.monologues, err = readMonologues(in(trace.MonologuesFile)); err != nil {
		return err
	}
	r.governance, err = readGovernance(in(trace.DecisionsFile), in(trace.EffectsFile))
	return err
}

func (r run) page(h Header) *chart.Page {
	page := &chart.Page{Title: h.Title, Subtitle: h.Note}
	if page.Title == "" {
		page.Title = "A run"
	}
	facts := append([]Fact{{"Mind", h.Mind}, {"Embedder", h.Embedder}, {"Backend", h.Backend}}, h.Facts...)
	for _, f := range append(facts, Fact{"World", h.World}) {
		if f.Value != "" {
			page.Facts = append(page.Facts, chart.Fact(f))
		}
	}
	for _, notice := range h.Notices {
		page.Add(chart.Notice(notice))
	}
	if r.states.ticks == 0 {
		page.Add(chart.Notice("The run ended before its first tick, so there is nothing to chart."))
		return page
	}
	page.Add(r.stats(h), r.timeline())
	if r.turns.seen > 0 {
		page.Add(chart.Heading("Conversation"))
		page.Add(r.turnFeeds())
	}
	if r.learning.seen > 0 || r.turns.seen > 0 {
		page.Add(chart.Heading("What was learned"), r.milestoneTable(), r.learning.feed())
	}
	page.Add(chart.Heading("Attention and recall"))
	if figure, ok := r.manifold(); ok {
		page.Add(figure)
	}
	page.Add(r.recallFeed(), chart.Heading("Beliefs and monologues"), r.beliefFeed(), r.monologues.feed())
	page.Add(chart.Heading("Governance"), r.governance.feed(), r.governance.table())
	return page
}

func (r run) stats(h Header) chart.Stats {
	s, g := r.states, r.governance
	stats := chart.Stats{
		{Label: "Simulated time", Value: span(s.lastTime - s.firstTime), Note: "from " + moment(s.firstTime)},
		{Label: "Ticks", Value: wording.Whole(s.ticks), Note: counted(s.pulses, "pulse")},
		{Label: "Events", Value: wording.Whole(r.events.total), Note: counted(r.events.kinds["message"], "message")},
	}
	if _, ok := s.lines["anxiety"]; ok {
		note := "no crisis"
		if s.phases["crisis"] != nil {
			note = "in crisis for " + span(s.inCrisis)
		}
		stats = append(stats, chart.Stat{Label: "Peak anxiety", Value: fmt.Sprintf("%.2f", s.peakAnxiety), Note: note})
	}
	return append(stats,
		chart.Stat{Label: "Memories", Value: wording.Whole(r.points.memories.seen)},
		chart.Stat{Label: "Beliefs held", Value: wording.Whole(int64(h.Beliefs)), Note: "at the end, of " + wording.Whole(r.beliefs.formed) + " ever formed"},
		chart.Stat{Label: "Rejected proposals", Value: wording.Whole(g.rejected), Note: counted(g.failedEffects, "failed effect")},
	)
}
