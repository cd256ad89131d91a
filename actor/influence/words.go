package influence

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/orrery/orrery/actor/feeling"
	"github.com/orrery/orrery/actor/inner"
	"github.com/orrery/orrery/actor/mechanism"
	"github.com/orrery/orrery/actor/sentinel"
)

// Self is the actor's state in plain words.
type Self struct {
	Feeling   string // an emotion's name, or ""
	Fatigue   string // "rested", "a little tired", "tired" or "exhausted"
	Phase     string
	Stability string // the Sentinel's severity, or "" without a Sentinel
}

// SelfOf returns what the mind is told of the actor's state, or false if it is told nothing.
func SelfOf(s *mechanism.State) (Self, bool) {
	if p := Slot.Params(s); !p.Enabled || !p.Briefing {
		return Self{}, false
	}
	in := inner.Slot.State(s)
	self := Self{
		Feeling: feeling.Noticed(s, Slot.Params(s).Noticed), Phase: in.Phase.String(),
		Fatigue: [...]string{"rested", "a little tired", "tired", "exhausted"}[min(3, int(4*in.Levels[inner.Fatigue]))],
	}
	if sentinel.Slot.Params(s).Enabled {
		self.Stability = sentinel.Slot.State(s).Severity().String()
	}
	return self, true
}

var words = map[string]string{
	"stable": "my state is steady", "escalating": "my anxiety is building", "crisis": "I am in a crisis of anxiety", "rebounding": "I am recovering from a crisis",
	"all_clear": "all clear",
}

func inWords(name, ifNone string) string {
	if phrase, ok := words[name]; ok {
		return phrase
	} else if name == "" {
		return ifNone
	}
	return name
}

// Tell fills in a template.
func (s Self) Tell(template string) string {
	return strings.NewReplacer(
		"{feeling}", inWords(s.Feeling, "much as usual"), "{fatigue}", s.Fatigue,
		"{phase}", inWords(s.Phase, ""), "{stability}", inWords(s.Stability, "unknown"),
	).Replace(template)
}

var placeholder = regexp.MustCompile(`\{[^{}]*\}`)

// CheckTemplate returns an error if a template has a placeholder that would not be filled in.
func CheckTemplate(template string) error {
	if left := placeholder.FindString(Self{}.Tell(template)); left != "" {
		return fmt.Errorf("influence.template has %s; it may use {feeling}, {fatigue}, {phase} and {stability}", left)
	}
	return nil
}
