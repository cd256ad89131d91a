package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/orrery/orrery/nexus/internal/kiperr"
)

// Fork copies the store into a folder, or into memory if dir is empty, with one
// Space as it was at seq. Given the same calls, the fork then gives the same ids
// and results as its parent did; what the parent has purged stays purged. The
// two share nothing. Like Open, Fork is for the host.
func (s *Store) Fork(ctx context.Context, space string, seq int64, dir string) (*Store, error) {
	options := s.options
	options.Dir, options.ReadOnly = dir, false
	if dir == "" {
		return s.copyAsOf(ctx, space, seq, options)
	}
	path := filepath.Join(dir, FileName)
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return nil, kiperr.New(kiperr.IdentityConflict, "%s already holds a store, or is not a folder", dir).WithHint("fork into a new folder")
	}
	// The copy is made aside, so that a crash cannot leave one that was never
	// rewound where a fork is expected.
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, kiperr.New(kiperr.ArtifactUnavailable, "cannot fork: %w", err)
	}
	draft := options
	var err error
	if draft.Dir, err = os.MkdirTemp(dir, ".fork-"); err != nil {
		return nil, kiperr.New(kiperr.ArtifactUnavailable, "cannot fork: %w", err)
	}
	defer os.RemoveAll(draft.Dir)
	fork, err := s.copyAsOf(ctx, space, seq, draft)
	if err != nil {
		return nil, err
	}
	if err := fork.Close(); err != nil {
		return nil, err
	}
	if err := os.Rename(filepath.Join(draft.Dir, FileName), path); err != nil {
		return nil, kiperr.New(kiperr.ArtifactUnavailable, "cannot fork: %w", err)
	}
	return Open(ctx, options)
}

func (s *Store) copyAsOf(ctx context.Context, space string, seq int64, options Options) (*Store, error) {
	uri, err := locate(options)
	if err != nil {
		return nil, err
	}
	fork, err := connect(uri, options)
	if err != nil {
		return nil, err
	}
	// A store in memory lasts only while a connection is open, so one is opened
	// before the copy and stays in the pool.
	err = fork.pool.with(ctx, func(*conn) error {
		return s.pool.with(ctx, func(c *conn) error { return c.run("VACUUM INTO ?", uri) })
	})
	if err == nil {
		err = fork.start(ctx)
	}
	if err == nil {
		err = fork.exclusively(ctx, func(c *conn) error {
			if err := c.transact("BEGIN IMMEDIATE", func() error { return fork.rewind(ctx, c, space, seq, true) }); err != nil {
				return err
			}
			return fork.scrub(c)
		})
	}
	if err != nil {
		_ = fork.Close() // the first error is the one to tell
		return nil, err
	}
	return fork, nil
}

// rewinding undoes what the Space ?1 recorded after ?2.
var rewinding = []string{
	"DELETE FROM mentions WHERE source IN (SELECT id FROM elements WHERE space = ?1 AND created > ?2)",
	`UPDATE elements SET (seq, body) = (SELECT seq, body FROM history h WHERE h.id = elements.id AND h.seq <= ?2 ORDER BY h.seq DESC LIMIT 1)
		WHERE space = ?1 AND created <= ?2 AND seq > ?2`,
	`DELETE FROM history WHERE EXISTS
		(SELECT 1 FROM elements e WHERE e.id = history.id AND e.space = ?1 AND (e.created > ?2 OR e.seq <= history.seq))`,
	"DELETE FROM elements WHERE space = ?1 AND created > ?2",
	"DELETE FROM commits WHERE space = ?1 AND seq > ?2",
	"DELETE FROM controls WHERE space = ?1 AND seq > ?2",
	"DELETE FROM outcomes WHERE space = ?1 AND seq > ?2",
}

// Rewind undoes, in place, what a Space recorded after seq.
func (s *Store) Rewind(ctx context.Context, space string, seq int64) error {
	return s.exclusively(ctx, func(c *conn) error {
		return c.transact("BEGIN IMMEDIATE", func() error { return s.rewind(ctx, c, space, seq, false) })
	})
}

func (s *Store) rewind(ctx context.Context, c *conn, space string, seq int64, copied bool) error {
	session := s.Session(space, Owner)
	v, err := session.view(ctx, c)
	if err != nil {
		return err
	}
	past, err := v.unrestricted().AsOf(seq)
	if err != nil {
		return err
	}
	changed, err := past.elements(fromElements + " AND e.seq > ?2")
	if err != nil {
		return err
	}
	for _, e := range changed {
		if err := c.run("UPDATE elements SET labels = ? WHERE id = ?", labelsColumn(e), int64(e.ID)); err != nil {
			return err
		}
	}
	for _, statement := range rewinding {
		if err := c.run(statement, v.space, seq); err != nil {
			return err
		}
	}
	tx, err := session.begin(ctx, c, TxOptions{})
	if err != nil {
		return err
	}
	for _, x := range s.options.Extensions {
		if x.Rewind != nil {
			if err := tx.asEngine(func() error { return x.Rewind(tx, seq) }); err != nil {
				return err
			}
		}
	}
	if seq == v.seq || !copied {
		return nil
	}
	// The parent may yet purge what came later, and will not reach this copy.
	return c.run("INSERT INTO unscrubbed DEFAULT VALUES")
}
