package store

import (
	"context"
	"errors"
)

// Rehearse is Write as a dry run. A store that is open for reading only cannot
// write even to undo, so there it runs on a copy in memory, and takes time and
// memory in proportion to the store.
func (s *Session) Rehearse(ctx context.Context, options TxOptions, write func(*Tx) error) (receipt Receipt, err error) {
	options.DryRun = true
	if !s.store.options.ReadOnly {
		return s.Write(ctx, options, write)
	}
	var seq int64
	err = s.Read(ctx, func(v *View) error {
		seq = v.seq
		return nil
	})
	if err != nil {
		return receipt, err
	}
	stage, err := s.store.Fork(ctx, s.space, seq, "")
	if err != nil {
		return receipt, err
	}
	receipt, err = stage.Session(s.space, s.principal).Write(ctx, options, write)
	return receipt, errors.Join(err, stage.Close())
}
