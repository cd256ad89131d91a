package nexus_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/nexus"
)

func TestAGuestRecallsOnlyWhatItIsGranted(t *testing.T) {
	ctx, dir, now := t.Context(), t.TempDir(), time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	ok := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	owner, err := nexus.Open(ctx, nexus.Options{Dir: dir})
	ok(err)
	defer owner.Close()
	guest, err := nexus.Open(ctx, nexus.Options{Dir: dir, Principal: "guest"})
	ok(err)
	defer guest.Close()
	receipt, err := owner.Observe(ctx, nexus.Observation{From: "Ila", Text: "I live in Turin.", Time: now})
	ok(err)
	question := nexus.Query{Text: "Where does Ila live?", Time: now}
	if _, err := guest.Recall(ctx, question); err == nil || !strings.Contains(err.Error(), "NotAuthorized") {
		t.Fatalf("with no grant got %v", err)
	}
	reading := nexus.Grant{Principal: "guest", Permissions: []string{"read", "search", "project"}}
	cleared := reading
	cleared.Classifications = []string{"private"}
	for i, step := range []struct {
		change func() error
		learns bool
	}{
		{func() error { return owner.Grant(ctx, now, reading) }, true},
		{func() error { return owner.Classify(ctx, now, "private", receipt.ID) }, false},
		{func() error { return owner.Grant(ctx, now, cleared) }, true},
		{func() error { return owner.Revoke(ctx, now, cleared) }, false},
	} {
		ok(step.change())
		answer, err := guest.Recall(ctx, question)
		ok(err)
		if strings.Contains(fmt.Sprint(answer), "Turin") != step.learns {
			t.Errorf("after step %d the guest got %+v", i, answer)
		}
	}
}
