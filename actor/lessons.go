package actor

import (
	"slices"

	"github.com/orrery/orrery/sim/world"
)

type lessonParams struct {
	Enabled  bool    `yaml:"enabled" default:"true" doc:"capture tool failures, for the night to distil into lessons"`
	Cooldown float64 `yaml:"cooldown" default:"21600" range:"0,2592000" unit:"s" doc:"time for which the same failure of a tool is not captured again"`
	Window   float64 `yaml:"window" default:"600" range:"0,86400" unit:"s" doc:"time after a lesson is shown in which its tool's success verifies it"`
}

// Failure is a failed call that waits for the night.
type Failure struct {
	Step    uint64
	Request uint64 // that it was made for, or zero
	Remedy  uint64 // the next call of its episode that succeeded, or zero
}

// Lesson is a belief that is bound to a tool.
type Lesson struct{ Content, Tool uint64 }

// Proof asks the Host to verify a lesson by a call that succeeded.
type Proof struct {
	Request        // of the lesson
	Step    uint64 // the call
}

type cooling struct {
	Fault uint64
	Since int64
}

type armedLesson struct {
	Lesson
	Since int64
}

const maxFailures = 64

func (s *State) takesLessons() bool { return s.params().Lessons.Enabled && s.params().Memory.Enabled }

// arm notes that lessons were shown.
func (s *State) arm(shown []Lesson) {
	l := &s.learning
	for _, lesson := range shown {
		others := without(l.Armed, func(a armedLesson) bool { return a.Lesson == lesson })
		l.Armed = push(others, armedLesson{lesson, s.clock.Time}, maxFailures)
	}
}

// learnFromCall captures a failure, or lets a success verify the lessons that came before it.
func learnFromCall(d *draft, act Act) {
	s, p := &d.State, &d.State.params().Lessons
	l := &s.learning
	if !s.takesLessons() {
		return
	}
	if failed(act) {
		l.Cooling = without(l.Cooling, func(c cooling) bool { return s.clock.since(c.Since) >= p.Cooldown })
		if !slices.ContainsFunc(l.Cooling, func(c cooling) bool { return c.Fault == act.Fault }) {
			l.Cooling = push(l.Cooling, cooling{act.Fault, s.clock.Time}, maxFailures)
			l.Backlog.Failures = push(l.Backlog.Failures, Failure{Step: act.Content, Request: l.Episode.Request}, maxFailures)
			s.note(Note{Kind: "lesson", Change: "captured", Mechanism: ByLessons, Content: act.Content})
		}
		return
	}

	for i, failure := range l.Backlog.Failures {
		if failure.Remedy == 0 && slices.ContainsFunc(l.Episode.Steps, func(a Act) bool { return a.Content == failure.Step }) {
			l.Backlog.Failures = slices.Clone(l.Backlog.Failures)
			l.Backlog.Failures[i].Remedy = act.Content
		}
	}
	l.Armed = without(l.Armed, func(a armedLesson) bool { return s.clock.since(a.Since) > p.Window })
	for _, a := range l.Armed {
		if a.Tool == act.Tool {
			d.Declare(world.Effect{Kind: EffectVerify, Request: world.Marshal(Proof{s.request(a.Content), act.Content}), Then: ReceiveBeliefs, Else: NoteFailure})
		}
	}
	l.Armed = without(l.Armed, func(a armedLesson) bool { return a.Tool == act.Tool })
}
