package world_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/orrery/orrery/sim/world"
)

// A greenhouse has nothing to do with minds and moods, and runs on the same runtime.
type greenhouse struct {
	Tank, Soil int64 // litres
}

func greenhouseDomain() world.Domain[greenhouse] {
	return world.Domain[greenhouse]{
		Encode: world.NewCodec[greenhouse]().Append,
		Actions: []world.Action[greenhouse]{{
			Name: "water", By: world.ByMind | world.ByHuman,
			Guard: func(g *greenhouse) string {
				if g.Tank == 0 {
					return "the tank is empty"
				}
				return ""
			},
			Reduce: world.Takes(func(d *world.Draft[greenhouse], litres int64) error {
				d.State.Tank -= litres
				d.State.Soil += litres
				return nil
			}),
		}, {
			Name: "checkRain", By: world.ByClock,
			Reduce: func(d *world.Draft[greenhouse], _ []byte) error {
				d.Declare(world.Effect{Kind: "gauge", Then: "collectRain"})
				return nil
			},
		}, {
			Name: "collectRain", By: world.ByHost,
			Reduce: world.Takes(func(d *world.Draft[greenhouse], litres int64) error {
				d.State.Tank += litres
				return nil
			}),
		}},
		Invariants: []world.Invariant[greenhouse]{{
			Name: "no debt",
			Check: func(_ string, _, after *greenhouse) error {
				if after.Tank < 0 {
					return errors.New("the tank cannot give more than it holds")
				}
				return nil
			},
		}},
	}
}

func water(litres int64) world.Intent {
	return world.Intent{Action: "water", Input: world.Marshal(litres)}
}

func gauge(litres int64) world.Host {
	return world.Host{"gauge": func(context.Context, []byte) ([]byte, error) { return world.Marshal(litres), nil }}
}

func Example() {
	var trail []world.Entry
	run := world.New(greenhouseDomain(), greenhouse{}, world.Options[greenhouse]{
		Record: func(e *world.Entry) error { trail = append(trail, *e); return nil },
	})
	say := func(p world.Proposal) { fmt.Printf("%s: %s %q\n", p.Action, p.Status, p.Reason) }

	say(run.Submit(world.ByHuman, water(2)))
	say(run.Submit(world.ByClock, world.Intent{Action: "checkRain"}))
	if err := run.Settle(context.Background(), gauge(5)); err != nil {
		panic(err)
	}
	say(run.Submit(world.ByHuman, water(9)))
	say(run.Submit(world.ByHuman, water(2)))

	// The trail alone, with no rain gauge, leads to the same World.
	replay := world.New(greenhouseDomain(), greenhouse{}, world.Options[greenhouse]{})
	for i := range trail {
		if err := replay.Apply(&trail[i]); err != nil {
			panic(err)
		}
	}
	fmt.Printf("%+v, same World: %v\n", *replay.State(), replay.Seal() == run.Seal())
	// Output:
	// water: rejected "the tank is empty"
	// checkRain: executing ""
	// water: failed "the tank cannot give more than it holds"
	// water: completed ""
	// {Tank:3 Soil:2}, same World: true
}
