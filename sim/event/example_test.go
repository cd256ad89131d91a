package event_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"time"

	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/event"
)

// microphone is a sensor of one's own: a reading a minute, for an hour.
type microphone struct {
	start    time.Time
	decibels float64
	minute   int
}

func (m *microphone) Next() (event.Event, error) {
	if m.minute++; m.minute > 60 {
		return event.Event{}, io.EOF
	}
	return event.Event{Time: m.start.Add(time.Duration(m.minute) * time.Minute), Kind: event.Sensor, Name: "noise", Value: m.decibels}, nil
}

// A source gives readings, and the setup says what they mean to the actor.
func ExampleSource() {
	setup := sim.Default()
	setup.Sensors = []sim.Sensor{{Name: "noise", To: "stress", Low: 40, High: 100}}
	start := time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)
	for _, decibels := range []float64{45, 95} {
		engine, err := sim.New(setup, start, sim.Options{})
		if err == nil {
			err = engine.Play(context.Background(), &microphone{start: start, decibels: decibels})
		}
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%.0f dB: %s\n", decibels, engine.State().Phase())
		if err := engine.Close(); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// 45 dB: stable
	// 95 dB: crisis
}
