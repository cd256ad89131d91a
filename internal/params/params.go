// Package params reads parameters' declarations from struct tags, so that --set,
// scenario files, sweeps and the reference all come from one place:
//
//	Inertia float64 `yaml:"inertia" default:"0.85" range:"0,1" unit:"…" doc:"…"`
//
// A string may have `oneof:"a,b"` in place of a range. Nested structs give dotted
// paths, and embedded ones add no prefix. A parameter that is added with a default that changes
// behaviour also needs `was:"…"`, the value that gives the behaviour from before; see [Earlier].
// A field with the name "-" is no parameter, and one with the name "*" is a slice of [Named]:
// numbers that a scenario itself declares.
package params

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/orrery/orrery/internal/fault"
)

// Param is one parameter's declaration.
type Param struct {
	Path               string
	Kind               reflect.Kind // Float64, Int64, Bool or String
	Default, Unit, Doc string
	Min, Max           float64  // of a number
	OneOf              []string // of a string, if it is limited
	index              []int
	was                reflect.Value // see Earlier
	offset             uintptr       // of its field
	named              string        // if it is one of a slice of Named
}

// Named is a number that a scenario declares.
type Named struct {
	Name  string
	Value float64
}

// largest bounds a Named, which declares no range.
const largest = 1e300

var declared sync.Map // reflect.Type to declarations

type declarations struct {
	fixed []Param
	open  []Param // the slices of Named, each with the prefix of its paths as its Path
	// marked has the fixed ones in the order of their lines in [AppendChanged].
	marked []marked
}

// List returns T's parameters in the order of their declaration. The caller must not change it.
func List[T any]() []Param { return declarationsOf[T]().fixed }

// ListIn returns T's parameters, and then those that a value of it names.
func ListIn[T any](v *T) []Param {
	list := slices.Clip(List[T]())
	for _, open := range declarationsOf[T]().open {
		for _, named := range open.field(v).Interface().([]Named) {
			list = append(list, open.member(named.Name))
		}
	}
	return list
}

func (p Param) member(name string) Param {
	return Param{Path: p.Path + name, Kind: reflect.Float64, Min: -largest, Max: largest, Doc: "a parameter of the scenario's own", index: p.index, named: name}
}

func declarationsOf[T any]() *declarations {
	t := reflect.TypeFor[T]()
	d, ok := declared.Load(t)
	if !ok {
		fresh := &declarations{}
		fresh.add(t, "", nil, 0)
		fresh.sortForMarks()
		d, _ = declared.LoadOrStore(t, fresh)
	}
	return d.(*declarations)
}

func (d *declarations) add(t reflect.Type, prefix string, index []int, offset uintptr) {
	for field := range t.Fields() {
		at, name := slices.Concat(index, field.Index), field.Tag.Get("yaml")
		path := prefix + name
		switch {
		case name == "-":
			continue
		case name == "*":
			d.open = append(d.open, Param{Path: prefix, index: at})
			continue
		case field.Anonymous:
			d.add(field.Type, prefix, at, offset+field.Offset)
			continue
		case field.Type.Kind() == reflect.Struct:
			d.add(field.Type, path+".", at, offset+field.Offset)
			continue
		}
		p := Param{Path: path, Kind: field.Type.Kind(), index: at, offset: offset + field.Offset}
		p.Default, p.Unit, p.Doc = field.Tag.Get("default"), field.Tag.Get("unit"), field.Tag.Get("doc")
		if choices, ok := field.Tag.Lookup("oneof"); ok {
			p.OneOf = strings.Split(choices, ",")
		}
		if p.Numeric() {
			if _, err := fmt.Sscanf(field.Tag.Get("range"), "%g,%g", &p.Min, &p.Max); err != nil {
				panic("params: " + path + " declares no range")
			}
		}
		was, ok := field.Tag.Lookup("was")
		if !ok && field.Tag.Get("yaml") == "enabled" {
			was = "false"
		} else if !ok {
			was = p.Default
		}
		p.was = reflect.New(field.Type).Elem()
		if err := p.parse(p.was, was); err != nil {
			panic(err)
		}
		d.fixed = append(d.fixed, p)
	}
}

