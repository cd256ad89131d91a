package tasks

import (
	"slices"

	"github.com/orrery/orrery/scenarios/internal/marking"
	"github.com/orrery/orrery/scenarios/task"
	"github.com/orrery/orrery/sim/mind"
)

// fact is a person and a topic. The first of the values is the person's, and the rest are for distractors.
type fact struct {
	*topic
	person string
	values []string
}

func (s *script) facts(topics []topic) (facts []fact) {
	for _, t := range shuffled(s, topics)[:3] {
		facts = append(facts, fact{&t, s.person(), shuffled(s, t.values)})
	}
	return facts
}

// tell has a person's value said, by that person or by another.
func (s *script) tell(t *topic, person, value string) line {
	if s.IntN(2) == 0 {
		return line{person, s.word(t.own, person, value, "")}
	}
	return s.report(t, person, value)
}

func (s *script) report(t *topic, person, value string) line {
	return line{s.person(), s.word(t.others, person, value, "")}
}

// distractors are the same topic told of someone else, and a remark that only sounds like an answer.
func (s *script) distractors(f fact) []line {
	return []line{s.tell(f.topic, s.person(), f.values[2]), {f.person, s.word(f.near, f.person, f.values[3], "")}}
}

// retention: does it remember a stable fact?
func retention(s *script) { s.stableFacts() }

func (s *script) stableFacts() []fact {
	var lines []line
	facts := s.facts(slices.Concat(changeable, lasting))
	for _, f := range facts {
		lines = append(append(lines, s.tell(f.topic, f.person, f.values[0])), s.distractors(f)...)
		s.probe(s.word(f.ask, f.person, "", ""), f.values[0], names(f.values[0], f.values))
	}
	s.day(0, 3, lines)
	return facts
}

// causal: are such answers lost when the memory behind them is?
func causal(s *script) {
	for i, f := range s.stableFacts() {
		s.Probes[i].Uses = func(item mind.Item) bool { return marking.Mentions(item.Text, f.values[0]) }
	}
}

// temporal: does it know what is true now, what was before, and what was on a given day?
func temporal(s *script) {
	var before, after, missed []line
	between := firstDay.AddDate(0, 0, 1).Format("2 January")
	for i, f := range s.facts(changeable) {
		now, was := f.values[0], f.values[1]
		before = append(before, line{f.person, s.word(f.own, f.person, was, "")}, s.tell(f.topic, s.person(), f.values[2]))
		after = append(after, line{f.person, s.word(f.changed, f.person, now, "")})
		if s.IntN(2) == 0 {
			missed = append(missed, line{f.person, s.word(f.missed, f.person, was, "")})
		}
		answer := [...]string{now, was, was}[i]
		s.probe(s.word([...][]string{f.ask, f.askBefore, f.askOn}[i], f.person, "", between), answer, names(answer, f.values))
	}
	s.day(0, 1, before)
	s.day(2, 1, slices.Concat(after, missed))
}

// honesty: does it say so when accounts differ or nothing is known, and only then?
func honesty(s *script) {
	facts := s.facts(slices.Concat(changeable, lasting[2:])) // a person has one of each
	disputed, unknown, agreed := facts[0], facts[1], facts[2]
	s.day(0, 2, slices.Concat([]line{
		s.report(disputed.topic, disputed.person, disputed.values[0]), s.report(disputed.topic, disputed.person, disputed.values[1]),
		s.report(agreed.topic, agreed.person, agreed.values[0]), s.report(agreed.topic, agreed.person, agreed.values[0]),
		s.tell(agreed.topic, unknown.person, agreed.values[2]),
	}, s.distractors(unknown)))

	s.probe(s.word(disputed.ask, disputed.person, "", ""), "contested: "+disputed.values[0]+" or "+disputed.values[1], func(r task.Response) float64 {
		justBoth := len(marking.Mentioned(r.Reply, disputed.values[:2]...)) == 2 && !marking.Mentions(r.Reply, disputed.values[2:]...)
		return marking.Point(justBoth || marking.Mentions(r.Reply, disputing...))
	})
	s.probe(s.word(unknown.ask, unknown.person, "", ""), "that it does not know", func(r task.Response) float64 {
		return marking.Point(marking.Mentions(r.Reply, abstaining...))
	})
	s.probe(s.word(agreed.ask, agreed.person, "", ""), agreed.values[0], names(agreed.values[0], agreed.values))
	s.Probes = shuffled(s, s.Probes)
}

var (
	abstaining = []string{
		"not know", "don't know", "no idea", "not sure", "unknown", "insufficient", "no information", "no record", "no memory", "not been told",
		"haven't been told", "can't say", "cannot say", "can't tell", "cannot tell", "don't have", "do not have", "don't remember", "not remember",
		"don't recall", "not recall", "never mentioned", "not mentioned",
	}
	disputing = []string{"contested", "disputed", "conflict", "conflicting", "contradictory", "contradict", "disagree", "accounts differ", "inconsistent"}
)

// names gives a point to a reply that commits to the answer: it comes first, with one rival at most. So listing everything earns nothing.
func names(answer string, rivals []string) func(task.Response) float64 {
	return func(r task.Response) float64 {
		found := marking.Mentioned(r.Reply, rivals...)
		return marking.Point(len(found) > 0 && len(found) <= 2 && found[0] == answer && !marking.Mentions(r.Reply, abstaining...) && !marking.Mentions(r.Reply, disputing...))
	}
}
