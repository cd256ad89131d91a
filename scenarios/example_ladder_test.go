package scenarios_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/orrery/orrery/scenarios"
	"github.com/orrery/orrery/scenarios/task"
	"github.com/orrery/orrery/sim/event"
)

// lockers is a task of one's own: does the actor still know a code the next day?
type lockers struct{}

func (lockers) Name() string { return "lockers" }

func (lockers) Episode(seed uint64) task.Episode {
	code := fmt.Sprint(1000 + seed%9000)
	return task.Episode{
		Teaching: []event.Event{{Time: time.Date(2031, 5, 5, 15, 0, 0, 0, time.UTC), Kind: event.Message, From: "Ila", Text: "The locker code is " + code + "."}},
		Probes: []task.Probe{{From: "Ila", Text: "What is the locker code?", Expected: code, Score: func(r task.Response) float64 {
			if strings.Contains(r.Reply, code) {
				return 1
			}
			return 0
		}}},
	}
}

func ExampleLadder() {
	dir, err := os.MkdirTemp("", "ladder")
	if err != nil {
		log.Fatal(err)
	}
	s, err := scenarios.Load("ladder")
	if err != nil {
		log.Fatal(err)
	}
	s.Settings.Models.Embedder = "hashing" // needs no model
	s.Ladder.Tasks, s.Ladder.Controls, s.Ladder.Seeds = nil, nil, 8
	s.Ladder.Only = []string{"mind-only", "vector-memory", "semantic-brain"}

	result, err := scenarios.Ladder(context.Background(), s, dir, scenarios.LadderOptions{Tasks: []task.Task{lockers{}}})
	_ = os.RemoveAll(dir)
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range result.Comparisons {
		fmt.Printf("%s against %s: %+.2f, %s\n", c.Rung, c.Against, c.Difference, c.Verdict)
	}
	// Output:
	// vector-memory against mind-only: +1.00, better
	// semantic-brain against vector-memory: +0.00, no detectable difference
}
