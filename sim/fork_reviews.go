package sim

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/sim/internal/content"
	"github.com/orrery/orrery/sim/internal/journal"
	"github.com/orrery/orrery/sim/world"
)

// precedent is a person's decision in a fork's parent. Proposals are numbered
// anew in the fork, so it goes to the one with the same word and meaning.
type precedent struct {
	Verdict
	surface, proposed string
	tick              uint64
	time              int64
}

// precedents are those that a fork has yet to repeat, oldest first.
type precedents struct {
	left   []precedent
	missed int // found no such proposal waiting
	// queued has the rule of each proposal that waits in the parent. A journal keeps that only as the result that led to it.
	queued map[uint64]actor.RuleProposal
}

// start takes the proposals that wait where the fork leaves its parent.
func (p *precedents) start(e *Engine) error {
	pending, err := e.Pending()
	p.queued = map[uint64]actor.RuleProposal{}
	for _, proposal := range pending {
		p.queued[proposal.ID] = proposal.rule
	}
	return err
}

// note takes the decisions among the entries of one of the parent's ticks.
func (p *precedents) note(step *journal.Step, entries []world.Entry, contents *content.Store) (err error) {
	var result []byte
	modified := -1 // the decision whose meaning is in the reviewer's own proposal, which follows
	for i := 0; i < len(entries) && err == nil; i++ {
		switch kind, proposal := entries[i].Kind, &entries[i].Proposal; {
		case kind == world.Delivered:
			result = entries[i].Result.Value
		case proposal.Action != actor.LearnRule:
		case kind == world.Submitted && proposal.By == world.ByHost && proposal.Status == world.Pending:
			p.queued[proposal.ID], err = ruleCodec.Decode(result)
		case kind == world.Submitted && proposal.By == world.ByHuman && modified >= 0:
			rule, malformed := ruleCodec.Decode(proposal.Input)
			meaning, unread := contents.Get(rule.Meaning)
			p.left[modified].Meaning, modified, err = meaning.Text, -1, cmp.Or(malformed, unread)
		case kind == world.Reviewed && !strings.HasPrefix(proposal.Policy, scriptedReviewer):
			var meaning content.Item
			meaning, err = contents.Get(p.queued[proposal.ID].Meaning)
			reviewer, modifies := strings.CutSuffix(proposal.Policy, modifiedBy)
			v := Verdict{Decision: Approve, Reviewer: reviewer}
			if modifies {
				v.Decision, modified = Modify, len(p.left)
			} else if proposal.Status == world.Rejected {
				v.Decision = Reject
			}
			p.left = append(p.left, precedent{v, meaning.Args, meaning.Text, step.Tick, step.Time})
		}
	}
	return err
}

// queuePrecedents queues the leading decisions that are due.
func (e *Engine) queuePrecedents(due func(*precedent) bool) error {
	for p := &e.precedents; len(p.left) > 0 && due(&p.left[0]); p.left = p.left[1:] {
		pending, err := e.Pending()
		if err != nil {
			return err
		}
		was := &p.left[0]
		at := slices.IndexFunc(pending, func(now Proposal) bool { return now.Surface == was.surface && now.Meaning == was.proposed })
		if at >= 0 {
			was.ID = pending[at].ID
		}
		if at < 0 || e.Decide(was.Verdict) != nil {
			p.missed++
		}
	}
	return nil
}

// reached reports whether this tick is the decision's, or after it. One made
// on a stopped run has a tick of its own, at the time of the one before.
func (e *Engine) reached(p *precedent) bool {
	return e.now > p.time || e.now == p.time && e.State().Tick() >= p.tick
}

// closeReviews repeats the decisions that were made after the parent's last ordinary tick.
func (f *fork) closeReviews(ctx context.Context, end time.Time) error {
	e := f.engine
	p := &e.precedents
	for len(p.left) > 0 && p.left[0].time <= end.UnixNano() {
		tick := p.left[0].tick
		if err := e.queuePrecedents(func(next *precedent) bool { return next.tick == tick }); err != nil {
			return err
		}
		if len(e.verdicts) == 0 {
			continue
		}
		if err := e.Tick(ctx, e.State().Time(), nil); err != nil {
			return err
		}
	}
	if missed := p.missed + len(p.left); missed > 0 {
		f.manifest.Notices = append(f.manifest.Notices, fmt.Sprintf("%d of the reviewer's decisions in the parent were not repeated, as no such rule was waiting", missed))
	}
	return nil
}
