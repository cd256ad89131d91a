package sim

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/nexus"
	"github.com/orrery/orrery/sim/internal/content"
	"github.com/orrery/orrery/sim/mind"
	"github.com/orrery/orrery/sim/world"
)

var errRecorded = errors.New("this is for an engine made by New; a recorded run has Fork and Erase")

// Fork returns another engine that goes on from the present tick, with a memory
// of its own. Given the same events, it does as this one would. It is for an engine made by [New].
func (e *Engine) Fork(ctx context.Context, options Options) (_ *Engine, err error) {
	if e.recorder != nil || e.checker != nil {
		return nil, errRecorded
	}
	contents, err := e.host.contents.Without(func(uint64, *content.Item) bool { return false })
	if err != nil {
		return nil, err
	}
	options.Experiment = true
	f, err := assemble(e.setup, options, contents, "")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, f.Close())
		}
	}()
	saved, err := e.State().Save(json.Marshal)
	if err != nil {
		return nil, err
	}
	state, err := actor.Load(saved, json.Unmarshal, e.setup.Settings.Params, options.Backend)
	if err != nil {
		return nil, err
	}
	if f.runtime, err = world.Restore(actor.Domain(), e.runtime.Seal(), state, e.runtime.System(), f.governance(false)); err != nil {
		return nil, err
	}
	f.events, f.lastEvent = e.events, e.lastEvent
	if from := e.host.memory.nexus; from != nil {
		sequence, err := from.Seq(ctx)
		if err == nil {
			f.host.memory.nexus, err = from.Fork(ctx, sequence, f.host.memory.options())
		}
		if err != nil {
			return nil, err
		}
	}
	_, err = f.host.tools.open(ctx)
	return f, err
}

// Origins returns the ids of the events that an item of a briefing was made from. Events without an id are left out.
func (e *Engine) Origins(item mind.Item) (ids []string) {
	seen := map[uint64]bool{0: true}
	for queue := []uint64{handleOf(item.Source)}; len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		if source, err := e.host.contents.Get(queue[0]); err == nil && source.Kind == content.Said && source.ID != "" {
			ids = append(ids, source.ID)
		} else {
			queue = append(queue, source.Sources...)
		}
	}
	return ids
}

// Forget erases the events of some ids from the actor's memory, with all that was
// made from them. It is for an engine made by [New].
func (e *Engine) Forget(ctx context.Context, ids ...string) error {
	if e.recorder != nil || e.checker != nil {
		return errRecorded
	}
	h := e.host
	var keys []string
	contents, err := h.contents.Without(func(handle uint64, item *content.Item) bool {
		doomed := item.Kind == content.Said && item.ID != "" && slices.Contains(ids, item.ID)
		if doomed {
			keys = append(keys, keyOf(handle))
		}
		return doomed
	})
	if err != nil || keys == nil {
		return err
	}
	*h.contents, h.history, h.learning = *contents, nil, learning{host: h, engine: e} // with the caches of what they said
	if h.memory.nexus != nil {
		_, err = h.memory.nexus.Forget(ctx, nexus.Forgetting{Keys: keys, Time: e.State().Time()})
	}
	return err
}

// LastFailure returns the latest of the proposals that [Engine.Failures] counts; a zero value for none.
func (e *Engine) LastFailure() (last world.Failure) {
	if kept := e.runtime.System().Errors; len(kept) > 0 {
		last = kept[len(kept)-1]
	}
	return last
}
