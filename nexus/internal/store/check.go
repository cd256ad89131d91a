package store

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/schema"
)

// keyHolders are the states in which a Concept keeps its key from others.
var keyHolders = []State{Active, Archived, Merged}

func oneOf(field, value string, allowed ...string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return kiperr.New(kiperr.ConstraintViolation, "%s is %.40q, and must be one of %s", field, value, strings.Join(allowed, ", "))
}

// checkUnprotected refuses a write to what the engine or Governance keeps.
func checkUnprotected(e, old *Element) error {
	g, h := e.Governance, old.Governance
	if g.Classification != h.Classification || g.Purged != h.Purged || g.PayloadPurged != h.PayloadPurged ||
		!slices.Equal(g.Inherited, h.Inherited) || !slices.Equal(g.AuthorityLineage, h.AuthorityLineage) {
		return kiperr.New(kiperr.ProtectedGovernanceField, "content cannot write governance")
	}
	if e.ID != old.ID || e.State != old.State || e.Version != old.Version || e.Origin != old.Origin ||
		e.CreatedSeq != old.CreatedSeq || e.UpdatedSeq != old.UpdatedSeq || !e.CreatedAt.Equal(old.CreatedAt) || !e.UpdatedAt.Equal(old.UpdatedAt) {
		return kiperr.New(kiperr.ProtectedSystemField, "only the engine writes _system")
	}
	return nil
}

// checkOwnFields refuses the fields of other kinds.
func checkOwnFields(kind Kind, e *Element) error {
	set := func(times ...time.Time) bool {
		return slices.ContainsFunc(times, func(t time.Time) bool { return !t.IsZero() })
	}
	has := [...]bool{
		Concept:     e.Type+e.Key+e.Name+e.CanonicalID != "" || len(e.Aliases)+len(e.Attributes) > 0,
		Proposition: e.Subject != 0 || e.Predicate != "" || e.Object.ID != 0 || e.Object.Value != nil,
		Assertion: e.Proposition != 0 || e.AssertedBy != 0 || e.Stance != "" || e.Mode != "" || e.Confidence != nil ||
			len(e.Context) > 0 || set(e.AssertedAt, e.ValidFrom, e.ValidUntil),
		Evidence: e.Payload != nil || e.ContentRef+e.ContentDigest+e.MediaType != "" || set(e.ObservedAt) || e.Class != "" && kind != Activity,
		Activity: e.ParametersDigest != "" || set(e.StartedAt, e.EndedAt) || e.Status != "" && kind < Assertion,
	}
	for other := Concept; other <= Activity; other++ {
		if has[other] && other != kind {
			return kiperr.New(kiperr.SchemaFieldNotFound, "an element of the kind %s was given a field of the kind %s", kind, other)
		}
	}
	return nil
}

func checkActivity(e *Element) error {
	if e.Class == "" {
		return kiperr.New(kiperr.ConstraintViolation, "an Activity needs an activity_class").WithHint(`such as "inference" or "summarization"`)
	}
	if !e.EndedAt.IsZero() && e.EndedAt.Before(e.StartedAt) {
		return kiperr.New(kiperr.ConstraintViolation, "an Activity cannot end before it starts")
	}
	return oneOf("status", e.Status, StatusPending, StatusRunning, StatusCompleted, StatusFailed, StatusCancelled)
}

// prepareMutable validates and normalizes what new and edited elements share.
func (tx *Tx) prepareMutable(e, old *Element) (err error) {
	for _, t := range [...]*time.Time{&e.AssertedAt, &e.ValidFrom, &e.ValidUntil, &e.ObservedAt, &e.StartedAt, &e.EndedAt, &e.Retention.ExpiresAt} {
		*t = t.UTC()
	}
	if err := checkText(e.ClientKey, e.Key, e.Name, e.CanonicalID, e.Class, e.ContentRef, e.MediaType, e.Retention.Class); err != nil {
		return err
	}
	e.Aliases = append([]string(nil), e.Aliases...)
	if err := checkText(e.Aliases...); err != nil {
		return err
	}
	if e.Attributes, err = normalizeMap(e.Attributes); err != nil {
		return err
	}
	if e.Kind() == Concept {
		conceptType, err := tx.Schema().Resolve(schema.ConceptType, e.Type)
		if err != nil {
			return err
		}
		e.Type = conceptType.Ref
		if err := conceptType.Check(e.Attributes, old.Attributes); err != nil {
			return err
		}
	}
	if err := tx.prepareFacets(e, old); err != nil {
		return err
	}
	return tx.prepareLinks(e, old)
}

