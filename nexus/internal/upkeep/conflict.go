package upkeep

import (
	"fmt"
	"slices"

	"github.com/orrery/orrery/nexus/internal/schema"
	"github.com/orrery/orrery/nexus/internal/store"
)

// reviewConflicts keeps one review for each contested belief, or slot of a
// functional predicate. A disagreement between actors is left to stand.
func (p *pass) reviewConflicts(proposition *store.Element) {
	predicate, err := p.v.Schema().Resolve(schema.Predicate, proposition.Predicate)
	if !p.ok(err) {
		return
	}
	var contexts [][]store.ID
	for _, a := range p.find(store.Filter{Proposition: proposition.ID, States: store.AllStates}) {
		if !slices.ContainsFunc(contexts, func(c []store.ID) bool { return slices.Equal(c, a.Context) }) {
			contexts = append(contexts, a.Context)
		}
	}
	for _, context := range contexts {
		key := fmt.Sprint(proposition.ID, context)
		if predicate.Functional {
			key = fmt.Sprint(p.canonical(proposition.Subject), " ", predicate.Name, context)
		}
		sides := p.contested(proposition, predicate.Functional, context)
		if p.supersedeOwn(sides) {
			sides = p.contested(proposition, predicate.Functional, context)
		}
		if ids := slices.Concat(idsOf(latest(sides[0], 5)), idsOf(latest(sides[1], 5))); ids == nil {
			p.lapse(conflictReview, key)
		} else {
			slices.Sort(ids)
			p.open(conflictReview, key, fmt.Sprintf("%v disagree. Only their own speakers can revise them.", ids), ids, ids)
		}
	}
}

// contested returns the Assertions for and against a contested belief; with slot, any value's.
func (p *pass) contested(proposition *store.Element, slot bool, context []store.ID) (sides [2][]*store.Element) {
	projection := store.Projection{ValidAt: p.now, Context: context}
	var candidates []*store.Belief
	if slot {
		if s, err := p.v.Slot(proposition.Subject, proposition.Predicate, projection); p.ok(err) {
			candidates = s.Candidates
		}
	} else if b, err := p.v.BeliefOf(proposition.ID, projection); p.ok(err) {
		candidates = append(candidates, b)
	}
	if i := slices.IndexFunc(candidates, func(b *store.Belief) bool { return b.Status == store.Contested }); i >= 0 {
		for side, ids := range [][]store.ID{candidates[i].Support.Assertions, candidates[i].Opposition.Assertions} {
			for _, id := range ids {
				sides[side] = append(sides[side], p.get(id))
			}
		}
	}
	return sides
}

// supersedeOwn ends each statement that its own speaker has since contradicted for the very same period.
func (p *pass) supersedeOwn(sides [2][]*store.Element) (some bool) {
	for side, olds := range sides {
		for _, old := range olds {
			for _, next := range sides[1-side] {
				if old.AssertedBy == next.AssertedBy && old.Mode == store.ModeStated && next.Mode == store.ModeStated &&
					next.AssertedAt.After(old.AssertedAt) && old.ValidFrom.Equal(next.ValidFrom) && old.ValidUntil.Equal(next.ValidUntil) &&
					slices.Equal(old.Context, next.Context) && old.Origin.Principal == next.Origin.Principal &&
					p.get(next.ID).Status == store.StatusActive && p.ok(p.tx.Supersede(old.ID, next.ID)) {
					p.Superseded, p.revised[old.ID], some = append(p.Superseded, old.ID.String()), true, true
					break
				}
			}
		}
	}
	return some
}

// reopenClaims has the claims about a merged Concept looked at again, since they may now have rivals, or none.
func (p *pass) reopenClaims(id store.ID) {
	for _, e := range slices.Concat(p.find(store.Filter{Subject: id}), p.find(store.Filter{Object: &store.Term{ID: id}})) {
		p.propositions[e.ID] = true
	}
}
