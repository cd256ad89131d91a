package actor

import (
	"slices"

	"github.com/orrery/orrery/actor/internal/affect"
	"github.com/orrery/orrery/actor/internal/inner"
	"github.com/orrery/orrery/actor/internal/num"
	"github.com/orrery/orrery/actor/internal/sentinel"
	"github.com/orrery/orrery/sim/world"
)

type pulseParams struct {
	Enabled     bool    `yaml:"enabled" default:"true" doc:"have pulses; without them only the inner state runs, and no mind is consulted"`
	Cadence     float64 `yaml:"cadence" default:"10" range:"0.01,86400" unit:"s" doc:"time between pulses just after an input"`
	Results     float64 `yaml:"results" default:"1" range:"0.001,86400" unit:"s" doc:"time from a pulse to the next when that has its tools' results to show"`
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
	thinking               // ready for the mind's turn, or to end

	priming     // waiting for keyphrases
	briefing    // for the preconscious
	asking      // for the mind
	acting      // its calls go to the Authority, one by one
	calling     // waiting for a tool
	acted       // ready to end the turn
	keeping     // waiting for the context to take it
	crowded     // the pulse has ended, and the context must be compressed
	compressing // waiting for that
)

type pulseState struct {
	Stage   stage
	Count   uint64 // pulses begun
	Tick    uint64 // of the latest pulse
	Last    int64  // its time
	Roused  int64  // the time of the latest input or alarm
	Emerged bool   // it has had its one pulse of this silence

	Inbox []Percept
	Taken []Percept // from the inbox, by the pulse that is under way
	Input Percept   // the latest of those
	Fresh bool      // this pulse took it
	Heard num.Vec   // its emotions, fading pulse by pulse

	Topic, Unknown uint64 // the latest input's most salient concept, and one that it did not know

	Omega, Strain float64 // as the last pulse left them
	Recalls       []Recall
}

// detach gives p slices of its own.
func (p *pulseState) detach() {
	codec := world.NewCodec[pulseState]()
	*p, _ = codec.Decode(codec.Append(nil, p)) // the codec reads what it wrote
}

const emergence = "EMERGENCE"

// PulseState is Helix's name for what the actor is doing: "DORMANT" asleep, "QUIET"
// awake with no pulses, "ACTIVE", or "EMERGENCE" in a pulse that it has of its own accord.
func (s *State) PulseState() string {
	switch {
	case s.clock.Mode == asleep:
		return "DORMANT"
	case s.clock.Mode == active:
		return "ACTIVE"
	case s.Pulsed() || s.Pulsing():
		return emergence
	}
	return "QUIET"
}

// awaited reports whether something waits for the next pulse.
func (s *State) awaited() bool { return len(s.pulse.Inbox) > 0 || len(s.mind.News) > 0 }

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
	case slices.ContainsFunc(s.pulse.Inbox, fromOutside):
		return !s.Pulsed()
	case s.awaited():
		return !s.Pulsed() && c.since(s.pulse.Last) >= min(p.Cadence, p.Results)
	case !p.Enabled || s.Pulsed():
		return false
	case c.Alarmed || s.reminderDue():
		return true
	case c.Mode == active:
		return c.since(s.pulse.Last) >= s.cadence() && !s.idleDue()
	}
	return !s.pulse.Emerged && c.since(s.pulse.Roused) >= p.Emergence
}

func fromOutside(p Percept) bool { return !p.Own }

