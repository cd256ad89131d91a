package reports

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/testenv"
	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/internal/wording"
	"github.com/orrery/orrery/reports/internal/chart"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var start = time.Date(2025, 3, 1, 9, 0, 0, 0, time.UTC).UnixNano()

// writeRun makes up the tables of a run with every column that is charted. A
// message arrives on every tenth tick, a month passes after the middle one, and
// the only crisis is the one tick at two thirds.
func writeRun(t testing.TB, ticks int64) string {
	dir := t.TempDir()
	names := []string{"anxiety"}
	for d := range dims {
		names = append(names, fmt.Sprint("attention_", d))
	}
	for _, p := range panels {
		for _, v := range p.variables {
			if v.column != "anxiety" {
				names = append(names, v.column)
			}
		}
	}
	w, err := trace.CreateRun(dir, names, false)
	must(t, err)
	row := trace.Tick{Time: start, State: make([]float64, len(names))}
	for tick := int64(1); tick <= ticks; tick++ {
		row.Tick, row.Phase, row.Pulse = tick, "stable", tick%10 == 0
		row.Mode = []string{"IDLE", "ACTIVE", "SLEEP"}[tick/7%3]
		if row.Time += 1e9; tick == ticks/2+1 {
			row.Time += int64(30 * 24 * time.Hour)
		}
		for i := range row.State {
			row.State[i] = 0.3 + 0.2*math.Sin(float64(tick)*float64(i+1)/float64(ticks)*9) + float64(tick*int64(i+3)%11)/500
		}
		if tick == 2*ticks/3 {
			row.State[0], row.Phase = 0.97, "crisis"
		}
		must(t, w.Ticks.Write(&row))
		if row.Pulse {
			writePulse(t, w, row)
		}
	}
	must(t, w.Close())
	return dir
}

func writePulse(t testing.TB, w *trace.Run, row trace.Tick) {
	tick, now, n := row.Tick, row.Time, row.Tick/10
	text := fmt.Sprintf("<b>message %d</b>", n)
	must(t, w.Event(trace.Event{Tick: tick, Time: now, Kind: "message", From: fmt.Sprint("speaker ", n%6), Text: text, Erased: n == 3}))
	must(t, w.Points.Write(trace.Point{Field: "memory", Point: n, Tick: tick, Text: text, X0: float32(n % 7), X3: float32(n%5) / 4, Mass: 1, Accesses: n % 4}))
	must(t, w.Decisions.Write(trace.Decision{Tick: tick, Time: now, Proposer: "mind", Action: "think", State: "completed"}))
	if n > 1 {
		must(t, w.Recalls.Write(trace.Recall{Tick: tick, Time: now, Via: "gravity", Field: "memory", Point: n - 1, Score: 2.5}))
	}
	switch n {
	case 1:
		must(t, w.Points.Write(trace.Point{Field: "belief", Point: 1, Tick: tick, Text: "Ila lives in Oslo", X1: 1, Mass: 1, Weight: 1}))
		must(t, w.Beliefs.Write(trace.Belief{Tick: tick, Time: now, Proposition: "P-1", Change: "formed", Confidence: 0.8, Text: "Ila lives in Oslo", Evidence: "E-1", EvidenceTick: tick}))
		must(t, w.Monologues.Write(trace.Monologue{Tick: tick, Time: now, Kind: "curious", Text: "Where is Oslo?"}))
	case 2:
		must(t, w.Beliefs.Write(trace.Belief{Tick: tick, Time: now, Proposition: "P-1", Change: "superseded", Status: "ended", Evidence: "E-2", EvidenceTick: tick}))
		must(t, w.Decisions.Write(trace.Decision{Tick: tick, Time: now, Proposer: "mind", Action: "sleep", State: "rejected", Policy: "catalog", Reason: "not tired"}))
		must(t, w.Effects.Write(trace.Effect{Tick: tick, Time: now, Kind: "embed", Error: "no model"}))
	}
}

func TestTheReportJoinsTheTables(t *testing.T) {
	r, err := read(writeRun(t, 60), nil)
	must(t, err)

	heard := r.recallFeed().Entries
	if len(heard) != 6 || heard[2].Text != "(erased)" || heard[1].Text != "<b>message 2</b>" ||
		!slices.Equal(heard[1].Items, []chart.Item{{Tag: "gravity", Text: "<b>message 1</b>", Value: "2.5", Share: 1, Note: "memory of tick 10"}}) {
		t.Errorf("heard %+v", heard)
	}
	believed := r.beliefFeed().Entries
	if len(believed) != 1 || believed[0].Text != "Ila lives in Oslo" || believed[0].Tag != "ended" ||
		believed[0].Items[1].Tag != "superseded" || believed[0].Items[1].Text != "speaker 2: <b>message 2</b>" {
		t.Errorf("believed %+v", believed)
	}
	if troubles := r.governance.feed().Entries; len(troubles) != 2 || troubles[0].Text != "sleep: not tired" || troubles[1].Text != "embed: no model" {
		t.Errorf("troubles %+v", troubles)
	}
	want := "[{Simulated time 30 days from 1 Mar 2025, 09:00} {Ticks 60 6 pulses} {Events 6 6 messages} " +
		"{Peak anxiety 0.97 in crisis for 1 s} {Memories 6 } {Beliefs held 1 at the end, of 1 ever formed} {Rejected proposals 1 1 failed effect}]"
	if got := fmt.Sprint(r.stats(Header{Beliefs: 1})); got != want {
		t.Errorf("stats %s", got)
	}
}

