package store

import (
	"slices"
	"time"

	"github.com/orrery/orrery/nexus/internal/schema"
)

// State is where an element stands in storage. It says nothing of truth.
type State string

// The states of an element.
const (
	Active     State = "active"
	Archived   State = "archived"
	Tombstoned State = "tombstoned"
	Purged     State = "purged"
	Merged     State = "merged"
)

// AllStates makes a Filter match elements in any state.
var AllStates = []State{Active, Archived, Tombstoned, Purged, Merged}

// Stances and modes of an Assertion, and the statuses of the record kinds.
const (
	StanceSupport   = "support"
	StanceReject    = "reject"
	StanceUncertain = "uncertain"

	ModeObserved     = "observed"
	ModeStated       = "stated"
	ModeInferred     = "inferred"
	ModePredicted    = "predicted"
	ModeHypothetical = "hypothetical"
	ModeImported     = "imported"

	StatusActive     = "active"
	StatusRetracted  = "retracted"
	StatusSuperseded = "superseded"
	StatusExpired    = "expired"
	StatusCorrected  = "corrected"
	StatusPending    = "pending"
	StatusRunning    = "running"
	StatusCompleted  = "completed"
	StatusFailed     = "failed"
	StatusCancelled  = "cancelled"
)

// Element is one version of an element of any kind. Symbols (Type, Predicate,
// facet names, link fields) may be written by local name, and are always read
// as exact references. Values are read as decoded JSON: numbers are float64.
// The JSON tags are the stored form, not KIP's wire form.
type Element struct {
	// The engine keeps these.
	ID         ID         `json:"id"`
	State      State      `json:"state"`
	Version    int64      `json:"version,omitzero"`
	CreatedSeq int64      `json:"created_seq,omitzero"`
	UpdatedSeq int64      `json:"updated_seq,omitzero"`
	CreatedAt  time.Time  `json:"created_at,omitzero"`
	UpdatedAt  time.Time  `json:"updated_at,omitzero"`
	Origin     Origin     `json:"origin,omitzero"`
	Governance Governance `json:"governance,omitzero"`

	// Any kind.
	ClientKey string                    `json:"client_key,omitzero"`
	Retention Retention                 `json:"retention,omitzero"`
	Facets    map[string]map[string]any `json:"facets,omitempty"`
	Links     []Link                    `json:"links,omitempty"` // a field's references, in order

	// Concept.
	Type        string         `json:"type,omitzero"`
	Key         string         `json:"key,omitzero"`
	Name        string         `json:"name,omitzero"`
	CanonicalID string         `json:"canonical_id,omitzero"`
	Aliases     []string       `json:"aliases,omitempty"`
	Attributes  map[string]any `json:"attributes,omitempty"`
	MergedInto  ID             `json:"merged_into,omitzero"`

	// Proposition.
	Subject   ID     `json:"subject,omitzero"`
	Predicate string `json:"predicate,omitzero"`
	Object    Term   `json:"object,omitzero"`

	// Assertion. It holds over [ValidFrom, ValidUntil); a zero time is no bound.
	Proposition  ID        `json:"proposition,omitzero"`
	AssertedBy   ID        `json:"asserted_by,omitzero"`
	Stance       string    `json:"stance,omitzero"`
	Mode         string    `json:"mode,omitzero"`
	Confidence   *float64  `json:"confidence,omitzero"`
	AssertedAt   time.Time `json:"asserted_at,omitzero"`
	ValidFrom    time.Time `json:"valid_from,omitzero"`
	ValidUntil   time.Time `json:"valid_until,omitzero"`
	Context      []ID      `json:"context,omitempty"`
	Supersedes   []ID      `json:"supersedes,omitempty"`
	SupersededBy []ID      `json:"superseded_by,omitempty"`
	RetractedAt  time.Time `json:"retracted_at,omitzero"`

	Status string `json:"status,omitzero"` // of an Assertion, Evidence or Activity
	Class  string `json:"class,omitzero"`  // of Evidence or an Activity

	// Evidence. ContentDigest is computed for an inline Payload, and is also
	// what a purged element of any kind keeps of its content.
	Payload       any       `json:"payload,omitzero"`
	ContentRef    string    `json:"content_ref,omitzero"`
	ContentDigest string    `json:"content_digest,omitzero"`
	MediaType     string    `json:"media_type,omitzero"`
	ObservedAt    time.Time `json:"observed_at,omitzero"`
	Corrects      []ID      `json:"corrects,omitempty"`
	CorrectedBy   []ID      `json:"corrected_by,omitempty"`

	// Activity.
	StartedAt        time.Time `json:"started_at,omitzero"`
	EndedAt          time.Time `json:"ended_at,omitzero"`
	ParametersDigest string    `json:"parameters_digest,omitzero"`
}

// Origin is who really wrote an element, whoever it is attributed to.
type Origin struct {
	Principal string `json:"principal,omitzero"`
	Channel   string `json:"channel,omitzero"`
	ImportID  string `json:"import_id,omitzero"`
	// Fingerprint names an imported element in every store that it passes through.
	Fingerprint string `json:"fingerprint,omitzero"`
}

