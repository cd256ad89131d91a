package mind

import (
	"context"
	"time"
)

// Offer describes a tool or an action to a mind.
type Offer struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Parameters  string `json:"parameters,omitempty"` // a JSON Schema of an object; empty for none
}

// Tool is something that an actor can do. It runs as an effect, once the Authority has approved the call.
type Tool struct {
	Offer
	Toolset string // engaged and dropped together; empty for "core"
	// Outside marks a tool that acts beyond the simulation. It needs a grant, and a
	// fork or an experiment runs it only when told that it may.
	Outside bool
	// Responds marks a tool that answers someone, so that the ids in its arguments go into the ledger.
	Responds bool
	// Run does the work at a simulated time. Its error is shown to the actor as a failed call.
	Run func(ctx context.Context, now time.Time, args string) (string, error)
}

// The tools that every actor has.
const (
	Reply       = "reply"         // {"text", "id"}: id names the message answered, and may be left out for the latest
	SendMessage = "send_message"  // {"to", "text"}
	Recall      = "memory_recall" // {"query"}
	Scratchpad  = "scratchpad"    // {"add", "due"} or {"done"}
	Journal     = "journal"       // {"text"}
	Toolsets    = "toolsets"      // {"engage"} or {"drop"}, each a toolset's name
)

// Utterance is what the actor says to someone.
type Utterance struct {
	Time time.Time
	To   string
	ID   string // of the message that it answers, if any
	Text string
}
