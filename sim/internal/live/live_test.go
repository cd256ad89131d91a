package live_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/event"
	"github.com/orrery/orrery/sim/internal/engine"
	"github.com/orrery/orrery/sim/internal/record"
	"github.com/orrery/orrery/sim/internal/simtest"
)

func saidIn(dir string) (texts []string) {
	for _, row := range simtest.Must(trace.ReadAll[trace.Event](filepath.Join(dir, sim.TraceDir, trace.EventsFile))) {
		texts = append(texts, row.Text)
	}
	return texts
}

func TestALiveRunStartedAgainIsTheRunThatNeverStopped(t *testing.T) {
	play := func(restart bool) (string, *sim.Summary) {
		dir, clock := t.TempDir(), &simtest.HandClock{Wall: simtest.Start}
		l := simtest.GoLive(t, dir, clock, simtest.With(sim.Options{}, engine.Internals{Segment: 1}))
		for i, ev := range *simtest.Story() {
			simtest.Must(l.Submit(t.Context(), ev))
			restart := restart && i%4 == 2
			if restart {
				l.Stop()
				simtest.GoLive(t, dir, clock, simtest.With(sim.Options{}, engine.Internals{Segment: 1})).Stop() // a session with no tick
			}
			if clock.Pass(50 * time.Minute); restart {
				l = simtest.GoLive(t, dir, clock, simtest.With(sim.Options{}, engine.Internals{Segment: 1}))
			}
		}
		l.Say("", "Good night.")
		return dir, l.Stop()
	}
	_, whole := play(false)
	dir, pieced := play(true)
	if fmt.Sprint(whole) != fmt.Sprint(pieced) || pieced.Events != 12 || pieced.Beliefs == 0 {
		t.Errorf("with restarts\n%+v\nand without\n%+v", pieced, whole)
	}
	simtest.Verify(t, dir, pieced)
	ticks := simtest.Must(trace.Open(filepath.Join(dir, sim.TraceDir, trace.TicksFile)))
	defer ticks.Close()
	if uint64(ticks.Len()) != pieced.Ticks || len(saidIn(dir)) != 12 {
		t.Errorf("the tables have %d ticks and %d events", ticks.Len(), len(saidIn(dir)))
	}
	for _, at := range []uint64{1, pieced.Ticks / 2} {
		if forked := simtest.Must(sim.Fork(t.Context(), dir, filepath.Join(t.TempDir(), "fork"), sim.Branch{At: at}, sim.Options{})); forked.World != pieced.World {
			t.Errorf("a fork at %d with no change ends at tick %d, not at the parent's World at %d", at, forked.Ticks, pieced.Ticks)
		}
	}
}

func TestARedeliveredEventIsDroppedAfterAStopOrACrash(t *testing.T) {
	l := simtest.GoLive(t, t.TempDir(), &simtest.HandClock{Wall: simtest.Start}, sim.Options{})
	if l.Say("a", "One.").Duplicate || !l.Say("a", "One.").Duplicate || l.Say("", "Two.").Duplicate || l.Say("", "Two.").Duplicate {
		t.Fatal("only the second is a duplicate")
	}
	crashed := l.Crash()
	l.Stop()
	for _, dir := range []string{l.Dir, crashed} {
		again := simtest.GoLive(t, dir, l.HandClock, sim.Options{})
		if again.Start.Unclean != (dir == crashed) || !again.Say("a", "One.").Duplicate || again.Say("b", "Three.").Duplicate {
			t.Errorf("%s: %+v", dir, again.Start)
		}
		simtest.Verify(t, dir, again.Stop())
		if got := saidIn(dir); !slices.Equal(got, []string{"One.", "Two.", "Two.", "Three."}) {
			t.Errorf("%s holds %q", dir, got)
		}
	}
}

// The journal is cut anywhere in its last two ticks, while the content and the Nexus have both.
func TestWhatACrashKeptOutOfTheJournalIsTakenBack(t *testing.T) {
	clock := &simtest.HandClock{Wall: simtest.Start}
	l := simtest.GoLive(t, t.TempDir(), clock, sim.Options{})
	l.Say("a", "I live in Oslo.")
	reference, segment := l.Crash(), filepath.Join(record.JournalDir, "ticks-000000000000.log")
	kept := simtest.Must(os.Stat(filepath.Join(reference, segment))).Size()
	l.Say("b", simtest.Confidence)
	firstLost := simtest.Must(os.Stat(filepath.Join(l.Dir, segment))).Size()
	l.Say("c", "I own a canoe.")

	goOn := func(dir string) *sim.Summary {
		again := simtest.GoLive(t, dir, clock, sim.Options{})
		if again.Say("c", "I moved to Turin.").Duplicate {
			t.Error("an event that was lost is taken for a duplicate")
		}
		return again.Stop()
	}
	want := goOn(reference)
	for _, size := range []int64{kept, kept + 5, firstLost - 1} {
		dir := l.Crash()
		if err := os.Truncate(filepath.Join(dir, segment), size); err != nil {
			t.Fatal(err)
		}
		if got := goOn(dir); got.World != want.World || got.Failures > 0 || got.Events != 2 {
			t.Errorf("cut at %d: %+v\nwant %+v", size, got, want)
		}
		simtest.Verify(t, dir, want)
	}
}

