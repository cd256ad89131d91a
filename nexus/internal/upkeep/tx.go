package upkeep

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/schema"
	"github.com/orrery/orrery/nexus/internal/store"
)

// channel is the origin of what this package writes. Neither KML nor a capsule
// can claim it, so it tells true trials and verdicts from look-alikes.
const channel = store.MaintenanceChannel

// Keeper maintains one Space. Its functions are what it needs of the Brain.
type Keeper struct {
	Session *store.Session
	// Batch bounds the changes read, and the memories aged, in one commit.
	Batch int
	// HalfLife is that of a memory that nothing has reinforced, in days; zero for the usual.
	HalfLife float64
	NoSkills bool // Maintain proposes none
	// Embed gives unit vectors. If it is nil, names are compared by their letters.
	Embed    func(ctx context.Context, texts []string) ([][]float32, error)
	Resolve  func(v *store.View, handle string) (*store.Element, error)
	Sentence func(v *store.View, proposition store.ID, denied bool) (string, error)
	Payload  func(evidence *store.Element) string
	// Unformed reports whether Formation still owes work on something recorded by seq.
	Unformed func(v *store.View, seq int64) (bool, error)
}

// maintenanceTx is one read or write. It keeps the first error and then does nothing,
// so that the rules read without a check on every line.
type maintenanceTx struct {
	*Keeper
	v   *store.View
	tx  *store.Tx // nil in a read
	now time.Time
	err error
}

func (k *Keeper) read(ctx context.Context, now time.Time, work func(*maintenanceTx)) error {
	return k.Session.Read(ctx, func(v *store.View) error { return (&maintenanceTx{Keeper: k, v: v, now: now}).do(work) })
}

func (k *Keeper) write(ctx context.Context, now time.Time, work func(*maintenanceTx)) (store.Receipt, error) {
	if year := now.Year(); year < 1700 || year > 2200 {
		return store.Receipt{}, refusal("the year %d is out of range; give a time from 1700 to 2200", year)
	}
	return k.Session.Write(ctx, store.TxOptions{Now: now, Channel: channel}, func(tx *store.Tx) error {
		return (&maintenanceTx{Keeper: k, v: tx.View, tx: tx, now: tx.Now()}).do(work)
	})
}

func (d *maintenanceTx) do(work func(*maintenanceTx)) error {
	if !maintainable(d.v.Schema()) {
		return kiperr.New(kiperr.UnsupportedCapability, "this memory's schema lacks the records that maintenance keeps").
			WithHint("use a memory made with Orrery's own package")
	}
	work(d)
	return d.err
}

func refusal(format string, args ...any) *kiperr.Error {
	return kiperr.New(kiperr.ConstraintViolation, format, args...)
}

// ok keeps err, and reports whether all is still well.
func (d *maintenanceTx) ok(err error) bool {
	d.err = cmp.Or(d.err, err)
	return d.err == nil
}

// texts checks what a caller wrote.
func (d *maintenanceTx) texts(all ...string) bool {
	const limit = 64 << 10
	for _, text := range all {
		if len(text) > limit || !utf8.ValidString(text) {
			d.ok(refusal("%.40q is not UTF-8 text of at most %d bytes", text, limit))
		}
	}
	return d.err == nil
}

// get returns an element, or an empty one after an error.
func (d *maintenanceTx) get(id store.ID) *store.Element {
	if d.err == nil {
		if e, err := d.v.Get(id); d.ok(err) {
			return e
		}
	}
	return &store.Element{}
}

// named returns the element that a caller names, which must be of one of the types or classes, if any are given.
func (d *maintenanceTx) named(handle string, sorts ...string) *store.Element {
	e, err := d.Resolve(d.v, handle)
	if !d.ok(err) {
		return &store.Element{}
	}
	fits := sorts == nil
	for _, sort := range sorts {
		fits = fits || e.Is(sort) || e.Class == sort
	}
	if !fits {
		d.ok(kiperr.New(kiperr.TypeMismatch, "%s is no %s", handle, strings.Join(sorts, " or ")))
	} else if e.State != store.Active {
		d.ok(kiperr.New(kiperr.InvalidLifecycleTransition, "%s is %s", handle, e.State))
	}
	return e
}

func (d *maintenanceTx) find(f store.Filter) []*store.Element {
	if d.err != nil {
		return nil
	}
	found, err := d.v.Find(f)
	d.ok(err)
	return found
}

