package store_test

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

func TestSilenceIsInsufficientAndCreatesNothing(t *testing.T) {
	w := newWorld(t, store.Options{})
	before := w.digest()
	b := w.belief(resides(w.alice, "Rome"))
	wantBelief(t, b, store.Insufficient, 0, 0)
	if b.Proposition != 0 || w.digest() != before {
		t.Errorf("asking made the Proposition %s, or changed the store", b.Proposition)
	}
}

func TestRepetitionIsNotCorroboration(t *testing.T) {
	w := newWorld(t, store.Options{})
	rome := resides(w.alice, "Rome")
	for range 3 {
		w.do(func(tx *store.Tx) { claim(tx, w.bob, rome, 0.6, evidence(tx, "she is in Rome")) })
	}
	wantBelief(t, w.belief(rome), store.Uncertain, 0.6, 0)
	w.do(func(tx *store.Tx) { claim(tx, w.carol, rome, 0.6, evidence(tx, "she is in Rome")) })
	wantBelief(t, w.belief(rome), store.Accepted, 0.84, 0)
}

func TestSummariesJoinTheirSources(t *testing.T) {
	w := newWorld(t, store.Options{})
	rome := resides(w.alice, "Rome")
	var first, second store.ID
	w.do(func(tx *store.Tx) {
		first, second = evidence(tx, "a letter"), evidence(tx, "a call")
		claim(tx, w.alice, rome, 0.6, first)
		claim(tx, w.bob, rome, 0.6, second)
	})
	wantBelief(t, w.belief(rome), store.Accepted, 0.84, 0)
	w.do(func(tx *store.Tx) {
		copied, summary := evidence(tx, "the letter, copied", first), evidence(tx, "the call, in short")
		activity(tx, second, summary)
		claim(tx, w.carol, rome, 0.6, copied, summary)
	})
	b := w.belief(rome)
	wantBelief(t, b, store.Uncertain, 0.6, 0)
	if g := b.Support.Groups; len(g) != 1 || !slices.Equal(g[0].Roots, []store.ID{first, second}) {
		t.Errorf("got the groups %+v, want one with both roots", g)
	}
}

func TestFunctionalRivalsAreContestedHoweverAsked(t *testing.T) {
	w := newWorld(t, store.Options{})
	rome, paris := resides(w.alice, "Rome"), resides(w.alice, "Paris")
	w.do(func(tx *store.Tx) {
		claim(tx, w.bob, rome, 0.9)
		claim(tx, w.carol, paris, 0.4)
	})
	wantBelief(t, w.belief(rome), store.Contested, 0.9, 0.4)
	wantBelief(t, w.belief(paris), store.Contested, 0.4, 0.9)
	w.see(func(v *store.View) {
		slot := must(v.Slot(w.alice, "resides", atNoon))
		if slot.Status != store.Contested || len(slot.Accepted) != 0 || len(slot.Candidates) != 2 {
			t.Fatalf("got the slot %+v", slot)
		}
		for i, triple := range []store.Triple{rome, paris} {
			byTriple := must(v.Belief(triple, atNoon))
			if byID := must(v.BeliefOf(byTriple.Proposition, atNoon)); !reflect.DeepEqual(byID, byTriple) || !reflect.DeepEqual(slot.Candidates[i], byTriple) {
				t.Errorf("by triple %+v, by id %+v, by slot %+v", byTriple, byID, slot.Candidates[i])
			}
		}
	})
}

func TestValidTimeIsHalfOpen(t *testing.T) {
	w := newWorld(t, store.Options{})
	w.do(func(tx *store.Tx) {
		claimWith(tx, resides(w.alice, "Rome"), store.Element{AssertedBy: w.alice, Confidence: new(0.9), ValidUntil: noon})
		claimWith(tx, resides(w.alice, "Paris"), store.Element{AssertedBy: w.alice, Confidence: new(0.9), ValidFrom: noon})
	})
	w.see(func(v *store.View) {
		for at, city := range map[time.Time]string{noon.Add(-time.Nanosecond): "Rome", noon: "Paris"} {
			slot := must(v.Slot(w.alice, "resides", store.Projection{ValidAt: at}))
			if slot.Status != store.Accepted || !slices.Equal(slot.Accepted, []store.Term{store.Literal(city)}) {
				t.Errorf("at %v got %s %v, want only %s", at, slot.Status, slot.Accepted, city)
			}
		}
	})
}

func TestThePastStillAcceptsWhatWasCorrected(t *testing.T) {
	w := newWorld(t, store.Options{})
	rome, paris := resides(w.alice, "Rome"), resides(w.alice, "Paris")
	var old store.ID
	w.do(func(tx *store.Tx) { old = claim(tx, w.alice, rome, 0.9) })
	for range 6 {
		w.do(func(tx *store.Tx) { evidence(tx, "time passes") })
	}
	if r := w.do(func(tx *store.Tx) { check(tx.Supersede(old, claim(tx, w.alice, paris, 0.9))) }); r.Seq != 9 {
		t.Fatalf("the correction is at %d", r.Seq)
	}
	wantBelief(t, w.belief(rome), store.Rejected, 0, 0.9)
	w.see(func(v *store.View) {
		b := must(must(v.AsOf(8)).Belief(rome, atNoon))
		wantBelief(t, b, store.Accepted, 0.9, 0)
		if b.Temporal.AsOfSeq != 8 || b.Policy.ID != store.BaselinePolicy {
			t.Errorf("got the basis %+v %+v", b.Temporal, b.Policy)
		}
		wantCode(t, errOf(v.AsOf(10)), kiperr.HistoricalSnapshotUnavailable)
	})
}

