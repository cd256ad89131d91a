package eval

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/orrery/orrery/nexus/internal/kip/syntax"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/schema"
	"github.com/orrery/orrery/nexus/internal/store"
)

// Constant evaluates an expression that has no variables. An absent one is nil.
func (s *Scope) Constant(e syntax.Expr) (any, error) {
	if e == nil {
		return nil, nil
	}
	value, err := s.Compile(e, func(v *syntax.Var) (int, error) {
		return 0, Refuse(v, kiperr.InvalidSyntax, "?%s has no value here; give a literal or a parameter", v.Name)
	})
	if err != nil {
		return nil, err
	}
	return value(nil)
}

// typed evaluates a constant and converts it. An absent or null one is none.
func typed[T any](s *Scope, e syntax.Expr, none T, convert func(any) (T, error)) (T, error) {
	value, err := s.Constant(e)
	if err != nil || value == nil {
		return none, err
	}
	converted, err := convert(value)
	return converted, At(e, err)
}

// Text evaluates a string that what, as a message names it, must be.
func (s *Scope) Text(e syntax.Expr, what string) (string, error) {
	value, err := s.Constant(e)
	if err != nil || e == nil {
		return "", err
	}
	text, err := AsText(value, what)
	return text, At(e, err)
}

// OptionalText is Text, for which null means "".
func (s *Scope) OptionalText(e syntax.Expr, what string) (string, error) {
	return typed(s, e, "", func(v any) (string, error) { return AsText(v, what) })
}

// Count evaluates a whole number that is not negative, or returns absent if
// there is no expression. Null is refused: it must not switch off a guard.
func (s *Scope) Count(e syntax.Expr, what string, absent int) (int, error) {
	value, err := s.Constant(e)
	if err != nil || e == nil {
		return absent, err
	}
	n, err := asCount(value, what)
	return n, At(e, err)
}

// Time evaluates a timestamp; absent, it is zero.
func (s *Scope) Time(e syntax.Expr, what string) (time.Time, error) {
	value, err := s.Constant(e)
	if err != nil || e == nil {
		return time.Time{}, err
	}
	t, err := AsTime(value, what)
	return t, At(e, err)
}

// Bool evaluates true or false.
func (s *Scope) Bool(e syntax.Expr, what string, absent bool) (bool, error) {
	return typed(s, e, absent, func(v any) (bool, error) { return AsBool(v, what) })
}

// Ref evaluates a reference to an element.
func (s *Scope) Ref(e syntax.Expr, what string) (store.ID, error) {
	value, err := s.Constant(e)
	if err != nil {
		return 0, err
	}
	id, err := AsRef(value, what)
	return id, At(e, err)
}

// Symbol resolves the name of a type, predicate, facet or structural field.
func (s *Scope) Symbol(e syntax.Expr, kind schema.Kind) (*schema.Symbol, error) {
	name, err := s.Text(e, "a "+kind.Noun())
	if err != nil {
		return nil, err
	}
	symbol, err := s.View.Schema().Resolve(kind, name)
	return symbol, At(e, err)
}

// Mismatch is the refusal of a value that is not what its place wants.
func Mismatch(value any, what, want string) *kiperr.Error {
	got := "an object"
	switch value := value.(type) {
	case nil:
		got = "null"
	case bool, float64:
		got = fmt.Sprint(value)
	case string:
		got = fmt.Sprintf("the string %.40q", value)
	case []any:
		got = "an array"
	case store.ID:
		got = "the element " + value.String()
	}
	return kiperr.New(kiperr.TypeMismatch, "%s must be %s, not %s", what, want, got)
}

// AsText converts a value to a string.
func AsText(value any, what string) (string, error) {
	if text, ok := value.(string); ok {
		return text, nil
	}
	return "", Mismatch(value, what, "a string")
}

// AsBool converts a value to a bool.
func AsBool(value any, what string) (bool, error) {
	if b, ok := value.(bool); ok {
		return b, nil
	}
	return false, Mismatch(value, what, "true or false")
}

