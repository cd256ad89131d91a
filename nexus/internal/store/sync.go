package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Sync makes the commits so far durable, as they are already without NoSync.
//
// A commit lies in the write-ahead log until a checkpoint, which SQLite syncs itself.
// It holds no lock on the log's file, so closing a second descriptor of it drops none.
func (s *Store) Sync() error {
	if s.options.Dir == "" || !s.options.NoSync {
		return nil
	}
	log, err := os.OpenFile(filepath.Join(s.options.Dir, FileName+"-wal"), os.O_RDWR, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return errors.Join(log.Sync(), log.Close())
}

// Drain moves the log's commits into the database. SQLite does so itself when the
// log is full, but within whichever commit has filled it.
func (s *Store) Drain(ctx context.Context) error {
	if s.options.Dir == "" {
		return nil
	}
	return s.exclusively(ctx, func(c *conn) error {
		_, err := c.row("PRAGMA wal_checkpoint(PASSIVE)", nil, new(bool), new(int), new(int))
		return err
	})
}
