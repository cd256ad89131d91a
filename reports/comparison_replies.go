package reports

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/reports/internal/chart"
	"github.com/orrery/orrery/reports/internal/exchanges"
)

func readExchanges(dir string) (all []exchanges.Exchange, err error) {
	var ticks []int64
	if err := scanRows(filepath.Join(dir, trace.EventsFile), trace.Selection{Ints: []string{"tick", "time"}, Texts: []string{"kind", "from", "text"}}, func(b *trace.Block, r int) {
		if kind := b.Texts[0][r]; kind == "message" || kind == "speech" {
			all, ticks = append(all, exchanges.Exchange{Time: b.Ints[1][r], From: b.Texts[1][r], Text: shown(b.Texts[2][r])}), append(ticks, b.Ints[0][r])
		}
	}); err != nil {
		return nil, err
	}
	for call, err := range rowsIfAny[trace.Call](filepath.Join(dir, trace.CallsFile)) {
		if err != nil {
			return nil, err
		}
		if next, _ := slices.BinarySearch(ticks, call.Tick+1); next > 0 && call.Status == "ok" && call.Text != "" {
			all[next-1].Replies = append(all[next-1].Replies, call.Text)
		}
	}
	return all, nil
}

func differentReplies(runs [2]Compared) (chart.Feed, error) {
	feed := chart.Feed{Title: "Replies that differ", Follow: true, Empty: "The actor answered each message alike in both runs."}
	first, errFirst := readExchanges(runs[0].TraceDir)
	second, errSecond := readExchanges(runs[1].TraceDir)
	differences, shared := exchanges.Differ(first, second)
	differ := len(differences)
	for _, d := range differences[:min(differ, mostReplies)] {
		feed.Entries = append(feed.Entries, chart.Entry{At: seconds(d.Time), When: moment(d.Time), Tag: label(d.From), Text: d.Text, Items: []chart.Item{
			{Tag: runs[0].Name, Text: shown(d.Said[0])}, {Tag: runs[1].Name, Text: shown(d.Said[1])},
		}})
	}
	if shared == 0 {
		feed.Empty = "The two runs have no message in common."
	}
	feed.Caption = fmt.Sprintf("What the actor said differs after %d of the %s that both runs heard.", differ, counted(shared, "message"))
	if differ > mostReplies {
		feed.Caption += fmt.Sprintf(" These are the first %d.", mostReplies)
	}
	return feed, cmp.Or(errFirst, errSecond)
}
