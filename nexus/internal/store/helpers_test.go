package store_test

import (
	"testing"
	"time"

	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/schema"
	"github.com/orrery/orrery/nexus/internal/store"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

const testPackage = `{
	"format": "KIP-Schema-Package",
	"manifest": {"package_id": "kip://test/places", "version": "1.0.0"},
	"definitions": {"predicates": {"resides": {"functional": true}, "enjoys": {}}}
}`

func packages() []*schema.Package {
	return []*schema.Package{schema.Orrery(), must(schema.Parse("test", []byte(testPackage)))}
}

// must is for steps that a test only builds on.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// world is a session with three people in it, as of sequence 1.
type world struct {
	t *testing.T
	*store.Session
	store             *store.Store
	alice, bob, carol store.ID
}

func open(t *testing.T, options store.Options) *store.Store {
	t.Helper()
	options.Packages = packages()
	st := must(store.Open(t.Context(), options))
	t.Cleanup(func() { check(st.Close()) })
	return st
}

func newWorld(t *testing.T, options store.Options) *world {
	st := open(t, options)
	w := &world{t: t, store: st, Session: st.Session(store.DefaultSpace, store.Owner)}
	w.do(func(tx *store.Tx) {
		w.alice, w.bob, w.carol = person(tx, "Alice"), person(tx, "Bob"), person(tx, "Carol")
	})
	return w
}

// on is the same world in another store.
func (w world) on(st *store.Store) *world {
	w.t.Cleanup(func() { check(st.Close()) })
	w.store, w.Session = st, st.Session(store.DefaultSpace, store.Owner)
	return &w
}

// as is the same world for a principal, who is granted permissions first.
func (w world) as(principal string, permissions ...store.Permission) *world {
	if len(permissions) > 0 {
		w.do(func(tx *store.Tx) { check(tx.Grant(store.Grant{Principal: principal, Permissions: permissions})) })
	}
	w.Session = w.store.Session(store.DefaultSpace, principal)
	return &w
}

func (w *world) try(write func(*store.Tx) error) error {
	_, err := w.Write(w.t.Context(), store.TxOptions{Now: noon}, write)
	return err
}

func (w *world) do(write func(*store.Tx)) store.Receipt {
	return w.doWith(store.TxOptions{Now: noon}, write)
}

func (w *world) doWith(options store.TxOptions, write func(*store.Tx)) store.Receipt {
	return must(w.Write(w.t.Context(), options, func(tx *store.Tx) error { write(tx); return nil }))
}

func (w *world) see(read func(*store.View)) {
	check(w.Read(w.t.Context(), func(v *store.View) error { read(v); return nil }))
}

func (w *world) get(id store.ID) (e *store.Element) {
	w.see(func(v *store.View) { e = must(v.Get(id)) })
	return e
}

func (w *world) belief(t store.Triple) (b *store.Belief) {
	w.see(func(v *store.View) { b = must(v.Belief(t, atNoon)) })
	return b
}

func (w *world) digest() (digest string) {
	w.see(func(v *store.View) { digest = must(v.Digest()) })
	return digest
}

// refuses checks that a write fails with a code.
func (w *world) refuses(code kiperr.Code, write func(*store.Tx) error) {
	w.t.Helper()
	wantCode(w.t, w.try(write), code)
}

func wantCode(t *testing.T, err error, code kiperr.Code) {
	t.Helper()
	if kiperr.CodeOf(err) != code {
		t.Errorf("got the error %v, want %s", err, code)
	}
}

func wantBelief(t *testing.T, b *store.Belief, status string, support, opposition float64) {
	t.Helper()
	if b.Status != status || b.Support.Score != support || b.Opposition.Score != opposition {
		t.Errorf("got %s at %v against %v, want %s at %v against %v", b.Status, b.Support.Score, b.Opposition.Score, status, support, opposition)
	}
}

var atNoon = store.Projection{ValidAt: noon}

func errOf[T any](_ T, err error) error { return err }

func person(tx *store.Tx, name string) store.ID {
	return must(tx.Create(store.Concept, store.Element{Type: "Person", Key: name, Name: name}))
}

func evidence(tx *store.Tx, text string, sources ...store.ID) store.ID {
	return must(tx.Create(store.Evidence, store.Element{Class: "message", Payload: text, Links: links("source", sources...)}))
}

func insight(tx *store.Tx, summary string, sources ...store.ID) store.ID {
	return must(tx.Create(store.Concept, store.Element{
		Type: "Insight", Attributes: map[string]any{"summary": summary}, Links: links("derived_from", sources...),
	}))
}

func activity(tx *store.Tx, input, output store.ID) store.ID {
	return must(tx.Create(store.Activity, store.Element{
		Class: "summarization", Status: store.StatusCompleted, Links: append(links("inputs", input), links("outputs", output)...),
	}))
}

func links(field string, targets ...store.ID) (all []store.Link) {
	for _, id := range targets {
		all = append(all, store.Link{Field: field, To: id})
	}
	return all
}

func resides(who store.ID, city string) store.Triple {
	return store.Triple{Subject: who, Predicate: "resides", Object: store.Literal(city)}
}

func claim(tx *store.Tx, by store.ID, t store.Triple, confidence float64, cited ...store.ID) store.ID {
	return claimWith(tx, t, store.Element{AssertedBy: by, Confidence: &confidence, Links: links("evidence", cited...)})
}

func claimWith(tx *store.Tx, t store.Triple, a store.Element) store.ID {
	var err error
	a.Proposition, _, err = tx.Ensure(t)
	check(err)
	if a.Mode == "" {
		a.Mode = store.ModeStated
	}
	return must(tx.Create(store.Assertion, a))
}

func ids(elements []*store.Element) (all []store.ID) {
	for _, e := range elements {
		all = append(all, e.ID)
	}
	return all
}
