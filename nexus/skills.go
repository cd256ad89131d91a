package nexus

import (
	"context"
	"time"

	"github.com/orrery/orrery/nexus/internal/upkeep"
)

type (
	// Procedure is a skill's behaviour: a summary, steps and a task family.
	Procedure = upkeep.Procedure
	// Skill is a procedure at its current revision, with that revision's standing.
	Skill = upkeep.Skill
	// Trial is the baseline and the rule that are frozen before a skill is tested.
	Trial = upkeep.Trial
	// Attempt is one try at a task, with a skill or without.
	Attempt = upkeep.Attempt
	// Verdict is a replayable evaluation of a revision.
	Verdict = upkeep.Verdict
	// Stratum compares a trial with its baseline under one set of conditions.
	Stratum = upkeep.Stratum
)

// Skills lists the skills, oldest first.
func (n *Nexus) Skills(ctx context.Context) ([]Skill, error) { return n.keeper().Skills(ctx) }

// ProposeSkill adds an unproven skill.
func (n *Nexus) ProposeSkill(ctx context.Context, now time.Time, p Procedure) (Skill, error) {
	return n.keeper().Propose(ctx, now, p)
}

// EditSkill changes the fields that p sets. New behaviour is a new revision, which starts unproven.
func (n *Nexus) EditSkill(ctx context.Context, now time.Time, skill string, p Procedure) (Skill, error) {
	return n.keeper().Edit(ctx, now, skill, p)
}

// TrialSkill freezes a baseline and a rule. Only later attempts count towards the verdict.
func (n *Nexus) TrialSkill(ctx context.Context, now time.Time, skill string, t Trial) (Skill, error) {
	return n.keeper().Trial(ctx, now, skill, t)
}

// Attempt records a try before its outcome is known, and returns its id.
func (n *Nexus) Attempt(ctx context.Context, now time.Time, a Attempt) (string, error) {
	return n.keeper().Attempt(ctx, now, a)
}

// Outcome records what an instrument or a reviewer saw of an attempt, and returns
// the Evidence's id. An agent's own account belongs in Feedback.
func (n *Nexus) Outcome(ctx context.Context, now time.Time, attempt string, success bool, instrument string) (string, error) {
	return n.keeper().Outcome(ctx, now, attempt, success, instrument)
}

// EvaluateSkill records a verdict now. Maintain records one whenever the standing changes.
func (n *Nexus) EvaluateSkill(ctx context.Context, now time.Time, skill string) (Verdict, error) {
	return n.keeper().Evaluate(ctx, now, skill)
}

// RevokeSkill withdraws a skill's current revision. It needs no outcome.
func (n *Nexus) RevokeSkill(ctx context.Context, now time.Time, skill, reason string) (Verdict, error) {
	return n.keeper().Revoke(ctx, now, skill, reason)
}

// ReplayVerdict reaches a verdict again from the memory as it was, and fails if it comes out otherwise.
func (n *Nexus) ReplayVerdict(ctx context.Context, verdict string) (Verdict, error) {
	return n.keeper().Replay(ctx, verdict)
}
