package eval

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/orrery/orrery/nexus/internal/store"
)

// plain drops a literal's tags.
func plain(value any) any {
	if term, ok := value.(store.Term); ok {
		return term.Value
	}
	return value
}

// instant rewrites a timestamp so that text order is time order, whatever its
// zone and precision. Other text comes back as it is.
func instant(text string) string {
	if len(text) < len("2006-01-02T15:04:05Z") || text[4] != '-' || text[10] != 'T' {
		return text
	}
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return text
	}
	return t.UTC().Format("2006-01-02T15:04:05.000000000Z")
}

// Equal compares two values. An element equals each spelling of its id, and
// timestamps are equal if they name one instant.
func Equal(a, b any) bool {
	if _, ok := b.(store.ID); ok {
		a, b = b, a
	}
	switch a := a.(type) {
	case store.ID:
		id, err := AsRef(b, "")
		return err == nil && id == a
	case string:
		text, ok := b.(string)
		return ok && (a == text || instant(a) == instant(text))
	case []any:
		items, ok := b.([]any)
		return ok && slices.EqualFunc(a, items, Equal)
	case map[string]any:
		members, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, members, Equal)
	}
	return a == b
}

// Sortable is a value made ready to be compared many times.
type Sortable struct {
	rank   int // of its type
	number float64
	text   string
}

const (
	rankBool = iota
	rankNumber
	rankText
	rankElement
	rankComposite
	rankNull
)

// Sort places a value in the one order of all values: booleans, numbers, text,
// elements by kind and age, arrays and objects, null.
func Sort(value any) Sortable {
	switch v := plain(value).(type) {
	case nil:
		return Sortable{rank: rankNull}
	case bool:
		return Sortable{rank: rankBool, text: strconv.FormatBool(v)}
	case float64:
		return Sortable{rank: rankNumber, number: v}
	case string:
		return Sortable{rank: rankText, text: instant(v)}
	case store.ID:
		return Sortable{rank: rankElement, number: float64(v)}
	}
	return Sortable{rank: rankComposite, text: string(AppendKey(nil, value))}
}

// Null reports whether the value was null.
func (s Sortable) Null() bool { return s.rank == rankNull }

// Compare orders two values.
func (s Sortable) Compare(t Sortable) int {
	return cmp.Or(cmp.Compare(s.rank, t.rank), cmp.Compare(s.number, t.number), cmp.Compare(s.text, t.text))
}

// AppendKey appends bytes that tell a value from every other.
func AppendKey(key []byte, value any) []byte {
	switch v := value.(type) {
	case bool:
		key = strconv.AppendBool(key, v)
	case float64:
		key = strconv.AppendFloat(key, v+0, 'g', -1, 64) // adding zero turns -0 into 0
	case string:
		key = append(append(strconv.AppendInt(append(key, 's'), int64(len(v)), 10), ':'), v...)
	case store.ID:
		key = strconv.AppendInt(append(key, '@'), int64(v), 36)
	case store.Term:
		key = AppendKey(append(key, '^'), []any{v.Value, v.Datatype, v.Language})
	case []any:
		key = append(key, '[')
		for _, item := range v {
			key = AppendKey(key, item)
		}
		key = append(key, ']')
	case map[string]any:
		key = append(key, '{')
		for _, name := range slices.Sorted(maps.Keys(v)) {
			key = AppendKey(AppendKey(key, name), v[name])
		}
		key = append(key, '}')
	}
	return append(key, ';')
}
