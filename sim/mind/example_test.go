package mind_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"time"

	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/event"
	"github.com/orrery/orrery/sim/mind"
)

// greeter is a mind of one's own: it greets whoever writes.
type greeter struct{}

func (greeter) Name() string { return "greeter" }

func (greeter) Think(_ context.Context, b *mind.Briefing) (answer mind.Answer, err error) {
	for _, e := range b.Events {
		if e.Kind != "message" {
			continue
		}
		args, err := json.Marshal(map[string]string{"text": "Good morning, " + e.From + "."})
		if err != nil {
			return answer, err
		}
		answer.Calls = append(answer.Calls, mind.Call{Name: mind.Reply, Args: string(args)})
	}
	return answer, nil
}

// A mind only proposes. The Authority decides, and the engine speaks.
func ExampleMind() {
	setup := sim.Default()
	setup.Settings.Models.Embedder = "hashing" // needs no model
	now := time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)
	engine, err := sim.New(setup, now, sim.Options{
		Mind:   greeter{},
		OnSaid: func(u mind.Utterance) { fmt.Printf("to %s: %s\n", u.To, u.Text) },
	})
	if err == nil {
		err = engine.Tick(context.Background(), now, &event.Event{Kind: event.Message, From: "Ila", Text: "Hello?"})
	}
	if err != nil || engine.Close() != nil {
		log.Fatal(err)
	}
	// Output: to Ila: Good morning, Ila.
}
