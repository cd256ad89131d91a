package nexus

import (
	"context"
	"fmt"
	"slices"

	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

// Expand shows what a handle names, and then its basis: for a belief, every
// assertion ever made on it and the words behind them; for an observation, its
// claims; for an Experience, its steps. A handle carries no authority, so it is
// checked like any read. The query gives the times, task and budget; its Text is
// not used.
func (n *Nexus) Expand(ctx context.Context, handle string, q Query) (Answer, error) {
	return n.read(ctx, q, func(r *recall) error {
		e, err := resolve(r.v, handle)
		if err != nil {
			return err
		}
		if e.State == store.Purged || e.State == store.Tombstoned {
			r.warn("%s has been erased", handle)
			return nil
		}
		r.Status = Uncertain
		switch e.Kind() {
		case store.Proposition:
			return r.expandBelief(e.ID)
		case store.Assertion:
			return r.expandAssertions([]*store.Element{e}, true)
		case store.Evidence:
			item, claims, err := r.observation(e)
			if r.Items = append(r.Items, item); err != nil {
				return err
			}
			return r.expandAssertions(claims, false)
		case store.Concept:
			return r.expandAll(slices.Concat([]store.ID{e.ID}, e.Linked("has_step"), e.Linked("compiled_from"), e.Linked("derived_from")))
		}
		return kiperr.New(kiperr.TypeMismatch, "%s is an Activity, which only KQL shows", handle)
	})
}

func (r *recall) expandBelief(id store.ID) error {
	b, err := r.v.BeliefOf(id, store.Projection{ValidAt: r.Answer.At, Context: r.scope})
	if err != nil {
		return err
	}
	t, err := readTriple(r.v, id)
	if err != nil {
		return err
	}
	own, err := r.stances(b)
	if err != nil {
		return err
	}
	item, err := r.belief(b, t, own, false)
	if err != nil {
		return err
	}
	r.Status, r.Items = item.Status, append(r.Items, item)
	assertions, err := r.v.Find(store.Filter{Proposition: id})
	if err != nil {
		return err
	}
	for _, opposing := range b.Opposition.Assertions {
		a, err := r.v.Get(opposing)
		if err != nil {
			return err
		}
		if a.Proposition != id { // for a rival value
			assertions = append(assertions, a)
		}
	}
	return r.expandAssertions(assertions, true)
}

func (r *recall) expandAssertions(assertions []*store.Element, withEvidence bool) error {
	var cited []store.ID
	for _, a := range assertions {
		t, err := readTriple(r.v, a.Proposition)
		if err != nil {
			return err
		}
		item := Item{
			Kind: KindAssertion, ID: a.ID.String(), Text: t.sentence(a.Stance == store.StanceReject),
			Time: pinned(a.ValidFrom), Until: pinned(a.ValidUntil), Note: a.Mode + ", " + a.Status,
		}
		if a.Confidence != nil {
			item.Note += fmt.Sprintf(", confidence %g", *a.Confidence)
		}
		if item.From, err = nameOf(r.v, a.AssertedBy); err != nil {
			return err
		}
		if err := r.sourceAmong(&item, a.Linked("evidence")); err != nil {
			return err
		}
		r.Items, cited = append(r.Items, item), append(cited, a.Linked("evidence")...)
	}
	if !withEvidence {
		return nil
	}
	slices.Sort(cited)
	return r.expandAll(slices.Compact(cited))
}

// expandAll adds the Concepts and Evidence among ids.
func (r *recall) expandAll(ids []store.ID) error {
	for _, id := range ids {
		e, err := r.v.Get(id)
		var item Item
		switch {
		case err != nil:
		case e.State == store.Purged || e.State == store.Tombstoned:
			continue
		case e.Kind() == store.Evidence:
			item, _, err = r.observation(e)
		case e.Kind() == store.Concept:
			item, err = r.concept(e)
		default:
			continue
		}
		if err != nil {
			return err
		}
		r.Items = append(r.Items, item)
	}
	return nil
}
