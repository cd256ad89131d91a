package engine

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/actor/mechanism"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/sim/event"
	"github.com/orrery/orrery/sim/internal/host"
	"github.com/orrery/orrery/sim/internal/record"
	"github.com/orrery/orrery/sim/internal/record/journal"
	"github.com/orrery/orrery/sim/world"
)

// checker collects the entries that a repeated step gives, to compare with the recorded ones.
type checker struct {
	journal  *journal.Reader
	recorded []world.Entry
	got      []byte
}

func (c *checker) entry(e *world.Entry) { c.got = c.journal.Names.Append(c.got, e) }

// AtCheckpoint returns an engine at an archive's first checkpoint. It reads the
// archive's content, and is good only for repeating its steps.
func AtCheckpoint(a *record.Archive, options Options) (*Engine, error) {
	e, err := Assemble(a.Manifest.Setup, options, a.Contents, "")
	if err != nil {
		return nil, err
	}
	return e, e.Restore(a)
}

// Restore gives the engine the actor of an archive's first checkpoint, to repeat the steps that follow.
func (e *Engine) Restore(a *record.Archive) (err error) {
	if !a.Recomputable() {
		return fault.At(a.Dir, 0, 0, "the run was made under equations %d and this build has %d; 'orrery report' charts it, and 'orrery fork' carries its actor on",
			a.Journal.Equations, actor.Equations)
	}
	if e.Runtime, err = e.load(&a.Journal.First); err != nil {
		return a.Journal.Damage("%v", err)
	}
	e.checker, e.LastEvent = &checker{journal: a.Journal}, e.State().Time()
	return nil
}

// Share has the engine's recorder copy the past of the archive that it was restored from, in place of repeating it.
func (e *Engine) Share(a *record.Archive) error {
	e.Past = a
	return a.EachEvent(func(ev *record.PastEvent) {
		e.LastEvent = host.Time(ev.Time)
		e.zone.note(event.Kind(ev.Kind))
	})
}

// load returns a runtime at a checkpoint, having checked it against its World's id.
func (e *Engine) load(c *journal.Checkpoint) (*world.Runtime[mechanism.State], error) {
	state, err := e.LoadState(c)
	if err != nil {
		return nil, err
	}
	return world.Restore(actor.Domain(), c.World, state, c.System, e.governance(true))
}

// LoadState reads a checkpoint's actor.
func (e *Engine) LoadState(c *journal.Checkpoint) (mechanism.State, error) {
	state, err := actor.Load(c.State, c.Columns, e.Options.Backend)
	if err != nil {
		return state, fmt.Errorf("the checkpoint of tick %d cannot be read: %w", c.Tick, err)
	}
	return state, nil
}

// CheckCheckpoint returns an error unless a checkpoint is of the latest World.
func (e *Engine) CheckCheckpoint(c *journal.Checkpoint) error {
	if c.World != e.Runtime.Head() {
		return errors.New("the checkpoint is not of the World before it")
	}
	_, err := e.load(c)
	return err
}

// Repeat does a recorded tick again, and fails if any decision or the World differs.
func (e *Engine) Repeat(step *journal.Step) (err error) {
	c := e.checker
	c.got = c.got[:0]
	if c.recorded, err = c.journal.Names.Entries(c.recorded, step.Entries); err != nil {
		return c.journal.Damage("%v", err)
	}
	for i := range c.recorded {
		if err := e.Runtime.Apply(&c.recorded[i]); err != nil {
			return fmt.Errorf("repeating tick %d: %w", step.Tick, err)
		}
	}
	switch clock, head := &e.State().Clock, e.Runtime.Seal(); {
	case clock.Tick != step.Tick || clock.Time != step.Time:
		return c.journal.Damage("tick %d's proposals do not make one tick at its time (INV-B2)", step.Tick)
	case !bytes.Equal(c.got, step.Entries):
		return c.journal.Damage("tick %d's proposals are not decided as it says", step.Tick)
	case head.ID != step.World:
		return c.journal.Damage("tick %d leads to World %s, not to the recorded %s", step.Tick, head.ID, step.World)
	}
	if e.Event = step.Event; e.Event.Kind != "" {
		e.Events, e.LastEvent = e.Events+1, e.State().Time()
		e.zone.note(e.Event.Kind)
	}
	return e.endTick()
}

// TakeOver ends the repeating of a journal. The ticks that follow are the engine's own.
func (e *Engine) TakeOver() { e.checker, e.inherited = nil, e.Runtime.System().Effects }

// CountFrom gives an engine at a checkpoint a recorder that only counts.
func (e *Engine) CountFrom(a *record.Archive) (err error) {
	if e.Recorder, err = record.NewCounter(&e.Subject, a.Journal.First.Tally); err != nil {
		return a.Journal.Damage("%v", err)
	}
	return nil
}
