package nexus

import (
	"slices"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/orrery/orrery/nexus/internal/schema"
	"github.com/orrery/orrery/nexus/internal/store"
)

// mostCandidates bounds the Propositions weighed for one name, so that a question
// about a speaker with a million claims still returns.
const mostCandidates = 256

// candidates lists the Propositions claimed in the turns found, with those turns'
// scores, and then, newest first, the ones about whatever the question names.
func (r *recall) candidates() (scores map[store.ID]float64, order []store.ID, err error) {
	scores = map[store.ID]float64{}
	offer := func(id store.ID, score float64) {
		if _, seen := scores[id]; !seen {
			scores[id], order = score, append(order, id)
		}
	}
	for _, turn := range r.turns {
		for _, a := range turn.claims {
			offer(a.Proposition, turn.Score)
		}
	}
	named, err := r.named()
	if err != nil {
		return nil, nil, err
	}
	for _, filter := range r.filters(named) {
		found, err := r.v.Find(filter)
		if err != nil {
			return nil, nil, err
		}
		if len(found) > mostCandidates {
			found = found[len(found)-mostCandidates:]
			r.warn(unweighed)
		}
		for _, p := range slices.Backward(found) {
			offer(p.ID, 0)
		}
	}
	return scores, order, nil
}

const unweighed = "more beliefs may bear on this than were weighed; a narrower question may find them"

// A mention is a Concept that the question names, and the words that do.
type mention struct {
	id     store.ID
	phrase string
}

// named finds the Concepts that the question names, by key or by name, with all that were merged into them.
func (r *recall) named() (found []mention, err error) {
	title := cases.Title(language.English)
	for _, phrase := range r.question.Phrases {
		for _, filter := range []store.Filter{{Key: phrase}, {Name: title.String(phrase)}} {
			filter.Kind, filter.Limit, filter.States = store.Concept, 8, []store.State{store.Active, store.Merged}
			concepts, err := r.v.Find(filter)
			if err != nil {
				return nil, err
			}
			for _, e := range concepts {
				if slices.Contains(found, mention{e.ID, phrase}) {
					continue
				}
				same, err := r.v.Identity(e.ID)
				if err != nil {
					return nil, err
				}
				for _, id := range same {
					found = append(found, mention{id, phrase})
				}
			}
		}
	}
	return found, nil
}

// filters selects what could answer. An answer accounts for every word of the
// question, so all that is said of a Concept is read only if its name and a
// predicate could be the whole question.
func (r *recall) filters(named []mention) (filters []store.Filter) {
	var cued []string
	for _, symbol := range r.v.Schema().Symbols(schema.Predicate) {
		if r.question.Cues(symbol.Name) {
			cued = append(cued, symbol.Name)
		}
	}
	for _, m := range named {
		alone := r.question.Exhausts(m.phrase, cued)
		var others []store.ID // that complete the question with it: "Does Ila like tea?"
		for _, other := range named {
			if !alone && r.question.Exhausts(m.phrase+" "+other.phrase, cued) {
				others = append(others, other.id)
			}
		}
		if r.Brief || cued == nil && (alone || others != nil) {
			filters = append(filters, store.Filter{Subject: m.id})
		} else {
			for _, predicate := range cued {
				filters = append(filters, joining(m.id, predicate, others)...)
			}
		}
		if r.Brief || alone { // "Who lives in Oslo?"
			filters = append(filters, store.Filter{Object: &store.Term{ID: m.id}, Limit: mostCandidates + 1})
		}
	}
	return filters
}

// joining selects a slot, or only its triples with the given objects if there are any.
func joining(subject store.ID, predicate string, objects []store.ID) (filters []store.Filter) {
	for _, object := range objects {
		filters = append(filters, store.Filter{Subject: subject, Predicate: predicate, Object: &store.Term{ID: object}})
	}
	if filters == nil {
		return []store.Filter{{Subject: subject, Predicate: predicate}}
	}
	return filters
}
