package kml

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

// setter writes a value to one field; null clears it.
type setter func(value any, name string) error

func into[T any](field *T, convert func(any, string) (T, error)) setter {
	return func(value any, name string) (err error) {
		var none T
		if *field = none; value != nil {
			*field, err = convert(value, name)
		}
		return err
	}
}

func text(field *string) setter       { return into(field, eval.AsText) }
func instant(field *time.Time) setter { return into(field, eval.AsTime) }

// record writes the members of an object, and leaves those that it lacks.
func record(members map[string]setter) setter {
	return func(value any, name string) error {
		given, ok := value.(map[string]any)
		if !ok && value != nil {
			return eval.Mismatch(value, name, "an object")
		}
		for member, value := range eval.Sorted(given) {
			if members[member] == nil {
				return noField(name, member, members)
			}
			if err := members[member](value, member); err != nil {
				return err
			}
		}
		return nil
	}
}

func noField(owner, name string, members map[string]setter) *kiperr.Error {
	return kiperr.New(kiperr.SchemaFieldNotFound, "%s has no field %.40q to set", owner, name).
		WithHint("it has %s", strings.Join(slices.Sorted(maps.Keys(members)), ", "))
}

func retention(r *store.Retention) setter {
	return record(map[string]setter{
		"retention_class": text(&r.Class), "expires_at": instant(&r.ExpiresAt), "legal_hold": into(&r.LegalHold, eval.AsBool),
	})
}

// writable lists what SET FIELDS can give to an element. Which of it may still
// change later is for the store to say.
func (p *plan) writable(e *store.Element, kind store.Kind) map[string]setter {
	fields := map[string]setter{}
	switch kind {
	case store.Concept:
		fields = map[string]setter{
			"name": text(&e.Name), "key": text(&e.Key), "canonical_id": text(&e.CanonicalID), "aliases": into(&e.Aliases, texts),
		}
	case store.Assertion:
		fields = map[string]setter{
			"proposition": into(&e.Proposition, p.reference), "asserted_by": into(&e.AssertedBy, p.reference),
			"stance": text(&e.Stance), "mode": text(&e.Mode), "confidence": into(&e.Confidence, number),
			"asserted_at":  instant(&e.AssertedAt),
			"valid_time":   record(map[string]setter{"from": instant(&e.ValidFrom), "until": instant(&e.ValidUntil)}),
			"context_refs": into(&e.Context, p.references), "evidence": p.linked(e),
		}
	case store.Evidence:
		fields = map[string]setter{
			"evidence_class": text(&e.Class), "payload": payload(e), "content_digest": text(&e.ContentDigest),
			"media_type": text(&e.MediaType), "observed_at": instant(&e.ObservedAt),
			"source": p.linked(e), "generated_by": p.linked(e),
		}
	case store.Activity:
		fields = map[string]setter{
			"activity_class": text(&e.Class), "status": text(&e.Status), "parameters_digest": text(&e.ParametersDigest),
			"started_at": instant(&e.StartedAt), "ended_at": instant(&e.EndedAt),
			"inputs": p.linked(e), "outputs": p.linked(e), "associated_actors": p.linked(e),
		}
	}
	fields["retention"] = retention(&e.Retention)
	return fields
}

var (
	systemFields = []string{
		"id", "kind", "space_id", "version", "state", "origin", "space_seq", "merged_into",
		"created_at", "updated_at", "created_tx", "updated_tx",
	}
	birthFields = []string{"type", "schema_ref", "client_key"}
)

func (p *plan) setField(e *store.Element, kind store.Kind, name string, value any) error {
	fields := p.writable(e, kind)
	switch {
	case fields[name] != nil:
		return fields[name](value, name)
	case slices.Contains(systemFields, name):
		return kiperr.New(kiperr.ProtectedSystemField, "%s is kept by the engine", name)
	case slices.Contains(birthFields, name):
		return kiperr.New(kiperr.ImmutableField, "%s is fixed when an element is created", name).WithHint("give it there, as TYPE or CLIENT KEY")
	}
	err := noField(kind.String(), name, fields)
	if kind == store.Concept {
		err.Hint += "; anything else goes in SET ATTRIBUTES"
	}
	return err
}

func number(value any, name string) (*float64, error) {
	if n, ok := value.(float64); ok {
		return &n, nil
	}
	return nil, eval.Mismatch(value, name, "a number")
}

func texts(value any, name string) (all []string, err error) {
	items, ok := value.([]any)
	for _, item := range items {
		text, isText := item.(string)
		all, ok = append(all, text), ok && isText
	}
	if !ok {
		return nil, eval.Mismatch(value, name, "an array of strings")
	}
	return all, nil
}

func (p *plan) references(value any, name string) (ids []store.ID, err error) {
	for _, item := range eval.Items(value) {
		id, err := p.reference(item, name)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// linked lets a record's references be written as FIND shows them.
func (p *plan) linked(e *store.Element) setter {
	return func(value any, field string) error {
		ids, err := p.references(value, field)
		for i, id := range ids {
			citation, _ := eval.Items(value)[i].(map[string]any)
			role, _ := citation["role"].(string)
			e.Links = append(e.Links, store.Link{Field: field, To: id, Role: role})
		}
		return err
	}
}

// payload takes the content itself, or exactly the wrapper of §15.3.
func payload(e *store.Element) setter {
	return func(value any, name string) error {
		value = eval.JSON(value)
		wrapper, _ := value.(map[string]any)
		wraps := len(wrapper) > 1 && (wrapper["mode"] == "inline" || wrapper["mode"] == "external")
		for member := range wrapper {
			wraps = wraps && (member == "mode" || member == "inline" || member == "content_ref")
		}
		if !wraps {
			e.Payload = value
			return nil
		}
		e.Payload = wrapper["inline"]
		return text(&e.ContentRef)(wrapper["content_ref"], "content_ref")
	}
}
