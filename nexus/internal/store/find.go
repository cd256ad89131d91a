package store

import (
	"cmp"
	"database/sql"
	"iter"
	"slices"
	"strconv"

	"github.com/orrery/orrery/nexus/internal/schema"
)

// Filter selects the visible elements that match all its non-zero fields. Each
// field but Kind and States has an index. It compares ids as they were written:
// View.Identity gives those that merges have joined.
type Filter struct {
	Kind Kind

	Type, Key, Name, CanonicalID string // Concepts
	ClientKey                    string

	Subject   ID // Propositions
	Predicate string
	Object    *Term

	Proposition, AssertedBy ID // Assertions

	Class string // Evidence and Activities

	LinkField string // has a structural reference in this field,
	LinkTo    ID     // or to this element, or both

	States []State // nil means Active alone
	After  ID      // only greater ids
	Limit  int     // zero means no limit
}

// Find returns what a Filter selects, in ascending id.
func (v *View) Find(f Filter) ([]*Element, error) {
	var found []*Element
	for e, err := range v.Scan(f) {
		if err != nil {
			return nil, err
		}
		found = append(found, e)
	}
	return found, nil
}

// Scan is Find one element at a time; an error is the last thing that it
// yields. The loop's body may use the View.
func (v *View) Scan(f Filter) iter.Seq2[*Element, error] {
	return func(yield func(*Element, error) bool) {
		if err := v.scan(f, func(e *Element) bool { return yield(e, nil) }); err != nil {
			yield(nil, err)
		}
	}
}

func (v *View) scan(f Filter, yield func(*Element) bool) error {
	if err := f.resolve(v.Schema()); err != nil {
		return err
	}
	yielded := 0
	offer := func(e *Element) (more bool) {
		if e == nil || !f.matches(e) {
			return true
		}
		yielded++
		return yield(e) && yielded != f.Limit
	}
	if !v.fresh.covers(f.Proposition) {
		return v.scanIndex(f, offer)
	}
	assertions, err := v.freshReferrers(f.Proposition, byProposition)
	for _, a := range assertions {
		if !offer(a) {
			break
		}
	}
	return err
}

// scanIndex offers what the Filter's best index holds, and nil for what is hidden.
func (v *View) scanIndex(f Filter, offer func(*Element) bool) error {
	from, key, args, paged := f.plan(v.space)
	after, end := f.After, (Activity + 1).first()
	if f.Kind != 0 {
		after, end = max(after, f.Kind.first()), (f.Kind + 1).first()
	}
	// Pages start small, as most callers want few, and grow to a bound.
	for page := 16; ; page = min(4*page, 1024) {
		query := from + " AND " + key + " > ? AND " + key + " < ?"
		if paged {
			// Spelled out, because SQLite plans a statement anew for each bound LIMIT.
			query += " ORDER BY " + key + " LIMIT " + strconv.Itoa(page)
		}
		rows, err := v.rows(query, append(args, int64(after), int64(end))...)
		if err != nil {
			return err
		}
		for i := range rows {
			if e, err := v.readable(&rows[i]); err != nil || !offer(e) {
				return err
			}
		}
		if !paged || len(rows) < page {
			return nil
		}
		after = ID(rows[len(rows)-1].id)
	}
}

// These start a query over the View's rows, and end inside the WHERE clause.
const (
	fromElements = "elements e WHERE e.space = ? AND e.created <= ?"
	fromMentions = "mentions m CROSS JOIN elements e ON e.id = m.source WHERE e.space = ? AND e.created <= ?"
)

// rows runs a query that begins with fromElements or fromMentions, and returns
// each row once, in ascending id.
func (v *View) rows(query string, args ...any) ([]row, error) {
	var rows []row
	err := v.Query("SELECT "+rowColumns+" FROM "+query, func(result *sql.Rows) error {
		rows = append(rows, row{})
		return result.Scan(rows[len(rows)-1].fields()...)
	}, append([]any{v.space, v.horizon()}, args...)...)
	slices.SortFunc(rows, func(a, b row) int { return cmp.Compare(a.id, b.id) })
	return slices.CompactFunc(rows, func(a, b row) bool { return a.id == b.id }), err
}

// readable returns a row as the principal may see it, or nil if it may not.
func (v *View) readable(r *row) (*Element, error) {
	if !v.sees(r.labels.String) {
		return nil, nil
	}
	c, known := v.cache[ID(r.id)]
	if !known {
		var err error
		if c.Element, err = v.version(r); err != nil {
			return nil, err
		}
	}
	if shown, err := v.shows(c.Element, r.labels.String); !shown {
		return nil, err
	}
	e := c.Clone()
	return e, v.redact(e)
}

// elements is rows, read.
func (v *View) elements(query string, args ...any) ([]*Element, error) {
	rows, err := v.rows(query, args...)
	if err != nil {
		return nil, err
	}
	var found []*Element
	for i := range rows {
		e, err := v.readable(&rows[i])
		if err != nil {
			return nil, err
		}
		if e != nil {
			found = append(found, e)
		}
	}
	return found, nil
}