func TestACrashWhileASegmentBeginsLosesNothing(t *testing.T) {
	l := simtest.GoLive(t, t.TempDir(), &simtest.HandClock{Wall: simtest.Start}, sim.Options{})
	last := l.Say("a", "I live in Oslo.")
	l.Stop()
	for _, size := range []int64{0, 7, 2000} {
		again := simtest.GoLive(t, l.Dir, l.HandClock, sim.Options{})
		dir := again.Crash()
		again.Stop()
		if err := os.Truncate(filepath.Join(dir, record.JournalDir, fmt.Sprintf("ticks-%012d.log", last.Tick)), size); err != nil {
			t.Fatal(err)
		}
		mended := simtest.GoLive(t, dir, l.HandClock, sim.Options{})
		mended.Say("b", "I own a canoe.")
		if simtest.Verify(t, dir, mended.Stop()); len(saidIn(dir)) != 2 {
			t.Errorf("cut at %d, it holds %q", size, saidIn(dir))
		}
	}
}

func TestALiveRunGoesOnAfterAnErasure(t *testing.T) {
	l := simtest.GoLive(t, t.TempDir(), &simtest.HandClock{Wall: simtest.Start}, sim.Options{})
	l.Say("a", simtest.Confidence)
	l.Say("b", "I own a canoe.")
	l.Stop()
	first := simtest.Must(trace.ReadAll[trace.Event](filepath.Join(l.Dir, sim.TraceDir, trace.EventsFile)))[0]
	simtest.Forget(t, l.Dir, first.Content)
	again := simtest.GoLive(t, l.Dir, l.HandClock, sim.Options{})
	again.Say("c", "Where is the canoe?")
	if v := simtest.Verify(t, l.Dir, again.Stop()); v.Erased == 0 || !slices.Equal(saidIn(l.Dir), []string{"", "I own a canoe.", "Where is the canoe?"}) {
		t.Errorf("%d items are erased, and it holds %q", v.Erased, saidIn(l.Dir))
	}
}

func TestASuspendOrAClockChangeIsElapsedTime(t *testing.T) {
	l := simtest.GoLive(t, t.TempDir(), &simtest.HandClock{Wall: simtest.Start}, sim.Options{})
	actorsTime := func() (at time.Duration) {
		l.Say("", "Still here.")
		simtest.Must(0, l.Read(t.Context(), func(e *sim.Engine) error { at = e.State().Time().Sub(simtest.Start); return nil }))
		return at
	}
	actorsTime()
	for _, c := range []struct{ wall, steady, want time.Duration }{
		{30 * time.Hour, time.Second, 30 * time.Hour},             // suspended
		{-3 * time.Hour, time.Minute, 30*time.Hour + time.Minute}, // set back
		{time.Hour, 0, 31*time.Hour + time.Minute},                // suspended while behind
	} {
		if l.Move(c.wall, c.steady); actorsTime() != c.want {
			t.Errorf("after %+v the actor is at %s", c, actorsTime())
		}
	}
	summary := l.Stop()
	if notices := strings.Join(summary.Notices, "\n"); summary.Sleeps == 0 || !strings.Contains(notices, "set back by 3h1m") || !strings.Contains(notices, "slept") {
		t.Errorf("%d sleeps, and the notices are %s", summary.Sleeps, notices)
	}
	l = simtest.GoLive(t, l.Dir, l.HandClock, sim.Options{})
	if l.Pass(time.Minute); actorsTime() != 31*time.Hour+2*time.Minute || len(l.Start.Notices) != 1 {
		t.Errorf("started on a clock that is behind, the actor is at %s, with %q", actorsTime(), l.Start.Notices)
	}
	if l.Move(40*365*24*time.Hour, 0); actorsTime() < 40*365*24*time.Hour {
		t.Error("forty years did not pass")
	}
	if summary = l.Stop(); summary.Ticks > 3*2048 {
		t.Errorf("that took %d ticks", summary.Ticks)
	}
	simtest.Verify(t, l.Dir, summary)
}

