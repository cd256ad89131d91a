package manifold_test

import (
	"math"
	"testing"
	"time"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/actor/internal/actortest"
	"github.com/orrery/orrery/actor/manifold"
	"github.com/orrery/orrery/actor/memory"
	"github.com/orrery/orrery/actor/num"
	"github.com/orrery/orrery/actor/pulse"
	"github.com/orrery/orrery/internal/params"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/scenarios/freerecall"
)

func TestAMemoryLiesBetweenItsMeaningAndItsContext(t *testing.T) {
	l := actortest.Born(t, "gravity.context", "0.25")
	l.Chat(5, nil)
	l.Wait(time.Minute)
	before, word := manifold.Slot.State(l.State()).Position, actortest.About(9, 9)
	memories := manifold.Memories.Of(l.State())
	id, _ := memories.Find(l.Hear(0, word))
	want := manifold.Place(l.State(), word.Position).Times(0.75).Plus(0.25, before)
	if got := num.Widen(memories.Points()[id].Position); got.Minus(want).Length() > 1e-3 || before.Length() < 0.1 {
		t.Errorf("the memory lies at %v, want %v", got, want)
	}
}

// The chances that `orrery ladder free-recall` scores are those of a whole actor under the runtime, with its other springs slack.
func TestFreeRecallIsTheGovernedActors(t *testing.T) {
	l := actortest.Born(t, "gravity.context", "0.6", "gravity.reinstate", "0.5", "gravity.inertia", "0.3", "gravity.stimulus_pull", "0.5",
		"gravity.gravity_pull", "0", "gravity.identity_pull", "0", "gravity.memories", "0",
		"affect.enabled", "false", "sentinel.enabled", "false", "inner.fast_time", "2592000")
	model := params.Defaults[freerecall.Model]()
	model.Gravity, model.Recall.Recency = actor.ConfigOf(l.State()).Params.Gravity, 20

	var words []pulse.Percept
	var handles []uint64
	var positions [][]float64
	for n := range uint64(16) {
		word := actortest.About(n, n)
		position := num.Widen(word.Position)
		words, handles, positions = append(words, word), append(handles, l.Hear(time.Second, word)), append(positions, position[:])
	}
	recalls, said := []int{15, 13, 14, 0, 1, 7, 8, 6, 3}, map[int]bool{}
	chances, err := model.Chances(freerecall.PointsOf(positions), recalls, kernels.Auto)
	if err != nil {
		t.Fatal(err)
	}
	for n, fast := range chances {
		s, rule := l.State(), &model.Recall
		var own, total float64
		sharpness := rule.Sharpness / math.Pow(float64(n), rule.Tiring)
		if n == 0 {
			sharpness = rule.Sharpness * rule.First
		}
		for place, handle := range handles {
			id, _ := manifold.Memories.Of(s).Find(handle)
			p := &manifold.Memories.Of(s).Points()[id]
			d := manifold.Distance(s, num.Widen(p.Position), manifold.Slot.State(s).Position)
			pull := math.Pow(p.Temperature(pulse.Count(s))*p.Mass(), rule.Recency) / math.Pow(model.Gravity.Softening+d*d, sharpness) *
				math.Exp(rule.Primacy*math.Pow(rule.PrimacyKept, float64(place)))
			if !said[place] {
				total += pull
			}
			if place == recalls[n] {
				own = pull
			}
		}
		if governed := own / total; math.Abs(math.Log(governed/fast)) > 1e-3 {
			t.Errorf("recall %d has the chance %v in the runtime, and %v on the fast path", n, governed, fast)
		}
		word := words[recalls[n]]
		word.Question, said[recalls[n]], l.Found = true, true, []memory.Found{{Content: handles[recalls[n]], Score: 1}}
		l.Hear(time.Second, word)
	}
}
