package actor

import (
	"fmt"
	"slices"

	"github.com/orrery/orrery/actor/internal/inner"
)

// Stimulus is the input of [ReceiveStimulus]. It holds until the next.
type Stimulus struct{ Stress, Support float64 }

func receiveStimulus(d *draft, in Stimulus) error {
	s := &d.State
	s.inner[inner.HeldStress], s.inner[inner.HeldSupport] = in.Stress, in.Support
	s.clock.LastEvent = s.clock.Time
	return nil
}

// Target is what a sensor acts on.
type Target uint8

// The targets. Of several sensors with one target, the highest counts.
const (
	ToScene Target = iota // nothing by itself: its changes become scene text
	ToStress
	ToSupport
	ToHealth // the Sentinel's physical domain
)

// SensorReading is the input of [ReadSensor].
type SensorReading struct {
	Slot  uint32 // which of the scenario's mappings made it
	To    Target
	Level float64 // from 0 to 1
}

// Sensor returns the latest reading in a slot.
func (s *State) Sensor(slot uint32) (SensorReading, bool) {
	if at := s.slot(slot); at >= 0 {
		return s.sensors[at], true
	}
	return SensorReading{}, false
}

func (s *State) slot(slot uint32) int {
	return slices.IndexFunc(s.sensors, func(r SensorReading) bool { return r.Slot == slot })
}

func (s *State) sensed(to Target) (level float64) {
	for _, r := range s.sensors {
		if r.To == to {
			level = max(level, r.Level)
		}
	}
	return level
}

func readSensor(d *draft, r SensorReading) error {
	if !(r.Level >= 0 && r.Level <= 1) {
		return fmt.Errorf("a sensor's level must lie from 0 to 1, not at %v", r.Level)
	}
	s := &d.State
	s.clock.LastEvent = s.clock.Time
	if last, ok := s.Sensor(r.Slot); ok && last == r {
		return nil
	}
	s.think()
	s.sensors = slices.Clone(s.sensors)
	if at := s.slot(r.Slot); at >= 0 {
		s.sensors[at] = r
	} else {
		s.sensors = append(s.sensors, r)
	}
	s.inner[inner.SensedStress], s.inner[inner.SensedSupport] = s.sensed(ToStress), s.sensed(ToSupport)
	return nil
}
