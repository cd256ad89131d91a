package rundir

import (
	"context"

	"github.com/orrery/orrery/sim/internal/engine"
	"github.com/orrery/orrery/sim/internal/record"
	"github.com/orrery/orrery/sim/view"
)

// ViewAt shows a tick of a run, or its last if tick is nil. The run may still be going.
func ViewAt(ctx context.Context, dir string, tick *uint64) (*view.View, error) {
	if tick == nil {
		return viewLast(ctx, dir)
	}
	a, err := record.OpenRecent(dir, *tick, false)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	e, err := engine.AtCheckpoint(a, engine.Options{})
	if err != nil {
		return nil, err
	}
	if err := e.CountFrom(a); err != nil {
		return nil, err
	}
	if err := a.Reach(ctx, *tick, e.Repeat); err != nil {
		return nil, err
	}
	return NewViewer(e, a.Manifest).View()
}

func viewLast(ctx context.Context, dir string) (v *view.View, err error) {
	m, err := record.ReadManifest(dir)
	if err != nil {
		return nil, err
	}
	err = Look(ctx, dir, func(e *engine.Engine) (err error) {
		v, err = NewViewer(e, m).View()
		return err
	})
	return v, err
}