func TestOnlyALongSilenceIsFolded(t *testing.T) {
	path, day := filepath.Join(t.TempDir(), trace.EventsFile), int64(24*time.Hour)
	must(t, trace.WriteAll(path, []trace.Event{
		{Tick: 100, Time: start}, {Tick: 900, Time: start + day/2}, {Tick: 905, Time: start + 3*day}, {Tick: 1400, Time: start + 9*day},
		{Tick: 1401, Time: start + 9*day, Kind: "stimulus", Stress: new(0.8), Support: new(0.0)}, {Tick: 2000, Time: start + 20*day},
	}))
	e, err := readEvents(path, nil, nil)
	must(t, err)
	if want := [][2]float64{{905 + settlingTicks, 1398}}; !slices.Equal(e.silences, want) {
		t.Errorf("got %v", e.silences)
	}
}

func TestThePlaneFollowsTheSpread(t *testing.T) {
	p, ok := fitPlane([][dims]float64{{5: 3}, {5: -3}, {2: 1}, {2: -1}})
	if !ok || math.Abs(p.axes[0][5]) < 0.999 || math.Abs(p.axes[1][2]) < 0.999 || math.Abs(p.shares[0]-0.9) > 1e-9 {
		t.Errorf("got %+v", p)
	}
	if _, ok := fitPlane([][dims]float64{{1}, {1}}); ok {
		t.Error("one place gave a plane")
	}
}

func TestALongRunKeepsItsOneCrisisAndStaysSmall(t *testing.T) {
	ticks := int64(testenv.Size(70_000, 1_000_000))
	r, err := read(writeRun(t, ticks), nil)
	must(t, err)
	timeline := r.timeline()
	pressure := timeline.Panels[1]
	anxiety := pressure.Series[slices.IndexFunc(pressure.Series, func(s chart.Series) bool { return s.Name == "anxiety" })]
	crisis := float64(2 * ticks / 3)
	if i := slices.Index(anxiety.Y, 0.97); i < 0 || anxiety.X[i] != crisis || len(anxiety.X) > chart.MaxPoints {
		t.Errorf("the spike is point %d of %d", i, len(anxiety.X))
	}
	if strips := timeline.Panels[2].Spans; len(strips) > 7*maxEpisodes || strips[len(strips)-1].Name != "crisis" || strips[len(strips)-1].From != crisis {
		t.Errorf("%d strips, ending in %+v", len(strips), strips[len(strips)-1])
	}
	// Evenly spaced ticks need no more than the ends, and both sides of the silence.
	if want := []float64{1, float64(ticks / 2), float64(ticks/2 + 1), float64(ticks)}; !slices.Equal(timeline.Clock.X, want) {
		t.Errorf("the clock has %d points", len(timeline.Clock.X))
	}
	if feed := r.recallFeed(); !strings.Contains(feed.Caption, "Of "+wording.Whole(ticks/10)+" events with words, one in") {
		t.Errorf("the caption does not own up: %s", feed.Caption)
	}
	var page bytes.Buffer
	must(t, r.page(Header{}).Write(&page, []byte(";")))
	if page.Len() > 7<<20 {
		t.Errorf("the page has %d bytes", page.Len())
	}
}

func TestEveryShortRunMakesTheSamePageTwice(t *testing.T) {
	for _, ticks := range []int64{0, 1, 2, 60} {
		dir := writeRun(t, ticks)
		var pages [2][]byte
		for i := range pages {
			path := filepath.Join(dir, "report.html")
			must(t, Write(path, dir, Header{Title: "A <day>", World: "c0ffee", Notices: []string{"sorted"}}, []byte(";")))
			var err error
			pages[i], err = os.ReadFile(path)
			must(t, err)
		}
		html := string(pages[0])
		if !bytes.Equal(pages[0], pages[1]) || strings.Contains(html, "<b>message") ||
			!strings.Contains(html, "<h1>A &lt;day&gt;</h1>") || !strings.Contains(html, "c0ffee") || !strings.Contains(html, ">sorted<") {
			t.Errorf("%d ticks: the pages differ, or the header or its escaping is wrong", ticks)
		}
	}
}

func TestAMissingTableIsNamed(t *testing.T) {
	dir := writeRun(t, 20)
	must(t, os.Remove(filepath.Join(dir, trace.RecallsFile)))
	if err := Write(filepath.Join(dir, "report.html"), dir, Header{}, []byte(";")); !fault.Is(err) || !strings.Contains(err.Error(), trace.RecallsFile) {
		t.Errorf("got %v", err)
	}
}

// BenchmarkReport writes the report of a million ticks and 100,000 messages.
func BenchmarkReport(b *testing.B) {
	dir := writeRun(b, 1_000_000)
	for b.Loop() {
		must(b, Write(filepath.Join(dir, "report.html"), dir, Header{}, []byte(";")))
	}
}
