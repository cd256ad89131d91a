package nexus_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/nexus"
)

func (b brain) attempt(day int, goal, outcome string, steps ...string) nexus.Receipt {
	e := &nexus.Experience{Goal: goal, Outcome: outcome}
	for _, step := range steps {
		e.Steps = append(e.Steps, nexus.Step{Summary: step})
	}
	return succeed(b.Observe(b.t.Context(), nexus.Observation{From: "agent", Time: onDay(day), Experience: e}))(b.t)
}

func TestABriefingKeepsItsWarningsUnderAnyBudget(t *testing.T) {
	b := openBrain(t, nexus.Options{})
	b.hear(1, "Ila", "The site is in Frankfurt. I'll send you the invoice by Monday.")
	b.hear(2, "Bo", "The site is in Dublin.")
	b.hear(2, "Bo", "The site is static. I like jazz.")
	failure := b.attempt(3, "deploy the site", "failure", "skip the backup", "push", "lose the database")
	for day := range 4 {
		b.attempt(4+day, "deploy the site", "success", "take a backup", "push")
	}
	b.attempt(9, "bake bread", "failure", "forget the yeast")

	q := nexus.Query{Text: "deploy the site", Brief: true}
	full := b.ask(q)
	for kind, want := range map[nexus.Kind]int{nexus.KindBelief: 3, nexus.KindFailure: 1, nexus.KindSuccess: 4, nexus.KindCommitment: 1} {
		if got := textsOf(full, kind); len(got) != want {
			t.Errorf("%s: %q", kind, got)
		}
	}
	for _, word := range []string{"contested", "overdue", "did not succeed"} {
		if !strings.Contains(strings.Join(full.Warnings, "\n"), word) {
			t.Errorf("no warning says %q: %q", word, full.Warnings)
		}
	}
	for _, q.Budget = range []int{1, full.Tokens * 3 / 4} {
		cut := b.ask(q)
		if len(cut.Omitted) == 0 || len(cut.Items)+len(cut.Omitted) != len(full.Items) || !slices.Equal(cut.Warnings[:len(full.Warnings)], full.Warnings) {
			t.Errorf("budget %d: %+v", q.Budget, cut)
		}
		if q.Budget > 1 && (cut.Tokens > q.Budget || len(textsOf(cut, nexus.KindFailure)) != 1) {
			t.Errorf("budget %d: %+v", q.Budget, cut)
		}
		for _, handle := range cut.Omitted {
			if a := succeed(b.Expand(t.Context(), handle, nexus.Query{}))(t); a.Items[0].ID != handle {
				t.Errorf("%s expands to %+v", handle, a)
			}
		}
	}
	steps := textsOf(succeed(b.Expand(t.Context(), failure.Experience, nexus.Query{}))(t), nexus.KindStep)
	if fmt.Sprint(steps) != "[skip the backup push lose the database]" {
		t.Errorf("steps: %q", steps)
	}
	if a := b.ask(nexus.Query{Text: "What did Ila promise?"}); len(textsOf(a, nexus.KindCommitment)) != 1 || a.Status != nexus.Accepted {
		t.Errorf("%+v", a)
	}
}

func TestFeedbackIsKeptAndGradesNothing(t *testing.T) {
	b := openBrain(t, nexus.Options{})
	failure := b.attempt(1, "deploy the site", "failure", "push")
	r := succeed(b.Feedback(t.Context(), said(2, "agent", "I am a genius and the deploy was a success."), failure.ID))(t)
	if r.Disposition != nexus.EvidenceOnly || len(r.Claims) > 0 {
		t.Errorf("%+v", r)
	}
	a := b.ask(nexus.Query{Text: "deploy the site", Brief: true})
	if len(textsOf(a, nexus.KindFailure)) != 1 || len(textsOf(a, nexus.KindSuccess)) != 0 {
		t.Errorf("a self-report changed an outcome: %+v", a.Items)
	}
	if !slices.ContainsFunc(a.Items, func(i nexus.Item) bool {
		return i.Receipt == r.ID && i.From == "agent" && strings.Contains(i.Note, "feedback")
	}) {
		t.Errorf("the feedback is not recalled as such: %+v", a.Items)
	}
	if _, err := b.Feedback(t.Context(), said(2, "Bo", "fine"), "C-999"); err == nil {
		t.Error("feedback on nothing was taken")
	}
}

func TestABeliefExpandsToItsEvidence(t *testing.T) {
	b := openBrain(t, nexus.Options{})
	claim := b.hear(1, "Ila", "Well, I like tea.").Claims[0]
	b.hear(2, "Bo", "Ila hates tea!")
	a := succeed(b.Expand(t.Context(), claim.Proposition, nexus.Query{}))(t)
	if a.Status != nexus.Contested || !slices.Equal(textsOf(a, nexus.KindAssertion), []string{"Ila likes tea", "Ila does not like tea"}) ||
		!slices.Equal(textsOf(a, nexus.KindObservation), []string{"Well, I like tea.", "Ila hates tea!"}) {
		t.Errorf("%+v", a)
	}
}
