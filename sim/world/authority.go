package world

import (
	"fmt"
	"iter"
	"slices"
)

// Policy is one rule of the Authority. A proposal is approved when every policy
// approves it. Any rejection wins; failing that, any Pending holds it for
// [Runtime.Resolve].
//
// Two policies always come first: "catalog" rejects what is unknown or
// unavailable, and "roles" what its proposer may not ask for.
type Policy[S any] struct {
	Name string
	For  Role // whose proposals it reads
	// Decide returns Approved, Rejected or Pending, and a reason. It must be pure.
	Decide func(s *S, p Proposal) (Status, string)
	// Room, if set, is how many proposals it may have pending. It rejects those beyond.
	Room func(s *S) int
}

// decide moves a pending proposal to Approved or Rejected, or leaves it pending.
func (r *Runtime[S]) decide(p *Proposal, a *Action[S]) {
	switch {
	case a == nil:
		p.reject("catalog", "there is no such action")
		return
	case a.By&p.By == 0:
		p.reject("roles", "the "+p.By.String()+" may not propose it")
		return
	}
	if reason := a.unavailable(r.state); reason != "" {
		p.reject("catalog", reason)
		return
	}
	held := false
	for i := range r.options.Policies {
		policy := &r.options.Policies[i]
		if policy.For&p.By == 0 {
			continue
		}
		switch verdict, reason := policy.Decide(r.state, *p); verdict {
		case Approved:
		case Pending:
			if policy.Room != nil && r.heldBy(policy.Name) >= policy.Room(r.state) {
				p.reject(policy.Name, "the queue for review is full")
				return
			}
			held, p.Policy, p.Reason = true, policy.Name, reason
		default:
			p.reject(policy.Name, reason)
			return
		}
	}
	if !held {
		p.move(Approved)
	}
}

// Pending yields the proposals that wait for review, oldest first, for reading until the next action.
func (r *Runtime[S]) Pending() iter.Seq[*Proposal] {
	return func(yield func(*Proposal) bool) {
		for i := range r.system.Open {
			if p := &r.system.Open[i]; p.Status == Pending && !yield(p) {
				return
			}
		}
	}
}

func (r *Runtime[S]) heldBy(policy string) (n int) {
	for p := range r.Pending() {
		if p.Policy == policy {
			n++
		}
	}
	return n
}

func (p *Proposal) reject(policy, reason string) {
	p.move(Rejected)
	p.Policy, p.Reason = policy, reason
}

// Resolve gives a reviewer's decision on a pending proposal. An approved action
// that has since become unavailable fails.
func (r *Runtime[S]) Resolve(id uint64, approve bool, reviewer string) (Proposal, error) {
	at := slices.IndexFunc(r.system.Open, func(p Proposal) bool { return p.ID == id && p.Status == Pending })
	if at < 0 {
		return Proposal{}, fmt.Errorf("proposal %d is not pending, and a decision is final (INV-A1)", id)
	}
	p := r.system.Open[at]
	r.system.Open = slices.Delete(r.system.Open, at, at+1)
	r.system.OwnTurn = false
	r.auditUnchanged()
	if approve {
		p.move(Approved)
		p.Policy, p.Reason = reviewer, "approved in review"
	} else {
		p.reject(reviewer, "rejected in review")
	}
	r.record(Reviewed, &p)
	if approve {
		a := r.actions[p.Action]
		if reason := a.unavailable(r.state); reason != "" {
			p.move(Executing)
			r.fail(&p, "catalog", reason)
		} else {
			r.execute(&p, a)
		}
		r.record(Settled, &p)
	}
	return p, r.err
}
