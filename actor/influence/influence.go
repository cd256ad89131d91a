// Package influence holds the routes by which the actor's state reaches its behaviour. Each has a switch.
//
//   - The briefing says how the actor feels, in the words of [Params.Template].
//   - Focus limits how much comes to mind; see [Capacity].
//   - Mood favours the memories whose tone agrees with it.
//   - The computed facts decide which moves of a conversation are on offer (Mind Protocol §6.2).
package influence

import (
	"github.com/orrery/orrery/actor/inner"
	"github.com/orrery/orrery/actor/manifold"
	"github.com/orrery/orrery/actor/mechanism"
	"github.com/orrery/orrery/actor/perceive"
)

// Params are the routes' switches and strengths.
type Params struct {
	Enabled   bool    `yaml:"enabled" default:"true" doc:"let the actor's state reach its behaviour by the routes below"`
	Briefing  bool    `yaml:"briefing" default:"true" doc:"tell the mind how the actor feels, how tired it is and what phase it is in"`
	Template  string  `yaml:"template" default:"I feel {feeling}. I am {fatigue}, and {phase}." doc:"the words for that; it may use {feeling}, {fatigue}, {phase} and {stability}"`
	Noticed   float64 `yaml:"noticed" default:"0.1" was:"0" range:"0,1" doc:"how far above its usual level a feeling must be for the mind to be told of it"`
	Focus     bool    `yaml:"focus" default:"true" doc:"let low focus limit how much comes to mind"`
	FullFocus float64 `yaml:"full_focus" default:"0.45" range:"0.01,1" doc:"focus from which all of the preconscious's budget is available"`
	Mood      bool    `yaml:"mood" default:"true" doc:"let mood favour the memories whose tone agrees with it"`
	MoodGain  float64 `yaml:"mood_gain" default:"6" range:"0,20" doc:"a memory's pull is multiplied by exp(this × mood × the memory's tone)"`
	Offers    bool    `yaml:"offers" default:"true" doc:"offer the mind elaborate, confide and inviteMore while readyForDepth, canBeHonest and wantsToContinue hold"`
}

// Slot holds the parameters.
var Slot = mechanism.NewSlot[Params]("influence", struct{}{})

// Mechanism describes the routes.
func (Params) Mechanism() mechanism.Definition {
	return mechanism.Definition{
		Slot:        Slot,
		Collections: []mechanism.AnyCollection{tones},
		Actions:     offers(),
		Listeners:   []mechanism.Listener{perceive.Perceived.On(noteTone), manifold.Favoured.On(favourByMood)},
	}
}

// Capacity is the share of its usual amount that can come to the actor's mind now.
func Capacity(s *mechanism.State) float64 {
	if p := Slot.Params(s); p.Enabled && p.Focus {
		return min(1, inner.Of(s)[inner.Focus]/p.FullFocus)
	}
	return 1
}
