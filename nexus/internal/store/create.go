package store

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/schema"
)

// Create adds an element and returns its id. Unstated, an Assertion's stance is
// support, an Activity's status pending, and AssertedAt and ObservedAt are Now.
//
// If an element of the kind already has e's ClientKey, Create returns that one,
// or ClientKeyConflict if it was created with other content. A Proposition is
// created as by Ensure. In both cases an id reserved in e.ID goes unused, so
// look for the element before reserving one.
func (tx *Tx) Create(kind Kind, e Element) (ID, error) {
	id, _, err := tx.create(kind, &e, nil)
	return id, err
}

// Ensure returns the Proposition for a triple, and whether it had to create it.
func (tx *Tx) Ensure(t Triple) (id ID, created bool, err error) {
	return tx.create(Proposition, &Element{Subject: t.Subject, Predicate: t.Predicate, Object: t.Object}, nil)
}

// create is Create. finish, if not nil, may set what only the engine may.
func (tx *Tx) create(kind Kind, e *Element, finish func(*Element)) (id ID, created bool, err error) {
	if err := tx.mayCreate(kind, e); err != nil {
		return 0, false, err
	}
	if e.ID == 0 {
		if e.ID, err = tx.nextID(kind); err != nil {
			return 0, false, err
		}
	} else if !tx.reserved[e.ID] || e.Kind() != kind {
		return 0, false, kiperr.New(kiperr.ProtectedSystemField, "the id %s was not reserved for a new %s", e.ID, kind)
	}
	if err := tx.prepare(e); err != nil {
		return 0, false, err
	}
	if id, err := tx.existing(e); id != 0 || err != nil {
		return id, false, err
	}
	if err := tx.checkIdentity(e, nil); err != nil {
		return 0, false, err
	}
	if err := tx.checkReferences(e, nil); err != nil {
		return 0, false, err
	}
	e.State, e.Governance.AuthorityLineage = Active, tx.sources(e)
	if finish != nil {
		finish(e)
	}
	if err := tx.insert(e); err != nil {
		return 0, false, err
	}
	return e.ID, true, nil
}

func (tx *Tx) mayCreate(kind Kind, e *Element) error {
	permission := PermitCreate
	if kind == Assertion {
		permission = PermitAssert
	}
	var labels []string
	if tx.options.Classification != "" {
		labels = append(labels, tx.options.Classification)
	}
	if err := tx.Require(permission, labels...); err != nil {
		return err
	}
	if e.Retention != (Retention{}) {
		if err := tx.Require(PermitManageRetention, labels...); err != nil {
			return err
		}
	}
	if err := checkUnprotected(e, &Element{ID: e.ID}); err != nil {
		return err
	}
	if len(e.Supersedes)+len(e.SupersededBy)+len(e.Corrects)+len(e.CorrectedBy) > 0 || !e.RetractedAt.IsZero() || e.MergedInto != 0 ||
		kind != Activity && e.Status != "" && e.Status != StatusActive {
		return kiperr.New(kiperr.InvalidLifecycleTransition, "a new %s starts active", kind).WithHint("create it, then change its lifecycle")
	}
	return checkOwnFields(kind, e)
}

// prepare validates a new element's own content and puts it in stored form,
// sharing nothing with the caller.
func (tx *Tx) prepare(e *Element) (err error) {
	switch e.Kind() {
	case Concept:
		if e.Type == "" {
			return kiperr.New(kiperr.ConstraintViolation, "a Concept needs a type")
		}
	case Proposition:
		err = tx.prepareProposition(e)
	case Assertion:
		err = tx.prepareAssertion(e)
	case Evidence:
		err = tx.prepareEvidence(e)
	case Activity:
		e.Status = cmp.Or(e.Status, StatusPending)
		err = checkActivity(e)
	}
	if err != nil {
		return err
	}
	return tx.prepareMutable(e, &Element{})
}

func (tx *Tx) prepareProposition(e *Element) error {
	predicate, err := tx.Schema().Resolve(schema.Predicate, e.Predicate)
	if err != nil {
		return err
	}
	if e.Subject == 0 {
		return kiperr.New(kiperr.ConstraintViolation, "a Proposition needs an element as its subject")
	}
	e.Predicate = predicate.Ref
	if e.Object, err = e.Object.normal(); err != nil {
		return err
	}
	if e.Object.ID == 0 && !predicate.Object.AdmitsLiteral(e.Object.Value) {
		return kiperr.New(kiperr.TypeMismatch, "the object of %s must be %s", predicate.Name, predicate.Object)
	}
	return tx.canonicalize(&e.Subject, &e.Object.ID)
}

