// Package feeling names the emotion that stands out from the actor's usual state.
//
// The strongest of the eight emotions says little, because joy, trust and anticipation rest
// at 0.5 and the others at 0. This mechanism keeps a running mean of what the affect field
// gives when something arrives, and measures each pulse's emotions from that mean.
package feeling

import (
	"slices"

	"github.com/orrery/orrery/actor/affect"
	"github.com/orrery/orrery/actor/manifold"
	"github.com/orrery/orrery/actor/mechanism"
	"github.com/orrery/orrery/actor/num"
	"github.com/orrery/orrery/actor/pulse"
	"github.com/orrery/orrery/actor/sleep"
)

// Params say what counts as usual, and what as standing out.
type Params struct {
	Enabled   bool    `yaml:"enabled" default:"true" doc:"name the emotion that stands out from the actor's usual state"`
	Span      float64 `yaml:"span" default:"200" range:"1,1000000" unit:"inputs" doc:"how far back the usual state is averaged"`
	Threshold float64 `yaml:"threshold" default:"0.01" range:"0,1" doc:"how far above its usual level an emotion must be to stand out"`
	Lesser    float64 `yaml:"lesser" default:"0.1" range:"0,1" doc:"weight of trust, surprise, disgust and anticipation when they compete with joy, fear, sadness and anger for the name"`
}

// State is the usual level of each emotion, and how far the present is from it.
type State struct {
	Usual  num.Vec
	Inputs uint64 // that the usual levels are the mean of
	Excess num.Vec
	Mood   float64 // see [Mood]
}

// Slot holds that, and the parameters.
var Slot = mechanism.NewSlot[Params]("feeling", State{Usual: affect.Neutral()})

// Mechanism describes the feeling.
func (Params) Mechanism() mechanism.Definition {
	names := affect.Names()
	return mechanism.Definition{
		Slot:      Slot,
		Listeners: []mechanism.Listener{manifold.Attended.On(react), pulse.Ending.On(compare), sleep.FellAsleep.On(letGo)},
		Terms:     []mechanism.Term{{Name: "feeling", Word: Name, Words: append(names[:], "")}},
	}
}

// restingInputs is how many inputs the resting levels count as, so that the first few do not make themselves usual.
const restingInputs = 8

// react names what a new input stirs, so that the mind knows it when it answers.
func react(d *mechanism.Draft) {
	if s := &d.State; affect.Slot.Params(s).Enabled && pulse.Slot.State(s).Fresh {
		own := Slot.Edit(s)
		own.Excess = affect.Arising(s).Emotion.Minus(own.Usual)
	}
}

func compare(d *mechanism.Draft) {
	s := &d.State
	if !affect.Slot.Params(s).Enabled {
		letGo(d)
		return
	}
	own, now := Slot.Edit(s), pulse.Slot.State(s)
	own.Excess = affect.Slot.State(s).Emotion.Minus(own.Usual)
	own.Mood = affect.Pleasantness(own.Excess)
	if now.Fresh && !now.Input.Own {
		own.Inputs++
		own.Usual = own.Usual.Plus(1/min(float64(own.Inputs+restingInputs), Slot.Params(s).Span), own.Excess)
	}
}

func letGo(d *mechanism.Draft) {
	own := Slot.Edit(&d.State)
	own.Excess, own.Mood = num.Vec{}, 0
}

// Name returns the emotion that stands out, or "" if none does.
func Name(s *mechanism.State) string {
	if p := Slot.Params(s); p.Enabled {
		return p.Name(Slot.State(s).Excess)
	}
	return ""
}

// Name names the emotion that is furthest above its usual level, if any is far enough. The four basic emotions
// count for more than the four between them on the wheel, which seldom rise without one of their neighbours.
func (p *Params) Name(excess num.Vec) (name string) {
	most := 0.0
	for d, above := range &excess {
		weight := [2]float64{1, p.Lesser}[d%2]
		if above > p.Threshold && weight*above > most {
			name, most = affect.Names()[d], weight*above
		}
	}
	return name
}

// Noticed is [Name] for a feeling that is more than some margin above its usual level, and "" for a fainter one.
func Noticed(s *mechanism.State, margin float64) string {
	name, names := Name(s), affect.Names()
	if d := slices.Index(names[:], name); d < 0 || Slot.State(s).Excess[d] <= margin {
		return ""
	}
	return name
}

// Mood is how much more pleasant than usual the last pulse left the actor, from −1 to 1.
func Mood(s *mechanism.State) float64 {
	if !Slot.Params(s).Enabled {
		return 0
	}
	return Slot.State(s).Mood
}