// mentioning returns the elements that have, or once had, target in a field.
func (v *View) mentioning(target int64, field string) ([]*Element, error) {
	if v.fresh.covers(ID(target)) {
		return v.freshReferrers(ID(target), field)
	}
	return v.elements(fromMentions+" AND m.target = ? AND m.field = ?", target, fieldCode(field))
}

// Referrers lists the elements, in any state, whose References include id.
func (v *View) Referrers(id ID) ([]*Element, error) {
	const query = fromElements + ` AND e.id IN (SELECT source FROM mentions WHERE target = ?3
		UNION SELECT id FROM elements WHERE head = ?3 UNION SELECT id FROM elements WHERE tail = ?3)`
	found, err := v.elements(query, int64(id))
	return slices.DeleteFunc(found, func(e *Element) bool { return !slices.Contains(e.References(), id) }), err
}

// resolve makes the Filter's symbols exact, and infers its kind.
func (f *Filter) resolve(env *schema.Environment) error {
	for _, s := range [...]struct {
		kind schema.Kind
		name *string
	}{{schema.ConceptType, &f.Type}, {schema.Predicate, &f.Predicate}, {schema.StructuralField, &f.LinkField}} {
		if *s.name != "" {
			symbol, err := env.Resolve(s.kind, *s.name)
			if err != nil {
				return err
			}
			*s.name = symbol.Ref
		}
	}
	if f.Object != nil {
		object, err := f.Object.normal()
		if err != nil {
			return err
		}
		f.Object = &object
	}
	switch {
	case f.Kind != 0:
	case f.Subject != 0 || f.Predicate != "" || f.Object != nil:
		f.Kind = Proposition
	case f.Proposition != 0 || f.AssertedBy != 0:
		f.Kind = Assertion
	}
	return nil
}

// plan picks the most selective index. paged says that the index gives rows in
// the order of key, so that they can be fetched a page at a time.
func (f *Filter) plan(space int64) (from, key string, args []any, paged bool) {
	mentioned := func(target int64, field string) (string, string, []any, bool) {
		return fromMentions + " AND m.target = ? AND m.field = ?", "m.source", []any{target, fieldCode(field)}, true
	}
	switch {
	case f.ClientKey != "":
		return mentioned(hash(space, f.ClientKey), byClientKey)
	case f.Key != "":
		return mentioned(hash(space, f.Key), byKey)
	case f.CanonicalID != "":
		return mentioned(hash(space, f.CanonicalID), byCanonicalID)
	case f.Subject != 0 && f.Predicate != "" && f.Object != nil:
		return fromElements + " AND head = ? AND symbol = ? AND tail = ?", "+e.id",
			[]any{int64(f.Subject), hash(space, f.Predicate), termCode(space, *f.Object)}, false
	case f.Subject != 0 && f.Predicate != "":
		return fromElements + " AND head = ? AND symbol = ?", "+e.id", []any{int64(f.Subject), hash(space, f.Predicate)}, false
	case f.Subject != 0 || f.Proposition != 0:
		return fromElements + " AND head = ?", "+e.id", []any{int64(cmp.Or(f.Subject, f.Proposition))}, false
	case f.Name != "":
		return mentioned(hash(space, f.Name), byName)
	case f.LinkTo != 0 && f.LinkField != "":
		return mentioned(int64(f.LinkTo), f.LinkField)
	case f.LinkTo != 0:
		return fromMentions + " AND m.target = ?", "+e.id", []any{int64(f.LinkTo)}, false
	case f.Object != nil:
		return fromElements + " AND tail = ?", "e.id", []any{termCode(space, *f.Object)}, true
	case f.AssertedBy != 0:
		return fromElements + " AND tail = ?", "e.id", []any{int64(f.AssertedBy)}, true
	case f.Type != "" || f.Predicate != "" || f.Class != "":
		return fromElements + " AND symbol = ?", "e.id", []any{hash(space, cmp.Or(f.Type, f.Predicate, f.Class))}, true
	}
	return fromElements, "e.id", nil, true
}

func (f *Filter) matches(e *Element) bool {
	linked := func(l Link) bool { return fits(f.LinkField, l.Field) && fits(f.LinkTo, l.To) }
	return (f.States == nil && e.State == Active || slices.Contains(f.States, e.State)) &&
		fits(f.Kind, e.Kind()) && e.ID > f.After &&
		fits(f.Type, e.Type) && fits(f.Key, e.Key) && fits(f.Name, e.Name) && fits(f.CanonicalID, e.CanonicalID) &&
		fits(f.ClientKey, e.ClientKey) && fits(f.Class, e.Class) &&
		fits(f.Subject, e.Subject) && fits(f.Predicate, e.Predicate) &&
		(f.Object == nil || e.Subject != 0 && *f.Object == e.Object) &&
		fits(f.Proposition, e.Proposition) && fits(f.AssertedBy, e.AssertedBy) &&
		(f.LinkField == "" && f.LinkTo == 0 || slices.ContainsFunc(e.Links, linked))
}

func fits[T comparable](want, got T) bool {
	var zero T
	return want == zero || want == got
}
