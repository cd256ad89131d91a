package store

import (
	"reflect"
	"slices"

	"github.com/orrery/orrery/nexus/internal/kiperr"
)

// Update stores what edit makes of a copy of an element, whose Attributes it may
// write without making the map. Facets and Retention can change on any kind; on a
// Concept, also Name, Aliases, CanonicalID, Attributes and Links. An edit that
// changes nothing has no effect.
func (tx *Tx) Update(id ID, edit func(*Element) error) error {
	return tx.edit(id, OpUpdate, edit, func(to, from *Element) {
		to.Facets, to.Retention = from.Facets, from.Retention
		if id.Kind() == Concept {
			to.Name, to.Aliases, to.CanonicalID = from.Name, from.Aliases, from.CanonicalID
			to.Attributes, to.Links = from.Attributes, from.Links
		}
	})
}

// edit applies a caller's edit, of which only the fields that mutable copies
// may differ.
func (tx *Tx) edit(id ID, op Op, edit func(*Element) error, mutable func(to, from *Element)) error {
	shown, err := tx.Get(id)
	if err != nil {
		return err
	}
	e := shown.Clone()
	if e.Attributes == nil {
		e.Attributes = map[string]any{}
	}
	if err := edit(e); err != nil {
		return err
	}
	if len(e.Attributes) == 0 {
		e.Attributes = nil
	}
	if reflect.DeepEqual(e, shown) {
		return nil
	}
	old, err := tx.editable(id, 0, PermitUpdate)
	if err != nil {
		return err
	}
	if err := checkUnprotected(e, shown); err != nil {
		return err
	}
	if e.Type != "" && shown.Is(e.Type) {
		e.Type = shown.Type
	}
	frozen := *e
	mutable(&frozen, shown)
	if err := checkImmutable(&frozen, shown); err != nil {
		return err
	}
	if old.State == Merged {
		return kiperr.New(kiperr.InvalidLifecycleTransition, "%s has been merged", id).WithHint("update the Concept that it was merged into")
	}
	if !tx.seesAll {
		// What the principal could not see, it has not removed.
		visible := linkSet(shown)
		for i, l := range old.Links {
			if !visible[l] {
				e.Links = slices.Insert(e.Links, min(i, len(e.Links)), l)
			}
		}
	}
	if err := tx.prepareMutable(e, old); err != nil {
		return err
	}
	if err := tx.mayRetain(old, e.Retention); err != nil {
		return err
	}
	if err := tx.checkIdentity(e, old); err != nil {
		return err
	}
	if err := tx.checkReferences(e, old); err != nil {
		return err
	}
	return tx.rewrite(old, op, func(next *Element) { mutable(next, e) })
}

// SetRetention replaces an element's retention, even that of a tombstone.
func (tx *Tx) SetRetention(id ID, r Retention) error {
	e, err := tx.permitted(id, PermitManageRetention)
	if err != nil {
		return err
	}
	if e.State == Purged {
		return kiperr.New(kiperr.InvalidLifecycleTransition, "%s is purged", id)
	}
	r.ExpiresAt = r.ExpiresAt.UTC()
	if err := checkText(r.Class); err != nil {
		return err
	}
	if err := tx.mayRetain(e, r); err != nil {
		return err
	}
	return tx.rewrite(e, OpRetention, func(e *Element) { e.Retention = r })
}

// mayRetain checks a change of retention. Lifting a hold takes more than setting
// one, or whoever may tidy up could clear the way for a purge.
func (tx *Tx) mayRetain(e *Element, r Retention) error {
	if r == e.Retention {
		return nil
	}
	if e.Retention.LegalHold && !r.LegalHold {
		if err := tx.RequireOn(PermitManagePolicy, e); err != nil {
			return err
		}
	}
	return tx.RequireOn(PermitManageRetention, e)
}
