package store_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/schema"
	"github.com/orrery/orrery/nexus/internal/store"
)

func rename(tx *store.Tx, id store.ID, name string) {
	check(tx.Update(id, func(e *store.Element) error { e.Name = name; return nil }))
}

func TestAFailedOrPreviewedTransactionLeavesNothing(t *testing.T) {
	w := newWorld(t, store.Options{})
	before := w.digest()
	write := func(tx *store.Tx) { person(tx, "Dan"); rename(tx, w.alice, "Alicia") }
	w.refuses(kiperr.InternalError, func(tx *store.Tx) error { write(tx); return errors.New("no") })
	func() {
		defer func() { _ = recover() }()
		w.do(func(tx *store.Tx) { write(tx); panic("no") })
	}()
	ctx, cancel := context.WithCancel(t.Context())
	wantCode(t, errOf(w.Write(ctx, store.TxOptions{Now: noon}, func(tx *store.Tx) error { write(tx); cancel(); return nil })), kiperr.ExecutionTimeout)
	preview := w.doWith(store.TxOptions{Now: noon, DryRun: true}, write)
	if w.digest() != before {
		t.Error("the store changed")
	}
	if done := w.do(write); preview.Status != store.Previewed || !slices.Equal(done.Changes, preview.Changes) || done.TxID != "kip:space:default#2" {
		t.Errorf("previewed %+v, then did %+v", preview, done)
	}
}

func TestIgnoringAFullDiskCannotCommitHalf(t *testing.T) {
	w := newWorld(t, store.Options{})
	before := w.digest()
	w.refuses(kiperr.ResourceExhausted, func(tx *store.Tx) error {
		must(tx.Exec("PRAGMA max_page_count = 1"))
		person(tx, "Dan")
		_, _ = tx.Create(store.Evidence, store.Element{Class: "message", Payload: strings.Repeat("x", 1<<20)})
		_, _ = tx.Create(store.Concept, store.Element{Type: "Person"})
		return nil
	})
	if w.digest() != before {
		t.Error("the store changed")
	}
}

func TestARetryGetsTheFirstReceiptEvenAfterARestart(t *testing.T) {
	dir := t.TempDir()
	w := newWorld(t, store.Options{Dir: dir})
	options := store.TxOptions{Now: noon, IdempotencyKey: "k", Request: []byte("hello")}
	write := func(tx *store.Tx) { check(tx.SetResult(evidence(tx, "hello"))) }
	wantCode(t, errOf(w.Write(t.Context(), options, func(*store.Tx) error { return errors.New("binds no key") })), kiperr.InternalError)
	first := w.doWith(options, write)
	check(w.store.Close())
	w = w.on(open(t, store.Options{Dir: dir}))
	again := w.doWith(options, write)
	if first.Replayed = true; !reflect.DeepEqual(again, first) || string(again.Result) != `"E-1"` {
		t.Errorf("got %+v, want %+v", again, first)
	}
	if other := w.as("guest", store.PermitRead, store.PermitCreate).doWith(options, write); other.Replayed {
		t.Error("one principal's key bound another's")
	}
	options.Request = []byte("goodbye")
	wantCode(t, errOf(w.Write(t.Context(), options, func(*store.Tx) error { return nil })), kiperr.IdempotencyConflict)
}

func TestAVersionAndASequenceNumberMoveOnlyWithAnEffect(t *testing.T) {
	w := newWorld(t, store.Options{})
	for name, write := range map[string]func(*store.Tx){
		"the same name":  func(tx *store.Tx) { rename(tx, w.alice, "Alice") },
		"there and back": func(tx *store.Tx) { rename(tx, w.alice, "Alicia"); rename(tx, w.alice, "Alice") },
	} {
		if r := w.do(write); r.Status != store.NoEffect || r.Seq != 1 || w.get(w.alice).Version != 1 {
			t.Errorf("%s: got %+v", name, r)
		}
	}
	w.do(func(tx *store.Tx) {
		rename(tx, w.alice, "Al")
		rename(tx, w.alice, "Alicia")
		if now, was := must(tx.Get(w.alice)), must(tx.Before().Get(w.alice)); now.Name != "Alicia" || now.Version != 2 || was.Name != "Alice" {
			t.Errorf("the transaction sees %+v, and before it %+v", now, was)
		}
	})
	w.see(func(v *store.View) {
		named := func(v *store.View) int { return len(must(v.Find(store.Filter{Name: "Alice"}))) }
		if now, then := named(v), named(must(v.AsOf(1))); now != 0 || then != 1 || len(must(v.Versions(w.alice))) != 2 {
			t.Errorf("the old name finds %d now and %d then", now, then)
		}
	})
}

