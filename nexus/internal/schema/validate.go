package schema

import (
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/nexus/internal/kiperr"
)

// Field constrains one attribute, or one member of a facet.
type Field struct {
	Type     Types    `json:"type"` // empty allows any
	Required bool     `json:"required"`
	Mutable  *bool    `json:"mutable"` // true if unstated
	Enum     []any    `json:"enum"`
	Minimum  *float64 `json:"minimum"`
	Maximum  *float64 `json:"maximum"`
}

// Types is a choice of value types, written as one name or a list.
type Types []string

var valueTypes = []string{"string", "number", "integer", "boolean", "timestamp", "array", "object", "null", "any"}

// UnmarshalJSON accepts both spellings.
func (t *Types) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*t = Types{one}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(t))
}

func (t Types) admit(value any) bool {
	has := func(name string) bool { return slices.Contains(t, name) }
	if len(t) == 0 || has("any") {
		return true
	}
	switch v := value.(type) {
	case nil:
		return has("null")
	case bool:
		return has("boolean")
	case float64:
		return has("number") || has("integer") && v == math.Trunc(v)
	case string:
		if has("string") {
			return true
		}
		_, err := time.Parse(time.RFC3339, v)
		return has("timestamp") && err == nil
	case []any:
		return has("array")
	}
	return has("object")
}

// Range is what may stand at one end of a predicate or structural field, or
// carry a facet. The empty Range allows everything but null.
type Range struct {
	Kinds        []string `json:"kinds"` // element kinds, or "Literal"
	ConceptTypes []string `json:"concept_types"`
	Datatypes    Types    `json:"datatypes"`
	LiteralTypes Types    `json:"literal_types"` // another spelling of Datatypes
}

func (r Range) open() bool {
	return len(r.Kinds)+len(r.ConceptTypes)+len(r.Datatypes)+len(r.LiteralTypes) == 0
}

// Admits reports whether an element of a kind ("Concept", …) fits; conceptType
// is a Concept's exact type.
func (r Range) Admits(kind, conceptType string) bool {
	if kind == "Concept" && len(r.ConceptTypes) > 0 {
		return slices.Contains(r.ConceptTypes, conceptType)
	}
	return r.open() || slices.Contains(r.Kinds, kind)
}

// AdmitsLiteral reports whether a JSON scalar fits.
func (r Range) AdmitsLiteral(value any) bool {
	if types := slices.Concat(r.Datatypes, r.LiteralTypes); len(types) > 0 {
		return types.admit(value)
	}
	return value != nil && (r.open() || slices.Contains(r.Kinds, "Literal"))
}

func (r Range) String() string {
	var names []string
	for _, t := range r.ConceptTypes {
		names = append(names, Local(t))
	}
	for _, k := range r.Kinds {
		if k != "Concept" || len(r.ConceptTypes) == 0 {
			names = append(names, k)
		}
	}
	if r.open() {
		return "anything but null"
	}
	return strings.Join(slices.Concat(names, r.Datatypes, r.LiteralTypes), " or ")
}

// Check validates a concept type's attributes or a facet's members, given as
// decoded JSON. before holds the values that they replace, if any.
func (s *Symbol) Check(values, before map[string]any) error {
	fields, closed := s.Fields, s.Closed
	if s.Kind == ConceptType {
		fields, closed = s.Attributes.Fields, s.Attributes.Open != nil && !*s.Attributes.Open
	}
	// The fault of the least name is reported, so that map order decides nothing.
	var first string
	var fault error
	note := func(field string, err error) {
		if err != nil && (fault == nil || field < first) {
			first, fault = field, err
		}
	}
	for field, f := range fields {
		note(field, f.check(s.Name, field, values, before))
	}
	for field := range values {
		if _, declared := fields[field]; closed && !declared {
			note(field, kiperr.New(kiperr.ConstraintViolation, "%s has no field %q", s.Name, field).
				WithHint("it has %s", strings.Join(slices.Sorted(maps.Keys(fields)), ", ")))
		}
	}
	return fault
}

func (f Field) check(owner, field string, values, before map[string]any) error {
	value, present := values[field]
	if old, was := before[field]; was && f.Mutable != nil && !*f.Mutable && (!present || !reflect.DeepEqual(old, value)) {
		return kiperr.New(kiperr.ImmutableField, "%s.%s cannot change once it is set", owner, field)
	}
	if !present {
		if f.Required {
			return kiperr.New(kiperr.ConstraintViolation, "%s requires %q", owner, field)
		}
		return nil
	}
	if !f.Type.admit(value) {
		return kiperr.New(kiperr.TypeMismatch, "%s.%s must be %s", owner, field, strings.Join(f.Type, " or "))
	}
	if len(f.Enum) > 0 && !slices.ContainsFunc(f.Enum, func(v any) bool { return reflect.DeepEqual(v, value) }) {
		return kiperr.New(kiperr.ConstraintViolation, "%s.%s must be one of %v", owner, field, f.Enum)
	}
	if n, ok := value.(float64); ok {
		if f.Minimum != nil && n < *f.Minimum {
			return kiperr.New(kiperr.ConstraintViolation, "%s.%s is %v, below its minimum %v", owner, field, n, *f.Minimum)
		}
		if f.Maximum != nil && n > *f.Maximum {
			return kiperr.New(kiperr.ConstraintViolation, "%s.%s is %v, above its maximum %v", owner, field, n, *f.Maximum)
		}
	}
	return nil
}
