package actor

import (
	"slices"

	"github.com/orrery/orrery/sim/world"
)

// LearningParams switch and tune all that an actor learns by.
type LearningParams struct {
	Beliefs beliefParams  `yaml:"beliefs"`
	Hooks   hookParams    `yaml:"hooks"`
	Lessons lessonParams  `yaml:"lessons"`
	Dream   dreamParams   `yaml:"dream"`
	Lexicon lexiconParams `yaml:"lexicon"`
}

// The actions by which an actor learns.
const (
	AbsorbHooks     = "absorbHooks"
	TagRealisations = "tagRealisations"
	ReceiveDream    = "receiveDream"
	LearnRule       = "learnRule" // takes a [RuleProposal]
	Bootstrap       = "bootstrap" // takes [Seeds]
	ReceiveOrigin   = "receiveOrigin"
)

// The effects that they declare.
const (
	EffectHooks      = "hooks"            // takes a [HookRequest], and gives [Findings]
	EffectDetect     = "hooks.detect"     // takes the handles of texts, and gives [Detected]
	EffectExperience = "nexus.experience" // takes an [EpisodeRequest], and gives [BeliefNews]
	EffectVerify     = "nexus.verify"     // takes a [Proof], and gives [BeliefNews]
	EffectPropose    = "lexicon.propose"  // takes a [RuleRequest], and gives a [RuleProposal]
	EffectBootstrap  = "nexus.bootstrap"  // takes a [SeedRequest], and gives an [Inheritance]
)

func learningActions() []action {
	return []action{
		{Name: AbsorbHooks, Description: "learn from what the hooks found in a pulse", By: world.ByHost, Reduce: world.Takes(absorbHooks)},
		{Name: TagRealisations, Description: "keep its realisations for the night", By: world.ByHost, Reduce: world.Takes(tagRealisations)},
		{Name: ReceiveDream, Description: "take in the night's work", By: world.ByHost, Reduce: world.Takes(receiveDream)},
		{Name: LearnRule, Description: "add a rule to the lexicon", By: world.ByHost | world.ByHuman, Reduce: world.Takes(learnRule)},
		{Name: Bootstrap, Description: "give the actor its first beliefs and memories", By: world.ByHuman, Guard: withMemory, Reduce: world.Takes(bootstrap)},
		{Name: ReceiveOrigin, Description: "place them in the manifold", By: world.ByHost, Reduce: world.Takes(receiveOrigin)},
	}
}

// The mechanisms that a [Note] or a [BeliefChange] can name.
const (
	ByFormation     = "formation" // claims from what is said
	ByBootstrap     = "bootstrap"
	ByDetector      = "detector"
	ByWorkflow      = "workflow"
	ByEngagement    = "engagement"
	ByEpisodes      = "episodes"
	ByLessons       = "lessons"
	ByExtraction    = "extraction"
	ByConsolidation = "consolidation"
	ByCompounding   = "compounding"
	ByPrecipitation = "precipitation"
	ByAttrition     = "attrition"
	ByMaintenance   = "maintenance"
	ByLexicon       = "lexicon"
)

// Note tells the trace of a step in learning. It changes nothing.
type Note struct {
	Kind, Change string // such as "lesson" and "captured"
	Mechanism    string
	By           string // the model or stand-in that did the language, if any
	Content      uint64 // the handle of what it is about
	Element      string // its id in the Nexus
	Value        float64
	Reason       string // never quotes content
}

// learningState is what the hooks carry from pulse to pulse, and from day to night. Each list is bounded.
type learningState struct {
	Premise uint64 // the handle of the heaviest

	Episode     Episode
	Routines    []routine
	OwnSteps    []uint64 // its latest calls, which are not counted again when their results come in
	Experienced bool     // an episode has been kept

	Thought  uint64 // the latest
	Stagnant uint32 // pulses in a row that repeated it
	LastTool uint64

	Cooling []cooling
	Armed   []armedLesson
	Unknown []unknownSurface

	Backlog   Backlog
	Restless  bool   // a belief has formed or been verified since the last dream
	LastNight uint64 // its tick

	Notes   []Note
	NotedAt uint64 // their tick
}

// detach gives l slices of its own.
func (l *learningState) detach() {
	copied, err := learningCodec.Decode(learningCodec.Append(nil, l))
	if err != nil {
		panic(err) // the codec reads what it wrote
	}
	*l = copied
}

var learningCodec = world.NewCodec[learningState]()

// Params returns a copy of the parameters in force.
func (s *State) Params() *Params { return new(s.config.Params) }

// Notes returns what the hooks noted in this tick.
func (s *State) Notes() []Note {
	if s.learning.NotedAt != s.clock.Tick {
		return nil
	}
	return slices.Clone(s.learning.Notes)
}

func (s *State) note(n Note) {
	s.learning.Notes, s.learning.NotedAt = append(s.Notes(), n), s.clock.Tick
}

// push returns a new list that ends in x, less its oldest if that would make it longer than most.
func push[T any](list []T, x T, most int) []T {
	return append(slices.Clip(list[max(0, len(list)+1-most):]), x)
}

// without returns a list that lacks some members, and leaves the old one as it was.
func without[T any](list []T, drop func(T) bool) []T {
	if !slices.ContainsFunc(list, drop) {
		return list
	}
	return slices.DeleteFunc(slices.Clone(list), drop)
}
