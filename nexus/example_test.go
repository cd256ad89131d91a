package nexus_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/orrery/orrery/nexus"
)

func Example() {
	ctx := context.Background()
	memory, err := nexus.Open(ctx, nexus.Options{}) // in memory; set Dir to keep it
	if err != nil {
		log.Panic(err)
	}
	defer memory.Close()

	march := func(day int) time.Time { return time.Date(2019, 3, day, 9, 0, 0, 0, time.UTC) }
	if _, err := memory.ObserveBatch(ctx, []nexus.Observation{
		{From: "Ila", Time: march(1), Text: "I live in Oslo."},
		{From: "Ila", Time: march(10), Text: "I moved to Turin yesterday!"},
	}); err != nil {
		log.Panic(err)
	}
	for _, text := range []string{"Where does Ila live?", "Where did Ila live on 5 March?", "Does Ila own a boat?"} {
		answer, err := memory.Recall(ctx, nexus.Query{Text: text, Time: march(20)})
		if err != nil {
			log.Panic(err)
		}
		fmt.Print(answer.Status)
		for _, item := range answer.Items {
			if item.Kind == nexus.KindBelief {
				fmt.Print(": ", item.Text, " from ", item.Time.Format(time.DateOnly))
			}
		}
		fmt.Println()
	}
	// Output:
	// accepted: Ila lives in Turin from 2019-03-09
	// accepted: Ila lives in Oslo from 2019-03-01
	// insufficient
}