func (tx *Tx) prepareFacets(e, old *Element) error {
	given := e.Facets
	e.Facets = nil
	if len(given)+len(old.Facets) == 0 {
		return nil
	}
	// Exact names go first, so that members set by local name land on top.
	names := slices.Sorted(maps.Keys(given))
	slices.SortStableFunc(names, func(a, b string) int { return strings.Count(b, "/") - strings.Count(a, "/") })
	for _, name := range names {
		facet, err := tx.Schema().Resolve(schema.Facet, name)
		if err != nil {
			return err
		}
		if !facet.ApplicableTo.Admits(e.Kind().String(), e.Type) {
			return kiperr.New(kiperr.ConstraintViolation, "the facet %s fits only %s", facet.Name, facet.ApplicableTo)
		}
		members, err := normalizeMap(given[name])
		if err != nil {
			return err
		}
		for member, value := range members {
			e.SetFacet(facet.Ref, member, value)
		}
	}
	for _, facet := range tx.Schema().Symbols(schema.Facet) {
		var err error
		if members := e.Facets[facet.Ref]; members != nil {
			err = facet.Check(members, old.Facets[facet.Ref])
		} else if old.Facets[facet.Ref] == nil {
			continue
		} else if err = facet.Check(nil, old.Facets[facet.Ref]); kiperr.CodeOf(err) != kiperr.ImmutableField {
			continue // a facet may be absent, unless that drops what cannot change
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) prepareLinks(e, old *Element) error {
	given := e.Links
	e.Links = nil
	counts, seen := map[string]int{}, map[Link]bool{}
	had := linkSet(old)
	for _, l := range given {
		field, err := tx.Schema().Resolve(schema.StructuralField, l.Field)
		if err != nil {
			return err
		}
		if !field.Source.Admits(e.Kind().String(), e.Type) {
			return kiperr.New(kiperr.StructuralReferenceInvalid, "only %s can have the field %s", field.Source, field.Name)
		}
		l.Field = field.Ref
		if l.Field == "evidence" {
			if l.Role == "" {
				l.Role = "support"
			}
			err = oneOf("role", l.Role, "support", "challenge", "context")
		}
		if err == nil && !had[l] {
			err = tx.canonicalize(&l.To)
		}
		if err != nil {
			return err
		}
		if field.Unique && seen[l] {
			continue
		}
		seen[l] = true
		if counts[l.Field]++; field.Cardinality.Max != nil && counts[l.Field] > *field.Cardinality.Max {
			return kiperr.New(kiperr.ConstraintViolation, "%s takes %d at most", field.Name, *field.Cardinality.Max)
		}
		e.Links = append(e.Links, l)
	}
	return nil
}

func linkSet(e *Element) map[Link]bool {
	if e == nil || len(e.Links) == 0 {
		return nil
	}
	set := make(map[Link]bool, len(e.Links))
	for _, l := range e.Links {
		set[l] = true
	}
	return set
}

// canonicalize points new references at what merged Concepts have become.
func (tx *Tx) canonicalize(ids ...*ID) (err error) {
	for _, id := range ids {
		if id.Kind() == Concept && !tx.reserved[*id] {
			if *id, err = tx.Canonical(*id); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkIdentity keeps keys unique within a type, and canonical ids in the Space.
// old is nil for a new element.
func (tx *Tx) checkIdentity(e, old *Element) error {
	unique := func(f Filter, what, value string) error {
		f.States, f.Limit = keyHolders, 1
		taken, err := tx.unrestricted().Find(f)
		if len(taken) > 0 {
			return kiperr.New(kiperr.IdentityConflict, "the %s %.80q is taken", what, value).WithHint("upsert that Concept, or choose another")
		}
		return err
	}
	if old == nil && e.Key != "" {
		if err := unique(Filter{Type: e.Type, Key: e.Key}, schema.Local(e.Type)+" key", e.Key); err != nil {
			return err
		}
	}
	if old == nil && e.CanonicalID == "" || old != nil && e.CanonicalID == old.CanonicalID {
		return nil
	}
	if err := tx.RequireOn(PermitMergeIdentity, e); err != nil || e.CanonicalID == "" {
		return err
	}
	return unique(Filter{CanonicalID: e.CanonicalID}, "canonical_id", e.CanonicalID)
}

// checkImmutable refuses an edit of anything that the element's kind freezes.
// Both versions come without their mutable fields.
func checkImmutable(e, old *Element) error {
	if reflect.DeepEqual(e, old) {
		return nil
	}
	switch {
	case e.ClientKey != old.ClientKey:
		return kiperr.New(kiperr.ImmutableField, "the client key of %s cannot change", e.ID)
	case e.Kind() == Assertion:
		return kiperr.New(kiperr.EpistemicRevisionRequired, "what %s claims cannot be rewritten", e.ID).WithHint("assert anew, and supersede it")
	case e.Kind() == Evidence:
		return kiperr.New(kiperr.EvidenceCorrectionRequired, "what %s observed cannot be rewritten", e.ID).WithHint("create new Evidence, and correct it by that")
	case e.Kind() == Activity && terminal(old.Status):
		return kiperr.New(kiperr.ActivityTerminal, "%s is %s, and cannot change", e.ID, old.Status).WithHint("record another Activity")
	case e.Kind() == Activity:
		return kiperr.New(kiperr.ImmutableField, "an update cannot change what %s records", e.ID).WithHint("a transition can finish its times and references")
	case e.Kind() == Proposition:
		return kiperr.New(kiperr.ImmutableField, "the triple of %s cannot change", e.ID).WithHint("ensure another Proposition")
	}
	return kiperr.New(kiperr.ImmutableField, "of the Concept %s only name, aliases, canonical_id, attributes, facets and references can change", e.ID)
}
