package live_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/models/chat"
	"github.com/orrery/orrery/internal/models/chat/chattest"
	_ "github.com/orrery/orrery/internal/models/chat/openai"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/event"
	"github.com/orrery/orrery/sim/internal/engine"
	"github.com/orrery/orrery/sim/internal/simtest"
	"github.com/orrery/orrery/sim/mind"
	"github.com/orrery/orrery/sim/view"
)

// echo repeats each message, once it is let to.
type echo struct{ gate chan struct{} }

func (echo) Name() string { return "echo" }

func (e echo) Think(ctx context.Context, b *mind.Briefing) (answer mind.Answer, err error) {
	if e.gate != nil {
		select {
		case <-e.gate:
		case <-ctx.Done():
			return answer, ctx.Err()
		}
	}
	for _, ev := range b.Events {
		if ev.Text == "panic" {
			panic("the mind has snapped")
		}
		if ev.Kind == "message" {
			answer.Calls = append(answer.Calls, mind.Call{Name: mind.Reply, Args: `{"id":"` + ev.ID + `","text":"` + ev.Text + `"}`})
		}
	}
	return answer, nil
}

func replies(v *view.View) (texts []string) {
	for _, line := range v.Chat {
		if line.Kind == "reply" {
			texts = append(texts, line.Text+line.Trouble)
		}
	}
	return texts
}

func TestALiveActorKeepsTickingWhileItsMindWorks(t *testing.T) {
	slow := echo{make(chan struct{})}
	l := simtest.GoLive(t, t.TempDir(), &simtest.HandClock{Wall: simtest.Start}, simtest.With(sim.Options{Mind: slow}, engine.Internals{Audit: true, Segment: 1}))
	first := l.Say("m1", "one")
	l.Pass(45 * time.Second)
	second := l.Say("m2", "two")
	simtest.Must(l.Submit(t.Context(), event.Event{Kind: event.Stimulus, Stress: 0.9}))
	waiting := simtest.Must(l.View(t.Context()))
	if second.Tick < first.Tick+3 || !slices.Equal(waiting.Now.Waiting, []string{"think"}) || waiting.Now.State["stress"] < 0.9 || len(replies(waiting)) > 0 {
		t.Fatalf("from tick %d to %d, it is at %+v", first.Tick, second.Tick, waiting.Now)
	}
	close(slow.gate)
	done := l.Until("two replies", func(v *view.View) bool { return len(replies(v)) == 2 })
	if !slices.Equal(replies(done), []string{"one", "two"}) {
		t.Errorf("it said %q", replies(done))
	}
	summary := l.Stop()
	simtest.Verify(t, l.Dir, summary)
	if then := simtest.Must(sim.View(t.Context(), l.Dir, &waiting.Now.Tick)); !equalJSON(then, waiting) {
		t.Errorf("going back shows\n%+v\nwhere the live view had\n%+v", then, waiting)
	}

	same := simtest.Must(sim.Fork(t.Context(), l.Dir, filepath.Join(t.TempDir(), "same"), sim.Branch{At: second.Tick}, sim.Options{}))
	other := filepath.Join(t.TempDir(), "other")
	changed := simtest.Must(sim.Fork(t.Context(), l.Dir, other, sim.Branch{At: second.Tick, Set: []string{"affect.enabled=false"}}, sim.Options{Mind: echo{}}))
	if simtest.Verify(t, other, changed); same.World != summary.World || changed.World == summary.World || changed.Replies != 2 || changed.Failures > 0 {
		t.Errorf("forked while the mind worked: %+v\nand %+v", same, changed)
	}
}

func TestAThoughtThatAStopCutShortIsHadAtTheNextStart(t *testing.T) {
	l := simtest.GoLive(t, t.TempDir(), &simtest.HandClock{Wall: simtest.Start}, sim.Options{Mind: echo{make(chan struct{})}})
	l.Say("m1", "one")
	simtest.Verify(t, l.Dir, l.Stop())
	if amended := simtest.Must(sim.Amend(t.Context(), l.Dir, sim.Options{}, func(*sim.Engine) error { return nil })); amended.Turns > 0 {
		t.Error("a review answered in the mind's place")
	}
	l = simtest.GoLive(t, l.Dir, l.HandClock, sim.Options{Mind: echo{}})
	l.Until("the reply", func(v *view.View) bool { return slices.Equal(replies(v), []string{"one"}) })
	if summary := l.Stop(); summary.Failures > 0 {
		t.Errorf("%+v", summary)
	}
}

func TestAnOutsideActionIsDurableFirstAndNeverRepeated(t *testing.T) {
	dir, crashed := t.TempDir(), filepath.Join(t.TempDir(), "crashed")
	var said atomic.Int64
	acting, finish := make(chan error, 2), make(chan struct{})
	options := sim.Options{Mind: echo{}, Say: func(context.Context, mind.Utterance) error {
		if said.Add(1) == 1 {
			acting <- os.CopyFS(crashed, os.DirFS(dir))
			<-finish
		}
		return nil
	}}
	l := simtest.GoLive(t, dir, &simtest.HandClock{Wall: simtest.Start}, options)
	l.Say("m1", "one")
	simtest.Must(0, <-acting)
	// A clean stop waits for the action, and records how it went.
	time.AfterFunc(50*time.Millisecond, func() { close(finish) })
	if summary := l.Stop(); summary.Replies != 1 {
		t.Errorf("after a clean stop: %+v", summary)
	}

	// Started with no channel, it must not take the message for delivered either.
	mute := filepath.Join(t.TempDir(), "mute")
	simtest.Must(0, os.CopyFS(mute, os.DirFS(crashed)))
	l = simtest.GoLive(t, mute, l.HandClock, sim.Options{Mind: echo{}})
	if v := l.Until("the outcome", func(v *view.View) bool { return len(replies(v)) > 0 }); !strings.Contains(replies(v)[0], "outcome is unknown") {
		t.Errorf("after a crash, with no channel: %q", replies(v))
	}

	l = simtest.GoLive(t, crashed, l.HandClock, options)
	v := l.Until("the outcome", func(v *view.View) bool { return len(replies(v)) > 0 })
	if l.Pass(time.Minute); !l.Say("m1", "one").Duplicate || !strings.Contains(replies(v)[0], "outcome is unknown") {
		t.Errorf("after a crash: %q", replies(v))
	}
	if simtest.Verify(t, crashed, l.Stop()); said.Load() != 1 {
		t.Errorf("it was said %d times", said.Load())
	}
}