func TestCommitsAreFoundByTimeEvenIfTheClockStepsBack(t *testing.T) {
	w := newWorld(t, store.Options{})
	for _, hours := range []time.Duration{2, 1, 3} {
		w.doWith(store.TxOptions{Now: noon.Add(hours * time.Hour)}, func(tx *store.Tx) { evidence(tx, "tick") })
	}
	w.see(func(v *store.View) {
		for hours, want := range map[time.Duration]int64{-1: 0, 0: 1, 1: 1, 2: 3, 9: 4} {
			if got := must(v.SeqAt(noon.Add(hours * time.Hour))); got != want {
				t.Errorf("%d hours after noon is %d, want %d", hours, got, want)
			}
		}
		if page := must(v.Changes(1, 2)); len(page) != 2 || must(v.SeqOfTx(page[1].TxID)) != 3 {
			t.Errorf("got the page %+v", page)
		}
	})
}

func TestForwardReferencesAreCheckedAtCommit(t *testing.T) {
	w := newWorld(t, store.Options{})
	experience := func(tx *store.Tx) store.ID {
		step := must(tx.Reserve(store.Concept))
		must(tx.Create(store.Concept, store.Element{
			Type: "Experience", Attributes: map[string]any{"goal": "tea", "outcome_status": "success"}, Links: links("has_step", step),
		}))
		return step
	}
	w.refuses(kiperr.ReferenceError, func(tx *store.Tx) error { experience(tx); return nil })
	w.refuses(kiperr.StructuralReferenceInvalid, func(tx *store.Tx) error {
		return errOf(tx.Create(store.Concept, store.Element{ID: experience(tx), Type: "Person"}))
	})
	w.refuses("", func(tx *store.Tx) error {
		return errOf(tx.Create(store.Concept, store.Element{
			ID: experience(tx), Type: "ExperienceStep", Attributes: map[string]any{"step_kind": "action", "summary": "boil"},
		}))
	})
}

