package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/schema"
)

// Session is a principal in a Space. The host vouches for the principal; the
// store decides what it may do, anew at each Read and Write.
type Session struct {
	store            *Store
	space, principal string
}

// Session returns the way in for a principal. It holds no resource.
func (s *Store) Session(space, principal string) *Session { return &Session{s, space, principal} }

// Space is the name of the Session's Space.
func (s *Session) Space() string { return s.space }

// Principal is who the Session acts as.
func (s *Session) Principal() string { return s.principal }

// View reads one snapshot of a Space as one principal. It is for one goroutine,
// and only until the Read or Write that gave it returns.
type View struct {
	ctx      context.Context
	session  *Session
	conn     *conn
	space    int64
	seq      int64
	past     bool     // later versions exist, and are to be ignored
	control  *control // today's, even in the past
	schema   *control // as of seq
	seesAll  bool
	engine   bool // the store itself is looking, and may do anything
	labelled bool // some element is classified; known only if not seesAll
	merges   bool // some Concept has been merged
	cache    map[ID]cached
	named    map[ID]bool // what shows has found
	fresh    *freshIndex // in a transaction
}

// cached is an element with the labels that it has today.
type cached struct {
	*Element
	labels string
}

// Read calls read with a View of the Space as it is now. read must not call
// Read or Write.
func (s *Session) Read(ctx context.Context, read func(*View) error) error {
	return s.store.pool.with(ctx, func(c *conn) error {
		return c.transact("BEGIN", func() error {
			v, err := s.view(ctx, c)
			if err != nil {
				return err
			}
			if err := v.Require(PermitRead); err != nil {
				return err
			}
			return read(v)
		})
	})
}

func (s *Session) view(ctx context.Context, c *conn) (*View, error) {
	if s.principal == "" || s.principal == Everyone {
		return nil, kiperr.New(kiperr.Unauthenticated, "the request has no principal")
	}
	v := &View{ctx: ctx, session: s, conn: c, cache: map[ID]cached{}, named: map[ID]bool{}}
	const query = `SELECT id, (SELECT coalesce(max(seq), 0) FROM commits WHERE space = id),
		(SELECT body FROM controls WHERE space = id ORDER BY seq DESC LIMIT 1),
		EXISTS (SELECT 1 FROM mentions WHERE target = 0 AND field = id) FROM spaces WHERE name = ?`
	var body string
	found, err := c.row(query, []any{s.space}, &v.space, &v.seq, &body, &v.merges)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, kiperr.New(kiperr.NotFoundOrNotVisible, "there is no Space %q", s.space).WithHint("the default Space is %q", DefaultSpace)
	}
	if v.control, err = s.store.loadControl(c, body); err != nil {
		return nil, err
	}
	v.schema, v.seesAll = v.control, v.control.seesAll(s.principal)
	if !v.seesAll {
		v.labelled, err = c.row("SELECT 1 FROM elements WHERE space = ? AND labels IS NOT NULL LIMIT 1", []any{v.space}, new(int))
	}
	return v, cmp.Or(err, interrupted(ctx))
}

// Space is the name of the View's Space.
func (v *View) Space() string { return v.session.space }

// SpaceNumber stands for the Space in an Extension's tables.
func (v *View) SpaceNumber() int64 { return v.space }

// Principal is who is reading.
func (v *View) Principal() string { return v.session.principal }

// Seq is the sequence number of the last commit that the View sees.
func (v *View) Seq() int64 { return v.seq }

// Schema is the Space's Schema Environment as of Seq.
func (v *View) Schema() *schema.Environment { return v.schema.schema }

// SchemaVersion counts the Schema Environments that the Space has had, from 1.
func (v *View) SchemaVersion() int64 { return v.schema.SchemaVersion }

// SeesAll reports that no element is hidden from the View's principal, so that
// an index need not ask about each.
func (v *View) SeesAll() bool { return v.seesAll }

// HidesAny is false if no label keeps anything from the principal.
func (v *View) HidesAny() bool { return !v.seesAll && v.labelled }

// Query runs a SELECT over an Extension's tables in the View's snapshot, and
// calls each per row. It is not governed: pass the ids found through Get or
// Visible before they affect anything that the principal will see.
func (v *View) Query(query string, each func(*sql.Rows) error, args ...any) error {
	if err := interrupted(v.ctx); err != nil {
		return err
	}
	return v.conn.query(query, each, args...)
}

// unrestricted is the View as the engine sees it.
func (v *View) unrestricted() *View {
	u := *v
	u.engine, u.seesAll = true, true
	return &u
}

func (v *View) sees(labels string) bool {
	return v.seesAll || v.Allows(PermitRead, splitLabels(labels)...)
}

// Hidden lists the Space's elements whose labels the principal may not see, so that an
// index can leave them out before it ranks. The list is not for the principal.
func (v *View) Hidden() ([]ID, error) {
	if v.seesAll {
		return nil, nil
	}
	var hidden []ID
	err := v.Query("SELECT id, labels FROM elements WHERE space = ? AND labels IS NOT NULL", func(rows *sql.Rows) error {
		var id int64
		var labels string
		err := rows.Scan(&id, &labels)
		if err == nil && !v.sees(labels) {
			hidden = append(hidden, ID(id))
		}
		return err
	}, v.space)
	return hidden, err
}

