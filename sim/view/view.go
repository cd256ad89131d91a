// Package view is an actor at one tick, with its texts, as plain data for a dashboard.
package view

// Sample stands for the ticks since the sample before.
type Sample struct {
	Tick    uint64  `json:"tick"`
	Time    int64   `json:"time"`    // seconds since 1970
	Anxiety float32 `json:"anxiety"` // at its peak
	Omega   float32 `json:"omega"`
	Asleep  bool    `json:"asleep,omitempty"`
}