func (tx *Tx) prepareAssertion(e *Element) error {
	e.Stance, e.Status = cmp.Or(e.Stance, StanceSupport), StatusActive
	if e.AssertedAt.IsZero() {
		e.AssertedAt = tx.Now()
	}
	switch {
	case e.Proposition == 0 || e.AssertedBy == 0:
		return kiperr.New(kiperr.ConstraintViolation, "an Assertion needs a proposition and an actor in asserted_by")
	case e.Confidence != nil && !(*e.Confidence >= 0 && *e.Confidence <= 1):
		return kiperr.New(kiperr.ConstraintViolation, "confidence is %v, and must be from 0 to 1", *e.Confidence)
	case !e.ValidUntil.IsZero() && !e.ValidFrom.Before(e.ValidUntil):
		return kiperr.New(kiperr.ConstraintViolation, "valid_time must end after it begins")
	case e.Confidence != nil:
		e.Confidence = new(*e.Confidence)
	}
	if err := oneOf("stance", e.Stance, StanceSupport, StanceReject, StanceUncertain); err != nil {
		return err
	}
	if err := oneOf("mode", e.Mode, ModeObserved, ModeStated, ModeInferred, ModePredicted, ModeHypothetical, ModeImported); err != nil {
		return err
	}
	e.Context = slices.Clone(e.Context)
	for i := range e.Context {
		if err := tx.canonicalize(&e.Context[i]); err != nil {
			return err
		}
	}
	return tx.canonicalize(&e.AssertedBy)
}

func (tx *Tx) prepareEvidence(e *Element) (err error) {
	if e.Class == "" {
		return kiperr.New(kiperr.ConstraintViolation, "Evidence needs an evidence_class").WithHint(`such as "user_statement" or "tool_result"`)
	}
	e.Status = StatusActive
	if e.ObservedAt.IsZero() {
		e.ObservedAt = tx.Now()
	}
	if e.Payload, err = normalize(e.Payload, 0); err != nil || e.Payload == nil {
		return err
	}
	digest, err := ContentDigest(e.Payload)
	if err == nil && e.ContentDigest != "" && e.ContentDigest != digest {
		return kiperr.New(kiperr.DigestMismatch, "content_digest is not that of the payload, which is %s", digest)
	}
	e.ContentDigest = digest
	return err
}

// ContentDigest is the SHA-256 of a text's bytes, or of any other value's JSON.
func ContentDigest(content any) (string, error) {
	if text, ok := content.(string); ok {
		return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))), nil
	}
	data, err := json.Marshal(content)
	return fmt.Sprintf("sha256:%x", sha256.Sum256(data)), err
}

// existing returns the element that creating e would repeat, if there is one.
// A hidden Proposition is not one: its twin is made, so that nothing is learned.
func (tx *Tx) existing(e *Element) (ID, error) {
	if e.Kind() == Proposition {
		twins, err := tx.Find(Filter{Subject: e.Subject, Predicate: e.Predicate, Object: &e.Object, States: []State{Active, Archived}})
		// Nor is a classified one, for a write that would inherit more than it asked for.
		twins = slices.DeleteFunc(twins, func(p *Element) bool {
			return p.Governance.Classification != "" && p.Governance.Classification != tx.options.Classification
		})
		if err != nil || len(twins) > 0 {
			return firstID(twins), err
		}
	}
	if e.ClientKey == "" {
		return 0, nil
	}
	twins, err := tx.Find(Filter{Kind: e.Kind(), ClientKey: e.ClientKey, States: AllStates, Limit: 1})
	if err != nil || len(twins) == 0 {
		return 0, err
	}
	versions, err := tx.versions(twins[0].ID)
	if err != nil {
		return 0, err
	}
	retry := *e
	if twins[0].Governance.PayloadPurged {
		retry.ContentDigest = "" // there is none left to compare it with
	}
	if !reflect.DeepEqual(essence(versions[0]), essence(&retry)) {
		return 0, kiperr.New(kiperr.ClientKeyConflict, "the client key %.80q already made %s, with other content", e.ClientKey, twins[0].ID).
			WithHint("give each distinct element its own key")
	}
	return twins[0].ID, nil
}

func firstID(elements []*Element) ID {
	if len(elements) == 0 {
		return 0
	}
	return elements[0].ID
}

// essence is what a retry must repeat. Times that default to now are left out.
func essence(e *Element) []any {
	return []any{
		e.Type, e.Key, e.Name, e.Attributes, e.Triple(), e.Proposition, e.AssertedBy, e.Stance, e.Mode, e.Confidence,
		e.ValidFrom.Format(time.RFC3339Nano), e.ValidUntil.Format(time.RFC3339Nano), e.Class, e.ContentDigest,
	}
}

// Upsert edits the Concept with a type and key, following merges, or creates it
// from what edit sets. edit can tell which by Version, which is zero for a new one.
func (tx *Tx) Upsert(conceptType, key string, edit func(*Element) error) (ID, error) {
	if conceptType == "" || key == "" {
		return 0, kiperr.New(kiperr.IdentitySelectorRequired, "an upsert needs a type and a key")
	}
	if edit == nil {
		edit = func(*Element) error { return nil }
	}
	if err := tx.name(conceptType, key); err != nil {
		return 0, err
	}
	found, err := tx.Find(Filter{Type: conceptType, Key: key, States: keyHolders, Limit: 1})
	if err != nil {
		return 0, err
	}
	if len(found) == 0 {
		e := Element{Type: conceptType, Key: key, Attributes: map[string]any{}}
		if err := edit(&e); err != nil {
			return 0, err
		}
		return tx.Create(Concept, e)
	}
	if tx.seesAll { // so nothing was left out of it, and it need not be fetched again
		tx.remember(cached{found[0], strings.Join(found[0].labels(), "\n")})
	}
	id, err := tx.Canonical(found[0].ID)
	if err != nil {
		return 0, err
	}
	return id, tx.Update(id, edit)
}
