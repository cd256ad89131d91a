package eval

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

type (
	object  = map[string]any
	element = *store.Element
	fields  = map[string]func(element) any
)

// envelope holds the fields of §6.2 that need nothing but the element.
var envelope = fields{
	"id":         func(e element) any { return e.ID.String() },
	"kind":       func(e element) any { return KindName(e.Kind()) },
	"client_key": func(e element) any { return Text(e.ClientKey) },
	"governance": governance,
	"retention": func(e element) any {
		r := e.Retention
		return object{"retention_class": Text(r.Class), "expires_at": Timestamp(r.ExpiresAt), "legal_hold": r.LegalHold}
	},
	"facets": func(e element) any {
		facets := object{}
		for name, members := range e.Facets {
			facets[name] = members
		}
		return facets
	},
}

// own holds the fields of each kind: §10.2, §12.2, §13.2, §15.3 and §16.3.
var own = map[store.Kind]fields{
	store.Concept: {
		"schema_ref":   func(e element) any { return e.Type },
		"key":          func(e element) any { return Text(e.Key) },
		"name":         func(e element) any { return Text(e.Name) },
		"canonical_id": func(e element) any { return Text(e.CanonicalID) },
		"aliases":      func(e element) any { return List(e.Aliases) },
		"attributes":   func(e element) any { return e.Attributes },
		"merged_into":  func(e element) any { return Text(e.MergedInto.String()) },
		"structural": func(e element) any {
			targets := object{}
			for _, l := range e.Links {
				before, _ := targets[l.Field].([]any)
				targets[l.Field] = append(before, l.To)
			}
			return targets
		},
	},
	store.Proposition: {
		"subject":       func(e element) any { return Ref(e.Subject) },
		"predicate_ref": func(e element) any { return Text(e.Predicate) },
		"object":        func(e element) any { return FromTerm(e.Object) },
	},
	store.Assertion: {
		"proposition": func(e element) any { return Ref(e.Proposition) },
		"asserted_by": func(e element) any { return Ref(e.AssertedBy) },
		"stance":      func(e element) any { return Text(e.Stance) },
		"mode":        func(e element) any { return Text(e.Mode) },
		"confidence": func(e element) any {
			if e.Confidence == nil {
				return nil
			}
			return *e.Confidence
		},
		"asserted_at":  func(e element) any { return Timestamp(e.AssertedAt) },
		"valid_time":   func(e element) any { return object{"from": Timestamp(e.ValidFrom), "until": Timestamp(e.ValidUntil)} },
		"context_refs": func(e element) any { return List(e.Context) },
		"evidence": func(e element) any {
			cited := []any{}
			for _, l := range e.Links {
				if l.Field == "evidence" {
					cited = append(cited, object{"id": l.To.String(), "role": Text(l.Role)})
				}
			}
			return cited
		},
		"lifecycle": func(e element) any {
			return object{
				"status": Text(e.Status), "supersedes": IDs(e.Supersedes), "superseded_by": IDs(e.SupersededBy),
				"retracted_at": Timestamp(e.RetractedAt),
			}
		},
	},
	store.Evidence: {
		"evidence_class": func(e element) any { return e.Class },
		"payload":        payload,
		"content_digest": func(e element) any { return Text(e.ContentDigest) },
		"media_type":     func(e element) any { return Text(e.MediaType) },
		"observed_at":    func(e element) any { return Timestamp(e.ObservedAt) },
		"source":         linked("source"),
		"generated_by":   func(e element) any { return Ref(append(e.Linked("generated_by"), 0)[0]) },
		"lifecycle": func(e element) any {
			return object{"status": Text(e.Status), "corrects": IDs(e.Corrects), "corrected_by": IDs(e.CorrectedBy)}
		},
	},
	store.Activity: {
		"activity_class":    func(e element) any { return e.Class },
		"started_at":        func(e element) any { return Timestamp(e.StartedAt) },
		"ended_at":          func(e element) any { return Timestamp(e.EndedAt) },
		"inputs":            linked("inputs"),
		"outputs":           linked("outputs"),
		"associated_actors": linked("associated_actors"),
		"parameters_digest": func(e element) any { return Text(e.ParametersDigest) },
		"status":            func(e element) any { return Text(e.Status) },
	},
}

func linked(field string) func(element) any {
	return func(e element) any { return List(e.Linked(field)) }
}

func payload(e element) any {
	mode := "inline"
	if e.Governance.Purged || e.Governance.PayloadPurged {
		mode = "purged"
	} else if e.Payload == nil && e.ContentRef != "" {
		mode = "external"
	}
	return object{"mode": mode, "inline": e.Payload, "content_ref": Text(e.ContentRef)}
}

