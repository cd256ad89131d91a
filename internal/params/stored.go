package params

import (
	"encoding/json"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

// Earlier returns a T with every parameter as a run has it that was made before that parameter
// existed. A switch named "enabled" is then off. Any other is at its tag "was", or else at its default.
func Earlier[T any]() T {
	v := Defaults[T]()
	for _, p := range List[T]() {
		p.field(&v).Set(p.was)
	}
	return v
}

// marked is a parameter with its earlier value, and with the place of its group's switch or −1.
type marked struct {
	*Param
	was      unsafe.Pointer
	switchAt int
}

func (d *declarations) sortForMarks() {
	for i := range d.fixed {
		m := marked{&d.fixed[i], d.fixed[i].was.Addr().UnsafePointer(), -1}
		group, _, _ := strings.Cut(m.Path, ".")
		if at := slices.IndexFunc(d.fixed, func(p Param) bool { return p.Path == group+".enabled" }); at >= 0 {
			m.switchAt = int(d.fixed[at].offset)
		}
		d.marked = append(d.marked, m)
	}
	slices.SortFunc(d.marked, func(a, b marked) int { return strings.Compare(a.Path+"=", b.Path+"=") })
}

// AppendChanged appends a line "path=value" for each parameter that differs from [Earlier], in sorted
// order. It leaves out every group whose switch is off. A sweep calls it for each of a million cells,
// so it reads the fields without reflection.
func AppendChanged[T any](dst []byte, v *T) []byte {
	marked := declarationsOf[T]().marked
	for i := range marked {
		m := &marked[i]
		if m.switchAt >= 0 && !*(*bool)(unsafe.Add(unsafe.Pointer(v), m.switchAt)) {
			continue
		}
		start := func() []byte { return append(append(dst, m.Path...), '=') }
		switch field := unsafe.Add(unsafe.Pointer(v), m.offset); {
		case m.Kind == reflect.Float64 && differs[float64](field, m.was):
			dst = append(strconv.AppendFloat(start(), *(*float64)(field), 'g', -1, 64), '\n')
		case m.Kind == reflect.Int64 && differs[int64](field, m.was):
			dst = append(strconv.AppendInt(start(), *(*int64)(field), 10), '\n')
		case m.Kind == reflect.Bool && differs[bool](field, m.was):
			dst = append(strconv.AppendBool(start(), *(*bool)(field)), '\n')
		case m.Kind == reflect.String && differs[string](field, m.was):
			dst = append(strconv.AppendQuote(start(), *(*string)(field)), '\n')
		}
	}
	return dst
}

func differs[V comparable](a, b unsafe.Pointer) bool { return *(*V)(a) != *(*V)(b) }

// ownGroups yields each struct that holds a slice of [Named], under its path. A scenario declares what is in it.
func ownGroups[T any](v *T) iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for _, open := range declarationsOf[T]().open {
			if !yield(strings.TrimSuffix(open.Path, "."), reflect.ValueOf(v).Elem().FieldByIndex(open.index[:len(open.index)-1]).Addr().Interface()) {
				return
			}
		}
	}
}

// ByPath is a T in JSON, with each parameter under its path.
type ByPath[T any] struct{ Values T }

// MarshalJSON writes every parameter.
func (b ByPath[T]) MarshalJSON() ([]byte, error) {
	values := map[string]any{}
	for _, p := range List[T]() {
		values[p.Path] = Get(&b.Values, p)
	}
	for path, group := range ownGroups(&b.Values) {
		if own, ok := group.(interface{ IsZero() bool }); !ok || !own.IsZero() {
			values[path] = group
		}
	}
	return json.Marshal(values)
}

// UnmarshalJSON gives a parameter that is missing its value in [Earlier], and passes over
// one that this build does not have, so that what any build has stored opens.
func (b *ByPath[T]) UnmarshalJSON(data []byte) error {
	var values map[string]json.RawMessage
	if err := json.Unmarshal(data, &values); err != nil {
		return err
	}
	b.Values = Earlier[T]()
	for path, group := range ownGroups(&b.Values) {
		if raw, ok := values[path]; ok {
			if err := json.Unmarshal(raw, group); err != nil {
				return err
			}
		}
	}
	for _, p := range List[T]() {
		raw, ok := values[p.Path]
		if !ok {
			continue
		}
		text := string(raw)
		if raw[0] == '"' {
			if err := json.Unmarshal(raw, &text); err != nil {
				return err
			}
		}
		if err := p.parse(p.field(&b.Values), text); err != nil {
			return err
		}
	}
	return nil
}
