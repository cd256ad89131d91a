package actor

import (
	"errors"
	"slices"
	"strings"

	"github.com/orrery/orrery/actor/internal/inner"
	"github.com/orrery/orrery/sim/world"
)

type monologueParams struct {
	Enabled bool    `yaml:"enabled" default:"true" doc:"let the actor talk to itself"`
	Pause   float64 `yaml:"pause" default:"900" range:"0,2592000" unit:"s" doc:"least time between two monologues of one kind"`
}

// voices are the actions that start the four kinds of monologue (§7.5).
var voices = [...]string{MonologReflect, MonologCurious, MonologRealize, MonologAnxious}

// Prompt is what a monologue is made from.
type Prompt struct {
	Kind    string // "reflect", "curious", "realize" or "anxious"
	Trigger string // what in the state called for it
	Tick    uint64
	Concept uint64 // the handle of the word on its mind, or zero
	Memory  uint64 // the handle of what it recalls, or zero

	Request  Request // its Content is the latest input
	Identity uint64
}

// Monologue is something that the actor said to itself: the monologue layer of §6.1.
type Monologue struct {
	Kind, Trigger string
	Content       uint64
	// Original is false for a template, which is not worth remembering and has no Position.
	Original bool
	Position [8]float32
}

type monologueState struct {
	Last  Monologue
	Spoke [len(voices)]bool
	When  [len(voices)]int64
}

// Monologue returns the latest; its Content is zero if there has been none.
func (s *State) Monologue() Monologue { return s.monologue.Last }

// trigger says why the state calls for a kind of monologue, or else why it does not.
func (s *State) trigger(voice string) (why, whyNot string) {
	in, crisis := &s.inner, s.inner.InCrisis(&s.params().Inner)
	switch voice {
	case MonologReflect:
		if in[inner.Fatigue] > 0.6 && !crisis {
			return "high fatigue", ""
		}
		return "", "not weary, or in crisis"
	case MonologCurious:
		if in[inner.Curiosity] > highCuriosity {
			return "high curiosity", ""
		}
		return "", "not curious enough"
	case MonologRealize:
		if s.insight() != 0 && in[inner.ResonanceStrength] > 0.6 && !crisis {
			return "a memory fits what was just said", ""
		}
		return "", "no moment of insight"
	}
	if crisis {
		return "anxiety in crisis", ""
	}
	return "", "not in crisis"
}

// insight returns the memory that deliberate recall has just found, or zero.
func (s *State) insight() uint64 {
	if s.Pulsed() && len(s.pulse.Recalls) > 0 && s.pulse.Recalls[0].Via == "nexus" {
		return s.pulse.Recalls[0].Content
	}
	return 0
}

func monologueAction(voice, description string) action {
	index := slices.Index(voices[:], voice)
	return action{
		Name: voice, Description: description, By: world.ByMind,
		Guard: func(s *State) string {
			p, m := &s.params().Monologue, &s.monologue
			if !p.Enabled {
				return "monologue is switched off"
			}
			if _, whyNot := s.trigger(voice); whyNot != "" {
				return whyNot
			}
			if m.Spoke[index] && s.clock.since(m.When[index]) < p.Pause {
				return "it has just said so"
			}
			return ""
		},
		Reduce: func(d *draft, _ []byte) error {
			s := &d.State
			s.think()
			s.monologue.Spoke[index], s.monologue.When[index] = true, s.clock.Time
			why, _ := s.trigger(voice)
			prompt := Prompt{strings.TrimPrefix(voice, "monolog."), why, s.clock.Tick, s.pulse.Topic, s.insight(), s.request(s.pulse.Input.Content), s.mind.Context.Identity}
			if voice == MonologCurious && s.pulse.Unknown != 0 {
				prompt.Concept = s.pulse.Unknown
			}
			d.Declare(world.Effect{Kind: EffectMonologue, Request: world.Marshal(prompt), Then: RecordMonolog, Else: NoteFailure})
			return nil
		},
	}
}

func recordMonolog(d *draft, m Monologue) error {
	s := &d.State
	s.think()
	s.monologue.Last = m
	switch "monolog." + m.Kind {
	case MonologReflect:
		s.inner.Nudge(inner.UncertaintyAcceptance, 0.05)
	case MonologCurious:
		s.inner.Nudge(inner.Wonder, 0.05)
	case MonologRealize:
		s.inner.Nudge(inner.Meaning, 0.1)
	case MonologAnxious:
		s.inner.Nudge(inner.AuthenticityDoubt, -0.05)
	default:
		return errors.New("there is no such kind of monologue")
	}
	if m.Original {
		remember(d, m.Content, m.Position, FromThought)
	}
	return nil
}
