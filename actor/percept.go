package actor

import (
	"errors"
	"math"
	"slices"

	"github.com/orrery/orrery/actor/internal/inner"
	"github.com/orrery/orrery/actor/internal/num"
	"github.com/orrery/orrery/actor/internal/sentinel"
	"github.com/orrery/orrery/sim/world"
)

// Origin is where a percept's text came from.
type Origin uint8

// The origins.
const (
	FromWords Origin = iota // a message, or speech
	FromScene
	FromTool
	FromFailedTool
	FromThought // the actor's own, or its journal
)

// importance is Helix's weight for a memory of each origin.
func (o Origin) importance() float32 { return [...]float32{0.75, 0.6, 0.45, 0.45, 0.5}[o] }

// Percept is what the Host makes of a text, and all that the actor learns of it.
type Percept struct {
	Content         uint64
	Origin          Origin
	Position        [8]float32 // its embedding, projected
	Emotions        [8]float64 // in Plutchik's order, each from 0 to 1
	Stress, Support float64
	Question        bool
	Concepts        []uint64 // the handles of its key words, without repeats

	Own   bool     // it is the result of the actor's own call
	ID    uint64   // the ledger's handle for its id, or zero
	Named []uint64 // and for the ids in its text
}

func (p *Percept) check() error {
	for _, x := range append(p.Emotions[:], p.Stress, p.Support) {
		if !(x >= 0 && x <= 1) {
			return errors.New("a percept's readings must lie from 0 to 1")
		}
	}
	if p.Origin > FromFailedTool || p.Content == 0 {
		return errors.New("a percept needs a known origin and a handle")
	}
	return checkPosition(p.Position)
}

func checkPosition(position [8]float32) error {
	for _, x := range position {
		if !(math.Abs(float64(x)) <= 2) {
			return errors.New("a percept's position must come from a unit vector")
		}
	}
	return nil
}

func receiveMessage(d *draft, content uint64) error {
	d.State.clock.LastEvent = d.State.clock.Time
	d.Declare(world.Effect{Kind: EffectPerceive, Request: world.Marshal(d.State.request(content)), Then: AbsorbPercept, Else: NoteFailure})
	return nil
}

// absorbPercept lets a text move the inner state at once, and queues it for a pulse.
func absorbPercept(d *draft, percept Percept) error {
	if err := percept.check(); err != nil {
		return err
	}
	s, p := &d.State, d.State.params()
	s.think()
	if p.Pulse.Enabled {
		s.pulse.Inbox = append(slices.Clip(s.pulse.Inbox), percept)
	}

	in := &s.inner
	in.Nudge(inner.TopicDraw, 0.4)
	in.Nudge(inner.Boredom, -0.3)
	if percept.Question {
		in.Nudge(inner.RetrievalUrge, 0.6)
	}
	switch percept.Origin {
	case FromWords:
		in.Hear(&p.Inner, percept.Stress, percept.Support)
		in.Nudge(inner.Connection, num.Mul(0.1, percept.Support-percept.Stress))
		hostility := num.Mul(percept.Stress, percept.Stress)
		s.sentinel.Drive(&p.Sentinel, num.Mul(sentinel.OnMessage, 1-percept.Stress)+num.Mul(sentinel.OnHostility, hostility))
	case FromScene:
		// What is seen can alarm or comfort, but a plain scene takes nothing away from what was said.
		in.Hear(&p.Inner, max(percept.Stress, in[inner.HeardStress]), max(percept.Support, in[inner.HeardSupport]))
	case FromTool:
		s.sentinel.Drive(&p.Sentinel, sentinel.OnToolSuccess)
		s.sentinel.Trouble(&p.Sentinel, false)
	case FromFailedTool:
		s.sentinel.Drive(&p.Sentinel, sentinel.OnToolFailure)
		s.sentinel.Trouble(&p.Sentinel, true)
	}
	if p.Pheromones.Enabled && len(percept.Concepts) > 0 {
		mention(d, percept.Concepts)
	}
	return nil
}

// The saliences below which a concept is unknown, and from which it is on the actor's mind.
const (
	unknownSalience   = 0.05
	activatedSalience = 0.5
)

// mention logs a text's concepts. Those already salient prompt recall; the unknown ones, curiosity.
func mention(d *draft, concepts []uint64) {
	s, p := &d.State, &d.State.params().Pheromones
	var activated, unknown, most float64
	log := make(logMentions, len(concepts))
	s.pulse.Topic, s.pulse.Unknown = 0, 0
	for i, concept := range concepts {
		trail := s.trails.Get(concept)
		salience := trail.Salience(p, s.clock.Time)
		if salience < unknownSalience {
			if unknown++; s.pulse.Unknown == 0 {
				s.pulse.Unknown = concept
			}
		} else if salience >= activatedSalience {
			activated++
		}
		if s.pulse.Topic == 0 || salience > most {
			s.pulse.Topic, most = concept, salience
		}
		log[i] = trail.Mentioned(p, s.clock.Time)
	}
	d.Patch(log)

	n := float64(len(concepts))
	s.inner[inner.ActivatedConcepts] = activated / n
	s.inner.Nudge(inner.RetrievalUrge, 0.5*activated/n)
	s.inner.Nudge(inner.Curiosity, 0.08*unknown/n*(1-s.inner[inner.Anxiety]))
	s.inner.Nudge(inner.Wonder, 0.04*unknown/n)
}