func TestOnlyAFreeLiveFolderIsTakenUp(t *testing.T) {
	l := simtest.GoLive(t, t.TempDir(), &simtest.HandClock{Wall: simtest.Start}, sim.Options{})
	open := func(dir string, assignments ...string) error {
		_, err := sim.OpenLive(t.Context(), dir, simtest.SetupWith(t, assignments...), sim.LiveOptions{})
		return err
	}
	if err := open(l.Dir); err == nil || !strings.Contains(err.Error(), "another process") {
		t.Errorf("a second process got %v", err)
	}
	if _, err := l.Submit(t.Context(), event.Event{Kind: event.Stimulus, Stress: 2}); !fault.Is(err) {
		t.Errorf("a stress of 2 got %v", err)
	}
	l.Stop()
	if _, err := l.Submit(t.Context(), event.Event{Kind: event.Scene}); !errors.Is(err, sim.ErrStopped) {
		t.Errorf("after the stop: %v", err)
	}
	batch, _ := simtest.Recorded(t)
	other := t.TempDir()
	simtest.Write(t, filepath.Join(other, "thesis.tex"), nil)
	for want, err := range map[string]error{
		"embedded by hashing": open(l.Dir, "models.embedder=minilm"), "not a live run": open(batch), "neither empty": open(other),
	} {
		if !fault.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAmendAddsATickOrNothing(t *testing.T) {
	dir, before := simtest.Recorded(t)
	refusal := errors.New("no such proposal")
	if _, err := sim.Amend(t.Context(), dir, sim.Options{}, func(*sim.Engine) error { return refusal }); !errors.Is(err, refusal) {
		t.Fatal(err)
	}
	simtest.Verify(t, dir, before)
	after := simtest.Must(sim.Amend(t.Context(), dir, sim.Options{}, func(*sim.Engine) error { return nil }))
	if after.Ticks != before.Ticks+1 || !after.End.Equal(before.End) || after.Events != before.Events || after.Pulses != before.Pulses || len(saidIn(dir)) != int(before.Events) {
		t.Errorf("before %+v\nafter %+v", before, after)
	}
	simtest.Verify(t, dir, after)
}

func equalJSON(a, b any) bool {
	return string(simtest.Must(json.Marshal(a))) == string(simtest.Must(json.Marshal(b)))
}

func TestANewSetupIsInForceFromTheNextTick(t *testing.T) {
	l := simtest.GoLive(t, t.TempDir(), &simtest.HandClock{Wall: simtest.Start}, sim.Options{})
	before := l.Say("", "Hello.")
	l.Stop()
	l = simtest.GoLive(t, l.Dir, l.HandClock, sim.Options{}, "inner.feedback_gain=0")
	after := l.Say("", "Hello again.")
	simtest.Verify(t, l.Dir, l.Stop())
	gain := func(tick uint64) float64 {
		return simtest.Must(sim.Inspect(t.Context(), l.Dir, tick, sim.Options{})).Config.Params.Inner.FeedbackGain
	}
	if gain(before.Tick) == 0 || gain(after.Tick) != 0 {
		t.Errorf("the gain went from %v to %v", gain(before.Tick), gain(after.Tick))
	}
}

// Everything before the last whole checkpoint, which is one in 16, is made unreadable, and so cannot be part of a start's cost.
func TestAStartReadsOnlyTheEndOfARun(t *testing.T) {
	l := simtest.GoLive(t, t.TempDir(), &simtest.HandClock{Wall: simtest.Start}, simtest.With(sim.Options{}, engine.Internals{Segment: 1}))
	for i := 0; len(simtest.JournalFiles(l.Dir)) < 20; i++ {
		l.Say("", fmt.Sprint("The canoe has ", i, " seats."))
	}
	dir := l.Crash()
	files := simtest.JournalFiles(dir)
	for _, segment := range files[1:17] {
		simtest.Write(t, segment, []byte("gone"))
	}
	contents := simtest.Must(os.ReadFile(files[0]))
	contents[bytes.Index(contents, []byte("has 0 seats"))]++
	simtest.Write(t, files[0], contents)

	again := simtest.Must(sim.OpenLive(t.Context(), dir, simtest.SetupWith(t), sim.LiveOptions{Clock: l.Now}))
	if want := l.Stop(); again.Start.Tick != want.Ticks {
		t.Errorf("it goes on from tick %d, not %d", again.Start.Tick, want.Ticks)
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := again.Run(stopped); err == nil || !strings.Contains(err.Error(), "ticks-000000000000.log") {
		t.Errorf("deriving the tables from the damaged past gave %v", err)
	}
}
