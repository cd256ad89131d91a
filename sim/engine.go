package sim

import (
	"context"
	"time"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/actor/dynamics"
	"github.com/orrery/orrery/sim/event"
	"github.com/orrery/orrery/sim/internal/effects/lexicon"
	"github.com/orrery/orrery/sim/internal/engine"
	"github.com/orrery/orrery/sim/internal/record/content"
	"github.com/orrery/orrery/sim/mind"
	"github.com/orrery/orrery/sim/world"
)

// Engine is the tick loop around one actor. It is not safe for concurrent use.
type Engine struct{ loop *engine.Engine }

func wrap(e *engine.Engine, err error) (*Engine, error) {
	if err != nil {
		return nil, err
	}
	return &Engine{e}, nil
}

func unwrap(f func(*Engine) error) func(*engine.Engine) error {
	return func(e *engine.Engine) error { return f(&Engine{e}) }
}

// New returns an engine that records nothing and keeps its Nexus in RAM. Given the same events,
// it reaches the same [Engine.Digest] as a recorded run, if it starts at the time of the first.
func New(setup Setup, start time.Time, options Options) (*Engine, error) {
	options.Experiment = true
	return wrap(engine.Start(setup, start, options, content.InMemory(), ""))
}

// Tick advances the actor to a time, gives it the event if there is one, and waits for
// every effect. The event's own time is not read: the offset of at is the speaker's.
func (e *Engine) Tick(ctx context.Context, at time.Time, ev *event.Event) error {
	return e.loop.Tick(ctx, at, ev)
}

// Play gives the actor every event of a source, with the ticks that fall between them
// and in the setup's tail. If ctx is cancelled, it returns that error after a whole tick.
func (e *Engine) Play(ctx context.Context, source event.Source) error {
	return e.loop.Play(ctx, source)
}

// State returns the actor, for reading until the next tick.
func (e *Engine) State() *actor.State { return (*actor.State)(e.loop.State()) }

// Digest hashes the present snapshot, without its lineage.
func (e *Engine) Digest() world.ID { return e.loop.Runtime.Digest() }

// Digester returns a function that gives the digest of a run that differs from this one only in its
// seed, in the parameters of its equations, and in what those equations have computed, which is given
// as a frame of their [dynamics.Model]. Each goroutine needs its own, and the engine must tick no more.
func (e *Engine) Digester() func(seed uint64, params *actor.Params, frame []float64) world.ID {
	digest := e.loop.Runtime.Digester(actor.Domain())
	relabel := e.loop.State().Relabeller()
	return func(seed uint64, params *actor.Params, frame []float64) world.ID {
		state := relabel(seed, params)
		dynamics.Write(state, frame)
		return digest(state)
	}
}

// Failures is the number of proposals that have failed. Each is a value in the snapshot, and none stops the run.
func (e *Engine) Failures() uint64 { return e.loop.Runtime.Failures() }

// LastFailure returns the latest of them, or a zero value if there is none.
func (e *Engine) LastFailure() (last world.Failure) {
	if kept := e.loop.Runtime.System().Errors; len(kept) > 0 {
		last = kept[len(kept)-1]
	}
	return last
}

// MindFailure returns why the mind last gave no answer, or nil. Unlike [Engine.LastFailure],
// it has the mind's own words, which are never recorded because they could not be erased.
func (e *Engine) MindFailure() error { return e.loop.Effects.Thinker.LastFailure() }

// Models says what has served each role since this engine was made, and at what cost. The first is the mind.
func (e *Engine) Models() []ModelUse { return e.loop.Models() }

// Describe asks the vision model about a JPEG image, and counts the call in this
// engine's budget. Unlike the other methods, it may be called from any goroutine.
func (e *Engine) Describe(ctx context.Context, system, prompt string, jpeg []byte) (string, error) {
	return e.loop.Describe(ctx, system, prompt, jpeg)
}

// Fork returns another engine that goes on from the present tick, with a memory of its own.
// Given the same events, it does as this one would. It is for an engine made by [New].
func (e *Engine) Fork(ctx context.Context, options Options) (*Engine, error) {
	return wrap(e.loop.Fork(ctx, options))
}

// Origins returns the ids of the events that an item of a briefing was made from. Events without an id are left out.
func (e *Engine) Origins(item mind.Item) []string { return e.loop.Origins(item) }

// Forget erases the events with some ids from the actor's memory, with all that was
// made from them. It is for an engine made by [New].
func (e *Engine) Forget(ctx context.Context, ids ...string) error { return e.loop.Forget(ctx, ids...) }

// The review of the lexicon's rules.
type (
	// Proposal is a rule that waits for review.
	Proposal = lexicon.Proposal
	// Verdict is a reviewer's decision on one.
	Verdict = lexicon.Verdict
)

// The decisions of a reviewer.
const (
	Approve = lexicon.Approve
	Reject  = lexicon.Reject
	Modify  = lexicon.Modify // approve, with another meaning
)

// Pending lists the rules that wait for review, oldest first.
func (e *Engine) Pending() ([]Proposal, error) { return e.loop.Pending() }

// Word is a rule that the actor has learned.
type Word = lexicon.Word

// Learned lists the rules that are in force.
func (e *Engine) Learned() ([]Word, error) { return lexicon.Learned(e.loop.Contents, e.loop.State()) }

// Decide checks a reviewer's decision, and queues it for the next tick, which puts it in the lineage.
func (e *Engine) Decide(v Verdict) error { return e.loop.Decide(v) }

// Close frees the models and the Nexus.
func (e *Engine) Close() error { return e.loop.Close() }
