package world

import (
	"errors"
	"fmt"
	"slices"
)

// Options are a Runtime's surroundings.
type Options[S any] struct {
	Policies []Policy[S]
	// Record receives every entry, in order, before the run goes on. The entry is
	// only valid during the call. An error halts the Runtime for good.
	Record func(*Entry) error
	// Audit hunts for what the types cannot forbid, at several times the cost:
	// impure reducers, and state that changes outside a proposal. It halts the
	// Runtime on finding one.
	Audit bool
}

// Runtime holds the one working copy of a domain's state.
type Runtime[S any] struct {
	domain  Domain[S]
	options Options[S]
	actions map[string]*Action[S]
	recent  [32]*Action[S] // by the length of their names: a tick's few actions then need no hashing

	// state is the State of one of the drafts; the other is the next action's.
	state       *S
	kept, spare *Draft[S]
	system      System
	head        World

	entry   Entry
	scratch []byte
	audited []byte
	err     error
}

// New starts a lineage whose genesis World holds the given state.
func New[S any](domain Domain[S], genesis S, options Options[S]) *Runtime[S] {
	r := &Runtime[S]{
		domain: domain, options: options,
		actions: make(map[string]*Action[S], len(domain.Actions)),
		kept:    &Draft[S]{State: genesis}, spare: &Draft[S]{},
	}
	r.state = &r.kept.State
	for i := range domain.Actions {
		a := &domain.Actions[i]
		if r.actions[a.Name] != nil {
			panic("world: two actions are named " + a.Name)
		}
		r.actions[a.Name] = a
	}
	r.head.ID = r.hash(ID{})
	r.auditKeep()
	return r
}

// State returns the working state, for reading until the next action.
func (r *Runtime[S]) State() *S { return r.state }

// Err returns what halted the Runtime: a failure to record, or an audit's
// finding. A halted Runtime rejects everything.
func (r *Runtime[S]) Err() error { return r.err }

// Submit takes an intent through the Authority and, if it is approved, executes
// it. A refusal or failure is a value in the proposal returned.
func (r *Runtime[S]) Submit(by Role, intent Intent) Proposal {
	p := Proposal{By: by, Intent: intent}
	if by == ByHost {
		r.halt(errors.New("only Deliver speaks for the Host, after it has recorded the result (INV-H2)"))
	}
	r.system.OwnTurn = by == ByMind
	r.submit(&p)
	return p
}

func (r *Runtime[S]) submit(p *Proposal) {
	r.auditUnchanged()
	if r.err != nil {
		p.reject("runtime", r.err.Error())
		return
	}
	r.system.Proposals++
	p.ID = r.system.Proposals
	a := r.find(p.Action)
	r.decide(p, a)
	switch p.Status {
	case Approved:
		r.execute(p, a)
	case Pending:
		r.hold(p)
	}
	r.record(Submitted, p)
}

func (r *Runtime[S]) find(name string) *Action[S] {
	slot := &r.recent[len(name)%len(r.recent)]
	if *slot == nil || (*slot).Name != name {
		*slot = r.actions[name]
	}
	return *slot
}

// execute runs an approved proposal's reducer, and keeps all of its draft or none.
func (r *Runtime[S]) execute(p *Proposal, a *Action[S]) {
	p.move(Executing)
	if a.Reduce == nil {
		p.move(Completed)
		return
	}
	d := r.spare
	d.State, d.patches, d.effects = *r.state, d.patches[:0], d.effects[:0]
	if err := a.Reduce(d, p.Input); err != nil {
		r.fail(p, "reducer", err.Error())
		return
	}
	if err := r.auditPure(a, p.Input, d); err != nil {
		r.halt(err)
		r.fail(p, "audit", err.Error())
		return
	}
	for i := range r.domain.Invariants {
		invariant := &r.domain.Invariants[i]
		if err := invariant.Check(a.Name, r.state, &d.State); err != nil {
			r.fail(p, invariant.Name, err.Error())
			return
		}
	}
	for _, patch := range d.patches {
		if err := patch.Check(&d.State); err != nil {
			r.fail(p, "patch", err.Error())
			return
		}
	}

	for _, patch := range d.patches {
		patch.Apply(&d.State)
	}
	r.kept, r.spare, r.state = d, r.kept, &d.State
	r.auditKeep()
	if len(d.effects) == 0 {
		p.move(Completed)
		return
	}
	for _, e := range d.effects {
		r.system.Effects++
		e.ID, e.Proposal = r.system.Effects, p.ID
		r.system.InFlight = append(r.system.InFlight, e)
	}
	r.hold(p)
}

// hold keeps an unfinished proposal in the snapshot. Its input may be the caller's buffer.
func (r *Runtime[S]) hold(p *Proposal) {
	open := *p
	open.Input = slices.Clone(p.Input)
	r.system.Open = append(r.system.Open, open)
}

func (r *Runtime[S]) fail(p *Proposal, by, reason string) {
	p.move(Failed)
	p.Policy, p.Reason = by, reason
	r.system.note(Failure{Proposal: p.ID, Action: p.Action, Cause: fmt.Sprintf("%s: %s", by, reason)})
}

func (r *Runtime[S]) halt(err error) {
	if r.err == nil {
		r.err = err
	}
}
