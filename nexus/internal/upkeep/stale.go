package upkeep

import (
	"fmt"
	"slices"

	"github.com/orrery/orrery/nexus/internal/schema"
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

// KeptAt returns the commit in which an element's stale review was settled with keep, or zero.
func KeptAt(v *store.View, id store.ID) (int64, error) {
	if !slices.ContainsFunc(v.Schema().Symbols(schema.ConceptType), func(s *schema.Symbol) bool { return s.Name == "SleepTask" }) {
		return 0, nil
	}
	tasks, err := v.Find(store.Filter{Type: "SleepTask", Key: staleReview + ":" + id.String(), Limit: 1})
	if len(tasks) == 0 || !ours(tasks[0]) || attribute(tasks[0], "choice") != "keep" {
		return 0, err
	}
	return tasks[0].UpdatedSeq, err
}
