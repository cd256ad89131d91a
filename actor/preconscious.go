package actor

import (
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/orrery/orrery/actor/internal/manifold"
	"github.com/orrery/orrery/actor/internal/num"
	"github.com/orrery/orrery/sim/world"
)

type preconsciousParams struct {
	Enabled   bool   `yaml:"enabled" default:"true" doc:"bring beliefs, memories and the body's state into each briefing; the scratchpad is shown regardless"`
	Budget    int64  `yaml:"budget" default:"800" range:"0,1000000" unit:"tokens" doc:"the most that it may bring"`
	Recall    string `yaml:"recall" default:"asked" oneof:"asked,always" doc:"which words bring a deliberate recall: questions and requests, or all"`
	Recalled  int64  `yaml:"recalled" default:"5" range:"1,100" doc:"items of each kind that a deliberate recall brings"`
	Blacklist bool   `yaml:"blacklist" default:"true" doc:"keep what has just surfaced from surfacing again for a few turns"`
	Condense  bool   `yaml:"condense" default:"true" doc:"shorten long memories that surface, by the small model if there is one"`
}

// Keyphrases are a cue's separate centres of gravity.
type Keyphrases struct{ Phrases []Remark }

// Stirring is what the preconscious makes its items from.
type Stirring struct {
	Cue
	Params preconsciousParams
	Memory memoryParams
	Stored bool // the Nexus holds something

	Pulled []Recall // the likeliest first
	Barred []uint64 // the blacklist
	Notes  []Memo

	Severity, Firing, Awareness string
	Omega                       float64
}

// Awareness is what the preconscious brings to one turn.
type Awareness struct{ Shown []Shown }

// Shown is one item of a briefing.
type Shown struct {
	Kind, Via, Status string
	Content           uint64 // the handle of the text that was shown
	Source            uint64 // the handle of the text that it stands for, or zero
	Element           string // its id in the Nexus, if it has one
	Condenser         string // what shortened it, if anything did
	Time              int64  // zero if unknown
	Tokens            int64
}

// Use tells the Nexus which of its elements the mind was shown, or used.
type Use struct {
	Time        int64
	Shown, Used []string
}

// The mechanisms of the manifold that bring an item up.
const (
	viaGravity   = "gravity"
	viaAffect    = "affect"
	viaKeyphrase = "keyphrase"
)

// bar is an entry of the rolling blacklist.
type bar struct{ Content, Until uint64 }

// cooldown is how many turns an item stays barred. What was asked for on purpose never is.
func (item *Shown) cooldown() uint64 {
	switch {
	case item.Kind == "anchor":
		return 40
	case item.Via != viaGravity && item.Via != viaAffect && item.Via != viaKeyphrase:
		return 0
	case item.Kind == beliefField:
		return 3
	}
	return 5
}

func (s *State) barred(content uint64) bool {
	return slices.ContainsFunc(s.mind.Barred, func(b bar) bool { return b.Content == content })
}

func (s *State) mayShow(point *manifold.Point) bool {
	return point.Kind != manifold.Centroid && (point.Kind == manifold.Memory || s.params().Memory.Beliefs) && !s.barred(point.Content)
}

func (s *State) pointOf(r *Recall) *manifold.Point {
	if r.Field == memoryField {
		return &s.space.Memories.Points()[r.Point]
	}
	return &s.space.Beliefs.Points()[r.Point]
}

// pulledAt returns the beliefs and memories that pull hardest at a keyphrase, strongest first.
func (s *State) pulledAt(phrase *Remark) []Recall {
	g := &s.params().Gravity
	centre := s.space.Place(g, phrase.Position)
	memories, beliefs := g.Memories, g.Beliefs
	pulled := make([]Recall, 0, memories+beliefs)
	for _, pull := range s.space.Strongest(g, centre) {
		left, field := &beliefs, beliefField
		if pull.Point.Kind == manifold.Memory {
			left, field = &memories, memoryField
		}
		if *left > 0 && s.mayShow(pull.Point) {
			*left--
			offset := num.Widen(pull.Point.Position).Minus(centre)
			distance := math.Sqrt(offset.Dot(offset)) * s.space.Expansion(g)
			pulled = append(pulled, Recall{viaKeyphrase, field, pull.ID, pull.Point.Content, pull.Score, distance, pull.Point.Mass(), pull.Point.Temperature(s.pulse.Count)})
		}
	}
	return pulled
}

