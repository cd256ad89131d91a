package record

import (
	"context"
	"errors"
	"io"
	"math"
	"path/filepath"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/sim/internal/record/content"
	"github.com/orrery/orrery/sim/internal/record/journal"
)

// Archive is a recorded run, open for reading from one of its checkpoints.
type Archive struct {
	Dir      string
	Manifest *Manifest
	Contents *content.Store
	Survey   content.Survey
	Journal  *journal.Reader
	Tick     uint64 // the latest read
}

// Open starts at the last checkpoint that is not after a tick.
func Open(dir string, tick uint64) (*Archive, error) {
	m, err := ReadManifest(dir)
	if err != nil {
		return nil, err
	}
	return m.Open(dir, tick)
}

// Open is Open for a manifest that has been read already.
func (m *Manifest) Open(dir string, tick uint64) (a *Archive, err error) {
	a = &Archive{Dir: dir, Manifest: m}
	if a.Journal, err = journal.Open(filepath.Join(dir, JournalDir), tick); err != nil {
		return nil, err
	}
	if a.Contents, a.Survey, err = content.Open(filepath.Join(dir, JournalDir)); err != nil {
		return nil, errors.Join(err, a.Journal.Close())
	}
	a.Tick = a.Journal.First.Tick
	return a, nil
}

// Rewind goes back to the journal's first checkpoint.
func (a *Archive) Rewind() error {
	first, err := journal.Open(filepath.Join(a.Dir, JournalDir), 0)
	if err == nil {
		err, a.Journal, a.Tick = a.Journal.Close(), first, first.First.Tick
	}
	return err
}

// Close can lose nothing, as nothing was written.
func (a *Archive) Close() { _, _ = a.Journal.Close(), a.Contents.Close() }

// Recomputable reports whether this build has the run's equations, and so can recompute it.
func (a *Archive) Recomputable() bool { return actor.Recomputes(a.Journal.Equations) }

// Each visits the steps up to a tick, or to the end of the journal if that comes first.
func (a *Archive) Each(ctx context.Context, until uint64, visit func(*journal.Step) error) error {
	for a.Tick < until {
		if err := ctx.Err(); err != nil {
			return err
		}
		step, err := a.Journal.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		a.Tick = step.Tick
		if err := visit(step); err != nil {
			return err
		}
	}
	return nil
}

// Reach is Each for a tick that the run must have.
func (a *Archive) Reach(ctx context.Context, tick uint64, visit func(*journal.Step) error) error {
	if tick < a.Tick {
		return fault.At(a.Dir, 0, 0, "the run has no tick %d; it starts at %d", tick, a.Tick)
	}
	if err := a.Each(ctx, tick, visit); err != nil {
		return err
	}
	if a.Tick < tick {
		return fault.At(a.Dir, 0, 0, "the run has no tick %d; its last is %d", tick, a.Tick)
	}
	return nil
}

// SkipToEnd makes a closed journal's final checkpoint the one to start from.
func (a *Archive) SkipToEnd(ctx context.Context) error {
	a.Journal.OnCheckpoint = func(c *journal.Checkpoint) error { a.Journal.First = *c; return nil }
	return a.Each(ctx, math.MaxUint64, func(*journal.Step) error { return nil })
}

// OpenRecent is Open for a reader that need not check all of the content.
func OpenRecent(dir string, tick uint64, write bool) (a *Archive, err error) {
	a = &Archive{Dir: dir}
	if a.Manifest, err = ReadManifest(dir); err != nil {
		return nil, err
	}
	if a.Journal, err = journal.Open(filepath.Join(dir, JournalDir), tick); err != nil {
		return nil, err
	}
	if a.Contents, err = content.OpenIndexed(filepath.Join(dir, JournalDir), filepath.Join(dir, IndexFile), write); err != nil {
		return nil, errors.Join(err, a.Journal.Close())
	}
	a.Tick = a.Journal.First.Tick
	return a, nil
}
