package actor

import (
	"slices"

	"github.com/orrery/orrery/actor/internal/affect"
	"github.com/orrery/orrery/actor/internal/inner"
	"github.com/orrery/orrery/actor/internal/manifold"
	"github.com/orrery/orrery/actor/internal/num"
	"github.com/orrery/orrery/actor/internal/sentinel"
	"github.com/orrery/orrery/sim/world"
)

type pulseParams struct {
	Enabled     bool    `yaml:"enabled" default:"true" doc:"have pulses; without them only the inner state runs, and no mind is consulted"`
	Cadence     float64 `yaml:"cadence" default:"10" range:"0.01,86400" unit:"s" doc:"time between pulses just after an input"`
	SlowCadence float64 `yaml:"slow_cadence" default:"30" range:"0.01,86400" unit:"s" doc:"time between pulses after a lull"`
	Lull        float64 `yaml:"lull" default:"120" range:"0,86400" unit:"s" doc:"silence after which the slow cadence starts"`
	Timeout     float64 `yaml:"timeout" default:"600" range:"0,2592000" unit:"s" doc:"silence after which the actor goes IDLE"`
	Emergence   float64 `yaml:"emergence" default:"7200" range:"1,31536000" unit:"s" doc:"silence after which an idle actor has one pulse of its own"`
}

// stage is how far the present pulse has come. It is in the World, so a pulse can
// wait for an effect over any number of ticks.
type stage uint8

const (
	between   stage = iota // no pulse is under way
	recalling              // waiting for memory
	recalled               // memory has answered
	grounded               // ready to move attention
	surfaced               // beliefs and memories have come up
	thinking               // the mind's turn
)

type pulseState struct {
	Stage   stage
	Count   uint64 // pulses begun
	Tick    uint64 // of the latest pulse
	Last    int64  // its time
	Roused  int64  // the time of the latest input or alarm
	Emerged bool   // it has had its one pulse of this silence

	Inbox []Percept
	Input Percept // the latest taken from the inbox
	Fresh bool    // this pulse took it
	Heard num.Vec // its emotions, fading pulse by pulse

	Topic, Unknown uint64 // the latest input's most salient concept, and one that it did not know

	Omega, Strain float64 // as the last pulse left them
	Recalls       []Recall
}

// detach gives p slices of its own.
func (p *pulseState) detach() {
	p.Inbox, p.Recalls = slices.Clone(p.Inbox), slices.Clone(p.Recalls)
	p.Input.Concepts = slices.Clone(p.Input.Concepts)
	for i := range p.Inbox {
		p.Inbox[i].Concepts = slices.Clone(p.Inbox[i].Concepts)
	}
}

// Pulsed reports whether this tick is a pulse.
func (s *State) Pulsed() bool { return s.pulse.Count > 0 && s.pulse.Tick == s.clock.Tick }

// Pulsing reports whether a pulse has begun and not ended.
func (s *State) Pulsing() bool { return s.pulse.Stage != between }

func (s *State) cadence() float64 {
	p := &s.params().Pulse
	if float64(s.pulse.Last-s.pulse.Roused)/1e9 >= p.Lull {
		return p.SlowCadence
	}
	return p.Cadence
}

func (s *State) pulseDue() bool {
	p, c := &s.params().Pulse, &s.clock
	switch {
	case len(s.pulse.Inbox) > 0:
		return !s.Pulsed()
	case !p.Enabled || s.Pulsed():
		return false
	case c.Alarmed:
		return true
	case c.Mode == active:
		return c.since(s.pulse.Last) >= s.cadence() && !s.idleDue()
	}
	return !s.pulse.Emerged && c.since(s.pulse.Roused) >= p.Emergence
}

func (s *State) idleDue() bool {
	p := &s.params().Pulse
	return s.clock.Mode == active && (!p.Enabled || s.clock.since(s.pulse.Roused) >= p.Timeout)
}

func goIdle(s *State) { s.clock.Mode = idle }

func at(want stage) func(*State) string {
	return func(s *State) string {
		if s.pulse.Stage != want {
			return "no pulse is at that stage"
		}
		return ""
	}
}

