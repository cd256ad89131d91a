// Package task says what a ladder asks of an actor. Implement [Task], and pass it
// to scenarios.Ladder, to measure a capability of your own.
//
// The ladder plays an episode's teaching to a new actor, lets it sleep, and puts
// the probes to it the next morning. Since a night ends the mind's context, only
// memory can carry anything across. The mind sees the events and the tools, and
// never a probe's Expected or Score.
package task

import (
	"github.com/orrery/orrery/sim/event"
	"github.com/orrery/orrery/sim/mind"
)

// Task makes episodes. It must be safe for concurrent use.
type Task interface {
	// Name heads its column in the results.
	Name() string
	// Episode depends on the seed alone, so that every rung meets the same one.
	// Each call returns tools with a state of their own.
	Episode(seed uint64) Episode
}

// Episode is one replicate of a task.
type Episode struct {
	Teaching []event.Event // in order of time; at least one
	Probes   []Probe       // they are put ten minutes apart
	Tools    []mind.Tool   // on offer throughout
}

// Probe is a question or a request, sent as a message.
type Probe struct {
	From, Text string
	// Expected tells a reader of the report what would have been right.
	Expected string
	// Score runs from 0 to 1.
	Score func(Response) float64
	// Uses, if set, makes the probe a test of causal impact. It picks the memory
	// that was used from what the mind was shown. The run is forked from before the
	// probes, that memory is erased, and the probe scores what it loses by this.
	Uses func(mind.Item) bool
}

// Response is all that the actor did from one probe to the next.
type Response struct {
	Reply string      // what it said, a line for each message
	Steps []mind.Step // its calls of the episode's tools
	Shown []mind.Item // what its briefings brought to mind
}