func (s *State) idleDue() bool {
	p := &s.params().Pulse
	return s.clock.Mode == active && !s.awaited() && (!p.Enabled || s.clock.since(s.pulse.Roused) >= p.Timeout)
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

// beginPulse drains the inbox, and asks memory about the latest input if the actor needs to.
func beginPulse(d *draft, _ []byte) error {
	s := &d.State
	s.think()
	pulse, c := &s.pulse, &s.clock
	pulse.Stage, pulse.Count, pulse.Tick, pulse.Last, pulse.Recalls = grounded, pulse.Count+1, c.Tick, c.Time, nil
	pulse.Fresh, pulse.Heard = len(pulse.Inbox) > 0, pulse.Heard.Times(0.9)
	if pulse.Heard.Dot(pulse.Heard) < 1e-30 {
		pulse.Heard = num.Vec{}
	}
	s.mind.Alarm = c.Alarmed
	// The results of its own calls do not rouse it, or a restless mind would never be idle.
	if slices.ContainsFunc(pulse.Inbox, fromOutside) || c.Alarmed {
		c.Mode, c.Alarmed, pulse.Roused = active, false, c.Time
	}
	pulse.Emerged = c.Mode == idle && (pulse.Emerged || c.since(pulse.Roused) >= s.params().Pulse.Emergence)
	if !s.params().Mind.Enabled {
		s.mind.News = nil
	}

	edit := s.space.Beliefs.Edit(pulse.Count)
	edit.Age()
	d.Patch(editField{edit})
	edit = s.space.Memories.Edit(pulse.Count)
	edit.Age()
	d.Patch(editField{edit})

	if !pulse.Fresh {
		return nil
	}
	pulse.Taken, pulse.Input, pulse.Inbox = pulse.Inbox, pulse.Inbox[len(pulse.Inbox)-1], nil
	for i := range pulse.Taken {
		if !pulse.Taken[i].Own {
			s.hear(&pulse.Taken[i])
		}
	}
	pulse.Heard = pulse.Input.Emotions
	s.attention.Target = s.space.Place(&s.params().Gravity, pulse.Input.Position)
	if s.params().Memory.Enabled && s.nexus > 0 && s.facts().NeedsMemoryRetrieval {
		pulse.Stage = recalling
		d.Declare(world.Effect{Kind: EffectRecall, Request: world.Marshal(s.request(pulse.Input.Content)), Then: ReceiveMemoryContext, Else: MissMemoryContext})
	}
	return nil
}

// endPulse stores the inputs as memories, runs the hooks, and sees whether the context has grown too long.
func endPulse(d *draft, _ []byte) error {
	s, p := &d.State, d.State.params()
	s.think()
	pulse := &s.pulse
	var formed uint64
	for i := range pulse.Taken {
		formed = pulse.Taken[i].Content
		remember(d, formed, pulse.Taken[i].Position, pulse.Taken[i].Origin)
	}
	if p.Affect.Enabled {
		feel(d, formed)
	} else {
		s.attention.Feeling = affect.Feeling{Emotion: affect.Neutral()}
	}
	pulse.Stage, pulse.Omega, pulse.Strain = between, s.sentinel.Omega, s.sentinel.Strain
	afterPulse(d, s.lived())
	if s.mind.Taken == pulse.Count && s.compressionDue() != "" {
		pulse.Stage = crowded
	}
	s.letGo()
	return nil
}

func (s *State) lived() Lived {
	lived := Lived{Thought: s.mind.Answer.Thought.Content}
	for i := range s.pulse.Taken {
		if input := &s.pulse.Taken[i]; !input.Own {
			lived.Inputs = append(lived.Inputs, input.Content)
		}
	}
	for i, step := range s.mind.Steps {
		if step.Result != 0 && !s.mind.Answer.Calls[i].Action {
			lived.Steps = append(lived.Steps, step.Result)
		}
	}
	for i := range s.mind.Shown {
		if source := s.mind.Shown[i].Source; source != 0 {
			lived.Shown = append(lived.Shown, source)
		}
	}
	return lived
}

// abandonPulse gives up a pulse in which a step failed, so that the next can begin.
func abandonPulse(s *State) {
	s.think()
	s.pulse.Stage = between
	s.letGo()
}

// letGo drops what only a pulse under way needs, so that later ticks do not hash it.
func (s *State) letGo() {
	m := &s.mind
	s.pulse.Taken, m.Cue, m.Pulled, m.Shown, m.Answer, m.Steps = nil, Cue{}, nil, nil, Answer{}, nil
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
