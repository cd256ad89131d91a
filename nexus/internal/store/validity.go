package store

import (
	"slices"
	"time"
)

// Whether an element can still be relied on, given what it rests on.
const (
	Current      = "current"
	NeedsReview  = "needs_review"
	Unverifiable = "unverifiable"
)

const (
	// DerivedResult is the class of Evidence that was made from other memories.
	DerivedResult = "derived_result"
	// Validation is the class of an Activity that vouches for its outputs, as their sources stood when it was recorded.
	Validation = "dependency_validation"
	// StaleReview is the class of the task by which Maintenance asks about an element. To settle it with keep vouches for that too.
	StaleReview = "review_derived"
	// MaintenanceChannel is the origin of what Maintenance writes.
	MaintenanceChannel = "maintenance"
)

// Validity is the result of checking an element's dependencies. It is computed at each read, and never stored.
type Validity struct {
	Status string
	// Reason is a status or state of Source, or "expired", "identity_withdrawn" or "no_recorded_source".
	Reason string
	Source ID
}

// Validity checks all that an element was derived from, directly or not, at a time in the world. What someone
// stated or observed stands by itself, and is in doubt only if a withdrawn merge may have given it to the wrong person.
func (v *View) Validity(e *Element, at time.Time) (Validity, error) {
	found := Validity{Status: Current}
	derived, err := v.derived(e)
	if err != nil || !derived && !v.merges {
		return found, err
	}
	checked, err := v.validatedAt(e)
	if err != nil {
		return found, err
	}
	seen := map[ID]bool{e.ID: true}
	for queue := []*Element{e}; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		if withdrawn, err := v.misattributedAt(next); err != nil || withdrawn > checked {
			return Validity{NeedsReview, "identity_withdrawn", next.ID}, err
		}
		if !derived {
			break
		}
		sources, err := v.premises(next)
		if err != nil {
			return found, err
		}
		if grounded, err := v.grounded(next); err != nil {
			return found, err
		} else if !grounded && checked == 0 {
			found = Validity{Unverifiable, "no_recorded_source", next.ID}
		}
		for _, source := range sources {
			if reason := lapse(source, next, checked, at); reason != "" {
				return Validity{NeedsReview, reason, source.ID}, nil
			}
			if !seen[source.ID] {
				seen[source.ID], queue = true, append(queue, source)
			}
		}
	}
	return found, nil
}

// derived reports whether an element holds only as long as its sources do.
func (v *View) derived(e *Element) (bool, error) {
	switch {
	case e.Kind() == Concept:
		return len(v.sources(e)) > 0, nil
	case e.Kind() != Assertion:
		return e.Class == DerivedResult, nil
	case e.Mode == ModeInferred:
		return true, nil
	}
	for _, id := range e.Linked("evidence") {
		if cited, err := v.peek(id); err != nil || cited.Class == DerivedResult {
			return err == nil, err
		}
	}
	return false, nil
}

// premises are an element's parents, but for what it cites as context or as a challenge, and for its validations.
func (v *View) premises(e *Element) (sources []*Element, err error) {
	ids, err := v.parents(e)
	for _, id := range ids {
		if slices.ContainsFunc(e.Links, func(l Link) bool { return l.To == id && (l.Role == "context" || l.Role == "challenge") }) {
			continue
		}
		source, err := v.unrestricted().peek(id)
		if err != nil {
			return nil, err
		}
		if source.Class != Validation {
			sources = append(sources, source)
		}
	}
	return sources, err
}

// grounded is false for an inference that leads back to nothing but Activities and other inferences.
func (v *View) grounded(e *Element) (bool, error) {
	if e.Mode != ModeInferred {
		return true, nil
	}
	seen := map[ID]bool{e.ID: true}
	for queue := []*Element{e}; len(queue) > 0; queue = queue[1:] {
		sources, err := v.premises(queue[0])
		if err != nil {
			return false, err
		}
		for _, source := range sources {
			if source.Kind() != Activity && source.Mode != ModeInferred {
				return true, nil
			}
			if !seen[source.ID] {
				seen[source.ID], queue = true, append(queue, source)
			}
		}
	}
	return false, nil
}

// lapse says why a source no longer supports what was made from it, unless that came about before the commit checked.
func lapse(source, user *Element, checked int64, at time.Time) string {
	switch {
	case source.Kind() == Assertion && source.HoldsAt(user.CreatedAt) && !source.HoldsAt(at) && at.After(user.CreatedAt):
		return StatusExpired
	case source.UpdatedSeq <= checked:
		return ""
	case source.gone():
		return string(source.State)
	case source.Status == StatusRetracted, source.Status == StatusSuperseded, source.Status == StatusCorrected:
		return source.Status
	}
	return ""
}

// validatedAt returns the last commit in which someone vouched for an element, or zero.
func (v *View) validatedAt(e *Element) (seq int64, err error) {
	tasks, err := v.Find(Filter{Kind: Concept, Key: StaleReview + ":" + e.ID.String()})
	if err != nil {
		return 0, err
	}
	for _, task := range tasks {
		if task.Origin.Channel == MaintenanceChannel && task.Attributes["choice"] == "keep" {
			seq = task.UpdatedSeq
		}
	}
	activities, err := v.mentioning(int64(e.ID), "outputs")
	for _, x := range activities {
		if x.Class == Validation && x.Status == StatusCompleted && x.State == Active && x.Origin.ImportID == "" && slices.Contains(x.Linked("outputs"), e.ID) {
			seq = max(seq, x.CreatedSeq)
		}
	}
	return seq, err
}
