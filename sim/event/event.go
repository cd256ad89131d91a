// Package event defines what the outside can tell an actor. A trace file and a
// live sensor both produce these.
package event

import "time"

// Kind says which of an Event's fields are in use.
type Kind string

// The kinds of event.
const (
	Message  Kind = "message"  // From, Text
	Scene    Kind = "scene"    // Text
	Speech   Kind = "speech"   // Text
	Stimulus Kind = "stimulus" // Stress, Support
	Sensor   Kind = "sensor"   // Name, Value
	Tool     Kind = "tool"     // Name, Args, OK, Text
)

// Event is one thing that happened.
type Event struct {
	Time time.Time
	Kind Kind
	ID   string // optional; the source's own name for it

	From string
	Text string

	// Stress and Support lie in [0, 1] and hold until the next stimulus.
	Stress, Support float64

	Name  string
	Value float64
	Args  string // JSON
	OK    bool
}

// Source yields events in order of time, and io.EOF after the last.
type Source interface {
	Next() (Event, error)
}
