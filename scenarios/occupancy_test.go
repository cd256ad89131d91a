package scenarios_test

import (
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/internal/testenv"
	"github.com/orrery/orrery/scenarios"
	"github.com/orrery/orrery/sim"
)

// The log's labels come from photographs, and the actor never sees them.
func TestTheActorsStateFollowsTheRoom(t *testing.T) {
	s, err := scenarios.Load("occupancy")
	if err != nil {
		t.Fatal(err)
	}
	if err := s.Set("data="+testenv.Data(t, "occupancy/datatest.txt"), "models.embedder=hashing"); err != nil {
		t.Fatal(err)
	}
	trace, err := s.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer trace.Close()
	labels := map[int64]float64{}
	source := trace.Source()
	for e, err := source.Next(); err == nil; e, err = source.Next() {
		if e.Name == "Occupancy" {
			labels[e.Time.Unix()] = e.Value
		}
	}
	// Each follows the room by way of the equations: none is a reading passed on.
	signs := map[string]float64{"connection": 1, "trust": 1, "social_desire": -1}
	states, asleep := map[string]map[int64]float64{"connection": {}, "trust": {}, "social_desire": {}}, [2]int{}
	engine, err := sim.New(s.Setup, trace.First, sim.Options{OnTick: func(state *actor.State) {
		at := state.Time().Unix()
		for name, values := range states {
			values[at], _ = state.Value(name)
		}
		if occupied, known := labels[at]; known && state.Mode() == "SLEEP" {
			asleep[int(occupied)]++
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	if err := engine.Play(t.Context(), trace.Source()); err != nil {
		t.Fatal(err)
	}
	for name, sign := range signs {
		var room, mind []float64
		for at, occupied := range labels {
			room, mind = append(room, occupied), append(mind, states[name][at])
		}
		if r := stat.Correlation(room, mind, nil); !(sign*r > 0.8) {
			t.Errorf("%s and the room's occupancy correlate at %.2f", name, r)
		}
	}
	if asleep[0] == 0 || asleep[1] > asleep[0]/20 {
		t.Errorf("it slept for %d ticks in an empty room, and %d in company", asleep[0], asleep[1])
	}
}
