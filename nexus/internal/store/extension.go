package store

import (
	"database/sql"
	"slices"

	"github.com/orrery/orrery/nexus/internal/kiperr"
)

// Extension keeps tables of its own in the store's database and transactions.
// Its hooks may be nil. They see hidden elements too, and write no element.
// Once a store has been written with an extension it is not written without,
// or a purge would miss the extension's copies.
type Extension struct {
	Name string
	// Schema is SQL that runs once, and again whenever its text has changed:
	// CREATE … IF NOT EXISTS. A purge renumbers rowids that are not an INTEGER PRIMARY KEY.
	Schema string
	// Digest names the tables that are state, as against caches. View.Digest
	// reads them ordered by all their columns.
	Digest []string
	// Commit runs last in every transaction that changed an element.
	Commit func(tx *Tx, changes []Change) error
	// Erase runs in a purge, and must delete every copy of what was erased. An
	// FTS5 table needs its secure-delete option for that.
	Erase func(tx *Tx, erased []Erasure) error
	// Rewind runs in a new fork, whose elements are back at seq. It must delete
	// what the Space recorded later, since later ids will be given out again.
	Rewind func(tx *Tx, seq int64) error
	// Task names the task to which some Evidence is confined, if any, so that a
	// capsule can carry that along.
	Task func(v *View, evidence *Element) (string, error)
}

// TaskOf returns the task to which an extension confines some Evidence, or "".
func (v *View) TaskOf(evidence *Element) (string, error) {
	for _, x := range v.session.store.options.Extensions {
		if x.Task != nil {
			return x.Task(v, evidence)
		}
	}
	return "", nil
}

// checkExtensions refuses a store that has an extension which is not loaded, and
// reports whether the Schema of each that is loaded has run.
func (s *Store) checkExtensions(c *conn) (ready bool, err error) {
	current := 0
	err = c.query("SELECT name, schema FROM extensions", func(rows *sql.Rows) error {
		var name string
		var ran int64
		if err := rows.Scan(&name, &ran); err != nil {
			return err
		}
		i := slices.IndexFunc(s.options.Extensions, func(x Extension) bool { return x.Name == name })
		if i < 0 {
			return kiperr.New(kiperr.UnsupportedCapability, "the store has tables of the extension %q, which is not loaded", name).
				WithHint("open it read-only, or with the Orrery that wrote it")
		}
		if ran == hash(0, s.options.Extensions[i].Schema) {
			current++
		}
		return nil
	})
	return current == len(s.options.Extensions), err
}

// asEngine runs an Extension's hook with nothing hidden.
func (tx *Tx) asEngine(hook func() error) error {
	v := tx.View
	defer func() { tx.View = v }()
	tx.View = v.unrestricted()
	return hook()
}

// Exec writes to an Extension's tables. Such writes commit with the transaction,
// even one that changes no element and so takes no sequence number.
func (tx *Tx) Exec(query string, args ...any) (sql.Result, error) {
	return tx.conn.exec(query, args...)
}

// RewindBy returns a Rewind hook that runs statements with two arguments: the Space's number, and seq.
func RewindBy(statements ...string) func(tx *Tx, seq int64) error {
	return func(tx *Tx, seq int64) error {
		for _, statement := range statements {
			if _, err := tx.Exec(statement, tx.SpaceNumber(), seq); err != nil {
				return err
			}
		}
		return nil
	}
}
