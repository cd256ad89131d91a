package reports

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/orrery/orrery/internal/text"
	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/internal/wording"
	"github.com/orrery/orrery/reports/internal/chart"
	"github.com/orrery/orrery/sim/view"
)

const (
	maxHistories = 1000
	maxChanges   = 12 // of one belief: its first half and its last
)

// beliefs is what the page keeps of the beliefs table.
type beliefs struct {
	histories []*history             // in order of forming
	formed    int64                  // with those beyond maxHistories
	unlisted  int64                  // changes to beliefs beyond maxHistories
	sources   map[int64][]view.Quote // by the handle of a belief's text
}

type history struct {
	text    string // as last worded
	changes []trace.Belief
	skipped int64
}

func readBeliefs(path string) (*beliefs, error) {
	b, known := &beliefs{}, map[string]*history{}
	for change, err := range trace.Rows[trace.Belief](path) {
		if err != nil {
			return nil, err
		}
		key := cmp.Or(change.Proposition, fmt.Sprint(change.Point))
		h, met := known[key]
		if !met {
			if b.formed++; len(b.histories) < maxHistories {
				h = &history{}
				b.histories = append(b.histories, h)
			}
			known[key] = h
		}
		if h == nil {
			b.unlisted++
			continue
		}
		if len(h.changes) == maxChanges {
			h.changes = slices.Delete(h.changes, maxChanges/2, maxChanges/2+1)
			h.skipped++
		}
		change.Text = text.Shorten(change.Text, textLength)
		h.text, h.changes = cmp.Or(change.Text, h.text), append(h.changes, change)
	}
	return b, nil
}

func (b *beliefs) evidenceTicks() map[int64]bool {
	ticks := map[int64]bool{}
	for _, h := range b.histories {
		for _, change := range h.changes {
			if change.Evidence != "" {
				ticks[change.EvidenceTick] = true
			}
		}
	}
	return ticks
}

// withoutEvent lists the texts of the changes that have evidence, but no event behind it.
func (b *beliefs) withoutEvent() (handles []int64) {
	for _, h := range b.histories {
		for _, change := range h.changes {
			if change.Evidence != "" && change.EvidenceTick == 0 {
				handles = append(handles, change.Content)
			}
		}
	}
	return handles
}

func (r run) beliefFeed() chart.Feed {
	feed := chart.Feed{
		Title: "Each belief's history", Half: true, Follow: true, Empty: "No belief was formed.",
		Caption: "The bar is the confidence after each change. Only evidence moves it; disuse lowers strength.",
	}
	if n := r.beliefs.unlisted; n > 0 {
		feed.Caption += fmt.Sprintf(" These are the first %s beliefs; %s has %s to later ones.", wording.Whole(maxHistories), trace.BeliefsFile, counted(n, "change"))
	}
	for _, h := range r.beliefs.histories {
		first, last := h.changes[0], h.changes[len(h.changes)-1]
		entry := chart.Entry{At: float64(first.Tick), When: when(first.Tick, first.Time), Tag: last.Status, Text: shown(h.text), Note: first.Proposition}
		for i, change := range h.changes {
			if i == maxChanges/2 && h.skipped > 0 {
				entry.Items = append(entry.Items, chart.Item{Note: fmt.Sprintf("%s more in %s", wording.Whole(h.skipped), trace.BeliefsFile)})
			}
			item := chart.Item{
				Tag: change.Change, Value: fmt.Sprintf("%.2f", change.Confidence), Share: change.Confidence,
				Note: phrase(" · ", change.Evidence, moment(change.Time), fmt.Sprintf("strength %.2f", change.Strength)),
			}
			if e, ok := r.events.evidence[change.EvidenceTick]; ok && change.Evidence != "" {
				item.Text = phrase(": ", cmp.Or(e.from, e.kind), text.Shorten(e.text, 240))
			} else if change.Evidence != "" {
				item.Text = quoted(r.beliefs.sources[change.Content])
			}
			entry.Items, entry.Also = append(entry.Items, item), append(entry.Also, float64(change.Tick))
		}
		feed.Entries = append(feed.Entries, entry)
	}
	return feed
}

func quoted(sources []view.Quote) (words string) {
	const most = 4
	for _, quote := range sources[:min(len(sources), most)] {
		words = phrase("\n", words, phrase(": ", label(quote.Who), text.Shorten(quote.Text, 240)))
	}
	if len(sources) > most {
		words += fmt.Sprintf("\nand %d more", len(sources)-most)
	}
	return words
}
