package nexus

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/orrery/orrery/nexus/internal/store"
)

// lighthouse is a memory on disk, with a way to write to its store directly.
type lighthouse struct {
	*Nexus
	t   *testing.T
	now time.Time
}

func openLighthouse(t *testing.T, opts Options) lighthouse {
	opts.NoSync = true
	n, err := Open(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = n.Close() })
	return lighthouse{n, t, time.Date(2019, 3, 1, 9, 0, 0, 0, time.UTC)}
}

func (l lighthouse) write(do func(*store.Tx) error) {
	if _, err := l.session.Write(l.t.Context(), store.TxOptions{Now: l.now}, do); err != nil {
		l.t.Fatal(err)
	}
}

func (l lighthouse) hear(from, text string) store.ID {
	r, err := l.Observe(l.t.Context(), Observation{From: from, Text: text, Time: l.now})
	if err != nil {
		l.t.Fatal(err)
	}
	id, _ := store.ParseID(r.Evidence)
	return id
}

func (l lighthouse) ask(q Query) Answer {
	q.Time = l.now
	a, err := l.Recall(l.t.Context(), q)
	if err != nil {
		l.t.Fatal(err)
	}
	a.Seq = 0
	return a
}

func TestRecallFollowsWhatTheLanguageWrites(t *testing.T) {
	l := openLighthouse(t, Options{})
	l.ask(Query{Text: "lamp"})
	var evidence store.ID
	l.write(func(tx *store.Tx) (err error) {
		evidence, err = tx.Create(store.Evidence, store.Element{Class: "document", Payload: map[string]any{"body": "the lamp burns paraffin"}})
		return err
	})
	if a := l.ask(Query{Text: "lamp"}); len(a.Items) != 1 || a.Items[0].ID != evidence.String() {
		t.Errorf("%+v", a)
	}
	l.write(func(tx *store.Tx) error { return tx.Archive(evidence) })
	if a := l.ask(Query{Text: "lamp"}); len(a.Items) != 0 {
		t.Errorf("archived Evidence is recalled: %+v", a)
	}
}

func TestHiddenObservationsLeaveNoTraceInARecall(t *testing.T) {
	dir := t.TempDir()
	owner, guest := openLighthouse(t, Options{Dir: dir}), openLighthouse(t, Options{Dir: dir, Principal: "guest"})
	owner.write(func(tx *store.Tx) error {
		return tx.Grant(store.Grant{Principal: "guest", Permissions: []store.Permission{store.PermitRead, store.PermitSearch, store.PermitProject}})
	})
	owner.hear("Ila", "I live in Oslo, by the lighthouse.")
	owner.hear("Ila", "The ferry leaves at noon.")
	q := Query{Text: "Where does Ila live?"}
	before := guest.ask(q)
	secret := owner.hear("Bo", "Ila lives in Rome. She lives there, lives and lives.")
	if a := guest.ask(q); a.Status != Contested {
		t.Fatalf("%+v", a)
	}
	owner.write(func(tx *store.Tx) error { return tx.Classify(secret, "private") })
	if after := guest.ask(q); !reflect.DeepEqual(after, before) {
		t.Errorf("\n%+v\n%+v", before, after)
	}
	if _, err := guest.Expand(t.Context(), secret.String(), Query{}); err == nil {
		t.Error("a handle opened what is hidden")
	}
	if e, err := guest.Forget(t.Context(), Forgetting{Receipts: []string{"R-1"}}); err != nil || e.Status != Blocked {
		t.Errorf("a reader could forget: %+v, %v", e, err)
	}
}

func TestABriefingLabelsAnUnprovenSkillAndItsStaleRoots(t *testing.T) {
	l := openLighthouse(t, Options{})
	source := l.hear("Ila", "Trim the wick first.")
	l.write(func(tx *store.Tx) error {
		_, err := tx.Create(store.Concept, store.Element{
			Type: "Skill", Attributes: map[string]any{"summary": "light the lamp", "status": "proposed", "procedure": []any{"trim", "light"}},
			Links: linksTo("derived_from", source),
		})
		return err
	})
	if _, err := l.Revise(t.Context(), Observation{From: "Ila", Text: "That was wrong.", Time: l.now}, Correction, receiptID(source)); err != nil {
		t.Fatal(err)
	}
	a := l.ask(Query{Text: "light the big lamp tonight", Brief: true, Budget: 1})
	if !slices.Contains(a.Warnings, "skill C-2 is proposed and unproven, in need of review since E-1 changed") {
		t.Errorf("%q", a.Warnings)
	}
}
