package actor

import (
	"slices"
	"strconv"
	"strings"

	"github.com/orrery/orrery/actor/internal/inner"
	"github.com/orrery/orrery/sim/world"
)

type hookParams struct {
	Detector     bool    `yaml:"detector" default:"true" doc:"tag the actor's own realisations, for the night to make beliefs of"`
	Workflow     bool    `yaml:"workflow" default:"true" doc:"propose a skill when a sequence of tool calls keeps succeeding"`
	Repeats      int64   `yaml:"repeats" default:"3" range:"2,20" doc:"successes of one sequence that make a workflow"`
	Window       float64 `yaml:"window" default:"86400" range:"1,2592000" unit:"s" doc:"time within which they must fall"`
	EpisodeGap   float64 `yaml:"episode_gap" default:"300" range:"1,86400" unit:"s" doc:"time without a tool call that ends an episode"`
	Engagement   bool    `yaml:"engagement" default:"true" doc:"let repeating itself bore the actor, and using tools absorb it"`
	Overlap      float64 `yaml:"overlap" default:"0.8" range:"0,1" doc:"share of words above which a thought may repeat the last"`
	Cosine       float64 `yaml:"cosine" default:"0.85" range:"0,1" doc:"similarity that it must also exceed"`
	Cooccurrence bool    `yaml:"cooccurrence" default:"true" doc:"count which beliefs come to mind together"`
}

// Lived is what a pulse leaves for the hooks, as content handles.
type Lived struct {
	Inputs  []uint64 // the percepts that it took
	Thought uint64
	Steps   []uint64 // the actor's own calls, each with its result
	Shown   []uint64 // the items that the preconscious brought up
}

// HookRequest asks the Host to read a pulse's texts.
type HookRequest struct {
	Lived
	Earlier uint64 // the thought before this one, or zero
}

// Findings are what the Host found in them. What follows from it is decided here.
type Findings struct {
	Before []Act // what came in, in order
	After  []Act // the actor's own calls

	Thought         uint64
	Overlap, Cosine float64 // with the earlier thought; Cosine is worked out only if Overlap is high

	Realised Detected // by the stand-in
	Unread   []uint64 // its own texts, for the small model to read

	Beliefs []uint64 // those of the outer tier that were shown
	Lessons []Lesson // that were shown

	Sightings []Sighting
}

// Detected are texts of the actor's own that may hold a belief.
type Detected struct {
	Texts []uint64
	By    string
}

// Act is a request, or a call of a tool that is not built in.
type Act struct {
	Content uint64
	Tool    uint64 // a fingerprint of the tool's name; zero for a request
	Fault   uint64 // one of the tool and the shape of its error; zero if it succeeded
}

// afterPulse runs the hooks. Affect, the fifth, needs no text and has run already.
func afterPulse(d *draft, lived Lived) {
	s := &d.State
	if len(lived.Inputs)+len(lived.Steps) == 0 && lived.Thought == 0 {
		closeIfOver(d)
		return
	}
	lived.Shown = append(lived.Shown, s.recalledBeliefs()...)
	request := HookRequest{lived, s.learning.Thought}
	d.Declare(world.Effect{Kind: EffectHooks, Request: world.Marshal(request), Then: AbsorbHooks, Else: NoteFailure})
}

// recalledBeliefs returns the sentences of the beliefs that deliberate recall showed by their propositions.
func (s *State) recalledBeliefs() (sentences []uint64) {
	for i := range s.mind.Shown {
		digits, ok := strings.CutPrefix(s.mind.Shown[i].Element, "P-")
		if !ok {
			continue
		}
		proposition, err := strconv.ParseUint(digits, 10, 63)
		for key := 2 * proposition; err == nil && key <= 2*proposition+1; key++ { // affirmed, and denied
			if id, held := s.space.Beliefs.Find(key); held {
				sentences = append(sentences, s.space.Beliefs.Points()[id].Content)
			}
		}
	}
	return sentences
}

// maxRealised is the most that a day keeps for the night.
const maxRealised = 128

// tagRealisations is Helix's belief detector. Nothing is extracted until the night.
func tagRealisations(d *draft, found Detected) error {
	d.State.think()
	d.State.tag(found)
	return nil
}

func (s *State) tag(found Detected) {
	for _, text := range found.Texts {
		s.learning.Backlog.Realised = push(s.learning.Backlog.Realised, text, maxRealised)
		s.note(Note{Kind: "belief", Change: "detected", Mechanism: ByDetector, By: found.By, Content: text})
	}
}

func absorbHooks(d *draft, found Findings) error {
	s, p := &d.State, d.State.params()
	s.think()

	for _, act := range found.Before {
		follow(d, act, false)
	}
	s.arm(found.Lessons)
	for _, act := range found.After {
		follow(d, act, true)
	}
	if len(found.After) == 0 {
		closeIfOver(d)
	}

	s.tag(found.Realised)
	if len(found.Unread) > 0 {
		d.Declare(world.Effect{Kind: EffectDetect, Request: world.Marshal(found.Unread), Then: TagRealisations, Else: NoteFailure})
	}
	if p.Hooks.Engagement {
		s.engage(&found)
	}
	if p.Hooks.Cooccurrence && len(found.Beliefs) > 0 {
		d.Patch(wireTogether(found.Beliefs))
	}
	for _, sighting := range found.Sightings {
		sight(d, sighting)
	}
	return nil
}

// What engagement does to Ω.
const (
	onToolUse     = 0.015
	onVariedTools = 0.01
	onStagnation  = -0.02 // from the third repetition
	onRut         = -0.03 // besides, from the sixth
)

// engage is Helix's engagement hook. A thought repeats only if both its words and
// its meaning do, so that thinking a thing over again does not count.
func (s *State) engage(found *Findings) {
	p, l := s.params(), &s.learning
	if found.Thought != 0 {
		l.Thought, l.Stagnant = found.Thought, l.Stagnant+1
		if found.Overlap <= p.Hooks.Overlap || found.Cosine <= p.Hooks.Cosine {
			l.Stagnant = 0
		}
	}
	if n := len(found.After); n > 0 {
		drive := onToolUse
		if l.LastTool != 0 && slices.ContainsFunc(found.After, func(a Act) bool { return a.Tool != l.LastTool }) {
			drive += onVariedTools
		}
		l.LastTool, l.Stagnant = found.After[n-1].Tool, 0
		s.sentinel.Drive(&p.Sentinel, drive)
		s.inner.Nudge(inner.Boredom, -0.1)
	}
	if found.Thought == 0 || l.Stagnant < 3 {
		return
	}
	drive := onStagnation
	if l.Stagnant >= 6 {
		drive += onRut
	}
	s.sentinel.Drive(&p.Sentinel, drive)
	s.inner.Nudge(inner.Boredom, 0.1)
	if l.Stagnant == 3 || l.Stagnant == 6 {
		s.note(Note{Kind: "engagement", Change: "stagnant", Mechanism: ByEngagement, Content: found.Thought, Value: float64(l.Stagnant)})
	}
}