func TestBadElementsAreRefusedByCode(t *testing.T) {
	w := newWorld(t, store.Options{})
	var p store.ID
	w.do(func(tx *store.Tx) {
		p = must(tx.Get(claim(tx, w.alice, resides(w.alice, "Rome"), 1))).Proposition
		must(tx.Create(store.Evidence, store.Element{Class: "message", Payload: "one", ClientKey: "k"}))
	})
	var deep any
	for range store.MaxValueDepth + 1 {
		deep = []any{deep}
	}
	type values = map[string]any
	for i, c := range []struct {
		want kiperr.Code
		kind store.Kind
		e    store.Element
	}{
		{kiperr.SchemaSymbolNotFound, store.Concept, store.Element{Type: "Spaceship"}},
		{kiperr.ConstraintViolation, store.Concept, store.Element{Type: "Event"}},
		{kiperr.TypeMismatch, store.Concept, store.Element{Type: "Event", Attributes: values{"summary": 1}}},
		{kiperr.TypeMismatch, store.Concept, store.Element{Type: "Person", Attributes: values{"age": math.NaN()}}},
		{kiperr.TypeMismatch, store.Concept, store.Element{Type: "Person", Name: "\xff"}},
		{kiperr.ConstraintViolation, store.Concept, store.Element{Type: "Person", Attributes: values{"deep": deep}}},
		{kiperr.TransactionTooLarge, store.Concept, store.Element{Type: "Person", Name: strings.Repeat("x", store.MaxElementBytes)}},
		{kiperr.IdentityConflict, store.Concept, store.Element{Type: "Person", Key: "Alice"}},
		{kiperr.ConstraintViolation, store.Concept, store.Element{Type: "Person", Facets: map[string]values{"MnemonicState": {"salience": 2}}}},
		{kiperr.ProtectedGovernanceField, store.Concept, store.Element{Type: "Person", Governance: store.Governance{Classification: "public"}}},
		{kiperr.ProtectedSystemField, store.Concept, store.Element{Type: "Person", Origin: store.Origin{Principal: "root"}}},
		{kiperr.ProtectedSystemField, store.Concept, store.Element{Type: "Person", ID: w.bob}},
		{kiperr.SchemaFieldNotFound, store.Proposition, store.Element{Subject: w.bob, Predicate: "enjoys", Confidence: new(1.0)}},
		{kiperr.TypeMismatch, store.Proposition, store.Element{Subject: w.bob, Predicate: "prefers", Object: store.Literal("tea")}},
		{kiperr.TypeMismatch, store.Proposition, store.Element{Subject: w.bob, Predicate: "enjoys", Object: store.Literal([]int{1})}},
		{kiperr.NotFoundOrNotVisible, store.Proposition, store.Element{Subject: w.bob + 99, Predicate: "enjoys", Object: store.Literal(1)}},
		{kiperr.ConstraintViolation, store.Assertion, store.Element{Proposition: p, AssertedBy: w.bob}},
		{kiperr.TypeMismatch, store.Assertion, store.Element{Proposition: p, AssertedBy: p, Mode: "stated"}},
		{kiperr.ConstraintViolation, store.Assertion, store.Element{Proposition: p, AssertedBy: w.bob, Mode: "stated", ValidFrom: noon, ValidUntil: noon}},
		{kiperr.StructuralReferenceInvalid, store.Assertion, store.Element{Proposition: p, AssertedBy: w.bob, Mode: "stated", Links: links("evidence", w.bob)}},
		{kiperr.ClientKeyConflict, store.Evidence, store.Element{Class: "message", Payload: "two", ClientKey: "k"}},
		{"", store.Evidence, store.Element{Class: "message", Payload: "one", ClientKey: "k"}},
	} {
		r := w.do(func(tx *store.Tx) {
			if _, err := tx.Create(c.kind, c.e); kiperr.CodeOf(err) != c.want {
				t.Errorf("case %d: got %v, want %s", i, err, c.want)
			}
		})
		if r.Status != store.NoEffect {
			t.Errorf("case %d left %+v", i, r.Changes)
		}
	}
}

func TestRecordsCannotBeRewritten(t *testing.T) {
	w := newWorld(t, store.Options{})
	var said, p, done, revision store.ID
	w.do(func(tx *store.Tx) {
		said = evidence(tx, "hello")
		p = must(tx.Get(claim(tx, w.alice, resides(w.alice, "Rome"), 1))).Proposition
		done = must(tx.Create(store.Activity, store.Element{Class: "inference"}))
		check(tx.Transition(done, store.StatusCompleted, func(e *store.Element) error { e.Links = links("inputs", said); return nil }))
		revision = must(tx.Create(store.Concept, store.Element{Type: "SkillRevision", Attributes: map[string]any{"procedure": "boil"}}))
	})
	for _, c := range []struct {
		want kiperr.Code
		id   store.ID
		edit func(*store.Element)
	}{
		{kiperr.EvidenceCorrectionRequired, said, func(e *store.Element) { e.Payload = "goodbye" }},
		{kiperr.ImmutableField, p, func(e *store.Element) { e.Object = store.Literal("Paris") }},
		{kiperr.ActivityTerminal, done, func(e *store.Element) { e.Links = nil }},
		{kiperr.ImmutableField, w.alice, func(e *store.Element) { e.Key = "other" }},
		{kiperr.ImmutableField, revision, func(e *store.Element) { e.Attributes["procedure"] = "steep" }},
		{kiperr.ProtectedSystemField, w.alice, func(e *store.Element) { e.State = store.Archived }},
	} {
		w.refuses(c.want, func(tx *store.Tx) error {
			return tx.Update(c.id, func(e *store.Element) error { c.edit(e); return nil })
		})
	}
	w.do(func(tx *store.Tx) { check(tx.Correct(said, evidence(tx, "goodbye"))) })
	if e := w.get(said); e.Status != store.StatusCorrected || e.Payload != "hello" || len(e.CorrectedBy) != 1 {
		t.Errorf("corrected Evidence reads %+v", e)
	}
}

