package nexus

import (
	"cmp"
	"slices"
	"strings"

	"github.com/orrery/orrery/nexus/internal/schema"
	"github.com/orrery/orrery/nexus/internal/store"
)

// An Experience or a Skill is like the action if it has this share of its words,
// or if their vectors are this close.
const (
	similarWords   = 0.5
	similarVectors = 0.5
)

// ofType lists the active Concepts of a type that the task may see.
func (r *recall) ofType(conceptType string) ([]*store.Element, error) {
	known := slices.ContainsFunc(r.v.Schema().Symbols(schema.ConceptType), func(s *schema.Symbol) bool { return s.Name == conceptType })
	if !known {
		return nil, nil
	}
	found, err := r.v.Find(store.Filter{Type: conceptType})
	return slices.DeleteFunc(found, func(e *store.Element) bool { return textOf(e, "task") != "" && textOf(e, "task") != r.Task }), err
}

func byScore(a, b Item) int { return cmp.Compare(b.Score, a.Score) }

// found raises an answer that no belief settled to Uncertain.
func (r *recall) found(items []Item) {
	if len(items) > 0 && r.Status == Insufficient {
		r.Status = Uncertain
	}
}

// commitments adds what is still owed: all of it in a briefing, and what was asked for in an answer.
func (r *recall) commitments() error {
	if !r.Brief && !r.question.Promises {
		return nil
	}
	all, err := r.ofType("Commitment")
	if err != nil {
		return err
	}
	var items []Item
	for _, e := range all {
		if status := textOf(e, "status"); status != "pending" && status != "blocked" {
			continue
		}
		item, err := r.concept(e)
		if err != nil {
			return err
		}
		if whole := item.From + " " + item.Text + " " + item.Note; r.Brief || r.question.AsksForPromise(whole) {
			item.Score = rounded(r.question.Share(whole))
			items = append(items, item)
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int {
		never := r.Time.AddDate(1000, 0, 0)
		return cmp.Or(byScore(a, b), cmp.Or(a.Time, never).Compare(cmp.Or(b.Time, never)))
	})
	for _, item := range r.addBest(items, "commitments") {
		if !item.Time.IsZero() && !item.Time.After(r.Time) {
			r.warn("overdue: %s", item.Text)
		}
	}
	if len(items) > 0 && !r.Brief && r.Status == Insufficient {
		r.Status = Accepted // that a promise was made is on record, whether or not it is kept
	}
	return nil
}

// experiences adds similar failures and successes. Each has the limit to itself,
// so that many successes cannot hide a counterexample.
func (r *recall) experiences() error {
	query := r.searchQuery()
	query.Traces, query.Said, query.Limit = true, false, max(100, 4*r.Limit)
	hits, err := r.index.Search(query)
	if err != nil {
		return err
	}
	byKind := map[Kind][]Item{}
	for _, hit := range hits {
		made, err := r.v.Find(store.Filter{Type: "Experience", LinkField: "derived_from", LinkTo: store.ID(hit.Ref)})
		if err != nil {
			return err
		}
		for _, e := range made {
			if max(hit.Coverage, r.question.Resembles(textOf(e, "goal"))) < similarWords && hit.Similarity < similarVectors {
				continue
			}
			kind := outcomeKind(e)
			byKind[kind] = append(byKind[kind], Item{ID: e.ID.String(), Score: rounded(hit.Score), Time: timeOf(e, "ended_at")})
		}
	}
	for _, items := range byKind {
		// Of equal attempts, the latest says most about how things now stand. Only those to be listed are read.
		slices.SortStableFunc(items, func(a, b Item) int { return cmp.Or(byScore(a, b), b.Time.Compare(a.Time)) })
		for i, found := range items[:min(len(items), r.Limit)] {
			e, err := resolve(r.v, found.ID)
			if err == nil {
				items[i], err = r.concept(e)
			}
			if items[i].Score = found.Score; err != nil {
				return err
			}
		}
	}
	if failures := r.addBest(byKind[KindFailure], "failures"); len(failures) > 0 {
		r.warn("a similar attempt did not succeed: see %s", failures[0].ID)
	}
	r.found(slices.Concat(byKind[KindFailure], r.addBest(byKind[KindSuccess], "successes"), r.addBest(byKind[KindAttempt], "attempts")))
	return nil
}

// lessons adds the skills and insights that share the action's words, each with how far it can be relied on.
func (r *recall) lessons() error { return cmp.Or(r.learned("Skill"), r.learned("Insight")) }

func (r *recall) learned(conceptType string) error {
	all, err := r.ofType(conceptType)
	if err != nil {
		return err
	}
	var items []Item
	for _, e := range all {
		share := max(r.question.Share(e.Name+" "+flatten(e.Attributes)), r.question.Resembles(textOf(e, "summary")))
		if share < similarWords {
			continue
		}
		item, err := r.concept(e)
		if err != nil {
			return err
		}
		item.Score = rounded(share)
		items = append(items, item)
	}
	slices.SortStableFunc(items, byScore)
	for _, item := range r.addBest(items, strings.ToLower(conceptType)+"s") {
		if item.Note != "" && item.Note != "adopted" {
			r.warn("%s %s is %s", item.Kind, item.ID, item.Note)
		}
	}
	r.found(items)
	return nil
}

// concept describes a Concept as an item.
func (r *recall) concept(e *store.Element) (item Item, err error) {
	item = Item{Kind: KindConcept, ID: e.ID.String(), Text: cmp.Or(textOf(e, "summary"), e.Name, e.Key)}
	switch {
	case e.Is("Commitment"):
		item.Kind, item.Time, item.Note = KindCommitment, timeOf(e, "due_at"), textOf(e, "status")
		var to string
		if to, err = r.names(e.Linked("owed_to")); to != "" {
			item.Note += ", owed to " + to
		}
	case e.Is("Experience"):
		err = r.describeExperience(&item, e)
	case e.Is("ExperienceStep"):
		item.Kind, item.Note = KindStep, flatten([]any{e.Attributes["step_kind"], e.Attributes["tool"], e.Attributes["result_status"]})
	case e.Is("Skill"), e.Is("Insight"):
		err = cmp.Or(r.describeLesson(&item, e), r.compiledFrom(&item, e))
	}
	if err == nil {
		item.From, err = r.names(slices.Concat(e.Linked("committed_to"), e.Linked("experienced_by")))
	}
	return item, cmp.Or(err, r.sourceAmong(&item, e.Linked("derived_from")))
}

func (r *recall) names(ids []store.ID) (string, error) {
	names := make([]string, len(ids))
	for i, id := range ids {
		var err error
		if names[i], err = nameOf(r.v, id); err != nil {
			return "", err
		}
	}
	return strings.Join(names, ", "), nil
}

func outcomeKind(experience *store.Element) Kind {
	switch textOf(experience, "outcome_status") {
	case "success":
		return KindSuccess
	case "unknown":
		return KindAttempt
	}
	return KindFailure
}

func (r *recall) describeExperience(item *Item, e *store.Element) error {
	item.Time, item.Note = timeOf(e, "ended_at"), flatten([]any{e.Attributes["outcome_status"], e.Attributes["outcome_summary"]})
	item.Kind = outcomeKind(e)
	var steps []string
	for _, id := range e.Linked("has_step") {
		step, err := r.v.Get(id)
		if err != nil {
			return err
		}
		steps = append(steps, textOf(step, "summary"))
	}
	item.Text = strings.TrimSuffix(textOf(e, "goal")+": "+strings.Join(steps, " → "), ": ")
	return nil
}

func (r *recall) describeLesson(item *Item, e *store.Element) error {
	item.Kind = KindInsight
	if e.Is("Skill") {
		behaviour := e
		for _, id := range e.Linked("current_revision") {
			var err error
			if behaviour, err = r.v.Get(id); err != nil {
				return err
			}
		}
		item.Kind, item.Note = KindSkill, cmp.Or(textOf(behaviour, "status"), textOf(e, "status"))
		if procedure := textOf(behaviour, "procedure"); procedure != "" {
			item.Text += ": " + procedure
		}
		if when := textOf(behaviour, "applicability"); when != "" {
			item.Text += " (applies to: " + when + ")"
		}
		if item.Note != "adopted" && item.Note != "revoked" {
			item.Note += " and unproven"
		}
	}
	// A stored summary cannot vouch for itself, so its roots are checked as it is read.
	validity, err := r.v.Validity(e, r.Time)
	if validity.Status != store.Current {
		item.Note = strings.TrimPrefix(item.Note+", "+inDoubt(validity), ", ")
	}
	return err
}

// inDoubt says why something that is not current cannot be relied on.
func inDoubt(v store.Validity) string {
	switch v.Reason {
	case "no_recorded_source":
		return "unverifiable, since " + v.Source.String() + " is inferred from nothing on record"
	case "identity_withdrawn":
		return "in need of review since " + v.Source.String() + " was written under a merge that has been withdrawn"
	}
	return "in need of review since " + v.Source.String() + " changed"
}
