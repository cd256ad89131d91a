package upkeep

import (
	"fmt"

	"github.com/orrery/orrery/nexus/internal/store"
)

// flagDependents asks for a review of whatever still stands on a revised root.
func (p *pass) flagDependents() {
	for _, root := range sorted(p.revised) {
		dependents, err := p.v.Dependents(root, 0)
		if !p.ok(err) {
			return
		}
		for _, d := range dependents {
			if !reviewable(d.Element) {
				continue
			}
			grounds := []store.ID{d.ID}
			if d.Is("Person") || d.Is("Thing") {
				grounds = nil
			}
			p.open(staleReview, d.ID.String(), fmt.Sprintf("%s rests on %s, which no longer stands.", d.ID, root), []store.ID{d.ID}, grounds)
		}
	}
}

// flagMisattributed asks for a review of what was written under a merge that has been withdrawn.
func (p *pass) flagMisattributed(source store.ID) {
	p.reopenClaims(source)
	assertions, err := p.v.Misattributed(source)
	p.ok(err)
	for _, a := range assertions {
		p.propositions[a.Proposition] = true
		summary := fmt.Sprintf("%s was written while %s was merged, and may be meant for that.", a.ID, source)
		p.open(staleReview, a.ID.String(), summary, []store.ID{a.ID}, []store.ID{a.ID})
	}
}

// reviewable leaves out what has already ended, and what Maintenance rebuilds anyway.
func reviewable(e *store.Element) bool {
	switch e.Kind() {
	case store.Concept:
		return e.State == store.Active && (!ours(e) || e.Is("Insight") || e.Is("Skill"))
	case store.Assertion, store.Evidence:
		return e.State == store.Active && e.Status == store.StatusActive && !ours(e)
	}
	return false
}
