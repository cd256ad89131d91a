package setup

import (
	"fmt"
	"os"
	"time"

	"github.com/orrery/orrery/internal/trust"
	"github.com/orrery/orrery/sim/internal/effects/think"
	"github.com/orrery/orrery/sim/internal/effects/think/program"
	"github.com/orrery/orrery/sim/mind"
)

// thinkerSettings are the parameters under "mind" that are no part of the actor.
type thinkerSettings struct {
	Command       string  `yaml:"command" doc:"a program to be the mind, with its arguments: a list, or words as a shell splits them"`
	Dir           string  `yaml:"dir" doc:"the folder that it runs in; if empty, that of the scenario which names it, or the present one with --set"`
	Timeout       float64 `yaml:"timeout" default:"120" range:"0.01,86400" unit:"s" doc:"how long the program may take over one turn"`
	Briefing      string  `yaml:"briefing" default:"full" oneof:"full,plain" doc:"what the main model is shown; plain is short notes and the message, for small models, whose text is then the reply"`
	ExpectReplies bool    `yaml:"expect_replies" default:"true" doc:"fail a run or a ladder in which the main model leaves questions unanswered and never replies"`
}

func (t *thinkerSettings) check() (err error) {
	if t.Command != "" {
		_, err = program.Split(t.Command)
	}
	return err
}

// runHere has a program that the user has just named run where they are, unless they have named a folder too.
func (t *thinkerSettings) runHere(set map[string]bool) (err error) {
	if set["mind.command"] && !set["mind.dir"] && t.Command != "" {
		t.Dir, err = os.Getwd()
	}
	return err
}

func (t *thinkerSettings) requests() []trust.Request {
	if t.Command == "" {
		return nil
	}
	return []trust.Request{{Setting: "mind.command", Action: fmt.Sprintf("start the program %q in %q as the mind, and show it every environment variable", t.Command, t.Dir)}}
}

// Thinking returns what a setup says of its mind.
func Thinking(s *Setup) think.Config {
	t := &s.Settings.Thinker
	c := think.Config{Command: t.Command, Dir: t.Dir, Timeout: time.Duration(t.Timeout * float64(time.Second)), Plain: t.Briefing == "plain", ExpectReplies: t.ExpectReplies}
	if len(s.Premises) > 0 {
		c.Premise = s.Premises[0]
	}
	return c
}

// MindName names the language mind of a run that is given none of its own.
func (s *Setup) MindName() string {
	if command := s.Settings.Thinker.Command; command != "" {
		return program.Name(command)
	} else if model := &s.Settings.Models.Main; model.Set() {
		return model.Provider + "/" + model.Name
	}
	return mind.Builtin{}.Name()
}
