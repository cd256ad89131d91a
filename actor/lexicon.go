package actor

import (
	"errors"
	"fmt"
	"slices"

	"github.com/orrery/orrery/actor/internal/lore"
	"github.com/orrery/orrery/sim/world"
)

type lexiconParams struct {
	Enabled  bool    `yaml:"enabled" default:"true" doc:"propose rules for unknown words, and read later text by the approved ones"`
	Approve  float64 `yaml:"approve" default:"0.8" range:"0,1" doc:"confidence above which a rule that someone stated is approved; 1 sends all to review"`
	Reject   float64 `yaml:"reject" default:"0.4" range:"0,1" doc:"confidence below which a rule is rejected; those between wait for review"`
	Conflict string  `yaml:"conflict" default:"ask_user" oneof:"keep_existing,overwrite,ask_user" doc:"what becomes of a rule for a word that has one"`
	Queue    int64   `yaml:"queue" default:"32" range:"0,1000" doc:"most rules that may wait for review; further ones are rejected"`
}

// Sighting is a surface form that the lexicon lacks, or that a text defines.
type Sighting struct {
	Surface uint64 // the handle of the form, in lower case
	Text    uint64
	Defined bool
}

// RuleRequest asks the Host what a surface may mean.
type RuleRequest struct {
	Surface uint64
	Texts   []uint64 // that have it, the latest last
	Time    int64
}

// RuleProposal says that a surface is to be read as something else.
type RuleProposal struct {
	Surface    uint64
	Meaning    uint64 // the handle of the words to read for it
	Confidence float64
	// Stated is set if one of the texts gives that meaning in so many words. The Host checks this, not the proposer.
	Stated bool
	Barred string // why it cannot be a rule, whatever the confidence
	By     string // the model or stand-in
	Time   int64
}

type unknownSurface struct {
	Surface, Text uint64 // where it was first seen
	Asked         bool
}

const maxUnknown = 64

// Lexicon lists the handles of the meanings in force.
func (s *State) Lexicon() (meanings []uint64) {
	for _, row := range s.lexicon.Rows() {
		meanings = append(meanings, row.Value)
	}
	return meanings
}

// LexiconVersion changes whenever the lexicon does. It is zero for an empty one.
func (s *State) LexiconVersion() [4]uint64 { return s.lexicon.Digest() }

// Meaning returns the handle of what a surface is read as, or zero.
func (s *State) Meaning(surface uint64) uint64 { return s.lexicon.Get(lore.Key{surface}) }

// sight collects an unknown surface. A rule is sought when a text defines it, or else once, when it comes up again.
func sight(d *draft, seen Sighting) {
	s := &d.State
	l := &s.learning
	request := RuleRequest{seen.Surface, []uint64{seen.Text}, s.clock.Time}
	same := func(u unknownSurface) bool { return u.Surface == seen.Surface }
	switch at := slices.IndexFunc(l.Unknown, same); {
	case seen.Defined:
	case at < 0:
		l.Unknown = push(l.Unknown, unknownSurface{seen.Surface, seen.Text, false}, maxUnknown)
		return
	case l.Unknown[at].Asked:
		return
	default:
		request.Texts = []uint64{l.Unknown[at].Text, seen.Text}
	}
	l.Unknown = push(without(l.Unknown, same), unknownSurface{seen.Surface, seen.Text, true}, maxUnknown)
	d.Declare(world.Effect{Kind: EffectPropose, Request: world.Marshal(request), Then: LearnRule, Else: NoteFailure})
}

var ruleCodec = world.NewCodec[RuleProposal]()

// lexiconPolicy is the Authority's rule for what the Host proposes to learn (§8.4 and §8.6).
func lexiconPolicy() world.Policy[State] {
	return world.Policy[State]{
		Name: "lexicon", For: world.ByHost,
		Room: func(s *State) int { return int(s.params().Lexicon.Queue) },
		Decide: func(s *State, p world.Proposal) (world.Status, string) {
			if p.Action != LearnRule {
				return world.Approved, ""
			}
			rule, err := ruleCodec.Decode(p.Input)
			if err != nil {
				return world.Rejected, err.Error()
			}
			return s.judge(&rule)
		},
	}
}

func (s *State) judge(rule *RuleProposal) (world.Status, string) {
	p, conflict := &s.params().Lexicon, s.Meaning(rule.Surface) != 0
	switch {
	case rule.Barred != "":
		return world.Rejected, rule.Barred
	case !(rule.Confidence >= p.Reject):
		return world.Rejected, fmt.Sprintf("its confidence of %.2g is below lexicon.reject", rule.Confidence)
	case conflict && p.Conflict == "keep_existing":
		return world.Rejected, "the word has a rule already, which is kept"
	case conflict && p.Conflict == "ask_user":
		return world.Pending, "the word has another rule already"
	case rule.Confidence <= p.Approve:
		return world.Pending, fmt.Sprintf("its confidence of %.2g is not above lexicon.approve", rule.Confidence)
	case !rule.Stated:
		return world.Pending, "no one gave that meaning, and a proposer's confidence alone approves nothing"
	}
	return world.Approved, ""
}

type addRule RuleProposal

func (p addRule) Check(*State) error {
	if p.Surface == 0 || p.Meaning == 0 {
		return errors.New("a rule needs a surface and a meaning")
	}
	return nil
}

func (p addRule) Apply(s *State) {
	s.lexicon.Put(lore.Key{p.Surface}, p.Meaning)
	s.version++
}

func learnRule(d *draft, rule RuleProposal) error {
	d.Patch(addRule(rule))
	return nil
}
