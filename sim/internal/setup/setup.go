// Package setup is a resolved scenario: the actor's parameters and rules, the run's own
// settings, its sensors and its tools. A run's manifest stores a [Setup] whole.
package setup

import (
	"cmp"
	"strings"

	"github.com/orrery/orrery/sim/internal/effects/bootstrap"
	"github.com/orrery/orrery/sim/internal/effects/tools"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/actor/influence"
	"github.com/orrery/orrery/actor/mechanism"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/models/chat"
	"github.com/orrery/orrery/internal/params"
	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/sim/internal/effects/lexicon"
)

// Setup is a resolved scenario: all that a run needs beside its events.
type Setup struct {
	Name        string
	Description string
	Fiction     bool // the events are invented, and every output says so
	Seed        uint64
	Settings    Settings
	Rules       actor.Rules
	Sensors     []Sensor
	Premises    []string         // beliefs that the actor starts with
	Reviews     []lexicon.Review `json:",omitempty"`
	tools.Equipment
}

// Settings are the parameters that --set reaches: the actor's, and the run's own.
type Settings struct {
	actor.Params
	Thinker   thinkerSettings    `yaml:"mind"`
	Models    modelSettings      `yaml:"models"`
	Group     groupSettings      `yaml:"group" json:",omitzero"`
	Run       runSettings        `yaml:"run"`
	Import    importSettings     `yaml:"import"`
	Bootstrap bootstrap.Settings `yaml:"bootstrap"`

	Data         string `yaml:"data" doc:"the file of events, or any that orrery import reads; a scenario may list several, relative to itself"`
	Conversation string `yaml:"conversation" doc:"which of a file's conversations to run, by name or by number from 1; if empty, all, or a LoCoMo file's first"`
}

type modelSettings struct {
	Embedder string `yaml:"embedder" default:"minilm" oneof:"minilm,multilingual,hashing" doc:"what embeds text; multilingual reads some fifty languages; hashing needs no model and carries no meaning, for tests"`
	Reader   string `yaml:"reader" default:"auto" oneof:"auto,tinyroberta,none" json:",omitempty" doc:"what finds answers in remembered texts; auto is tinyroberta, or none beside the hashing embedder"`
	Device   string `yaml:"device" default:"cpu" oneof:"cpu,cuda" doc:"where the embedder runs"`
	chat.Settings
}

type groupSettings struct {
	Name string `yaml:"name" doc:"the actor's name in a group, where it then replies only to messages that name it; if that is a speaker's name, it answers as that speaker"`
}

type runSettings struct {
	Tail  float64 `yaml:"tail" default:"0" range:"0,315360000" unit:"s" doc:"how long the actor lives on after the last event"`
	Arrow bool    `yaml:"arrow" default:"false" doc:"write each table as Arrow IPC too"`
}

// Set changes parameters, each given as "path=value". It stops at the first that will not do.
func (s *Setup) Set(assignments ...string) error {
	set := map[string]bool{}
	for _, assignment := range assignments {
		path, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return fault.Errorf("%q sets nothing; write path=value, such as inner.noise=0", assignment)
		}
		if err := params.Set(&s.Settings, strings.TrimSpace(path), value); err != nil {
			return err
		}
		set[strings.TrimSpace(path)] = true
	}
	return s.Settings.Thinker.runHere(set)
}

// Check returns an error if a setup cannot run.
func Check(s *Setup) error {
	if err := influence.CheckTemplate(s.Settings.Influence.Template); err != nil {
		return fault.Errorf("%w", err)
	}
	if err := cmp.Or(params.Check(&s.Settings), s.Settings.Thinker.check()); err != nil {
		return err
	}
	for i := range s.Sensors {
		if err := s.Sensors[i].Check(); err != nil {
			return err
		}
	}
	for i := range s.Reviews {
		if err := s.Reviews[i].Check(); err != nil {
			return err
		}
	}
	if err := s.Settings.CheckEquations(trace.TickColumns()...); err != nil {
		return err
	}
	return actor.CheckRules(s.Rules, s.Settings.Equations.Variables()...)
}

// Config returns the part of a setup that is the actor's own.
func Config(s *Setup) actor.Config {
	return actor.Config{Seed: s.Seed, Params: s.Settings.Params, Rules: s.Rules, Permissions: mechanism.Permissions{Grants: s.Grants, Dropped: s.Dropped}}
}

// MarshalJSON writes each setting under its path.
func (s Settings) MarshalJSON() ([]byte, error) {
	return params.ByPath[Settings]{Values: s}.MarshalJSON()
}

// UnmarshalJSON reads the settings that any build has stored.
func (s *Settings) UnmarshalJSON(data []byte) error {
	var stored params.ByPath[Settings]
	err := stored.UnmarshalJSON(data)
	*s = stored.Values
	return err
}
