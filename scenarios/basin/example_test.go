package basin_test

import (
	"context"
	"fmt"
	"log"

	"github.com/orrery/orrery/scenarios/basin"
)

func ExampleRelease() {
	points := []basin.Point{ // or basin.Read("runs/first-day-001")
		{Belief: true, ID: 0, Text: "I am behind", Position: [8]float32{-1}, Weight: 4},
		{Belief: true, ID: 1, Text: "Ila is on my side", Position: [8]float32{1}, Weight: 1},
	}
	m, err := basin.Release(context.Background(), points, basin.Options{Probes: 1000, Softening: 0.05})
	if err != nil {
		log.Fatal(err)
	}
	for _, b := range m.Basins {
		fmt.Printf("%.1f %s\n", b.Share, b.Text)
	}
	// Output:
	// 0.7 I am behind
	// 0.3 Ila is on my side
}
