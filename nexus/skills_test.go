package nexus_test

import (
	"testing"

	"github.com/orrery/orrery/nexus"
)

func (b brain) try(a nexus.Attempt, successes, of int) {
	b.t.Helper()
	for i := range of {
		id := succeed(b.Attempt(b.t.Context(), onDay(1), a))(b.t)
		succeed(b.Outcome(b.t.Context(), onDay(1), id, i < successes, "ci"))(b.t)
	}
}

// onTrial opens a trial against 9 of 10 easy tasks and 36 of 90 hard ones.
func (b brain) onTrial() string {
	b.try(nexus.Attempt{Family: "deploy", Conditions: "easy"}, 9, 10)
	b.try(nexus.Attempt{Family: "deploy", Conditions: "hard"}, 36, 90)
	id := succeed(b.ProposeSkill(b.t.Context(), onDay(1), nexus.Procedure{Summary: "deploy", Steps: []string{"test", "push"}}))(b.t).ID
	return succeed(b.TrialSkill(b.t.Context(), onDay(1), id, nexus.Trial{WholeFamily: true, Attempts: 2}))(b.t).ID
}

func (b brain) skill() nexus.Skill { return succeed(b.Skills(b.t.Context()))(b.t)[0] }

// Acceptance case 14.
func TestRepetitionAndPraiseOnlyPropose(t *testing.T) {
	b := openBrain(t, nexus.Options{})
	for day, want := range []int{0, 0, 1, 0} {
		receipt := b.do(day+1, "success", "run the tests", "push")
		succeed(b.Feedback(t.Context(), said(day+1, "Ila", "That went perfectly!"), receipt.ID))(t)
		if r := b.night(day + 1); len(r.Skills) != want {
			t.Fatalf("night %d: %+v", day+1, r)
		}
	}
	if s := b.skill(); s.Status != "proposed" || s.Graded != 0 || len(s.Steps) != 2 {
		t.Errorf("%+v", s)
	}
	b.kml(`UPDATE "` + b.skill().Revision + `" SET ATTRIBUTES {status: "adopted"}`)
	if r := b.night(5); len(r.Notes) != 1 || b.skill().Status != "proposed" {
		t.Errorf("a forged standing: %+v", r)
	}
}

// Acceptance case 15.
func TestAnAttemptCountsOnce(t *testing.T) {
	b := openBrain(t, nexus.Options{})
	b.try(nexus.Attempt{Skill: b.onTrial(), Conditions: "easy", Key: "ticket-1"}, 5, 5)
	b.try(nexus.Attempt{Family: "deploy", Conditions: "hard"}, 9, 9)
	if v := succeed(b.EvaluateSkill(t.Context(), onDay(2), b.skill().ID))(t); v.Graded != 1 || v.To != "trialed" || v.Strata[1].BaselineGraded != 90 {
		t.Errorf("%+v", v)
	}
}

// Acceptance case 16.
func TestEasierTasksDoNotPassForAGain(t *testing.T) {
	b := openBrain(t, nexus.Options{})
	id := b.onTrial()
	b.try(nexus.Attempt{Skill: id, Conditions: "easy"}, 72, 90)
	b.try(nexus.Attempt{Skill: id, Conditions: "hard"}, 3, 10)
	if v := b.night(2).Verdicts; len(v) != 1 || v[0].Gain != -0.1 || b.skill().Status != "revoked" || b.skill().Successes != 75 {
		t.Errorf("%+v", v)
	}
}

// Acceptance case 17.
func TestAnEditStartsUnprovenAndTheOldVerdictReplays(t *testing.T) {
	b := openBrain(t, nexus.Options{})
	id := b.onTrial()
	b.try(nexus.Attempt{Skill: id, Conditions: "easy"}, 3, 3)
	b.try(nexus.Attempt{Skill: id, Conditions: "hard"}, 3, 4)
	verdict, old := b.night(2).Verdicts[0], b.skill()
	b.try(nexus.Attempt{Skill: id, Conditions: "hard"}, 0, 2)
	s := succeed(b.EditSkill(t.Context(), onDay(3), id, nexus.Procedure{Steps: []string{"push"}}))(t)
	if old.Status != "adopted" || s.Status != "proposed" || s.Revision == old.Revision || s.Graded != 0 {
		t.Errorf("%+v became %+v", old, s)
	}
	if v := succeed(b.ReplayVerdict(t.Context(), verdict.ID))(t); v.To != "adopted" || v.Graded != 7 {
		t.Errorf("%+v", v)
	}
}
