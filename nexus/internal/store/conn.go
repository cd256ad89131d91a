package store

import (
	"context"
	"database/sql"
	"errors"
	"sync"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/orrery/orrery/nexus/internal/kiperr"
)

// conn is one SQLite connection with its prepared statements. Its calls take no
// context, because the driver would start a goroutine for each; a View checks
// its context between them instead.
type conn struct {
	raw        *sql.Conn
	statements map[string]*statement
	// failed is set when SQLite may have rolled back by itself. Were a caller to
	// ignore that error and go on, its later writes would each commit alone.
	failed error
}

type statement struct {
	*sql.Stmt
	busy bool
}

const maxStatements = 256

// prepare returns a statement and what to call when done with it.
func (c *conn) prepare(query string) (*statement, func(), error) {
	if c.failed != nil {
		return nil, nil, c.failed
	}
	s, known := c.statements[query]
	if !known || s.busy {
		stmt, err := c.raw.PrepareContext(context.Background(), query)
		if err != nil {
			return nil, nil, c.fail(err)
		}
		s = &statement{Stmt: stmt}
		if known || len(c.statements) >= maxStatements {
			return s, func() { _ = stmt.Close() }, nil
		}
		c.statements[query] = s
	}
	s.busy = true
	return s, func() { s.busy = false }, nil
}

func (c *conn) exec(query string, args ...any) (sql.Result, error) {
	s, done, err := c.prepare(query)
	if err != nil {
		return nil, err
	}
	defer done()
	result, err := s.Exec(args...)
	return result, c.fail(err)
}

// run is exec for callers that need no result.
func (c *conn) run(query string, args ...any) error {
	_, err := c.exec(query, args...)
	return err
}

func (c *conn) query(query string, each func(*sql.Rows) error, args ...any) error {
	s, done, err := c.prepare(query)
	if err != nil {
		return err
	}
	defer done()
	rows, err := s.Query(args...)
	if err != nil {
		return c.fail(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := each(rows); err != nil {
			return err
		}
	}
	return c.fail(rows.Err())
}

// row scans the one row that a query may give, and reports whether it gave one.
func (c *conn) row(query string, args []any, into ...any) (found bool, err error) {
	err = c.query(query, func(rows *sql.Rows) error {
		found = true
		return rows.Scan(into...)
	}, args...)
	return found, err
}

// transact runs do between begin and COMMIT, and rolls back on error or panic.
func (c *conn) transact(begin string, do func() error) error {
	committed := false
	defer func() {
		c.failed = nil
		if !committed {
			_ = c.run("ROLLBACK") // an error here means that there was nothing left to undo
			c.failed = nil
		}
	}()
	if err := c.run(begin); err != nil {
		return err
	}
	if err := do(); err != nil {
		return err
	}
	err := c.run("COMMIT")
	committed = err == nil
	return err
}

func (c *conn) fail(err error) error {
	if err == nil {
		return nil
	}
	if code := sqliteCode(err); code != sqlite3.SQLITE_CONSTRAINT && code != sqlite3.SQLITE_ERROR {
		c.failed = explain(err)
	}
	return explain(err)
}

func sqliteCode(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}

func explain(err error) error {
	switch sqliteCode(err) {
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED:
		return kiperr.New(kiperr.SerializationConflict, "another process is holding the store: %w", err).WithHint("try again")
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		return kiperr.New(kiperr.ResourceExhausted, "the disk is full or failing: %w", err).
			WithHint("earlier writes are safe; free some space and try again")
	case sqlite3.SQLITE_READONLY:
		return kiperr.New(kiperr.ReadonlyViolation, "the store cannot be written: %w", err)
	case sqlite3.SQLITE_CANTOPEN:
		return kiperr.New(kiperr.ArtifactUnavailable, "%w", err).WithHint("check the folder's permissions")
	case sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT:
		return kiperr.New(kiperr.ArtifactParseError, "the store's file is damaged or is not a store: %w", err).
			WithHint("restore it from a copy")
	}
	return kiperr.From(err)
}

// pool lends connections, the most recently used first, since its cache is warm.
type pool struct {
	db    *sql.DB
	slots chan struct{}

	mu     sync.Mutex
	idle   []*conn
	closed bool
}

func newPool(dsn string, size int) (*pool, error) {
	db, err := sql.Open("sqlite", dsn)
	if err != nil {
		return nil, explain(err)
	}
	return &pool{db: db, slots: make(chan struct{}, size)}, nil
}

func (p *pool) with(ctx context.Context, use func(*conn) error) error {
	if err := acquire(ctx, p.slots); err != nil {
		return err
	}
	defer func() { <-p.slots }()
	c, err := p.take()
	if err != nil {
		return err
	}
	defer func() {
		c.failed = nil
		p.mu.Lock()
		defer p.mu.Unlock()
		p.idle = append(p.idle, c)
	}()
	return use(c)
}

func (p *pool) take() (*conn, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, kiperr.New(kiperr.InternalError, "the store is closed")
	}
	if n := len(p.idle); n > 0 {
		c := p.idle[n-1]
		p.idle = p.idle[:n-1]
		return c, nil
	}
	raw, err := p.db.Conn(context.Background())
	if err != nil {
		return nil, explain(err)
	}
	return &conn{raw: raw, statements: map[string]*statement{}}, nil
}

// close waits for the connections in use.
func (p *pool) close() error {
	p.mu.Lock()
	already := p.closed
	p.closed = true
	p.mu.Unlock()
	if already {
		return nil
	}
	for range cap(p.slots) {
		p.slots <- struct{}{}
	}
	var errs []error
	for _, c := range p.idle {
		for _, s := range c.statements {
			errs = append(errs, s.Close())
		}
		errs = append(errs, c.raw.Close())
	}
	for range cap(p.slots) {
		<-p.slots
	}
	return errors.Join(append(errs, p.db.Close())...)
}

func acquire(ctx context.Context, slots chan struct{}) error {
	select {
	case slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		return interrupted(ctx)
	}
}

func interrupted(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return kiperr.New(kiperr.ExecutionTimeout, "stopped before it finished: %w", err)
	}
	return nil
}
