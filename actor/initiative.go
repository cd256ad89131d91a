package actor

import (
	"github.com/orrery/orrery/actor/internal/inner"
)

// What the actor may do of its own accord (§6.6, §7.3, §7.6), and when.

const highCuriosity = 0.55

func unless(holds bool, reason string) string {
	if holds {
		return ""
	}
	return reason
}

func canExploreCuriosity(s *State) string {
	if s.pulse.Unknown == 0 {
		return "no unknown concept"
	}
	return unless(s.inner[inner.Curiosity] > highCuriosity, "not curious enough")
}

func exploreCuriosity(s *State) {
	s.think()
	s.pulse.Topic, s.pulse.Unknown = s.pulse.Unknown, 0
	s.inner.Nudge(inner.Curiosity, -0.02)
	s.inner.Nudge(inner.Wonder, 0.05)
}

func canExplore(s *State) string {
	if s.pulse.Topic == 0 {
		return "no topic on its mind"
	}
	return unless(s.facts().ReadyForDepth, "not ready for depth")
}

func explore(s *State) {
	s.inner.Nudge(inner.TopicDraw, 0.2)
	s.inner.Nudge(inner.RetrievalUrge, 0.2)
	s.inner.Nudge(inner.Curiosity, -0.04)
}

func canSeekComfort(s *State) string {
	return unless(s.inner[inner.Anxiety] > 0.3, "not anxious")
}

// seekComfort eases the wish for company. Anxiety itself falls only if someone answers.
func seekComfort(s *State) {
	s.inner.Nudge(inner.SocialDesire, -0.3)
	s.inner.Nudge(inner.PerformanceDesire, -0.1)
}

func rest(s *State) {
	s.inner.Nudge(inner.Fatigue, -0.01)
	s.inner.Nudge(inner.Boredom, -0.3)
}

func canRecover(s *State) string {
	if !s.inner.InCrisis(&s.params().Inner) {
		return "not in crisis"
	}
	return unless(s.inner.Support() >= inner.Supported, "it has no support to lean on")
}

func attemptCrisisRecovery(s *State) {
	s.inner.Nudge(inner.Anxiety, -0.05*s.inner.Support())
	s.inner.Nudge(inner.UncertaintyAcceptance, 0.03)
}

func canRecognizeMeaning(s *State) string {
	if !s.Pulsed() || !s.pulse.Fresh || s.pulse.Input.Support < 0.6 {
		return "nothing kind has just been said"
	}
	return unless(s.facts().CanBeHonest && s.inner[inner.Connection] > 0.5, "too little connection or candour")
}

func recognizeMeaningfulMoment(s *State) {
	s.inner.Nudge(inner.Meaning, 0.1)
	s.inner.Nudge(inner.ContinuityLonging, 0.05)
	s.inner.Nudge(inner.Wonder, 0.05)
}
