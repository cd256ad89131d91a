package store_test

import (
	"slices"
	"testing"

	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

func (w *world) sees(id store.ID) (visible bool) {
	w.see(func(v *store.View) { visible = must(v.Visible(id)) })
	return visible
}

func TestDenialWinsAndRevocationTakesEffectAtOnce(t *testing.T) {
	w := newWorld(t, store.Options{})
	wantCode(t, w.as("stranger").Read(t.Context(), nil), kiperr.NotAuthorized)
	wantCode(t, w.as("").Read(t.Context(), nil), kiperr.Unauthenticated)
	guest := w.as("guest")
	allow := store.Grant{Principal: "guest", Permissions: []store.Permission{store.PermitRead}, Classifications: []string{"private"}}
	deny := store.Grant{Principal: store.Everyone, Permissions: allow.Permissions, Classifications: allow.Classifications, Deny: true}
	w.do(func(tx *store.Tx) { check(tx.Classify(w.alice, "private")); check(tx.Grant(allow)) })
	if !guest.sees(w.alice) {
		t.Error("the grant did not let the guest see")
	}
	w.do(func(tx *store.Tx) { check(tx.Grant(deny)) })
	if guest.sees(w.alice) || w.sees(w.alice) || !guest.sees(w.bob) {
		t.Error("the denial should hide Alice from all, and Bob from none")
	}
	w.do(func(tx *store.Tx) { check(tx.Revoke(deny)); check(tx.Revoke(allow)) })
	wantCode(t, guest.Read(t.Context(), nil), kiperr.NotAuthorized)
}

func TestNobodyGrantsMoreThanTheyHave(t *testing.T) {
	w := newWorld(t, store.Options{})
	deputy := w.as("deputy", store.PermitRead, store.PermitManageGrants)
	for want, g := range map[kiperr.Code]store.Grant{
		"":                         {Principal: "friend", Permissions: []store.Permission{store.PermitRead}},
		kiperr.NotAuthorized:       {Principal: "deputy", Permissions: []store.Permission{store.PermitRead}, Classifications: []string{"secret"}},
		kiperr.ConstraintViolation: {Principal: "friend", Permissions: []store.Permission{"fly"}},
	} {
		deputy.refuses(want, func(tx *store.Tx) error { return tx.Grant(g) })
	}
}

func TestDerivedContentInheritsRestrictions(t *testing.T) {
	w := newWorld(t, store.Options{})
	guest := w.as("guest", store.PermitRead, store.PermitReadHistory)
	var said store.ID
	var derived []store.ID
	seq := w.do(func(tx *store.Tx) {
		said = evidence(tx, "hello")
		derived = []store.ID{claim(tx, w.alice, resides(w.alice, "Rome"), 0.9, said), insight(tx, "once")}
		derived = append(derived, activity(tx, derived[0], derived[1]))
	}).Seq
	w.do(func(tx *store.Tx) { check(tx.Classify(said, "secret")) })
	w.do(func(tx *store.Tx) { derived = append(derived, insight(tx, "twice", derived[1])) })
	if slices.ContainsFunc(derived, guest.sees) {
		t.Error("the guest sees something derived from a secret")
	}
	guest.see(func(v *store.View) {
		wantCode(t, errOf(must(v.AsOf(seq)).Get(derived[1])), kiperr.NotFoundOrNotVisible)
		if hidden := must(v.Hidden()); len(hidden) != len(derived)+1 {
			t.Errorf("Hidden lists %v", hidden)
		}
	})
	w.do(func(tx *store.Tx) { check(tx.Classify(said, "")) })
	if hidden := slices.DeleteFunc(derived, guest.sees); len(hidden) > 0 {
		t.Errorf("%v stayed hidden after their source was released", hidden)
	}
}

func TestAReferenceToAHiddenElementIsNeitherShownNorLost(t *testing.T) {
	w := newWorld(t, store.Options{})
	guest := w.as("guest", store.PermitRead, store.PermitUpdate, store.PermitPurge)
	var note store.ID
	w.do(func(tx *store.Tx) {
		note = insight(tx, "two friends")
		check(tx.Update(note, func(e *store.Element) error { e.Links = links("about", w.alice, w.bob); return nil }))
		check(tx.Classify(w.alice, "secret"))
		check(tx.Classify(claim(tx, w.carol, resides(w.bob, "Rome"), 1), "secret"))
	})
	guest.do(func(tx *store.Tx) {
		check(tx.Update(note, func(e *store.Element) error {
			if got := e.Linked("about"); !slices.Equal(got, []store.ID{w.bob}) {
				t.Errorf("the guest sees the references %v", got)
			}
			e.Links = nil
			return nil
		}))
	})
	if got := w.get(note).Linked("about"); !slices.Equal(got, []store.ID{w.alice}) {
		t.Errorf("the owner sees the references %v", got)
	}
	guest.refuses(kiperr.PurgeDenied, func(tx *store.Tx) error { return errOf(tx.Purge([]store.ID{w.carol}, store.AuthorizedCascade)) })
}

func TestOnlyARecorderOrARepresentativeRetracts(t *testing.T) {
	w := newWorld(t, store.Options{})
	agent := w.as("agent", store.PermitRead, store.PermitCreate, store.PermitAssert, store.PermitRetractOwn)
	var hers store.ID
	w.do(func(tx *store.Tx) { hers = claim(tx, w.alice, resides(w.alice, "Rome"), 0.9) })
	retract := func(tx *store.Tx) error { return tx.Retract(hers) }
	agent.refuses(kiperr.RetractionNotAuthorized, retract)
	agent.refuses("", func(tx *store.Tx) error { return tx.Retract(claim(tx, w.alice, resides(w.alice, "Paris"), 0.9)) })
	w.do(func(tx *store.Tx) { check(tx.Bind(store.Binding{Principal: "agent", Actor: w.alice}, true)) })
	agent.refuses("", retract)
}

func TestAValueThatOnlyAHiddenClaimNamesIsNoCandidate(t *testing.T) {
	w := newWorld(t, store.Options{})
	guest := w.as("guest", store.PermitRead, store.PermitProject)
	w.do(func(tx *store.Tx) {
		claim(tx, w.alice, resides(w.alice, "Rome"), 0.9)
		check(tx.Classify(claim(tx, w.bob, resides(w.alice, "Paris"), 0.9), "secret"))
	})
	guest.see(func(v *store.View) {
		slot, paris := must(v.Slot(w.alice, "resides", atNoon)), must(v.Belief(resides(w.alice, "Paris"), atNoon))
		if slot.Status != store.Accepted || len(slot.Candidates) != 1 || paris.Proposition != 0 {
			t.Errorf("the guest sees the slot %+v and the belief %+v", slot, paris)
		}
	})
}
