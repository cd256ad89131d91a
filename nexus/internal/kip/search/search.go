package search

import (
	"cmp"
	"slices"

	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/store"
)

// ScoreSemantics says what a score is, and that it is no measure of truth.
const ScoreSemantics = "keyword_relevance_not_confidence"

// Query is one search. Type and Predicate are exact, or empty.
type Query struct {
	Text            string
	Kinds           []store.Kind
	Type, Predicate string
	Threshold       float64
}

// Hit is an element that has some of the query's words.
type Hit struct {
	ID    store.ID
	Score float64 // in (0, 1]

	has   []int   // which of the query's terms
	focus float64 // the greatest share of any one of its texts that they make up
}

// Run ranks the active elements that the scope's principal can see. Nothing else
// enters a score: a term's rarity is counted among the hits alone. The index may
// be nil, as it must be inside a transaction, whose writes may yet be undone.
func Run(scope *eval.Scope, x *Index, q Query) ([]Hit, error) {
	if err := scope.View.Require(store.PermitSearch); err != nil {
		return nil, err
	}
	wanted := slices.Compact(slices.Sorted(slices.Values(terms(q.Text))))
	var hits []Hit
	for _, kind := range q.Kinds {
		err := x.each(scope, kind, wanted, func(e *store.Element) error {
			if q.Type != "" && e.Type != q.Type {
				return nil
			}
			d, err := read(scope, e)
			if err != nil || q.Predicate != "" && d.predicate != q.Predicate {
				return err
			}
			if hit := d.match(wanted); hit.has != nil {
				hits = append(hits, hit)
			}
			return scope.Step()
		})
		if err != nil {
			return nil, err
		}
	}
	score(hits, len(wanted))
	hits = slices.DeleteFunc(hits, func(h Hit) bool { return h.Score < q.Threshold })
	slices.SortFunc(hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.ID, b.ID)) })
	return hits, nil
}

func (d document) match(wanted []string) Hit {
	hit := Hit{ID: d.ID}
	for i, text := range d.texts {
		all, matched := terms(text), 0
		for _, term := range all {
			if n, found := slices.BinarySearch(wanted, term); found {
				hit.has, matched = append(hit.has, n), matched+1
			}
		}
		share := float64(matched) / float64(max(1, len(all)))
		if i >= len(names(d.Element)) {
			share /= 2 // a name says more about a Concept than a mention in it does
		}
		hit.focus = max(hit.focus, share)
	}
	slices.Sort(hit.has)
	hit.has = slices.Compact(hit.has)
	return hit
}

// score is mostly the share of the query that a hit covers, with rare terms
// weighing more. An exact name scores 1.
func score(hits []Hit, terms int) {
	counts := make([]float64, terms)
	for _, h := range hits {
		for _, n := range h.has {
			counts[n]++
		}
	}
	// From 1 for a term that every hit has to 4 for one that hardly any has. A
	// term that none has cannot rank them, and weighs least.
	weights, total := make([]float64, terms), 0.0
	for n, count := range counts {
		if weights[n] = 1; count > 0 {
			weights[n] = 4 * float64(len(hits)) / (float64(len(hits)) + float64(3*count))
		}
		total += weights[n]
	}
	for i, h := range hits {
		covered := 0.0
		for _, n := range h.has {
			covered += weights[n]
		}
		hits[i].Score = covered / total * (3 + h.focus) / 4
	}
}

// Show gives a hit the shape of §66.4.
func Show(scope *eval.Scope, h Hit) (any, error) {
	e, err := scope.Element(h.ID)
	if err != nil {
		return nil, err
	}
	d, err := read(scope, e)
	if err != nil {
		return nil, err
	}
	shown := map[string]any{
		"id": h.ID.String(), "kind": eval.KindName(e.Kind()), "snippet": d.snippet(),
		"retrieval": map[string]any{"score": h.Score, "mode": "keyword"},
	}
	for name, text := range map[string]string{"schema_ref": e.Type, "name": e.Name, "key": e.Key, "predicate_ref": d.predicate} {
		if text != "" {
			shown[name] = text
		}
	}
	return shown, nil
}
