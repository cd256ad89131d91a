package nexus_test

import (
	"crypto/ed25519"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/nexus"
	"github.com/orrery/orrery/nexus/internal/kiperr"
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

func TestATrustedSignerNeedsNoTrustAtImport(t *testing.T) {
	ctx, dir, key := t.Context(), t.TempDir(), ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	sender, owner := openBrain(t, nexus.Options{}), openBrain(t, nexus.Options{Dir: dir})
	sender.hear(1, "Gus", "I live in Turin.")
	data, _, err := sender.ExportCapsule(ctx, nexus.CapsuleExport{Key: key})
	succeed(0, err)(t)
	for _, trusted := range []bool{false, true, false} {
		succeed(0, owner.TrustSigner(ctx, onDay(2), nexus.CapsuleSigner(key), trusted))(t)
		if _, err := owner.ImportCapsule(ctx, data, nexus.CapsuleImport{DryRun: true}); (err == nil) != trusted {
			t.Errorf("trusted %v: %v", trusted, err)
		}
	}
	if owner.TrustSigner(ctx, onDay(2), "ed25519:short", true) == nil {
		t.Error("what is no key was trusted")
	}
}

func TestABoundPrincipalMayWithdrawItsActorsClaim(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	owner, agent := openBrain(t, nexus.Options{Dir: dir}), openBrain(t, nexus.Options{Dir: dir, Principal: "agent"})
	claim := owner.hear(1, "Ila", "I live in Turin.").Claims[0]
	succeed(0, owner.Grant(ctx, onDay(1), nexus.Grant{Principal: "agent", Permissions: []string{"read", "retract_own"}}))(t)
	const ila = "C-1"
	if err := agent.Bind(ctx, onDay(1), "agent", ila, true); kiperr.CodeOf(err) != kiperr.NotAuthorized {
		t.Errorf("binding itself: %v", err)
	}
	request := []byte(`{"kip": "2.0", "operations": [{"command": "RETRACT ASSERTION \"` + claim.Assertion + `\""}]}`)
	if response := string(agent.ExecuteKIP(ctx, request)); !strings.Contains(response, "RetractionNotAuthorized") {
		t.Errorf("unbound: %s", response)
	}
	succeed(0, owner.Bind(ctx, onDay(1), "agent", ila, true))(t)
	agent.kml(`RETRACT ASSERTION "` + claim.Assertion + `"`)
}

func TestANewSpaceHasAMemoryOfItsOwn(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	first := openBrain(t, nexus.Options{Dir: dir})
	succeed(0, first.CreateSpace(ctx, "bo", "Bo"))(t)
	second := openBrain(t, nexus.Options{Dir: dir, Space: "bo", Principal: "Bo"})
	first.hear(1, "Ila", "I live in Oslo.")
	second.hear(1, "Ila", "I live in Turin.")
	for want, b := range map[string]brain{"Ila lives in Oslo": first, "Ila lives in Turin": second} {
		a := b.ask(nexus.Query{Text: "Where does Ila live?"})
		if len(a.Items) != 2 || a.Items[0].Text != want || a.Status != nexus.Accepted {
			t.Errorf("want only %q, got %+v", want, a)
		}
	}
	if err := second.CreateSpace(ctx, "more", "Bo"); kiperr.CodeOf(err) != kiperr.NotAuthorized {
		t.Errorf("a Space's owner adding another: %v", err)
	}
}

func TestAClassifiedMessageHidesWhatOnlyItNames(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	owner, guest := openBrain(t, nexus.Options{Dir: dir}), openBrain(t, nexus.Options{Dir: dir, Principal: "guest"})
	permissions := []string{"read", "search", "project", "read_history", "create", "assert", "export"}
	succeed(0, owner.Grant(ctx, onDay(1), nexus.Grant{Principal: "guest", Permissions: permissions}))(t)
	owner.hear(1, "Ila", "I like tea.")
	secret := owner.hear(2, "Ila", "I am allergic to tea. My sister Ana lives in Turin.")
	succeed(0, owner.Classify(ctx, onDay(2), "private", secret.ID))(t)
	sees := func(concepts, propositions, hits string) {
		t.Helper()
		names := guest.find(`FIND(?c.name) WHERE { ?c CONCEPT {} } ORDER BY ?c.name`)
		count := guest.find(`FIND(COUNT(?p)) WHERE { ?p (?s, ?r, ?o) }`)
		found := fmt.Sprint(strings.Contains(guest.find(`SEARCH CONCEPT "Turin"`), "C-"))
		if names != concepts || count != propositions || found != hits {
			t.Errorf("the guest sees %s, and %s Propositions, and finds Turin: %s", names, count, found)
		}
	}
	sees(`["Ila","tea"]`, "[1]", "false")
	if data, _, err := guest.ExportCapsule(ctx, nexus.CapsuleExport{}); err != nil || strings.Contains(string(data), "Turin") {
		t.Errorf("the guest exports %s, %v", data, err)
	}
	guest.hear(3, "Bo", "I live in Turin.")
	sees(`["Bo","Ila","Turin","tea"]`, "[2]", "true")
	succeed(0, owner.Classify(ctx, onDay(3), "", secret.ID))(t)
	sees(`["Ana","Bo","Ila","Turin","tea"]`, "[4]", "true")
}
