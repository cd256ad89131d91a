package bench

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"time"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/kernels/exact"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/world"
)

const fewMemories = 1000

// tickQuiet times a tick with no pulse, World id included, on two actors in turn.
func tickQuiet(ctx context.Context, opts *TickOptions, _ string) (TickRow, error) {
	var actors [2]*world.Runtime[actor.State]
	for i, n := range []int{opts.Memories, fewMemories} {
		state, err := remembering(n)
		if err != nil {
			return TickRow{}, err
		}
		actors[i] = world.New(actor.Domain(), state, world.Options[actor.State]{Policies: actor.Policies()})
	}
	runtime.GC()

	const ticks = 2000
	best := [2]float64{math.Inf(1), math.Inf(1)}
	for range 20 * opts.Rounds {
		for i, r := range actors {
			began := time.Now()
			for range ticks {
				r.Submit(world.ByClock, world.Intent{Action: actor.BeginTick, Input: world.Marshal(r.State().Time().Add(2 * time.Second).UnixNano())})
				r.Submit(world.ByClock, world.Intent{Action: actor.ApplyDrift})
				r.Submit(world.ByClock, world.Intent{Action: actor.ApplyResonance})
				if due := r.State().Due(); due != "" {
					return TickRow{}, fmt.Errorf("the tick is not quiet: %s is due", due)
				}
				r.Submit(world.ByClock, world.Intent{Action: actor.RestTick})
				r.Seal()
			}
			best[i] = min(best[i], time.Since(began).Seconds()/ticks)
		}
	}
	held, _ := actors[0].State().Value("memories")
	return TickRow{N: int(held), Seconds: best[0], OtherSeconds: best[1], Against: fmt.Sprint(fewMemories, " memories")}, ctx.Err()
}

// remembering returns an actor with n memories. It fills in a checkpoint's fields
// by name, as a decoder would, since living through a million messages takes hours.
func remembering(n int) (actor.State, error) {
	setup := sim.Default()
	if err := setup.Set("sleep.enabled=false", "pulse.emergence=31536000"); err != nil {
		return actor.State{}, err
	}
	state, err := actor.New(actor.Config{Params: setup.Settings.Params}, time.Unix(0, 0), kernels.Auto)
	if err != nil {
		return state, err
	}
	var blank reflect.Value
	if _, err := state.Save(func(saved any) ([]byte, error) { blank = reflect.ValueOf(saved).Elem(); return nil, nil }); err != nil {
		return state, err
	}
	return actor.Load(nil, func(_ []byte, into any) error {
		saved := reflect.ValueOf(into).Elem()
		saved.Set(blank)
		memories, draws := saved.FieldByName("Memories"), exact.NewStream(1, "bench")
		memories.Set(reflect.MakeSlice(memories.Type(), n, n))
		for i := range n {
			var position [8]float32
			for d := range position {
				position[d] = float32(0.25 * draws.Normal(uint64(8*i+d)))
			}
			memory := memories.Index(i)
			memory.FieldByName("Key").SetUint(uint64(i + 1))
			memory.FieldByName("Weight").SetFloat(0.04)
			memory.FieldByName("Position").Set(reflect.ValueOf(position))
		}
		return nil
	}, setup.Settings.Params, kernels.Auto)
}