// version decodes the version of a row that the View sees. It is shared, and must not be changed.
func (v *View) version(r *row) (*Element, error) {
	if v.past && r.seq > v.seq {
		const query = "SELECT body FROM history WHERE id = ? AND seq <= ? ORDER BY seq DESC LIMIT 1"
		if _, err := v.conn.row(query, []any{r.id, v.seq}, &r.body); err != nil {
			return nil, err
		}
	}
	return v.session.store.decoded.of(r)
}

// horizon bounds the created column. A transaction sees what it has written.
func (v *View) horizon() int64 {
	if v.past {
		return v.seq
	}
	return v.seq + 1
}

// peek returns a visible element, unredacted and shared: it must not be changed
// or handed to a caller.
func (v *View) peek(id ID) (*Element, error) {
	c, known := v.cache[id]
	if !known {
		if err := interrupted(v.ctx); err != nil {
			return nil, err
		}
		var r row
		const query = "SELECT " + rowColumns + " FROM elements e WHERE id = ? AND space = ? AND created <= ?"
		found, err := v.conn.row(query, []any{int64(id), v.space, v.horizon()}, r.fields()...)
		if err != nil {
			return nil, err
		}
		if !found {
			return nil, notFound(id)
		}
		if c.Element, err = v.version(&r); err != nil {
			return nil, err
		}
		c.labels = r.labels.String
		v.remember(c)
	}
	if shown, err := v.shows(c.Element, c.labels); !shown {
		return nil, cmp.Or(err, notFound(id))
	}
	return c.Element, nil
}

func (v *View) remember(c cached) {
	const kept = 1 << 14
	if len(v.cache) >= kept {
		clear(v.cache)
	}
	v.cache[c.ID] = c
}

func notFound(id ID) error {
	return kiperr.New(kiperr.NotFoundOrNotVisible, "%q does not exist or is not visible", id)
}

// Get returns an element in any state, or NotFoundOrNotVisible. The caller owns
// the result.
func (v *View) Get(id ID) (*Element, error) {
	e, err := v.peek(id)
	if err != nil {
		return nil, err
	}
	e = e.Clone()
	return e, v.redact(e)
}

// Visible reports whether Get would find an element.
func (v *View) Visible(id ID) (bool, error) {
	_, err := v.peek(id)
	if kiperr.CodeOf(err) == kiperr.NotFoundOrNotVisible {
		return false, nil
	}
	return err == nil, err
}

func (v *View) ofKind(id ID, kind Kind) (*Element, error) {
	e, err := v.peek(id)
	if err == nil && e.Kind() != kind {
		return nil, kiperr.New(kiperr.TypeMismatch, "%s is not of the kind %s", id, kind)
	}
	return e, err
}

// redact drops e's references to hidden elements. Its parts need no check: had
// one been hidden, e would have inherited that.
func (v *View) redact(e *Element) (err error) {
	if v.seesAll {
		return nil
	}
	hidden := func(id ID) bool {
		// An element that is only reserved so far is the caller's own.
		c, peekErr := v.unrestricted().peek(id)
		if peekErr != nil {
			if kiperr.CodeOf(peekErr) != kiperr.NotFoundOrNotVisible {
				err = peekErr
			}
			return false
		}
		shown, showErr := v.shows(c, v.cache[c.ID].labels)
		err = cmp.Or(err, showErr)
		return !shown
	}
	if e.Links = slices.DeleteFunc(e.Links, func(l Link) bool { return hidden(l.To) }); len(e.Links) == 0 {
		e.Links = nil
	}
	for _, ids := range e.idLists() {
		if *ids = slices.DeleteFunc(*ids, hidden); len(*ids) == 0 {
			*ids = nil
		}
	}
	if e.MergedInto != 0 && hidden(e.MergedInto) {
		e.MergedInto = 0
	}
	return err
}

// Canonical follows merges from id to the Concept that now stands for it.
func (v *View) Canonical(id ID) (ID, error) {
	e, err := v.peek(id)
	for err == nil && e.MergedInto != 0 {
		var visible bool
		if visible, err = v.Visible(e.MergedInto); !visible {
			break
		}
		id = e.MergedInto
		e, err = v.peek(id)
	}
	return id, err
}

// Identity lists the ids that mean the same as id after merges, the canonical
// one first.
func (v *View) Identity(id ID) ([]ID, error) {
	id, err := v.Canonical(id)
	if err != nil {
		return nil, err
	}
	ids := []ID{id}
	for i := 0; i < len(ids) && id.Kind() == Concept && v.merges; i++ {
		merged, err := v.mentioning(int64(ids[i]), byMerge)
		if err != nil {
			return nil, err
		}
		for _, e := range merged {
			if e.MergedInto == ids[i] {
				ids = append(ids, e.ID)
			}
		}
	}
	return ids, nil
}