// Numeric reports whether the parameter is a number.
func (p Param) Numeric() bool { return p.Kind == reflect.Float64 || p.Kind == reflect.Int64 }

// Find returns the parameter at a path, or an error that suggests one. It takes on
// trust any path at which a scenario could declare a number; [FindIn] does not.
func Find[T any](path string) (Param, error) {
	for _, open := range declarationsOf[T]().open {
		name, ok := strings.CutPrefix(path, open.Path)
		if ok && !slices.ContainsFunc(List[T](), func(p Param) bool { return p.Path == path }) {
			return open.member(name), nil
		}
	}
	return find(List[T](), path)
}

// FindIn returns one of the parameters of [ListIn].
func FindIn[T any](v *T, path string) (Param, error) { return find(ListIn(v), path) }

func find(list []Param, path string) (Param, error) {
	if at := slices.IndexFunc(list, func(p Param) bool { return p.Path == path }); at >= 0 {
		return list[at], nil
	}
	paths := make([]string, len(list))
	for i, p := range list {
		paths[i] = p.Path
	}
	hint := fault.Suggest(path, paths)
	if hint == "" {
		hint = "; 'orrery params' lists them all"
	}
	return Param{}, fault.Errorf("unknown parameter %q%s", path, hint)
}

// Defaults returns a T with every parameter at its default.
func Defaults[T any]() (v T) {
	for _, p := range List[T]() {
		if err := p.parse(p.field(&v), p.Default); err != nil {
			panic(err)
		}
	}
	return v
}

// Set gives a parameter a value written as text. One in seconds also takes "90s", "1.5h" or "2d".
func Set[T any](v *T, path, text string) error {
	p, err := FindIn(v, path)
	if err != nil {
		return err
	}
	return p.parse(p.ownField(v), text)
}

// CheckValue returns the error that [Set] would, as far as that is known without a scenario.
func CheckValue[T any](path, text string) error {
	p, err := Find[T](path)
	if err != nil {
		return err
	}
	return p.parse(p.blank(), text)
}

// blank returns a place for a value of the parameter.
func (p Param) blank() reflect.Value {
	kinds := map[reflect.Kind]any{reflect.Bool: new(bool), reflect.Int64: new(int64), reflect.Float64: new(float64), reflect.String: new(string)}
	return reflect.ValueOf(kinds[p.Kind]).Elem()
}

// Get returns the value of one of T's parameters, or nil for a [Named] that v lacks.
func Get[T any](v *T, p Param) any {
	if field := p.field(v); field.IsValid() {
		return field.Interface()
	}
	return nil
}

// Number returns the value of a parameter that v has, with a switch as 0 or 1.
func Number[T any](v *T, p Param) float64 { return p.number(p.field(v)) }

func (p Param) number(field reflect.Value) float64 {
	switch {
	case p.Numeric():
		return field.Convert(reflect.TypeFor[float64]()).Float()
	case p.Kind == reflect.Bool && field.Bool():
		return 1
	}
	return 0
}

// SetNumber is the reverse of [Number]. It does not check the range.
func SetNumber[T any](v *T, p Param, x float64) { p.setNumber(p.ownField(v), x) }

// Setter returns a function that is [SetNumber] for each of some parameters, and allocates nothing.
// It changes v in place, so a copy of v that is made after this call may change too.
func Setter[T any](v *T, all []Param) func(values []float64) {
	fields := make([]reflect.Value, len(all))
	for _, p := range all {
		p.ownField(v)
	}
	for i, p := range all {
		fields[i] = p.field(v)
	}
	return func(values []float64) {
		for i, x := range values {
			all[i].setNumber(fields[i], x)
		}
	}
}

func (p *Param) setNumber(field reflect.Value, x float64) {
	switch p.Kind {
	case reflect.Bool:
		field.SetBool(x != 0)
	case reflect.Int64:
		field.SetInt(int64(x))
	default:
		field.SetFloat(x + 0) // −0 would hash as another configuration
	}
}

