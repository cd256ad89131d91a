package reports

import (
	"cmp"
	"maps"
	"slices"

	"github.com/orrery/orrery/internal/chart"
	"github.com/orrery/orrery/internal/trace"
)

const (
	maxQuietPulses = 600
	maxPerPulse    = 16
)

// recalls is what the page keeps of the recalls table.
type recalls struct {
	cued  map[int64][]trace.Recall // by the tick of an event that is shown
	quiet sample[[]trace.Recall]   // other pulses, where something new surfaced
}

// pointID names a point of the manifold.
type pointID struct {
	field  string
	number int64
}

func readRecalls(path string, cues []happening) (*recalls, error) {
	r := &recalls{cued: map[int64][]trace.Recall{}, quiet: sample[[]trace.Recall]{limit: maxQuietPulses}}
	for _, cue := range cues {
		r.cued[cue.tick] = nil
	}
	var pulse, previous []trace.Recall
	endPulse := func() {
		if len(pulse) == 0 {
			return
		}
		fresh := func(a trace.Recall) bool {
			return !slices.ContainsFunc(previous, func(b trace.Recall) bool { return a.Point == b.Point && a.Field == b.Field })
		}
		if _, cued := r.cued[pulse[0].Tick]; cued {
			r.cued[pulse[0].Tick] = slices.Clone(pulse)
		} else if slices.ContainsFunc(pulse, fresh) {
			r.quiet.offer(func() []trace.Recall { return slices.Clone(pulse) })
		}
		pulse, previous = previous[:0], pulse
	}
	columns := trace.Selection{Ints: []string{"tick", "time", "point"}, Texts: []string{"via", "field"}, Floats: []string{"score"}}
	err := scanRows(path, columns, func(b *trace.Block, i int) {
		if len(pulse) > 0 && pulse[0].Tick != b.Ints[0][i] {
			endPulse()
		}
		if len(pulse) < maxPerPulse {
			pulse = append(pulse, trace.Recall{
				Tick: b.Ints[0][i], Time: b.Ints[1][i], Point: b.Ints[2][i], Via: b.Texts[0][i], Field: b.Texts[1][i],
				Score: b.Floats[0][i],
			})
		}
	})
	endPulse()
	return r, err
}

// points lists those whose text the page needs.
func (r *recalls) points() map[pointID]bool {
	wanted := map[pointID]bool{}
	for _, pulse := range slices.AppendSeq(slices.Clone(r.quiet.kept), maps.Values(r.cued)) {
		for _, recall := range pulse {
			wanted[pointID{recall.Field, recall.Point}] = true
		}
	}
	return wanted
}

func (r run) recallFeed() chart.Feed {
	feed := chart.Feed{
		Title: "What was heard, and what it brought to mind", Follow: true,
		Empty: "Nothing was said, and nothing was recalled.",
		Caption: phrase(" ",
			"Gravity surfaces what lies near attention and is heavy; affect, what felt the same; the Nexus, what was asked for. "+
				"Each has its own scale, so a bar compares a score with the best of its kind in that pulse. "+
				"A pulse with no input is listed only when something new surfaced.",
			r.events.spoken.omission("events with words", trace.EventsFile), r.recalls.quiet.omission("other pulses", trace.RecallsFile)),
	}
	for _, e := range r.events.spoken.kept {
		feed.Entries = append(feed.Entries, chart.Entry{
			At: float64(e.tick), When: when(e.tick, e.time), Tag: clip(cmp.Or(e.from, e.kind), labelLength), Text: e.text, Note: e.reading,
			Items: r.recalled(r.recalls.cued[e.tick]),
		})
	}
	for _, pulse := range r.recalls.quiet.kept {
		first := pulse[0]
		feed.Entries = append(feed.Entries, chart.Entry{At: float64(first.Tick), When: when(first.Tick, first.Time), Tag: "pulse", Items: r.recalled(pulse)})
	}
	slices.SortStableFunc(feed.Entries, func(a, b chart.Entry) int { return cmp.Compare(a.At, b.At) })
	return feed
}

func (r run) recalled(pulse []trace.Recall) (items []chart.Item) {
	best := map[string]float64{}
	for _, recall := range pulse {
		best[recall.Via] = max(best[recall.Via], recall.Score)
	}
	for _, recall := range pulse {
		item := chart.Item{Tag: recall.Via, Value: figure(recall.Score), Share: recall.Score / best[recall.Via]}
		if p, ok := r.points.recalled[pointID{recall.Field, recall.Point}]; ok {
			item.Text, item.Note = p.text, recall.Field+" of tick "+whole(p.tick)
		} else {
			item.Text = recall.Field + " " + whole(recall.Point) + ", which " + trace.PointsFile + " does not have"
		}
		items = append(items, item)
	}
	return items
}
