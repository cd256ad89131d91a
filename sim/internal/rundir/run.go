package rundir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/models/chat"
	"github.com/orrery/orrery/internal/private"
	"github.com/orrery/orrery/internal/trust"
	"github.com/orrery/orrery/sim/event"
	"github.com/orrery/orrery/sim/internal/effects/think/program"
	"github.com/orrery/orrery/sim/internal/engine"
	"github.com/orrery/orrery/sim/internal/record"
	"github.com/orrery/orrery/sim/internal/record/content"
	"github.com/orrery/orrery/sim/internal/setup"
)

// Run plays a source's events to a new actor, and records the run in dir, which
// must be empty or absent.
//
// If ctx is cancelled, the run is closed after a whole tick, and its Status says
// so. If it fails before its first tick, dir is left empty.
func Run(ctx context.Context, dir string, own setup.Setup, source event.Source, options engine.Options) (*record.Summary, error) {
	first, err := source.Next()
	if errors.Is(err, io.EOF) {
		return nil, fault.Errorf("there are no events to run")
	} else if err != nil {
		return nil, err
	}
	return Record(ctx, dir, record.NewManifest(own), NewActor(dir, own, first.Time, options),
		func(e *engine.Engine) error { return e.Play(ctx, &startingWith{&first, source}) })
}

// NewActor returns what starts a new actor in a folder, for [Record].
func NewActor(dir string, own setup.Setup, start time.Time, options engine.Options) func(*content.Store) (*engine.Engine, error) {
	return func(contents *content.Store) (*engine.Engine, error) {
		return engine.Start(own, start, options, contents, filepath.Join(dir, record.NexusDir))
	}
}

// startingWith is a source with its first event put back.
type startingWith struct {
	first *event.Event
	rest  event.Source
}

func (s *startingWith) Next() (event.Event, error) {
	if first := s.first; first != nil {
		s.first = nil
		return *first, nil
	}
	return s.rest.Next()
}

// Record lays out a run's folder, plays an engine into it, and closes it.
func Record(ctx context.Context, dir string, m *record.Manifest, start func(*content.Store) (*engine.Engine, error), play func(*engine.Engine) error) (summary *record.Summary, err error) {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return nil, fault.At(dir, 0, 0, "the folder is not empty, and a run is never overwritten; choose another")
	}
	if err := private.Folder(dir); err != nil {
		return nil, err
	}
	unlock, err := record.Lock(dir)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := os.Mkdir(filepath.Join(dir, record.JournalDir), 0o700); err != nil {
		return nil, err
	}
	defer func() {
		if summary == nil {
			for _, part := range []string{record.JournalDir, record.TraceDir, record.NexusDir, record.IndexFile, record.ManifestFile} {
				err = errors.Join(err, os.RemoveAll(filepath.Join(dir, part)))
			}
		}
	}()

	contents, err := content.Create(filepath.Join(dir, record.JournalDir))
	if err != nil {
		return nil, err
	}
	e, err := start(contents)
	if err != nil {
		return nil, errors.Join(err, contents.Close())
	}
	defer context.AfterFunc(ctx, e.Effects.Thinker.Halt)() // or an interrupt would wait for a slow model
	trust.Remember(e.Options.Log, m.Setup.Requests(), trust.Folder(dir))
	m.Status = record.Running
	e.Introduce(m)
	m.Start, m.Notices = e.State().Time(), append([]string{}, e.Options.Notices...)
	if e.Past != nil {
		m.Start = e.Past.Manifest.Start
	}
	if e.Options.Backend.GPU() {
		m.Notices = append(m.Notices, fmt.Sprintf("an actor asks one small question at a time, so its gravity ran on %s, not %s", m.Backend, e.Options.Backend))
	}
	internals := engine.InternalsOf(&e.Options)
	if e.Recorder, err = record.NewRecorder(dir, &e.Subject, &m.Summary, cmp.Or(internals.Equations, actor.Equations), internals.Segment); err == nil {
		err = m.Write(dir)
	}
	if err == nil {
		err = play(e)
	}
	return finish(ctx, e, dir, m, err)
}

// finish closes a recorded run, given how its play ended.
func finish(ctx context.Context, e *engine.Engine, dir string, m *record.Manifest, played error) (*record.Summary, error) {
	r := e.Recorder
	if r == nil {
		return nil, errors.Join(played, e.Close())
	}
	if played != nil && r.Written == 0 {
		return nil, errors.Join(played, r.Abandon(), e.Close())
	}
	played = cmp.Or(played, e.Effects.Models.Refusal()) // the refusal may have come in the last tick
	if ctx.Err() != nil && errors.As(played, new(*program.Failure)) {
		played = ctx.Err() // the interruption ended the program
	} else if played == nil && ctx.Err() == nil {
		played = cmp.Or(e.Verdict(), e.Effects.Thinker.Close()) // a program's last fault shows only as it ends
	}
	switch {
	case played == nil:
		m.Status = cmp.Or(r.Ending, record.Finished)
	case ctx.Err() != nil && errors.Is(played, ctx.Err()):
		m.Status, played = record.Interrupted, nil
	case errors.Is(played, chat.ErrBudget):
		m.Notices = append(m.Notices, fmt.Sprintf("the run stopped after tick %d, as %v", m.Ticks, played))
		m.Status, played = record.Stopped, nil
	default:
		m.Status = record.Failed
		m.Notices = append(m.Notices, fmt.Sprintf("the run failed after tick %d: %s", m.Ticks, program.Recordable(played)))
	}

	e.Conclude(m)
	var closed error
	if m.Journal, closed = r.Close(); closed != nil {
		m.Status = record.Failed
	}
	return &m.Summary, errors.Join(played, closed, e.Close(), m.Write(dir))
}
