package store

import (
	"slices"

	"github.com/orrery/orrery/nexus/internal/kiperr"
)

// Retract records that an Assertion's actor has withdrawn it. Retracting it
// again has no effect.
func (tx *Tx) Retract(id ID) error {
	e, err := tx.own(id, PermitRetractOwn)
	if err != nil || e.Status == StatusRetracted {
		return err
	}
	if e.Status != StatusActive {
		return notActive(e)
	}
	return tx.rewrite(e, OpRetract, func(e *Element) { e.Status, e.RetractedAt = StatusRetracted, tx.Now() })
}

// own returns an Assertion that the principal may withdraw: as the Space's
// owner, as the one who recorded it, or through a Binding to its actor.
func (tx *Tx) own(id ID, p Permission) (*Element, error) {
	e, err := tx.editable(id, Assertion, p)
	if err != nil || tx.Principal() == tx.Owner() || tx.Principal() == e.Origin.Principal {
		return e, err
	}
	actors, err := tx.Identity(e.AssertedBy)
	if err != nil {
		return nil, err
	}
	for _, actor := range actors {
		if slices.Contains(tx.control.Bindings, Binding{tx.Principal(), actor}) {
			return e, nil
		}
	}
	return nil, kiperr.New(kiperr.RetractionNotAuthorized, "%s neither recorded %s nor speaks for its actor", tx.Principal(), id).
		WithHint("to disagree, add an Assertion of your own")
}

func notActive(e *Element) error {
	return kiperr.New(kiperr.InvalidLifecycleTransition, "%s is already %s", e.ID, e.Status)
}

// Supersede replaces an Assertion by a later one of the same actor about the
// same subject and predicate.
func (tx *Tx) Supersede(oldID, newID ID) error {
	old, err := tx.own(oldID, PermitSupersedeOwn)
	if err != nil {
		return err
	}
	next, err := tx.editable(newID, Assertion, PermitSupersedeOwn)
	if err != nil || slices.Contains(old.SupersededBy, newID) {
		return err
	}
	if oldID == newID {
		return kiperr.New(kiperr.SupersessionMismatch, "%s cannot supersede itself", oldID)
	}
	var claims [2]claim
	for i, a := range [...]*Element{old, next} {
		if a.Status != StatusActive {
			return notActive(a)
		}
		if claims[i], err = tx.claimOf(a); err != nil {
			return err
		}
	}
	switch {
	case claims[0].actor != claims[1].actor:
		return kiperr.New(kiperr.SupersessionMismatch, "%s and %s have different actors, and an actor supersedes only itself", oldID, newID).
			WithHint("let both stand: that is a disagreement")
	case claims[0] != claims[1]:
		return kiperr.New(kiperr.SupersessionMismatch, "%s and %s are not about the same subject and predicate", oldID, newID).
			WithHint("retract %s instead", oldID)
	}
	err = tx.rewrite(old, OpSupersede, func(e *Element) { e.Status, e.SupersededBy = StatusSuperseded, append(e.SupersededBy, newID) })
	if err != nil {
		return err
	}
	return tx.rewrite(next, OpUpdate, func(e *Element) { e.Supersedes = append(e.Supersedes, oldID) })
}

// claim is who speaks about which slot.
type claim struct {
	actor, subject ID
	predicate      string
}

func (tx *Tx) claimOf(a *Element) (claim, error) {
	p, err := tx.peek(a.Proposition)
	if err != nil {
		return claim{}, err
	}
	c := claim{a.AssertedBy, p.Subject, p.Predicate}
	err = tx.canonicalize(&c.actor, &c.subject)
	return c, err
}

