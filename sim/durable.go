package sim

import (
	"context"
	"errors"
	"sync"
)

// syncer returns what makes durable all that a tick's record refers to: its content, and
// its commits to the Nexus. The two wait for the disk together.
func (e *Engine) syncer() func() error {
	var synced uint64 // the Nexus's commit
	return func() error {
		memory, reached := e.host.memory.nexus, e.State().Nexus()
		if memory == nil || reached == synced {
			return e.host.contents.Sync()
		}
		synced = reached
		committed := make(chan error)
		go func() { committed <- memory.Sync() }()
		return errors.Join(e.host.contents.Sync(), <-committed)
	}
}

// drainEvery is well under the forty or so commits of messages that fill the Nexus's log.
const drainEvery = 24

// drainer empties the Nexus's log between events, so that none of them has to wait for that.
type drainer struct {
	sync.WaitGroup
	drained uint64 // the Nexus's commit
}

func (s *drainer) after(e *Engine) {
	memory, reached := e.host.memory.nexus, e.State().Nexus()
	if memory == nil || reached < s.drained+drainEvery {
		return
	}
	s.drained = reached
	// If it fails, the commit that fills the log does the same, and reports the error.
	s.Go(func() { _ = memory.Drain(context.Background()) })
}