// keyed returns the active Concept with a type and key, or nil.
func (d *maintenanceTx) keyed(conceptType, key string) *store.Element {
	if found := d.find(store.Filter{Type: conceptType, Key: key, Limit: 1}); found != nil {
		return found[0]
	}
	return nil
}

func (d *maintenanceTx) canonical(id store.ID) store.ID {
	if d.err == nil {
		var err error
		id, err = d.v.Canonical(id)
		d.ok(err)
	}
	return id
}

func (d *maintenanceTx) create(kind store.Kind, e store.Element) (id store.ID) {
	if d.err == nil {
		var err error
		id, err = d.tx.Create(kind, e)
		d.ok(err)
	}
	return id
}

func (d *maintenanceTx) update(id store.ID, edit func(*store.Element)) {
	if d.err == nil {
		d.ok(d.tx.Update(id, func(e *store.Element) error { edit(e); return nil }))
	}
}

// upsert edits or makes a keyed Concept. One that someone has archived gives way to a new one.
func (d *maintenanceTx) upsert(conceptType, key string, edit func(*store.Element)) (id store.ID) {
	for _, old := range d.find(store.Filter{Type: conceptType, Key: key, States: []store.State{store.Archived}}) {
		d.ok(d.tx.Tombstone(old.ID))
	}
	if d.err == nil {
		var err error
		id, err = d.tx.Upsert(conceptType, key, func(e *store.Element) error { edit(e); return nil })
		d.ok(err)
	}
	return id
}

// record makes a finished Activity.
func (d *maintenanceTx) record(class string, e store.Element) store.ID {
	e.Class, e.Status, e.StartedAt, e.EndedAt = class, store.StatusCompleted, d.now, d.now
	return d.create(store.Activity, e)
}

// facets writes a struct as an element's one facet, and decode reads one back.
func (d *maintenanceTx) facets(name string, value any) map[string]map[string]any {
	var members map[string]any
	d.decode(value, &members)
	return map[string]map[string]any{name: members}
}

func (d *maintenanceTx) decode(from, into any) {
	if data, err := json.Marshal(from); d.ok(err) {
		d.ok(json.Unmarshal(data, into))
	}
}

func (d *maintenanceTx) sentence(assertion *store.Element) string {
	text, err := d.Sentence(d.v, assertion.Proposition, assertion.Stance == store.StanceReject)
	d.ok(err)
	return text
}

// ours reports whether this package wrote an element, in this store.
func ours(e *store.Element) bool { return e.Origin.Channel == channel && e.Origin.ImportID == "" }

func gone(e *store.Element) bool { return e.State == store.Tombstoned || e.State == store.Purged }

func predicateOf(proposition *store.Element) string { return schema.Local(proposition.Predicate) }

func attribute(e *store.Element, name string) string {
	text, _ := e.Attributes[name].(string)
	return text
}

// moment reads a stored timestamp; anything else is the zero time.
func moment(value any) time.Time {
	text, _ := value.(string)
	t, _ := time.Parse(time.RFC3339Nano, text)
	return t
}

func number(value any) float64 {
	x, _ := value.(float64)
	return x
}

func links(field string, ids ...store.ID) (all []store.Link) {
	for _, id := range ids {
		all = append(all, store.Link{Field: field, To: id})
	}
	return all
}

func idsOf(elements []*store.Element) (ids []store.ID) {
	for _, e := range elements {
		ids = append(ids, e.ID)
	}
	return ids
}

func latest[T any](all []T, most int) []T { return all[max(0, len(all)-most):] }

// digest stands for texts in a key, which must quote none of them.
func digest(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("%x", sum[:16])
}

func rounded(x float64) float64 { return math.Round(x*1e4) / 1e4 }

func typeOf(concept *store.Element) string { return schema.Local(concept.Type) }

// listAll describes every Concept of a type, oldest first.
func listAll[T any](ctx context.Context, k *Keeper, typ string, describe func(*maintenanceTx, *store.Element) T) ([]T, error) {
	all := []T{}
	err := k.read(ctx, time.Time{}, func(d *maintenanceTx) {
		for _, e := range d.find(store.Filter{Type: typ}) {
			all = append(all, describe(d, e))
		}
	})
	return all, err
}
