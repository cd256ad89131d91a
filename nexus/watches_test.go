package nexus_test

import (
	"testing"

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