// Check returns an error for the first parameter that is outside its range.
func Check[T any](v *T) error {
	for _, p := range ListIn(v) {
		if err := p.check(p.field(v)); err != nil {
			return err
		}
	}
	return nil
}

func (p Param) field(v any) reflect.Value {
	field := reflect.ValueOf(v).Elem().FieldByIndex(p.index)
	if p.named == "" {
		return field
	}
	all := *field.Addr().Interface().(*[]Named)
	if at := slices.IndexFunc(all, func(n Named) bool { return n.Name == p.named }); at >= 0 {
		return reflect.ValueOf(&all[at].Value).Elem()
	}
	return reflect.Value{}
}

// ownField is field for writing. Copies of v share a slice of Named, so v first gets its own.
func (p Param) ownField(v any) reflect.Value {
	if p.named != "" {
		all := reflect.ValueOf(v).Elem().FieldByIndex(p.index).Addr().Interface().(*[]Named)
		*all = slices.Clone(*all)
	}
	return p.field(v)
}

// parse leaves the field as it was if the text will not do.
func (p Param) parse(field reflect.Value, text string) error {
	value := reflect.New(field.Type()).Elem()
	switch word := strings.ToLower(strings.TrimSpace(text)); p.Kind {
	case reflect.String:
		value.SetString(text)
	case reflect.Bool:
		on := slices.Contains([]string{"true", "on", "yes", "1"}, word)
		if !on && !slices.Contains([]string{"false", "off", "no", "0"}, word) {
			return fault.Errorf("%s is true or false, not %q", p.Path, text)
		}
		value.SetBool(on)
	default:
		x, err := p.Number(word)
		if err != nil {
			return err
		}
		if p.Kind == reflect.Float64 {
			value.SetFloat(x)
			break
		}
		if x != math.Trunc(x) || x < p.Min || x > p.Max {
			return fault.Errorf("%s is a whole number from %s, not %s", p.Path, p.Range(), text)
		}
		value.SetInt(int64(x))
	}
	if err := p.check(value); err != nil {
		return err
	}
	field.Set(value)
	return nil
}

// Read returns the value that a text gives a number or a switch, with a switch as 0 or 1.
func (p Param) Read(text string) (float64, error) {
	value := p.blank()
	err := p.parse(value, text)
	return p.number(value), err
}

// Number reads a value of a numeric parameter, without checking its range.
func (p Param) Number(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err == nil {
		return x + 0, nil // −0 would hash as another configuration
	}
	if d, err := time.ParseDuration(strings.NewReplacer("min", "m", " ", "").Replace(text)); err == nil && p.Unit == "s" {
		return d.Seconds(), nil
	}
	if days, err := strconv.ParseFloat(strings.TrimSuffix(text, "d"), 64); err == nil && p.Unit == "s" {
		return days * 86400, nil
	}
	return 0, fault.Errorf("%s is a number from %s, not %q", p.Path, p.Range(), text)
}

func (p Param) check(value reflect.Value) error {
	if p.OneOf != nil && !slices.Contains(p.OneOf, value.String()) {
		return fault.Errorf("%s is one of %s, not %q%s", p.Path, p.Range(), value.String(), fault.Suggest(value.String(), p.OneOf))
	}
	if !p.Numeric() {
		return nil
	}
	if x := value.Convert(reflect.TypeFor[float64]()).Float(); !(x >= p.Min && x <= p.Max) {
		return fault.Errorf("%s is %v, outside its range of %s", p.Path, x, p.Range())
	}
	return nil
}

// Range says in words which values will do.
func (p Param) Range() string {
	switch {
	case p.Numeric():
		format := byte('f')
		if p.named != "" {
			format = 'g'
		}
		number := func(x float64) string { return strconv.FormatFloat(x, format, -1, 64) }
		return strings.TrimSpace(number(p.Min) + " to " + number(p.Max) + " " + p.Unit)
	case p.Kind == reflect.Bool:
		return "true, false"
	case p.OneOf != nil:
		return strings.Join(p.OneOf, ", ")
	}
	return "text"
}
