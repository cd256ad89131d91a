package sim

import (
	"context"
	"encoding/json"
	"math"
	"strings"
	"time"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/internal/models/chat"
	"github.com/orrery/orrery/nexus"
	"github.com/orrery/orrery/sim/internal/content"
	"github.com/orrery/orrery/sim/internal/dream"
	"github.com/orrery/orrery/sim/internal/lexicon"
	"github.com/orrery/orrery/sim/world"
)

// learning does the effects by which an actor learns. All that it keeps is a
// cache of the World and the content store, so a fork's or a resumed run's starts empty.
type learning struct {
	host   *host
	engine *Engine

	index beliefIndex

	lexicon        lexicon.Lexicon
	lexiconVersion [4]uint64
}

// learn gives an engine's host the effects of learning.
func (e *Engine) learn() {
	l := &e.host.learning
	l.host, l.engine = e.host, e
	for kind, handler := range (world.Host{
		actor.EffectHooks:      world.Handles(l.hooks),
		actor.EffectDetect:     world.Handles(l.detect),
		actor.EffectExperience: world.Handles(l.experience),
		actor.EffectVerify:     world.Handles(l.verify),
		actor.EffectMaintain:   world.Handles(l.night),
		actor.EffectPropose:    world.Handles(l.propose),
		actor.EffectBootstrap:  world.Handles(l.bootstrap),
	}) {
		e.host.handlers[kind] = handler
	}
}

func (l *learning) state() *actor.State { return l.engine.State() }

func (l *learning) params() *actor.Params { return l.state().Params() }

func (l *learning) tuning() nexus.Tuning {
	p := l.params()
	t := nexus.Tuning{HalfLife: p.Beliefs.HalfLife, NoSkills: !p.Memory.Skills}
	if !p.Beliefs.Attrition {
		t.HalfLife = math.Inf(1)
	}
	return t
}

// handlerName says what does one of learning's effects, or "" if the Nexus does.
func (l *learning) handlerName(kind string) string {
	switch kind {
	case actor.EffectHooks:
		return dream.StandIn
	case actor.EffectDetect:
		return l.host.modelName(chat.Small)
	case actor.EffectPropose:
		return l.languageName(chat.Auxiliary)
	}
	return ""
}

func (l *learning) languageName(role chat.Role) string {
	if l.host.hasModel(role) {
		return l.host.modelName(role)
	}
	return dream.StandIn
}

// model returns a role's model, or the stand-in if it has none. After asking it, read no state.
func (l *learning) model(ctx context.Context, role chat.Role) dream.Model {
	if !l.host.hasModel(role) {
		return dream.Model{}
	}
	return dream.Model{Name: l.host.modelName(role), Ask: func(system, user, schema string, sources []uint64) (string, error) {
		request := chat.Prompt(system, user)
		request.Schema, request.MaxTokens = schema, 1024
		reply, err := l.host.ask(ctx, role, request, sources...)
		return reply.Text, err
	}}
}

// label is what is kept with the sentence of a belief that is held as worded, as its item's Args.
type label struct {
	Category  actor.Category `json:"category"`
	Mechanism string         `json:"mechanism"`
	Term      string         `json:"term,omitempty"`
	Tool      string         `json:"tool,omitempty"`
	Fault     string         `json:"fault,omitempty"`
	Request   uint64         `json:"request,omitempty"` // that a lesson's call was made for
}

func (b label) String() string {
	data, _ := json.Marshal(b) // strings and numbers
	return string(data)
}

// labelOf is empty for a claim's sentence, and for what has been erased.
func labelOf(item *content.Item) (b label) {
	_ = json.Unmarshal([]byte(item.Args), &b) // as above
	return b
}

// ownBelief is a stored sentence as the Nexus takes it.
func ownBelief(handle uint64, text string, b label, vector []float32, at time.Time) nexus.Belief {
	return nexus.Belief{
		Observation: nexus.Observation{Key: keyOf(handle), From: self, Text: text, Time: at, Vector: vector, Sources: []string{}},
		Category:    b.Category.String(), Term: b.Term, Tool: b.Tool,
	}
}

// heldChange is the news of a sentence that the Nexus now holds.
func heldChange(receipt *nexus.Receipt, b label) actor.BeliefChange {
	claim, handle := &receipt.Claims[0], handleOf(receipt.Key)
	return actor.BeliefChange{
		Change: novelties[claim.Novelty], Status: string(claim.Status), Confidence: claim.Confidence, Strength: nexus.FirstStrength,
		Proposition: elementNumber(claim.Proposition), Assertion: elementNumber(claim.Assertion), Evidence: elementNumber(receipt.Evidence),
		Content: handle, Source: handle, Category: b.Category, Mechanism: b.Mechanism,
	}
}

// sourcesOf names some items as the Nexus may know them: a belief by its assertion, and a text by its key.
func (l *learning) sourcesOf(handles ...uint64) []string {
	names := []string{}
	for _, handle := range handles {
		if held, ok := l.held(handle); ok {
			names = append(names, elementID("A", held.Assertion))
		}
		if handle != 0 {
			names = append(names, keyOf(handle))
		}
	}
	return names
}

// vectorOf returns the vector of a text that has been read, or nil.
func (l *learning) vectorOf(handle uint64) ([]float32, error) {
	reading, err := l.host.contents.Get(l.host.contents.ReadingOf(handle))
	return reading.Vector, err
}

func isCall(item *content.Item) bool {
	origin := actor.Origin(item.Origin)
	return origin == actor.FromTool || origin == actor.FromFailedTool
}

// callText is a call without its result.
func callText(item *content.Item) string {
	return strings.TrimSpace(item.From + " " + strings.TrimSuffix(item.Args, "{}"))
}

func timeOf(nanoseconds int64) time.Time { return time.Unix(0, nanoseconds).UTC() }
