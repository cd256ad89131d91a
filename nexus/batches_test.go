package nexus

import (
	"testing"
	"time"
)

func TestAPassThatIsCutShortCarriesOnAfterARestart(t *testing.T) {
	ctx, options, now := t.Context(), Options{Dir: t.TempDir(), NoSync: true}, time.Date(2019, 3, 1, 0, 0, 0, 0, time.UTC)
	check := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	n, err := Open(ctx, options)
	check(n, err)
	check(n.Watch(ctx, now, Watch{Summary: "no reply", Silence: true, Due: now.Add(time.Hour), Condition: Condition{From: "Bo"}}))
	for range 3 {
		check(n.Observe(ctx, Observation{From: "Ila", Text: "Hello.", Time: now}))
	}
	var report Maintenance
	for done := false; !done; {
		check(nil, n.Close())
		n, err = Open(ctx, options)
		check(n, err)
		k := n.keeper()
		k.Batch = 1
		done, err = k.Step(ctx, now.Add(2*time.Hour), &report)
		if check(done, err); report.Commits < 4 && report.Fired != nil {
			t.Fatalf("fired with the stream unread: %+v", report)
		}
	}
	if check(nil, n.Close()); report.Commits != 4 || len(report.Fired) != 1 {
		t.Errorf("%+v", report)
	}
}
