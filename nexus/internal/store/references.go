package store

import (
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/schema"
)

// checkReferences validates the references that e has and old, if not nil, had
// not. Those to reserved ids, and missing required ones, wait for the commit.
func (tx *Tx) checkReferences(e, old *Element) error {
	wait := len(tx.Schema().RequiredFields()) > 0
	err := tx.eachReference(e, old, func(id ID, role string, allowed schema.Range, code kiperr.Code) error {
		if tx.reserved[id] {
			wait = true
			return nil
		}
		return tx.checkTarget(e, id, role, allowed, code)
	})
	if err == nil && wait {
		tx.deferred = append(tx.deferred, deferred{e.ID, old})
	}
	return err
}

// deferred is an element to check again at commit, and its version before.
type deferred struct {
	id  ID
	old *Element
}

func (tx *Tx) checkDeferred() error {
	for _, d := range tx.deferred {
		e, err := tx.unrestricted().peek(d.id)
		if kiperr.CodeOf(err) == kiperr.NotFoundOrNotVisible || err == nil && e.gone() {
			continue // its write failed and the caller went on, or it was removed since
		}
		if err != nil {
			return err
		}
		err = tx.eachReference(e, d.old, func(id ID, role string, allowed schema.Range, code kiperr.Code) error {
			if tx.reserved[id] {
				return kiperr.New(kiperr.ReferenceError, "%s refers to %s, which was never created", e.ID, id)
			}
			return tx.checkTarget(e, id, role, allowed, code)
		})
		if err != nil {
			return err
		}
		for _, field := range tx.Schema().RequiredFields() {
			if field.Source.Admits(e.Kind().String(), e.Type) && len(e.Linked(field.Ref)) < field.Cardinality.Min {
				return kiperr.New(kiperr.ConstraintViolation, "%s needs at least %d in %s", e.ID, field.Cardinality.Min, field.Name)
			}
		}
	}
	tx.deferred = nil
	return nil
}

var (
	aConcept     = schema.Range{Kinds: []string{Concept.String()}}
	aProposition = schema.Range{Kinds: []string{Proposition.String()}}
)

type referenceCheck func(id ID, role string, allowed schema.Range, code kiperr.Code) error

func (tx *Tx) eachReference(e, old *Element, check referenceCheck) (err error) {
	part := func(id ID, role string, allowed schema.Range) {
		if err == nil && id != 0 && old == nil {
			err = check(id, role, allowed, kiperr.TypeMismatch)
		}
	}
	if e.Kind() == Proposition {
		predicate, err := tx.Schema().Resolve(schema.Predicate, e.Predicate)
		if err != nil {
			return err
		}
		part(e.Subject, "the subject of "+predicate.Name, predicate.Subject)
		part(e.Object.ID, "the object of "+predicate.Name, predicate.Object)
	}
	part(e.Proposition, "proposition", aProposition)
	part(e.AssertedBy, "asserted_by", aConcept)
	for _, id := range e.Context {
		part(id, "a context", schema.Range{})
	}
	had := linkSet(old)
	for _, l := range e.Links {
		if err != nil || had[l] {
			continue
		}
		var field *schema.Symbol
		if field, err = tx.Schema().Resolve(schema.StructuralField, l.Field); err == nil {
			err = check(l.To, field.Name, field.Target, kiperr.StructuralReferenceInvalid)
		}
	}
	return err
}

func (tx *Tx) checkTarget(e *Element, id ID, role string, allowed schema.Range, code kiperr.Code) error {
	target, err := tx.peek(id)
	switch {
	case err != nil:
		return err
	case !allowed.Admits(target.Kind().String(), target.Type):
		return kiperr.New(code, "%s must be %s, and %s is %s", role, allowed, id, describe(target))
	case target.gone() && e.Kind() != Activity && !tx.imported: // an Activity may record a removal
		return kiperr.New(kiperr.ReferenceError, "%s cannot be %s, which is %s", role, id, target.State)
	case role == "outputs" && target.CreatedSeq <= tx.seq:
		// Claiming to have made an element changes its roots, and what it inherits.
		return tx.RequireOn(PermitUpdate, target)
	}
	return nil
}

func describe(e *Element) string {
	if e.Type != "" {
		return schema.Local(e.Type)
	}
	return e.Kind().String()
}