func TestAPanicEndsALiveRunOnceAndLosesNothing(t *testing.T) {
	dir, clock, snapping := t.TempDir(), &simtest.HandClock{Wall: simtest.Start}, echo{make(chan struct{})}
	first := simtest.Must(sim.OpenLive(t.Context(), dir, simtest.SetupWith(t), sim.LiveOptions{Options: sim.Options{Mind: snapping}, Clock: clock.Now}))
	go func() {
		simtest.Must(first.Submit(t.Context(), event.Event{Kind: event.Message, Text: "panic"}))
		close(snapping.gate)
	}()
	summary, err := first.Run(t.Context())
	if p, ok := errors.AsType[*sim.Panic](err); !ok || !strings.Contains(p.Stack, "echo.Think") || summary.Status != sim.Failed {
		t.Fatalf("%v, %+v", err, summary)
	}
	l := simtest.GoLive(t, dir, clock, sim.Options{Mind: snapping})
	l.Until("an end to that thought", func(v *view.View) bool { return len(v.Now.Waiting) == 0 })
	l.Say("m2", "two")
	l.Until("the next reply", func(v *view.View) bool { return slices.Equal(replies(v), []string{"two"}) })
	summary = l.Stop()
	if simtest.Verify(t, dir, summary); summary.Failures != 1 || !slices.Equal(saidIn(dir), []string{"panic", "two"}) {
		t.Errorf("it holds %q: %+v", saidIn(dir), summary)
	}
}

func TestOneBudgetHoldsOverAllOfALiveRunsStarts(t *testing.T) {
	server := chattest.Serve(t, "openai", chattest.Script(chattest.Answer{Text: "Hm."}, chattest.Answer{Text: "Hm, hm."}))
	settings := append(server.Set(chat.Main), "models.cache=false", "mind.idle=never")
	dir, clock := t.TempDir(), &simtest.HandClock{Wall: simtest.Start}
	for starts, budget := range []int64{1, 1, 2} {
		l := simtest.GoLive(t, dir, clock, sim.Options{}, append(settings, fmt.Sprint("models.budget.calls=", budget))...)
		var err error
		for deadline := time.Now().Add(time.Minute); err == nil && time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
			_, err = l.Submit(t.Context(), event.Event{Kind: event.Message, ID: fmt.Sprint(starts), Text: "Hello."})
		}
		summary := l.Stop()
		if simtest.Verify(t, dir, summary); !errors.Is(err, sim.ErrStopped) || summary.Status != sim.Stopped || summary.Roles[0].Calls != budget || len(server.Asked()) != int(budget) || summary.Thoughts != uint64(budget) {
			t.Fatalf("start %d ended with %v: %+v", starts, err, summary)
		}
	}
}

func TestAKillLosesNoCountOfAModelsUseAndItsFailureIsShown(t *testing.T) {
	server := chattest.Serve(t, "openai", chattest.Script(chattest.Answer{Status: 404}, chattest.Answer{Text: "Hm."}))
	settings, clock := append(server.Set(chat.Main), "models.cache=false", "mind.idle=never", "monologue.enabled=false"), &simtest.HandClock{Wall: simtest.Start}
	l := simtest.GoLive(t, t.TempDir(), clock, sim.Options{}, settings...)
	l.Say("m1", "Hello.")
	l.Until("the cause", func(v *view.View) bool {
		return slices.ContainsFunc(v.Decisions, func(d view.Decision) bool { return strings.Contains(d.Reason, "HTTP 404") })
	})
	l.Say("m2", "Hello?")
	l.Until("a thought", func(v *view.View) bool {
		return slices.ContainsFunc(v.Stream, func(line view.Line) bool { return line.Kind == "thought" })
	})
	for range 2 {
		l = simtest.GoLive(t, l.Crash(), clock, sim.Options{}, settings...)
	}
	if summary := l.Stop(); summary.Roles[0].Calls != 2 || summary.Roles[0].Failed != 1 || summary.Tokens != chattest.InputTokens+chattest.OutputTokens {
		t.Errorf("%d tokens: %+v", summary.Tokens, summary.Roles)
	}
}

func TestARunThatItsBudgetStoppedIsNotCalledFinishedLater(t *testing.T) {
	server := chattest.Serve(t, "openai", chattest.Script(chattest.Answer{Text: "Hm."}))
	c := simtest.Converse(t, simtest.TalkSetup(t, append(server.Set(chat.Main), "models.cache=false", "models.budget.calls=1")...), sim.Options{}, simtest.Talk("One.", "Two."))
	if _, fork := simtest.Forked(t, c.Dir, 0, "models.budget.calls=0"); !strings.Contains(strings.Join(fork.Notices, "\n"), "only as far as its journal") {
		t.Errorf("the fork's notices: %q", fork.Notices)
	}
	if after := simtest.Must(sim.Amend(t.Context(), c.Dir, sim.Options{}, func(*sim.Engine) error { return nil })); after.Status != sim.Stopped {
		t.Errorf("amended, it is %s", after.Status)
	}
}
