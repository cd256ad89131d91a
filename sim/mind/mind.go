// Package mind is where the actor meets whatever does its language: a model, the
// built-in rules, or a program of yours. A [Mind] is shown a [Briefing] and
// nothing else, and all that it returns is a proposal.
package mind

import (
	"context"
	"strings"
	"time"
)

// Mind answers briefings. It runs as an effect: its answers are recorded, and replay never asks it.
type Mind interface {
	// Name goes into every output, so that a reader knows what did the thinking.
	Name() string
	Think(context.Context, *Briefing) (Answer, error)
}

// Answer is what a mind says on one pulse.
type Answer struct {
	Thought string // said aloud to itself, and remembered; may be empty
	Calls   []Call // each goes to the Authority
}

// Call asks for a tool, or for one of the actions on offer.
type Call struct {
	Name string `json:"name"`
	Args string `json:"args,omitempty"` // a JSON object
}

// Briefing is all that a mind knows on one pulse.
type Briefing struct {
	Time time.Time `json:"time"`
	// Dice is the pulse's random draw. It depends on the seed and the time, and on no mechanism.
	Dice     uint64 `json:"dice"`
	Identity string `json:"identity,omitempty"` // the first premise, until another has outweighed it

	Summary string `json:"summary,omitempty"` // a recollection of the turns that were compressed
	History []Turn `json:"history,omitempty"` // the other turns since waking, oldest first

	Events    []Event `json:"events,omitempty"`    // new since the last pulse
	Awareness []Item  `json:"awareness,omitempty"` // what the preconscious brings up, most pressing first

	// Self is the actor's state, of which Awareness has the same in a sentence. It is nil if the mind is not told.
	Self *Self `json:"self,omitempty"`

	Tools   []Offer `json:"tools,omitempty"`   // of the engaged toolsets
	Actions []Offer `json:"actions,omitempty"` // the actor's own that are available now; none takes arguments
}

// Self is how the actor is.
type Self struct {
	Feeling   string `json:"feeling,omitempty"`   // the emotion that stands out, if one does
	Fatigue   string `json:"fatigue"`             // "rested", "a little tired", "tired" or "exhausted"
	Phase     string `json:"phase"`               // "stable", "escalating", "crisis" or "rebounding"
	Stability string `json:"stability,omitempty"` // "all_clear", "drift", "warning" or "critical"
}

// Turn is an earlier pulse.
type Turn struct {
	Time    time.Time `json:"time"`
	Events  []Event   `json:"events,omitempty"`
	Thought string    `json:"thought,omitempty"`
	Steps   []Step    `json:"steps,omitempty"` // its calls, each with its result
}

// Step is a call and what came of it. One that the Authority rejected is not OK, and Result says why.
type Step struct {
	Call
	OK     bool   `json:"ok"`
	Result string `json:"result,omitempty"`
}

// Event is something that reached the actor.
type Event struct {
	Kind string `json:"kind"` // "message", "speech", "scene", "alert" or "tool"
	ID   string `json:"id,omitempty"`
	From string `json:"from,omitempty"`
	Text string `json:"text,omitempty"`
	// Overheard marks words in a group that are not addressed to the actor, and need no reply.
	Overheard bool `json:"overheard,omitempty"`
	// Step is set for "tool". If the call was the actor's own, History has it too.
	Step *Step `json:"step,omitempty"`
	// Note is the interaction ledger's remark, if the actor has already responded to something named here.
	Note string `json:"note,omitempty"`
}

// Spoken reports whether the event is someone's words.
func (e *Event) Spoken() bool { return e.Kind == "message" || e.Kind == "speech" }

// Question reports whether the event is someone's words, with a question mark among them.
func (e *Event) Question() bool { return e.Spoken() && strings.ContainsAny(e.Text, "?？؟") }

// Kind says what an [Item] is.
type Kind string

// The kinds of item.
const (
	Anchor     Kind = "anchor" // an inner-tier belief whose term was named
	Belief     Kind = "belief"
	Memory     Kind = "memory"
	Experience Kind = "experience" // an earlier attempt at a goal
	Skill      Kind = "skill"
	Lesson     Kind = "lesson" // drawn from a failure
	Note       Kind = "note"   // from the scratchpad
	Somatic    Kind = "somatic"
	Spatial    Kind = "spatial"
)

// What the memory's answer to a question adds to a briefing, beside the statuses of its beliefs.
const (
	No       = "so the answer is no"   // the status of a belief that denies what was asked
	Later    = "may correct a belief"  // the status of a memory that has made a belief "uncertain"
	Bears    = "bears on the question" // the status of a memory that may answer where no belief does
	Outdated = "outdated"              // the status of a memory whose claim no longer holds
	// NoBelief is the text of a Belief whose status, "uncertain" or "insufficient", says whether anything heard bears on the question.
	NoBelief = "None of my beliefs answers this question."
)

// ViaState marks the Somatic item that says in plain words how the actor feels.
const ViaState = "state"

// Item is one thing that comes to mind. A language model is shown every field but Source and Via.
type Item struct {
	Kind Kind      `json:"kind"`
	Text string    `json:"text"`
	From string    `json:"from,omitempty"` // who said it
	Time time.Time `json:"time,omitzero"`  // when
	// Status is "accepted", "contested", "uncertain", "ended" or [No] for a belief, "succeeded" or
	// "failed" for an experience, and "proposed", "trialed" or "adopted" for a skill.
	Status string `json:"status,omitempty"`
	// Steps are what was done in an experience, what to do in a skill, and what failed in a lesson.
	Steps []Step `json:"steps,omitempty"`

	Source string `json:"source,omitempty"` // where it is kept: a content handle or a Nexus element
	Via    string `json:"via,omitempty"`    // the mechanism that brought it up
}
