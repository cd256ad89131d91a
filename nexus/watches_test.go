package nexus_test

import (
	"testing"
	"time"

	"github.com/orrery/orrery/nexus"
)

// Acceptance case 18.
func TestSilenceFiresOnceAndOnlyWhenAllIsRead(t *testing.T) {
	dir := t.TempDir()
	b := openBrain(t, nexus.Options{Dir: dir})
	for _, subject := range []string{"Bo", "Ila"} {
		succeed(b.Watch(t.Context(), onDay(1), nexus.Watch{Summary: "news", Silence: true, Due: onDay(5), Condition: nexus.Condition{Subject: subject}}))(t)
	}
	succeed(b.Record(t.Context(), said(2, "Ila", "I live in Oslo.")))(t)
	if r := b.night(6); r.Fired != nil {
		t.Fatalf("with an observation unread: %+v", r)
	}
	succeed(b.Process(t.Context()))(t)
	for _, want := range []int{1, 0} {
		if err := b.Close(); err != nil {
			t.Fatal(err)
		}
		if b = openBrain(t, nexus.Options{Dir: dir}); len(b.night(7).Fired) != want {
			t.Errorf("want %d firings", want)
		}
	}
	if w := succeed(b.Watches(t.Context()))(t); w[0].Status != "fired" || w[1].Status != "expired" {
		t.Errorf("%+v", w)
	}
}

func TestAWatchFiresOnceForEachArming(t *testing.T) {
	ctx, b := t.Context(), openBrain(t, nexus.Options{})
	id := succeed(b.Watch(ctx, onDay(1), nexus.Watch{Summary: "Bo speaks", Condition: nexus.Condition{From: "Bo"}}))(t).ID
	fires := func(day int) bool {
		b.hear(day, "Bo", "Hello again.")
		return len(b.night(day).Fired) == 1
	}
	if !fires(2) || fires(3) {
		t.Fatal("one arming must fire once")
	}
	if _, err := b.Rearm(ctx, onDay(4), id, onDay(3)); err == nil {
		t.Error("a deadline that has passed was taken")
	}
	if w := succeed(b.Rearm(ctx, onDay(4), id, onDay(20)))(t); w.Status != "armed" || w.Cause != "" || !w.Due.Equal(onDay(20)) {
		t.Errorf("rearmed: %+v", w)
	}
	if b.night(4).Fired != nil || !fires(5) {
		t.Error("rearmed, it must fire for what is said afterwards, and only for that")
	}
	succeed(b.Rearm(ctx, onDay(6), id, time.Time{}))(t)
	if w := succeed(b.Disarm(ctx, onDay(6), id))(t); w.Status != "disarmed" || !w.Due.Equal(onDay(20)) || fires(7) {
		t.Errorf("disarmed: %+v", w)
	}
}
