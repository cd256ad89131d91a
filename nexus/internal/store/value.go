package store

import (
	"encoding/json"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/orrery/orrery/nexus/internal/kiperr"
)

// Limits on what one transaction may write.
const (
	MaxValueDepth   = 32
	MaxElementBytes = 1 << 20  // as JSON, its payload aside
	MaxPayloadBytes = 16 << 20 // as JSON
	MaxChanges      = 250_000
)

// normalize copies a Go value as the JSON value that it will be read back as,
// so that a transaction sees its own writes exactly as later readers will.
func normalize(value any, depth int) (any, error) {
	if depth > MaxValueDepth {
		return nil, kiperr.New(kiperr.ConstraintViolation, "a value is nested more than %d deep", MaxValueDepth)
	}
	switch v := value.(type) {
	case nil, bool:
		return v, nil
	case string:
		return v, checkText(v)
	case int:
		return float64(v), nil
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil, kiperr.New(kiperr.TypeMismatch, "%v is not a finite number", v)
		}
		if v == 0 {
			return 0.0, nil // there is one zero
		}
		return v, nil
	case time.Time:
		return v.UTC().Format(time.RFC3339Nano), nil
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			var err error
			if list[i], err = normalize(item, depth+1); err != nil {
				return nil, err
			}
		}
		return list, nil
	case map[string]any:
		object := make(map[string]any, len(v))
		for key, item := range v {
			err := checkText(key)
			if err == nil {
				object[key], err = normalize(item, depth+1)
			}
			if err != nil {
				return nil, err
			}
		}
		return object, nil
	}
	var decoded any
	data, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(data, &decoded)
	}
	if err != nil {
		return nil, kiperr.New(kiperr.TypeMismatch, "a value is not JSON: %w", err)
	}
	return normalize(decoded, depth)
}

// normalizeMap is normalize for attributes and facets. Empty becomes nil.
func normalizeMap(values map[string]any) (map[string]any, error) {
	if len(values) == 0 {
		return nil, nil
	}
	object, err := normalize(values, 0)
	if err != nil {
		return nil, err
	}
	return object.(map[string]any), nil
}

// checkText refuses what JSON would silently alter.
func checkText(texts ...string) error {
	for _, text := range texts {
		if !utf8.ValidString(text) {
			return kiperr.New(kiperr.TypeMismatch, "%.40q is not UTF-8", text).WithHint("convert the text to UTF-8")
		}
	}
	return nil
}

// normal returns the one form that all spellings of a term share.
func (t Term) normal() (Term, error) {
	if t.ID != 0 {
		return Ref(t.ID), nil
	}
	value, err := normalize(t.Value, 0)
	if err != nil {
		return t, err
	}
	var plain string
	switch value.(type) {
	case nil:
		plain = "null"
	case bool:
		plain = "boolean"
	case float64:
		plain = "number"
	case string:
		plain = "string"
	default:
		return t, kiperr.New(kiperr.TypeMismatch, "a literal is a string, number, boolean or null").
			WithHint("make a Concept of a structured value")
	}
	if t.Datatype == plain {
		t.Datatype = ""
	}
	t.Value, t.Language = value, strings.ToLower(t.Language)
	return t, checkText(t.Datatype, t.Language)
}

func cloneValue(value any) any {
	switch v := value.(type) {
	case map[string]any:
		return cloneMap(v)
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = cloneValue(item)
		}
		return list
	}
	return value
}

func cloneMap(values map[string]any) map[string]any {
	if values == nil {
		return nil
	}
	object := make(map[string]any, len(values))
	for key, item := range values {
		object[key] = cloneValue(item)
	}
	return object
}
