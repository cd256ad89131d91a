package actor_test

import (
	"os"
	"testing"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/actor/internal/actortest"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/sim/world"
)

// An actor that the released build saved goes on to the World that the released build reached.
func TestAnActorOfEquations2KeepsItsWorld(t *testing.T) {
	const want = "2097f48e91cf2e487c2f94532e62030d6c43c5f9a1a90e67e7e3d3bb39786f9e"
	saved, err := os.ReadFile("testdata/newborn-2.json")
	if err != nil {
		t.Fatal(err)
	}
	state, err := actor.Load(saved, nil, kernels.Auto)
	if err != nil {
		t.Fatal(err)
	}
	l := actortest.Born(t)
	l.Runtime = world.New(actor.Domain(), state, l.Options())
	if l.Day(); l.Seal().ID.String() != want {
		t.Errorf("the day ends in World %s", l.Head().ID)
	}

	again := l.Restored()
	intent, differs := actor.Configure(again.State(), actortest.ConfigOf(t, "inner.noise", "0"))
	if p := again.Submit(world.ByHuman, intent); !differs || p.Status != world.Completed || again.State().Config().Equations != actor.Equations {
		t.Errorf("a change of configuration gave %+v", p)
	}
	again.Chat(3, nil)
	again.Restored()
}

func TestAMechanismThatIsOffLeavesNoMark(t *testing.T) {
	ids := func(settings ...string) world.ID {
		l := actortest.Born(t, settings...)
		l.Day()
		return l.Seal().ID
	}
	for group, parameter := range map[string]string{"affect": "half_life", "sentinel": "omega_time", "pheromones": "fresh_time", "monologue": "pause", "lessons": "window", "lexicon": "queue"} {
		off := ids(group+".enabled", "false")
		if off != ids(group+".enabled", "false", group+"."+parameter, "77") {
			t.Errorf("%s.%s changes the World while %[1]s is off", group, parameter)
		}
		if on := ids(); on == off || on == ids(group+"."+parameter, "77") {
			t.Errorf("the World does not show %s, or its %s, while it is on", group, parameter)
		}
	}
}