// asCount converts a value to a whole number that is not negative.
func asCount(value any, what string) (int, error) {
	if n, ok := value.(float64); ok && n >= 0 && n == math.Trunc(n) {
		return int(min(n, 1<<53)), nil
	}
	return 0, Mismatch(value, what, "a whole number, 0 or more")
}

// AsTime converts an RFC 3339 timestamp.
func AsTime(value any, what string) (time.Time, error) {
	text, _ := value.(string)
	t, err := time.Parse(time.RFC3339, text)
	if year := t.UTC().Year(); err != nil || year < 0 || year > 9999 {
		return t, Mismatch(value, what, `a time with its zone, such as "2026-08-14T01:00:00Z"`)
	}
	if t.IsZero() {
		t = t.Add(time.Nanosecond) // the store takes the zero time for none
	}
	return t.UTC(), nil
}

// AsRef converts "C-1", or an object with that as its id.
func AsRef(value any, what string) (store.ID, error) {
	if object, ok := value.(map[string]any); ok && object["id"] != nil {
		value = object["id"]
	}
	switch value := value.(type) {
	case store.ID:
		return value, nil
	case string:
		return store.ParseID(value)
	}
	return 0, Mismatch(value, what, `an element, as "C-1" or {"id": "C-1"}`)
}

// AsRefs converts a reference or an array of them. Null is none.
func AsRefs(value any, what string) ([]store.ID, error) {
	var ids []store.ID
	for _, item := range Items(value) {
		id, err := AsRef(item, what)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// Items returns an array's items, nothing for null, and any other value alone.
func Items(value any) []any {
	if items, ok := value.([]any); ok || value == nil {
		return items
	}
	return []any{value}
}

// AsSubject converts the subject of a Proposition, which is never a literal.
func AsSubject(value any) (store.ID, error) {
	id, err := AsRef(value, "a subject")
	if kiperr.CodeOf(err) == kiperr.InvalidIdentifier {
		return 0, Mismatch(value, "a subject", "an element").WithHint(`give its id, or {type: "Person", key: "alice"}`)
	}
	return id, err
}

// AsObject converts the object of a Proposition. A string is a literal, unless
// it spells an id and the predicate, if known, takes no strings.
func AsObject(value any, predicate *schema.Symbol) (store.Term, error) {
	switch v := value.(type) {
	case store.Term:
		return v, nil
	case store.ID:
		return store.Ref(v), nil
	case []any:
		return store.Term{}, Mismatch(v, "an object", "an element or a single literal")
	case string:
		if id, err := store.ParseID(v); err == nil && predicate != nil && !predicate.Object.AdmitsLiteral(v) {
			return store.Ref(id), nil
		}
	case map[string]any:
		if _, tagged := v["value"]; tagged {
			return taggedLiteral(v)
		}
		id, err := AsRef(v, "an object that is not a literal")
		return store.Ref(id), err
	}
	return store.Literal(value), nil
}

// taggedLiteral reads {value, datatype, language} (§9.1).
func taggedLiteral(members map[string]any) (store.Term, error) {
	term, known := store.Literal(members["value"]), 1
	for name, into := range map[string]*string{"datatype": &term.Datatype, "language": &term.Language} {
		if tag, given := members[name]; given {
			if *into, given = tag.(string); given || tag == nil {
				known++
			}
		}
	}
	if known != len(members) || LiteralType(term.Value) == nil && term.Value != nil {
		return store.Term{}, kiperr.New(kiperr.TypeMismatch, "a literal has a scalar value, and at most the strings datatype and language")
	}
	return term, nil
}

// FromTerm is the value of a Proposition's object.
func FromTerm(t store.Term) any {
	switch {
	case t.ID != 0:
		return t.ID
	case t.Value == nil || t.Datatype != "" || t.Language != "":
		return t
	}
	return t.Value
}

// Sorted ranges over an object by name, so that map order decides nothing.
func Sorted(members map[string]any) iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for _, name := range slices.Sorted(maps.Keys(members)) {
			if !yield(name, members[name]) {
				return
			}
		}
	}
}
