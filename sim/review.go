package sim

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/sim/internal/content"
	"github.com/orrery/orrery/sim/internal/lexicon"
	"github.com/orrery/orrery/sim/world"
)

// Proposal is a rule for the lexicon that waits for review.
type Proposal struct {
	ID         uint64    `json:"id"` // of the proposal, in the lineage
	Time       time.Time `json:"time"`
	Surface    string    `json:"surface"` // empty if its source has been erased
	Meaning    string    `json:"meaning"`
	Current    string    `json:"current,omitempty"` // the meaning that it would replace
	Confidence float64   `json:"confidence"`
	By         string    `json:"by"`      // the model or stand-in that proposed it
	Reason     string    `json:"reason"`  // why the Authority held it
	Context    string    `json:"context"` // the text that it came from

	rule actor.RuleProposal
}

// The decisions of a reviewer.
const (
	Approve = "approve"
	Reject  = "reject"
	Modify  = "modify" // approve, with another meaning
)

// Verdict is a reviewer's decision on a Proposal.
type Verdict struct {
	ID       uint64 `json:"id"`
	Decision string `json:"decision"`
	Meaning  string `json:"meaning,omitempty"` // for Modify
	// Reviewer goes into the lineage for good, so make it a role or a place and not a name. It is "reviewer" if empty.
	Reviewer string `json:"reviewer,omitempty"`
}

// Review is a decision that a scenario makes, in a reviewer's place, on each rule that is queued for a surface.
type Review struct {
	Surface, Decision, Meaning string
	After                      time.Duration // that the rule waits first
}

// modifiedBy marks the reviewer of a proposal that gave way to a modified one.
const modifiedBy = ", with another meaning"

// scriptedReviewer makes the decisions that a scenario supplies.
const scriptedReviewer = "the scenario's reviewer"

var ruleCodec = world.NewCodec[actor.RuleProposal]()

// Pending lists the rules that wait for review, oldest first.
func (e *Engine) Pending() ([]Proposal, error) {
	pending := []Proposal{}
	for open := range e.runtime.Pending() {
		if open.Action != actor.LearnRule {
			continue
		}
		rule, err := ruleCodec.Decode(open.Input)
		if err != nil {
			return nil, err
		}
		get := func(handle uint64) content.Item {
			item, failure := e.host.contents.Get(handle)
			err = cmp.Or(err, failure)
			return item
		}
		meaning := get(rule.Meaning)
		p := Proposal{
			ID: open.ID, Time: timeOf(rule.Time), Surface: meaning.Args, Meaning: meaning.Text, Current: get(e.State().Meaning(rule.Surface)).Text,
			Confidence: rule.Confidence, By: rule.By, Reason: open.Reason, rule: rule,
		}
		if n := len(meaning.Sources); n > 0 {
			p.Context = get(meaning.Sources[n-1]).Text
		}
		if err != nil {
			return nil, err
		}
		pending = append(pending, p)
	}
	return pending, nil
}

// Check returns an error if the decision is not one that a reviewer can make.
func (r *Review) Check() error {
	meaning := strings.TrimSpace(r.Meaning)
	switch {
	case lexicon.Fold(r.Surface) == "":
		return fault.Errorf("a review needs the word that it is for")
	case r.Decision != Approve && r.Decision != Reject && r.Decision != Modify:
		return fault.Errorf("a decision is approve, reject or modify, not %q", r.Decision)
	case r.Decision != Modify && meaning != "":
		return fault.Errorf("only modify takes a meaning")
	case r.Decision == Modify && meaning == "":
		return fault.Errorf("modify needs the meaning to use")
	}
	if why := (lexicon.Definition{Surface: lexicon.Fold(r.Surface), Meaning: meaning}).Barred(); r.Decision == Modify && why != "" {
		return fault.Errorf("%q cannot be read as %q: %s", r.Surface, meaning, why)
	}
	return nil
}

// subjectOf returns the proposal that a verdict is on, or why it cannot be given.
func (e *Engine) subjectOf(v Verdict) (Proposal, error) {
	pending, err := e.Pending()
	if err != nil {
		return Proposal{}, err
	}
	at := slices.IndexFunc(pending, func(p Proposal) bool { return p.ID == v.ID })
	switch {
	case at < 0:
		return Proposal{}, fault.Errorf("proposal %d is not waiting for review, and a decision is final", v.ID)
	case pending[at].Surface == "" && v.Decision != Reject:
		return Proposal{}, fault.Errorf("the text of proposal %d has been erased, so it can only be rejected", v.ID)
	}
	return pending[at], (&Review{Surface: cmp.Or(pending[at].Surface, "erased"), Decision: v.Decision, Meaning: v.Meaning}).Check()
}

// Decide checks a reviewer's decision, and queues it for the next tick, which puts it in the lineage.
func (e *Engine) Decide(v Verdict) error {
	if _, err := e.subjectOf(v); err != nil {
		return err
	}
	if slices.ContainsFunc(e.verdicts, func(earlier Verdict) bool { return earlier.ID == v.ID }) {
		return fault.Errorf("proposal %d has just been decided, and a decision is final", v.ID)
	}
	e.verdicts = append(e.verdicts, v)
	return nil
}

func (e *Engine) resolve(v Verdict) error {
	p, err := e.subjectOf(v)
	if err != nil {
		return err
	}
	reviewer := cmp.Or(v.Reviewer, "reviewer")
	if v.Decision != Modify {
		_, err := e.runtime.Resolve(v.ID, v.Decision == Approve, reviewer)
		return err
	}
	// A proposal never changes, so it is rejected, and the reviewer makes one of its own.
	rule := p.rule
	rule.Confidence, rule.By = 1, reviewer
	if rule.Meaning, err = e.host.contents.Add(content.Derived, content.Matter{Text: strings.TrimSpace(v.Meaning), Args: p.Surface}, p.rule.Meaning); err != nil {
		return err
	}
	if _, err := e.runtime.Resolve(v.ID, false, reviewer+modifiedBy); err != nil {
		return err
	}
	e.runtime.Submit(world.ByHuman, world.Intent{Action: actor.LearnRule, Input: world.Marshal(rule)})
	return e.runtime.Err()
}

// review makes the decisions that have been queued, and those of the scenario that are due.
func (e *Engine) review() error {
	if err := e.queuePrecedents(e.reached); err != nil {
		return err
	}
	for ; len(e.verdicts) > 0; e.verdicts = e.verdicts[1:] {
		if err := e.resolve(e.verdicts[0]); err != nil {
			return err
		}
	}
	if len(e.setup.Reviews) == 0 {
		return nil
	}
	pending, err := e.Pending()
	for _, p := range pending {
		at := slices.IndexFunc(e.setup.Reviews, func(r Review) bool { return lexicon.Fold(r.Surface) == p.Surface })
		if at >= 0 && e.State().Time().Sub(p.Time) >= e.setup.Reviews[at].After {
			r := &e.setup.Reviews[at]
			err = cmp.Or(err, e.resolve(Verdict{p.ID, r.Decision, r.Meaning, scriptedReviewer}))
		}
	}
	return err
}