// beginPulse takes the next input, if there is one, and asks memory about it if the actor needs to.
func beginPulse(d *draft, _ []byte) error {
	s := &d.State
	s.think()
	pulse, c := &s.pulse, &s.clock
	pulse.Stage, pulse.Count, pulse.Tick, pulse.Last, pulse.Recalls = grounded, pulse.Count+1, c.Tick, c.Time, nil
	pulse.Fresh, pulse.Heard = len(pulse.Inbox) > 0, pulse.Heard.Times(0.9)
	if pulse.Heard.Dot(pulse.Heard) < 1e-30 {
		pulse.Heard = num.Vec{}
	}
	if pulse.Fresh || c.Alarmed {
		c.Mode, c.Alarmed, pulse.Roused = active, false, c.Time
	}
	pulse.Emerged = c.Mode == idle

	edit := s.space.Beliefs.Edit(pulse.Count)
	edit.Age()
	d.Patch(editField{edit})
	edit = s.space.Memories.Edit(pulse.Count)
	edit.Age()
	d.Patch(editField{edit})

	if !pulse.Fresh {
		return nil
	}
	pulse.Input, pulse.Inbox = pulse.Inbox[0], pulse.Inbox[1:]
	pulse.Heard = pulse.Input.Emotions
	s.attention.Target = s.space.Place(&s.params().Gravity, pulse.Input.Position)
	if s.params().Memory.Enabled && s.nexus > 0 && s.facts().NeedsMemoryRetrieval {
		pulse.Stage = recalling
		d.Declare(world.Effect{Kind: EffectRecall, Request: world.Marshal(s.request(pulse.Input.Content)), Then: ReceiveMemoryContext, Else: MissMemoryContext})
	}
	return nil
}

// endPulse stores the input as a memory, with the state in which it came, and leaves the pulse's emotion in the field.
func endPulse(d *draft, _ []byte) error {
	s, p := &d.State, d.State.params()
	s.think()
	pulse := &s.pulse
	var formed uint64
	if pulse.Fresh {
		formed = pulse.Input.Content
		memory := manifold.Point{
			Kind: manifold.Memory, Key: formed, Content: formed, Tick: s.clock.Tick, Touched: pulse.Count,
			Position: s.attention.Target.Narrow(), Strength: pulse.Input.Origin.importance(), Encoded: s.somatic(),
		}
		memory.Warm(pulse.Count)
		edit := s.space.Memories.Edit(pulse.Count)
		edit.Put(memory)
		d.Patch(editField{edit})
		if p.Memory.Enabled {
			d.Declare(world.Effect{Kind: EffectObserve, Request: world.Marshal(s.request(formed)), Then: ReceiveBeliefs, Else: NoteFailure})
		}
	}
	if p.Affect.Enabled {
		feel(d, formed)
	} else {
		s.attention.Feeling = affect.Feeling{Emotion: affect.Neutral()}
	}
	pulse.Stage, pulse.Omega, pulse.Strain = between, s.sentinel.Omega, s.sentinel.Strain
	var lived Lived
	if pulse.Fresh {
		lived.Inputs = []uint64{formed}
	}
	afterPulse(d, lived)
	return nil
}

// abandonPulse gives up a pulse in which a step failed, so that the next can begin.
func abandonPulse(s *State) {
	s.think()
	s.pulse.Stage = between
}

func (s *State) somatic() sentinel.Somatic {
	r := &s.attention.Readings
	return sentinel.Somatic{
		Entropy: float32(r.Entropy), Divergence: float32(r.Divergence),
		Omega: float32(s.sentinel.Omega), Strain: float32(s.sentinel.Strain),
		Stress:    float32(max(s.inner.Stress(), s.inner[inner.Anxiety])),
		Attention: s.attention.Position.Narrow(),
		Severity:  s.sentinel.Severity(), Firing: s.sentinel.Firing(s.pulse.Fresh),
	}
}

// feel is Helix's affect hook: deposit a packet, sample the field, and nudge Ω.
func feel(d *draft, memory uint64) {
	s, p := &d.State, d.State.params()
	in, a := &s.inner, &s.attention
	body := affect.Body{
		Heard: s.pulse.Heard, Anxiety: in[inner.Anxiety], Stress: in.Stress(), Support: in.Support(),
		Curiosity: in[inner.Curiosity], Boredom: in[inner.Boredom],
		Omega: s.sentinel.Omega, OmegaChange: s.sentinel.Omega - s.pulse.Omega, StrainChange: s.sentinel.Strain - s.pulse.Strain,
		Fatigue: in[inner.Fatigue], Entropy: a.Readings.Entropy, Divergence: a.Readings.Divergence, Temperature: a.Readings.Temperature,
	}
	packet := s.packets.Next(&p.Affect, body.Emotion(), a.Position, memory)
	a.Feeling = s.packets.Sample(&p.Affect, &packet, a.Position)
	d.Patch(depositPacket(packet))
	s.sentinel.Drive(&p.Sentinel, p.Affect.Nudge*a.Feeling.Valence()*a.Feeling.Intensity)
}
