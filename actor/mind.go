package actor

import (
	"github.com/orrery/orrery/actor/internal/inner"
	"github.com/orrery/orrery/sim/world"
)

// Mind is consulted on each pulse. It sees the state and the available actions,
// and can only propose.
type Mind = world.Mind[State]

// View is what a Mind is shown.
type View = world.View[State]

// RuleMind is the actor's reflexes. It is a table, not a model.
type RuleMind struct{}

// Name says so.
func (RuleMind) Name() string { return "built-in reflexes" }

// Propose picks the first available action of the priority table (§7.3), then
// adds what the moment or a spontaneous rule (§7.6) calls for.
func (RuleMind) Propose(v View) []world.Intent {
	var intents []world.Intent
	propose := func(action string, wanted bool) bool {
		if wanted = wanted && v.Can(action); wanted {
			intents = append(intents, world.Intent{Action: action})
		}
		return wanted
	}
	if propose(EnterSleep, true) {
		return intents
	}
	for _, action := range [...]string{ExploreCuriosity, MonologCurious, MonologReflect, MonologAnxious, RestTick} {
		if propose(action, true) {
			break
		}
	}

	in := &v.State.inner
	propose(AttemptCrisisRecovery, true)
	propose(RecognizeMeaningfulMoment, true)
	propose(MonologRealize, true)
	propose(Explore, in[inner.Curiosity] > 0.6 && in[inner.Focus] > 0.7 && in[inner.Fatigue] < 0.5)
	propose(SeekComfort, in[inner.Anxiety] > 0.6 && in[inner.SocialDesire] > 0.6)
	propose(Rest, in[inner.Boredom] > 0.5 && in[inner.Motivation] < 0.4)
	for _, rule := range v.State.config.rules.spontaneous {
		holds, err := rule.condition.Holds(v.State.lookup)
		propose(rule.name, holds && err == nil)
	}
	return intents
}
