package tipping

import (
	"math"
	"slices"
	"testing"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/internal/params"
)

func TestEachOfACrowdHasTheAnxietyOfItsGovernedRun(t *testing.T) {
	p := params.Defaults[actor.Params]()
	p.Inner.Noise, p.Inner.AnxietyTime = 0.08, 7.3
	l := newLab(Plan{Params: p, Seed: 5, Seeds: 9})
	actors, err := l.replicates(p)
	if err != nil {
		t.Fatal(err)
	}
	var times []float64
	last, err := actors.measure(t.Context(), func(c *crowd) []float64 {
		c.stimulate(0, 0.52, 0)
		times = c.until(0.76, 1, 200)
		c.pass(9)
		c.stimulate(0, 0.4, 0.6)
		c.pass(3)
		return c.anxieties()
	})
	if err != nil || slices.Max(times)-slices.Min(times) < 2 {
		t.Fatalf("the actors should cross in different ticks, but take %v; error %v", times, err)
	}
	for i, want := range last {
		if err := l.try(t.Context(), p, 5+uint64(i), func(governed *trial) {
			governed.hold(0.52, 0, 0)
			for range int(math.Ceil(min(times[i], 200))) {
				governed.pass(1)
			}
			governed.pass(9)
			if got := governed.hold(0.4, 0.6, 3); got != want {
				t.Errorf("actor %d ends at %v in the runtime, and at %v in lanes", i, got, want)
			}
		}); err != nil {
			t.Fatal(err)
		}
	}
}