// receiveKeyphrases asks the field at each phrase apart, since their average may
// lie near none of them. Each centre then gives its best before any gives its second.
func receiveKeyphrases(d *draft, keyphrases Keyphrases) error {
	s, p := &d.State, d.State.params()
	s.think()
	m := &s.mind
	m.Barred = slices.DeleteFunc(slices.Clone(m.Barred), func(b bar) bool { return b.Until < m.Turns })

	var centres [][]Recall
	for i := range keyphrases.Phrases {
		if err := checkPosition(keyphrases.Phrases[i].Position); err != nil {
			return err
		}
		centres = append(centres, s.pulledAt(&keyphrases.Phrases[i]))
	}
	centres = append(centres, slices.DeleteFunc(slices.Clone(s.pulse.Recalls), func(r Recall) bool {
		return r.Via != viaGravity && r.Via != viaAffect || !p.Gravity.Enabled || !s.mayShow(s.pointOf(&r))
	}))
	ranks := int(p.Gravity.Memories+p.Gravity.Beliefs) + 1
	m.Pulled = slices.Grow(slices.Clip(m.Pulled), ranks*len(centres))
	for rank := range ranks {
		for _, pulled := range centres {
			if rank < len(pulled) && !slices.ContainsFunc(m.Pulled, func(r Recall) bool { return r.Content == pulled[rank].Content }) {
				m.Pulled = append(m.Pulled, pulled[rank])
			}
		}
	}

	stirring := Stirring{
		Cue: m.Cue, Params: p.Preconscious, Memory: p.Memory, Stored: s.nexus > 0, Pulled: m.Pulled, Notes: m.Notes,
		Severity: s.sentinel.Severity().String(), Firing: s.sentinel.Firing(s.pulse.Fresh).String(), Omega: s.sentinel.Omega,
	}
	if p.Gravity.Enabled {
		stirring.Awareness = s.attention.Readings.Awareness(s.attention.Speed())
	}
	stirring.Barred = make([]uint64, len(m.Barred))
	for i, b := range m.Barred {
		stirring.Barred[i] = b.Content
	}
	s.pulse.Stage = briefing
	d.Declare(world.Effect{Kind: EffectBrief, Request: world.Marshal(stirring), Then: ReceiveAwareness, Else: MissAwareness})
	return nil
}

// noteUse is the governed record of what a briefing held: assembling one changes
// nothing. It bars those items for a while, warms the points that a keyphrase
// brought, and tells the Nexus, where use keeps a belief from fading.
func noteUse(d *draft, _ []byte) error {
	s, p := &d.State, d.State.params()
	s.think()
	m := &s.mind
	if len(m.Steps) < len(m.Answer.Calls) {
		return errors.New("a call is still waiting")
	}
	s.pulse.Stage = acted
	var used []string
	pulled := make([]Recall, 0, len(m.Pulled))
	m.Barred, m.Untold = slices.Grow(slices.Clip(m.Barred), len(m.Shown)), slices.Clip(m.Untold)
	for i, item := range m.Shown {
		if turns := item.cooldown(); turns > 0 && p.Preconscious.Blacklist {
			m.Barred = append(m.Barred, bar{item.Source, m.Turns + turns})
		}
		at := slices.IndexFunc(m.Pulled, func(r Recall) bool { return r.Content == item.Source })
		if at >= 0 && item.Via == viaKeyphrase && !slices.ContainsFunc(s.pulse.Recalls, func(r Recall) bool { return r.Content == item.Source }) {
			pulled = append(pulled, m.Pulled[at])
		}
		if item.Element == "" && at >= 0 && m.Pulled[at].Field == beliefField {
			item.Element = assertionID(s.pointOf(&m.Pulled[at]).Assertion)
		}
		switch {
		case item.Element == "":
		case slices.Contains(m.Answer.Used, uint32(i)):
			used = append(used, item.Element)
		case !slices.Contains(m.Untold, item.Element):
			m.Untold = append(m.Untold, item.Element)
		}
	}
	s.pulse.Recalls = slices.Concat(s.pulse.Recalls, pulled)
	if s.pulse.Fresh && len(pulled) > 0 {
		warm(d, pulled)
	}
	if tellUse(d, Use{Used: used}); len(m.Untold) >= mostUntold {
		tellShown(d)
	}
	return nil
}

// mostUntold is how many shown elements are gathered for one commit. Being shown changes no strength, so that news can wait.
const mostUntold = 64

// tellShown tells the Nexus what has been shown, and not used, since it was last told. The draft must have its own cognition.
func tellShown(d *draft) {
	tellUse(d, Use{Shown: d.State.mind.Untold})
	d.State.mind.Untold = nil
}

func tellUse(d *draft, use Use) {
	if use.Time = d.State.clock.Time; d.State.params().Memory.Enabled && len(use.Shown)+len(use.Used) > 0 {
		d.Declare(world.Effect{Kind: EffectNoteUse, Request: world.Marshal(use), Then: ReceiveBeliefs, Else: NoteFailure})
	}
}

func assertionID(number uint64) string {
	if number == 0 {
		return ""
	}
	return "A-" + strconv.FormatUint(number, 10)
}
