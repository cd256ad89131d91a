package sim_test

import (
	"context"
	"fmt"
	"time"

	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/event"
)

// The same stress leaves an actor calm or in crisis, according to where it came from.
func ExampleNew() {
	now := time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)
	engine, err := sim.New(sim.Default(), now, sim.Options{})
	if err != nil {
		panic(err)
	}
	defer engine.Close()

	for _, stress := range []float64{0.35, 0.8, 0.35} {
		if err := engine.Tick(context.Background(), now, &event.Event{Kind: event.Stimulus, Stress: stress}); err != nil {
			panic(err)
		}
		for range 30 {
			now = now.Add(time.Minute)
			if err := engine.Tick(context.Background(), now, nil); err != nil {
				panic(err)
			}
		}
		fmt.Printf("stress %.2f: anxiety %.1f, %s\n", stress, engine.State().Anxiety(), engine.State().Phase())
	}
	// Output:
	// stress 0.35: anxiety 0.1, stable
	// stress 0.80: anxiety 1.0, crisis
	// stress 0.35: anxiety 0.9, crisis
}
