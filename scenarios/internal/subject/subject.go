// Package subject runs an actor under stimuli alone, one tick at a time, in the
// real runtime and without a journal.
package subject

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/event"
)

// Isolate switches off what would move anxiety apart from stress and support:
// sleep, and the mind's own attempts at recovery.
func Isolate(p actor.Params) actor.Params {
	p.Sleep.Enabled, p.Pulse.Enabled = false, false
	return p
}

// Subject is an isolated actor. After an error it stands still, and Close reports it.
type Subject struct {
	ctx      context.Context
	engine   *sim.Engine
	stimulus event.Event
	err      error
}

// Start returns a rested actor.
func Start(ctx context.Context, p actor.Params, seed uint64) (*Subject, error) {
	setup := sim.Default()
	setup.Seed, setup.Settings.Params = seed, Isolate(p)
	engine, err := sim.New(setup, time.Unix(0, 0), sim.Options{Threads: 1})
	if err != nil {
		return nil, err
	}
	return &Subject{ctx: ctx, engine: engine, stimulus: event.Event{Kind: event.Stimulus}}, nil
}

// Tick lets some seconds pass under the stimulus in force, and then gives a new one.
func (s *Subject) Tick(seconds, stress, support float64) {
	s.stimulus.Stress, s.stimulus.Support = stress, support
	s.tick(seconds, &s.stimulus)
}

// Wait is a tick with no new stimulus.
func (s *Subject) Wait(seconds float64) { s.tick(seconds, nil) }

func (s *Subject) tick(seconds float64, e *event.Event) {
	if s.err == nil {
		s.err = s.ctx.Err()
	}
	if s.err == nil {
		s.err = s.engine.Tick(s.ctx, s.State().Time().Add(time.Duration(math.Round(seconds*1e9))), e)
	}
}

// State returns the actor, for reading until the next tick.
func (s *Subject) State() *actor.State { return s.engine.State() }

// Anxiety is the actor's.
func (s *Subject) Anxiety() float64 { return s.State().Anxiety() }

// Value returns one of actor.Variables.
func (s *Subject) Value(name string) float64 {
	v, ok := s.State().Value(name)
	if !ok && s.err == nil {
		s.err = fmt.Errorf("the actor has no variable %q", name)
	}
	return v
}

// Close reports whether every tick ran, and every proposal in it.
func (s *Subject) Close() error {
	if failed := s.engine.Failures(); failed > 0 && s.err == nil {
		s.err = fmt.Errorf("%d of the actor's proposals failed, so its measurements would mislead", failed)
	}
	return errors.Join(s.err, s.engine.Close())
}