// Correct marks Evidence as corrected by other Evidence. The Assertions that
// cite it stand until their actors revise them.
func (tx *Tx) Correct(oldID, newID ID) error {
	old, err := tx.editable(oldID, Evidence, PermitUpdate)
	if err != nil {
		return err
	}
	next, err := tx.editable(newID, Evidence, PermitUpdate)
	switch {
	case err != nil || slices.Contains(old.CorrectedBy, newID):
		return err
	case oldID == newID:
		return kiperr.New(kiperr.EvidenceCorrectionConflict, "%s cannot correct itself", oldID)
	case old.Status != StatusActive || next.Status != StatusActive:
		return kiperr.New(kiperr.EvidenceCorrectionConflict, "%s or %s has already been corrected", oldID, newID).
			WithHint("correct the latest Evidence, by a new one")
	}
	err = tx.rewrite(old, OpCorrect, func(e *Element) { e.Status, e.CorrectedBy = StatusCorrected, append(e.CorrectedBy, newID) })
	if err != nil {
		return err
	}
	return tx.rewrite(next, OpUpdate, func(e *Element) { e.Corrects = append(e.Corrects, oldID) })
}

func terminal(status string) bool {
	return status == StatusCompleted || status == StatusFailed || status == StatusCancelled
}

// Transition moves an unfinished Activity on. edit, if not nil, may finish its
// times, parameters digest, facets and links.
func (tx *Tx) Transition(id ID, status string, edit func(*Element) error) error {
	old, err := tx.editable(id, Activity, PermitUpdate)
	switch {
	case err != nil:
		return err
	case terminal(old.Status):
		return kiperr.New(kiperr.ActivityTerminal, "%s is %s, and cannot change", id, old.Status).WithHint("record another Activity")
	case !terminal(status) && status != StatusRunning && status != old.Status:
		return kiperr.New(kiperr.InvalidLifecycleTransition, "%s cannot go from %s to %.40q", id, old.Status, status).
			WithHint("it can become running, completed, failed or cancelled")
	}
	return tx.edit(id, OpTransition, func(e *Element) error {
		if edit != nil {
			if err := edit(e); err != nil {
				return err
			}
		}
		e.Status = status
		return checkActivity(e)
	}, func(to, from *Element) {
		to.Status, to.StartedAt, to.EndedAt = from.Status, from.StartedAt, from.EndedAt
		to.ParametersDigest, to.Facets, to.Links = from.ParametersDigest, from.Facets, from.Links
	})
}

// Archive takes an element out of ordinary recall, and an Assertion out of
// projection. References to it still resolve.
func (tx *Tx) Archive(id ID) error {
	e, err := tx.permitted(id, PermitArchive)
	if err != nil {
		return err
	}
	if e.State != Active && e.State != Archived {
		return kiperr.New(kiperr.InvalidLifecycleTransition, "%s is %s, and cannot be archived", id, e.State)
	}
	return tx.rewrite(e, OpArchive, func(e *Element) { e.State = Archived })
}

// Tombstone deletes an element logically: nothing new may build on it, and its
// key is free again. Its content stays in the store until it is purged.
func (tx *Tx) Tombstone(id ID) error {
	e, err := tx.permitted(id, PermitTombstone)
	if err != nil {
		return err
	}
	if e.State == Purged {
		return kiperr.New(kiperr.InvalidLifecycleTransition, "%s is purged", id)
	}
	return tx.rewrite(e, OpTombstone, func(e *Element) { e.State = Tombstoned })
}

// Merge makes target stand for source, a Concept of the same type. Nothing is
// rewritten: new references go to target, and projection reads the two as one.
func (tx *Tx) Merge(source, target ID) error {
	from, err := tx.editable(source, Concept, PermitMergeIdentity)
	if err != nil {
		return err
	}
	if target, err = tx.Canonical(target); err != nil {
		return err
	}
	into, err := tx.editable(target, Concept, PermitMergeIdentity)
	if err != nil {
		return err
	}
	now, err := tx.Canonical(source)
	conflict := func(why string) error {
		return kiperr.New(kiperr.IdentityMergeConflict, "%s cannot be merged into %s: %s", source, target, why)
	}
	switch {
	case err != nil:
		return err
	case source == target:
		return conflict("that is where the target already leads")
	case now == target:
		return nil
	case from.MergedInto != 0 || into.MergedInto != 0:
		return conflict("one of them has been merged elsewhere")
	case from.Type != into.Type:
		return conflict("their types differ")
	case from.CanonicalID != "" && into.CanonicalID != "":
		return conflict("their canonical ids differ")
	}
	tx.merges = true
	return tx.rewrite(from, OpMerge, func(e *Element) { e.State, e.MergedInto = Merged, target })
}
