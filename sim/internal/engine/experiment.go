package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/nexus"
	"github.com/orrery/orrery/sim/internal/record/content"
	"github.com/orrery/orrery/sim/mind"
	"github.com/orrery/orrery/sim/world"
)

var errRecorded = errors.New("this is for an engine made by New; a recorded run has Fork and Erase")

// Fork returns another engine that goes on from the present tick, with a memory
// of its own. Given the same events, it does as this one would. It is for an engine made by sim.New.
func (e *Engine) Fork(ctx context.Context, options Options) (_ *Engine, err error) {
	if e.Recorder != nil || e.checker != nil {
		return nil, errRecorded
	}
	contents, err := e.Contents.Without(func(uint64, *content.Item) bool { return false })
	if err != nil {
		return nil, err
	}
	options.Experiment = true
	f, err := Assemble(e.Setup, options, contents, "")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, f.Close())
		}
	}()
	saved, columns, err := actor.Save(e.State())
	if err != nil {
		return nil, err
	}
	state, err := actor.Load(saved, columns, options.Backend)
	if err != nil {
		return nil, err
	}
	if f.Runtime, err = world.Restore(actor.Domain(), e.Runtime.Seal(), state, e.Runtime.System(), f.governance(false)); err != nil {
		return nil, err
	}
	f.Events, f.LastEvent = e.Events, e.LastEvent
	if from := e.Effects.Memory.Nexus; from != nil {
		sequence, err := from.Seq(ctx)
		if err == nil {
			f.Effects.Memory.Nexus, err = from.Fork(ctx, sequence, f.Effects.Memory.Options)
		}
		if err != nil {
			return nil, err
		}
	}
	_, err = f.Effects.Tools.Open(ctx)
	return f, err
}

// Origins returns the ids of the events that an item of a briefing was made from. Events without an id are left out.
func (e *Engine) Origins(item mind.Item) (ids []string) {
	seen := map[uint64]bool{0: true}
	for queue := []uint64{content.HandleOf(item.Source)}; len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		if source, err := e.Contents.Get(queue[0]); err == nil && source.Kind == content.Said && source.ID != "" {
			ids = append(ids, source.ID)
		} else {
			queue = append(queue, source.Sources...)
		}
	}
	return ids
}

// Forget erases the events of some ids from the actor's memory, with all that was
// made from them. It is for an engine made by sim.New.
func (e *Engine) Forget(ctx context.Context, ids ...string) error {
	if e.Recorder != nil || e.checker != nil {
		return errRecorded
	}
	var keys []string
	contents, err := e.Contents.Without(func(handle uint64, item *content.Item) bool {
		doomed := item.Kind == content.Said && item.ID != "" && slices.Contains(ids, item.ID)
		if doomed {
			keys = append(keys, content.Key(handle))
		}
		return doomed
	})
	if err != nil || keys == nil {
		return err
	}
	*e.Contents = *contents
	e.Effects.DropCaches()
	if e.Effects.Memory.Nexus != nil {
		_, err = e.Effects.Memory.Nexus.Forget(ctx, nexus.Forgetting{Keys: keys, Time: e.State().Time()})
	}
	return err
}