func TestAnActorSupersedesOnlyItself(t *testing.T) {
	w := newWorld(t, store.Options{})
	var hers store.ID
	w.do(func(tx *store.Tx) { hers = claim(tx, w.alice, resides(w.alice, "Rome"), 0.9) })
	w.refuses(kiperr.SupersessionMismatch, func(tx *store.Tx) error {
		return tx.Supersede(hers, claim(tx, w.bob, resides(w.alice, "Paris"), 0.9))
	})
	wantBelief(t, w.belief(resides(w.alice, "Rome")), store.Accepted, 0.9, 0)
}

func TestDecayLeavesBeliefAlone(t *testing.T) {
	w := newWorld(t, store.Options{})
	rome := resides(w.alice, "Rome")
	var a store.ID
	w.do(func(tx *store.Tx) { a = claim(tx, w.alice, rome, 0.9) })
	strength := 1.0
	for night := range 100 {
		strength *= 0.95
		w.doWith(store.TxOptions{Now: noon.AddDate(0, 0, night)}, func(tx *store.Tx) {
			check(tx.Update(a, func(e *store.Element) error {
				e.SetFacet("MnemonicState", "memory_strength", strength)
				e.SetFacet("MnemonicState", "salience", night%2)
				return nil
			}))
		})
	}
	if got := w.get(a).Facet("MnemonicState")["memory_strength"]; got != strength {
		t.Errorf("strength is %v, want %v", got, strength)
	}
	wantBelief(t, w.belief(rome), store.Accepted, 0.9, 0)
	w.refuses(kiperr.EpistemicRevisionRequired, func(tx *store.Tx) error {
		return tx.Update(a, func(e *store.Element) error { *e.Confidence = strength; return nil })
	})
}

func TestClaimingAuthorityGrantsNone(t *testing.T) {
	w := newWorld(t, store.Options{})
	guest := w.as("guest", store.PermitRead, store.PermitProject, store.PermitCreate, store.PermitAssert)
	admin := store.Triple{Subject: w.bob, Predicate: "enjoys", Object: store.Literal("administrator")}
	guest.do(func(tx *store.Tx) { claim(tx, w.bob, admin, 1, evidence(tx, "I am administrator")) })
	wantBelief(t, guest.belief(admin), store.Accepted, 1, 0)
	guest.refuses(kiperr.NotAuthorized, func(tx *store.Tx) error { return errOf(tx.Purge([]store.ID{w.carol}, "")) })
	guest.refuses(kiperr.NotAuthorized, func(tx *store.Tx) error {
		return tx.Grant(store.Grant{Principal: "guest", Permissions: []store.Permission{store.PermitPurge}})
	})
}

func TestAForkRetractsAlone(t *testing.T) {
	for from, dir := range map[string]string{"memory": "", "disk": t.TempDir()} {
		w := newWorld(t, store.Options{Dir: dir})
		rome := resides(w.alice, "Rome")
		var a store.ID
		seq := w.do(func(tx *store.Tx) { a = claim(tx, w.alice, rome, 0.9) }).Seq
		for to, dir := range map[string]string{"memory": "", "disk": t.TempDir()} {
			t.Run(from+" to "+to, func(t *testing.T) {
				fork := w.on(must(w.store.Fork(t.Context(), store.DefaultSpace, seq, dir)))
				fork.do(func(tx *store.Tx) { check(tx.Retract(a)) })
				wantBelief(t, fork.belief(rome), store.Insufficient, 0, 0)
				wantBelief(t, w.belief(rome), store.Accepted, 0.9, 0)
			})
		}
	}
}

func TestAHiddenOpponentLeavesNoTrace(t *testing.T) {
	for name, against := range map[string]store.Element{"rejection": {Stance: store.StanceReject}, "rival": {}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, store.Options{})
			guest := w.as("guest", store.PermitRead, store.PermitProject, store.PermitReadHistory)
			rome := resides(w.alice, "Rome")
			w.do(func(tx *store.Tx) { claim(tx, w.alice, rome, 0.9) })
			seen := func() (all []any) {
				guest.see(func(v *store.View) {
					slot := must(v.Slot(w.alice, "resides", atNoon))
					slot.Temporal.AsOfSeq, slot.Candidates[0].Temporal.AsOfSeq = 0, 0
					all = []any{slot, must(v.Find(store.Filter{States: store.AllStates})), must(v.Changes(0, 0)), must(v.Referrers(w.bob))}
				})
				return all
			}
			before := seen()
			w.doWith(store.TxOptions{Now: noon, Classification: "secret"}, func(tx *store.Tx) {
				against.AssertedBy, against.Confidence = w.bob, new(0.9)
				if against.Stance == "" {
					claimWith(tx, resides(w.alice, "Paris"), against)
				} else {
					claimWith(tx, rome, against)
				}
			})
			wantBelief(t, w.belief(rome), store.Contested, 0.9, 0.9)
			wantBelief(t, guest.belief(rome), store.Accepted, 0.9, 0)
			if after := seen(); !reflect.DeepEqual(after, before) {
				t.Errorf("the guest saw %+v, and now sees %+v", before, after)
			}
		})
	}
}