// Governance is the part of an element that no content can write.
type Governance struct {
	Classification   string       `json:"classification,omitzero"`
	Inherited        []string     `json:"inherited,omitempty"`         // its sources' classifications
	AuthorityLineage []ID         `json:"authority_lineage,omitempty"` // what it was made from when created
	Purged           bool         `json:"purged,omitzero"`
	PayloadPurged    bool         `json:"payload_purged,omitzero"`
	Withdrawals      []Withdrawal `json:"withdrawals,omitempty"` // of a Concept's merges
}

// Retention says how long to keep an element.
type Retention struct {
	Class     string    `json:"class,omitzero"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	LegalHold bool      `json:"legal_hold,omitzero"`
}

// Link is a structural reference. Role is for "evidence" citations: support
// (the default), challenge or context.
type Link struct {
	Field string `json:"field"`
	To    ID     `json:"to"`
	Role  string `json:"role,omitzero"`
}

// Term is a Proposition's object: an element, or if ID is zero a literal.
type Term struct {
	ID       ID     `json:"id,omitzero"`
	Value    any    `json:"value,omitzero"`
	Datatype string `json:"datatype,omitzero"` // only if it says more than Value's JSON type
	Language string `json:"language,omitzero"`
}

// Ref is the Term for an element.
func Ref(id ID) Term { return Term{ID: id} }

// Literal is the Term for a string, number, boolean or nil.
func Literal(value any) Term { return Term{Value: value} }

// Triple is what a Proposition says.
type Triple struct {
	Subject   ID
	Predicate string
	Object    Term
}

// Kind is the element's kind.
func (e *Element) Kind() Kind { return e.ID.Kind() }

// Triple is what a Proposition says.
func (e *Element) Triple() Triple { return Triple{e.Subject, e.Predicate, e.Object} }

func sameSymbol(ref, name string) bool { return ref == name || schema.Local(ref) == name }

// Is reports whether e is a Concept of a type, named locally or exactly.
func (e *Element) Is(conceptType string) bool { return sameSymbol(e.Type, conceptType) }

// facetKey is the key that a facet has in e.Facets, or else name itself.
func (e *Element) facetKey(name string) string {
	key := name
	for ref := range e.Facets {
		if sameSymbol(ref, name) && (key == name || ref < key) {
			key = ref
		}
	}
	return key
}

// Facet returns a facet's members, or nil.
func (e *Element) Facet(name string) map[string]any { return e.Facets[e.facetKey(name)] }

// SetFacet sets one member of a facet.
func (e *Element) SetFacet(name, field string, value any) {
	key := e.facetKey(name)
	if e.Facets == nil {
		e.Facets = map[string]map[string]any{}
	}
	if e.Facets[key] == nil {
		e.Facets[key] = map[string]any{}
	}
	e.Facets[key][field] = value
}

// Linked lists the targets of a structural field, in order.
func (e *Element) Linked(field string) []ID {
	var ids []ID
	for _, l := range e.Links {
		if sameSymbol(l.Field, field) {
			ids = append(ids, l.To)
		}
	}
	return ids
}

// Clone returns a copy of a stored element that shares nothing with it.
func (e *Element) Clone() *Element {
	c := *e
	for _, ids := range c.idLists() {
		*ids = slices.Clone(*ids)
	}
	c.Links, c.Aliases = slices.Clone(e.Links), slices.Clone(e.Aliases)
	c.Governance.Inherited, c.Governance.Withdrawals = slices.Clone(e.Governance.Inherited), slices.Clone(e.Governance.Withdrawals)
	c.Attributes, c.Payload = cloneMap(e.Attributes), cloneValue(e.Payload)
	if e.Confidence != nil {
		c.Confidence = new(*e.Confidence)
	}
	if e.Facets != nil {
		c.Facets = make(map[string]map[string]any, len(e.Facets))
		for name, members := range e.Facets {
			c.Facets[name] = cloneMap(members)
		}
	}
	return &c
}

func (e *Element) idLists() []*[]ID {
	return []*[]ID{&e.Context, &e.Supersedes, &e.SupersededBy, &e.Corrects, &e.CorrectedBy, &e.Governance.AuthorityLineage}
}

// parts lists the elements that a Proposition or an Assertion is made of.
func (e *Element) parts() []ID {
	ids := append([]ID{e.Subject, e.Object.ID, e.Proposition, e.AssertedBy}, e.Context...)
	return slices.DeleteFunc(ids, func(id ID) bool { return id == 0 })
}

// References lists the elements that e needs in order to make sense: its parts,
// the targets of its links and what it was merged into.
func (e *Element) References() []ID {
	ids := e.parts()
	for _, l := range e.Links {
		ids = append(ids, l.To)
	}
	if e.MergedInto != 0 {
		ids = append(ids, e.MergedInto)
	}
	return ids
}

// gone reports whether e has been removed, as against archived or merged.
func (e *Element) gone() bool { return e.State == Tombstoned || e.State == Purged }

// HoldsAt reports whether a time is within the element's valid time.
func (e *Element) HoldsAt(t time.Time) bool {
	return (e.ValidFrom.IsZero() || !t.Before(e.ValidFrom)) && (e.ValidUntil.IsZero() || t.Before(e.ValidUntil))
}
