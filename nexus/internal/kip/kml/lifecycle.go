package kml

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kip/syntax"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

// move is a state that TRANSITION can lead to.
type move struct {
	kind    store.Kind // that can make it; zero for any
	phase   int
	plain   func(*store.Tx, store.ID) error
	replace func(*store.Tx, store.ID, store.ID) error
}

var (
	activityMove = move{kind: store.Activity, phase: phaseLifecycle}
	moves        = map[string]move{
		store.StatusRetracted:    {kind: store.Assertion, phase: phaseLifecycle, plain: (*store.Tx).Retract},
		store.StatusSuperseded:   {kind: store.Assertion, phase: phaseLifecycle, replace: (*store.Tx).Supersede},
		store.StatusCorrected:    {kind: store.Evidence, phase: phaseLifecycle, replace: (*store.Tx).Correct},
		string(store.Archived):   {phase: phaseArchive, plain: (*store.Tx).Archive},
		string(store.Tombstoned): {phase: phaseTombstone, plain: (*store.Tx).Tombstone},
		store.StatusRunning:      activityMove,
		store.StatusCompleted:    activityMove,
		store.StatusFailed:       activityMove,
		store.StatusCancelled:    activityMove,
	}
)

func (p *plan) moveOf(s *syntax.Transition) (state string, m move, err error) {
	if state, err = p.Text(s.To, "a state"); err != nil {
		return "", m, err
	}
	m, known := moves[state]
	switch {
	case s.Verb == "TRANSITION ACTIVITY":
		m = activityMove // the store knows which of its states may follow which
	case !known:
		err = kiperr.New(kiperr.InvalidLifecycleTransition, "nothing can be moved to the state %.40q", state).
			WithHint("the states are %s", strings.Join(slices.Sorted(maps.Keys(moves)), ", "))
	case (m.replace == nil) != (s.By == nil):
		err = kiperr.New(kiperr.InvalidSyntax, `BY names a replacement, and goes with "superseded" and "corrected" and no other state`)
	case m.kind != store.Activity && s.Edits != nil:
		err = kiperr.New(kiperr.InvalidSyntax, "only the transition of an Activity can SET anything")
	}
	return state, m, eval.At(s.To, err)
}

func (p *plan) transition(s *syntax.Transition, sel selection) (step, error) {
	state, m, err := p.moveOf(s)
	if err != nil {
		return step{}, err
	}
	expected, err := p.Text(s.ExpectState, "a state")
	if err != nil {
		return step{}, err
	}
	all, err := p.edits(s.Edits, sel)
	var by value
	if err == nil && s.By != nil {
		by, err = p.value(s.By, sel)
	}
	return step{s, m.phase, func() error {
		return p.each(sel, func(t target) error {
			if m.kind != 0 && t.id.Kind() != m.kind {
				code := kiperr.TypeMismatch // the earlier draft's verbs name the kind
				if s.Verb == "TRANSITION" {
					code = kiperr.InvalidLifecycleTransition
				}
				return eval.Refuse(s.Target, code, "only an element of the kind %s can become %s, and %s is not one", m.kind, state, t.id)
			}
			if err := p.expectState(s.ExpectState, expected, t, m); err != nil {
				return err
			}
			switch {
			case m.plain != nil:
				return m.plain(p.tx, t.id)
			case m.replace != nil:
				return p.replace(m, t, by)
			}
			return p.tx.Transition(t.id, state, func(e *store.Element) error { return p.apply(all, t, e) })
		})
	}}, err
}

// expectState asks about the state that the move would change: an element's
// place in storage, or a record's own standing.
func (p *plan) expectState(guard syntax.Expr, expected string, t target, m move) (err error) {
	if guard == nil {
		return nil
	}
	e := t.was
	if e == nil {
		if e, err = p.tx.Get(t.id); err != nil {
			return err
		}
	}
	actual := string(e.State)
	if m.kind != 0 {
		actual = cmp.Or(e.Status, actual)
	}
	if actual != expected {
		return eval.Refuse(guard, kiperr.PreconditionFailed, "%s is %s, not %.40s", t.id, actual, expected)
	}
	return nil
}

func (p *plan) replace(m move, t target, by value) error {
	var replacement store.ID
	for _, solution := range t.rows {
		given, err := p.of(by, t, solution)
		if err != nil {
			return err
		}
		id, err := p.reference(given, "a replacement")
		if err == nil && replacement != 0 && replacement != id {
			err = kiperr.New(kiperr.IdentitySelectorRequired, "the WHERE finds several replacements for %s", t.id).WithHint("name one by id")
		}
		if err != nil {
			return eval.At(by, err)
		}
		replacement = id
	}
	return m.replace(p.tx, t.id, replacement)
}

func (p *plan) setRetention(s *syntax.SetRetention, sel selection) (step, error) {
	values, err := p.value(s.Values, sel)
	if err == nil && values.sources == nil {
		err = p.retain(values, alone(0, nil), &store.Retention{}) // wrong even if nothing matches
	}
	return step{s, phaseEdit, func() error {
		return p.each(sel, func(t target) error {
			e, err := p.tx.Get(t.id)
			if err == nil {
				err = p.retain(values, t, &e.Retention)
			}
			if err != nil {
				return err
			}
			return p.tx.SetRetention(t.id, e.Retention)
		})
	}}, err
}

// retain changes the members that are named: a hold is never lifted by omission.
func (p *plan) retain(values value, t target, r *store.Retention) error {
	for _, solution := range t.rows {
		given, err := p.of(values, t, solution)
		if err != nil {
			return err
		}
		if err := retention(r)(given, "retention"); err != nil {
			return eval.At(values, err)
		}
		for name, member := range eval.Sorted(given.(map[string]any)) {
			if err := p.claim(values, claim{t.id, "RETENTION", name}, member); err != nil && t.id != 0 {
				return err
			}
		}
	}
	return nil
}

func (p *plan) purge(s *syntax.Purge, sel selection) (step, error) {
	policy, err := p.Text(s.Policy, "a reference policy")
	return step{s, phasePurge, func() error {
		var ids []store.ID
		err := p.each(sel, func(t target) error {
			if ids = append(ids, t.id); s.Payload {
				return p.tx.PurgePayload(t.id)
			}
			return nil
		})
		if err == nil && !s.Payload {
			_, err = p.tx.Purge(ids, store.ReferencePolicy(policy))
		}
		return err
	}}, err
}