func TestAMergeRewritesNothing(t *testing.T) {
	w := newWorld(t, store.Options{})
	var old, recent store.ID
	w.do(func(tx *store.Tx) {
		old = claim(tx, w.bob, resides(w.alice, "Rome"), 0.6)
		check(tx.Merge(w.bob, w.carol))
		recent = claim(tx, w.bob, resides(w.alice, "Rome"), 0.6)
	})
	if a, b := w.get(old).AssertedBy, w.get(recent).AssertedBy; a != w.bob || b != w.carol || w.get(w.bob).State != store.Merged {
		t.Errorf("the old claim is by %s and the new by %s", a, b)
	}
	wantBelief(t, w.belief(resides(w.alice, "Rome")), store.Uncertain, 0.6, 0)
	w.refuses(kiperr.IdentityMergeConflict, func(tx *store.Tx) error { return tx.Merge(w.carol, w.bob) })
}

func TestAScopedClaimCountsOnlyInItsContext(t *testing.T) {
	w := newWorld(t, store.Options{})
	rome := resides(w.alice, "Rome")
	w.do(func(tx *store.Tx) {
		claimWith(tx, rome, store.Element{AssertedBy: w.alice, Confidence: new(0.9), Context: []store.ID{w.bob}})
	})
	if b := w.belief(rome); b.Status != store.Insufficient || b.Explanation.Excluded[0].Reason != "outside_context" {
		t.Errorf("out of context got %+v", b)
	}
	w.see(func(v *store.View) {
		wantBelief(t, must(v.Belief(rome, store.Projection{ValidAt: noon, Context: []store.ID{w.bob}})), store.Accepted, 0.9, 0)
		wantCode(t, errOf(v.Belief(rome, store.Projection{ValidAt: noon, Policy: "strict"})), kiperr.ProjectionPolicyUnavailable)
	})
}

func TestDependentsAreFoundThroughActivities(t *testing.T) {
	w := newWorld(t, store.Options{})
	w.do(func(tx *store.Tx) {
		said := evidence(tx, "hello")
		a := claim(tx, w.alice, resides(w.alice, "Rome"), 0.9, said)
		first := insight(tx, "once")
		x := activity(tx, a, first)
		second := insight(tx, "twice", first)
		for depth, want := range map[int][]store.ID{1: {a}, 2: {a, x, first}, 0: {a, x, first, second}} {
			var got []store.ID
			for _, d := range must(tx.Dependents(said, depth)) {
				got = append(got, d.ID)
			}
			if !slices.Equal(got, want) {
				t.Errorf("to depth %d got %v, want %v", depth, got, want)
			}
		}
		if roots := must(tx.Roots(second)); !slices.Equal(roots, []store.ID{said}) {
			t.Errorf("got the roots %v", roots)
		}
	})
}

func TestSpacesKeepApart(t *testing.T) {
	w := newWorld(t, store.Options{})
	check(w.store.CreateSpace(t.Context(), "theirs", "them"))
	theirs := *w
	theirs.Session = w.store.Session("theirs", "them")
	r := theirs.do(func(tx *store.Tx) {
		person(tx, "Alice")
		wantCode(t, errOf(tx.Get(w.alice)), kiperr.NotFoundOrNotVisible)
		wantCode(t, errOf(tx.Find(store.Filter{Predicate: "resides"})), kiperr.SchemaSymbolNotFound)
		check(tx.Install(packages()...))
		if found := must(tx.Find(store.Filter{})); len(found) != 1 || errOf(tx.Schema().Resolve(schema.Predicate, "resides")) != nil {
			t.Errorf("their Space has %v", ids(found))
		}
	})
	if r.TxID != "theirs#1" || r.SchemaVersion != 2 {
		t.Errorf("got %+v", r)
	}
	wantCode(t, w.store.Session("theirs", store.Owner).Read(t.Context(), nil), kiperr.NotAuthorized)
}

func TestGoroutinesShareAStore(t *testing.T) {
	for _, dir := range []string{"", t.TempDir()} {
		w := newWorld(t, store.Options{Dir: dir, NoSync: true})
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() {
				for range 10 {
					w.do(func(tx *store.Tx) { evidence(tx, "a"); evidence(tx, "b") })
					w.see(func(v *store.View) {
						if n := int64(len(must(v.Find(store.Filter{Class: "message"})))); n != 2*(v.Seq()-1) {
							t.Errorf("%d Evidence at %d", n, v.Seq())
						}
					})
				}
			})
		}
		group.Wait()
	}
}