func governance(e element) any {
	g := e.Governance
	shown := object{"classification": Text(g.Classification)}
	if len(g.Inherited) > 0 {
		shown["inherited_classifications"] = List(g.Inherited)
	}
	if len(g.AuthorityLineage) > 0 {
		shown["authority_lineage"] = IDs(g.AuthorityLineage)
	}
	if g.Purged {
		shown["purged"] = true
	}
	if g.PayloadPurged {
		shown["payload_purged"] = true
	}
	return shown
}

// FieldNames lists the fields that elements of a kind show.
func FieldNames(kind store.Kind) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(envelope)), maps.Keys(own[kind]))
	return slices.Sorted(slices.Values(append(names, "space_id", "_system")))
}

// Field returns one field of an element, or nil. Beside those of FieldNames it
// knows the short names type, state and status.
func (s *Scope) Field(e *store.Element, name string) any {
	if get := own[e.Kind()][name]; get != nil {
		return get(e)
	}
	if get := envelope[name]; get != nil {
		return get(e)
	}
	space := s.View.Space()
	switch name {
	case "type":
		return Text(e.Type)
	case "state":
		return string(e.State)
	case "status":
		return Text(e.Status)
	case "space_id":
		return space
	case "_system":
		return object{
			"version": float64(e.Version), "state": string(e.State), "space_seq": float64(e.UpdatedSeq),
			"created_at": Timestamp(e.CreatedAt), "created_tx": store.TxID(space, e.CreatedSeq),
			"updated_at": Timestamp(e.UpdatedAt), "updated_tx": store.TxID(space, e.UpdatedSeq),
			"origin": object{"principal_id": e.Origin.Principal, "channel": Text(e.Origin.Channel), "import_id": Text(e.Origin.ImportID)},
		}
	}
	return nil
}

// validity is the member dependency_validity of _system. It walks the element's sources, and so is computed only where a path names it.
func (s *Scope) validity(e *store.Element) (any, error) {
	found, err := s.View.Validity(e, s.Now)
	reasons := []any{}
	if found.Status != store.Current {
		reasons = append(reasons, object{"source_id": found.Source.String(), "reason": found.Reason})
	}
	return object{
		"status": found.Status, "reasons": reasons, "action_eligible": found.Status == store.Current,
		"basis": object{"snapshot_seq": float64(s.View.Seq()), "valid_at": Timestamp(s.Now)},
	}, cmp.Or(err, s.Spend(1))
}

// Whole returns every field of the element that a value refers to, and any
// other value as it is.
func (s *Scope) Whole(value any) (any, error) {
	id, ok := value.(store.ID)
	if !ok {
		return value, nil
	}
	e, err := s.Element(id)
	if e == nil || err != nil {
		return value, err
	}
	whole := object{"space_id": s.View.Space(), "_system": s.Field(e, "_system")}
	for _, table := range []fields{envelope, own[e.Kind()]} {
		for name, get := range table {
			whole[name] = get(e)
		}
	}
	return whole, nil
}

// Render turns a value of the result into plain JSON, within the budget.
func (s *Scope) Render(value any) (any, error) {
	value = asJSON(value, &s.bytes)
	if s.bytes > MaxResultBytes {
		return nil, kiperr.New(kiperr.ResultLimitExceeded, "the result is larger than the limit of %d bytes", MaxResultBytes).
			WithHint("page through it with LIMIT and CURSOR, or return fewer fields")
	}
	return value, nil
}

// JSON turns a value into plain JSON that shares nothing with it.
func JSON(value any) any { return asJSON(value, new(int)) }

func asJSON(value any, size *int) any {
	*size += len(`"",`)
	switch v := value.(type) {
	case string:
		*size += len(v)
	case store.ID:
		return asJSON(object{"id": v.String()}, size)
	case store.Term:
		if v == (store.Term{}) {
			return nil
		}
		return asJSON(tags(v), size)
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = asJSON(item, size)
		}
		return items
	case object:
		members := make(object, len(v))
		for name, member := range v {
			*size += len(name)
			members[name] = asJSON(member, size)
		}
		return members
	}
	return value
}

func tags(t store.Term) object {
	return object{"value": t.Value, "datatype": LiteralType(t), "language": Text(t.Language)}
}

// KindName is a kind as the protocol writes it.
func KindName(kind store.Kind) string { return strings.ToLower(kind.String()) }

// Text is a string as a value: null if empty.
func Text(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// Timestamp is a time as a value: null if zero.
func Timestamp(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t.UTC().Format(time.RFC3339Nano)
}

// Ref is an id as a value: null if zero.
func Ref(id store.ID) any {
	if id == 0 {
		return nil
	}
	return id
}

// List is strings or references as a value.
func List[T string | store.ID](items []T) []any {
	return Map(items, func(item T) any { return item })
}

// IDs lists ids as strings.
func IDs(ids []store.ID) []any { return Map(ids, func(id store.ID) any { return id.String() }) }

// Map makes a list of values, one for each item.
func Map[T any](items []T, value func(T) any) []any {
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}
