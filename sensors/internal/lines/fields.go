package lines

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/goccy/go-json/jsontext"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/input"
	"github.com/orrery/orrery/internal/input/cell"
	"github.com/orrery/orrery/sensors/internal/gather"
	"github.com/orrery/orrery/sim/event"
)

type field uint8

const (
	fieldTime field = iota
	fieldKind
	fieldStress
	fieldSupport
	fieldID
	fieldFrom
	fieldText
	fieldName
	fieldValue
	fieldArgs
	fieldOK
	fieldCount
)

var fieldNames = [fieldCount]string{"time", "kind", "stress", "support", "id", "from", "text", "name", "value", "args", "ok"}

type fieldSet uint16

func (s fieldSet) has(f field) bool { return s&(1<<f) != 0 }
func (s fieldSet) first() field     { return field(bits.TrailingZeros16(uint16(s))) }

const everyKind fieldSet = 1<<fieldTime | 1<<fieldKind | 1<<fieldID

// shape is the fields that a kind of event has, beside everyKind's.
type shape struct {
	kind       event.Kind
	needs, may fieldSet
}

var shapes = []shape{
	{kind: event.Stimulus, needs: 1<<fieldStress | 1<<fieldSupport},
	{kind: event.Message, needs: 1<<fieldFrom | 1<<fieldText},
	{kind: event.Sensor, needs: 1<<fieldName | 1<<fieldValue},
	{kind: event.Scene, needs: 1 << fieldText},
	{kind: event.Speech, needs: 1 << fieldText, may: 1 << fieldFrom},
	{kind: event.Tool, needs: 1<<fieldName | 1<<fieldOK, may: 1<<fieldArgs | 1<<fieldText},
}

// record is one line's fields, and the event that they make.
type record struct {
	given  fieldSet
	values [fieldCount]span
	event  event.Event
}

type span struct{ start, end int }

func fieldSpelled(name string) (field, bool) {
	for f, known := range &fieldNames {
		if len(name) == len(known) && name[0] == known[0] && name == known {
			return field(f), true
		}
	}
	return 0, false
}

// fieldNamed looks up a JSON string, whatever its letter case.
func fieldNamed(key string) (field, bool) {
	if f, ok := fieldSpelled(key[1 : len(key)-1]); ok {
		return f, true
	}
	return fieldSpelled(plainWord(key))
}

func plainWord(quoted string) string {
	return strings.ToLower(strings.TrimSpace(input.Unquote(quoted)))
}

func (p *lineParser) raw(f field) string { return p.line[p.values[f].start:p.values[f].end] }

func (p *lineParser) wrong(f field, want string) error {
	return p.fail(p.values[f].start, "%q is %s; it must be %s", fieldNames[f], gather.Clip(p.raw(f)), want)
}

// parse makes p.event from p.line.
func (p *lineParser) parse() error {
	if !p.splitPlain(p.line) {
		if err := p.split(); err != nil {
			return err
		}
	}
	if !p.given.has(fieldKind) {
		return p.missing("the event", fieldKind)
	}
	shape, err := p.shape()
	if err != nil {
		return err
	}
	if absent := (shape.needs | 1<<fieldTime) &^ p.given; absent != 0 {
		return p.missing("the "+string(shape.kind)+" event", absent.first())
	}
	p.event = event.Event{Kind: shape.kind}
	for rest := p.given; rest != 0; rest &= rest - 1 {
		f := rest.first()
		if !(everyKind | shape.needs | shape.may).has(f) {
			p.ignore(string(shape.kind)+fieldNames[f], func() (string, string) {
				return fmt.Sprintf("the field %q, which a %s event does not have, was", fieldNames[f], shape.kind), ""
			})
		} else if err := p.set(f); err != nil {
			return err
		}
	}
	return nil
}

func (p *lineParser) missing(subject string, f field) error {
	advice := "; add it"
	for _, other := range p.ignored {
		if other.hint == fault.Suggest(fieldNames[f], fieldNames[:]) {
			advice = fmt.Sprintf("; is %s meant to be it?", gather.Clip(other.key))
		}
	}
	return fault.At(p.name, p.number, 0, "%s has no %q%s", subject, fieldNames[f], advice)
}

func (p *lineParser) shape() (shape, error) {
	raw := p.raw(fieldKind)
	if raw[0] != '"' {
		return shape{}, p.wrong(fieldKind, "text in quotes")
	}
	for _, s := range shapes {
		if raw[1:len(raw)-1] == string(s.kind) {
			return s, nil
		}
	}
	word, known := plainWord(raw), []string{}
	for _, s := range shapes {
		if word == string(s.kind) {
			return s, nil
		}
		known = append(known, string(s.kind))
	}
	slices.Sort(known)
	advice := fault.Suggest(word, known)
	if advice == "" {
		advice = "; use one of " + strings.Join(known, ", ")
	}
	return shape{}, p.fail(p.values[fieldKind].start, "unknown kind %q%s", gather.Clip(input.Unquote(raw)), advice)
}

func (p *lineParser) set(f field) (err error) {
	switch e, raw := &p.event, p.raw(f); f {
	case fieldTime:
		e.Time, err = p.time()
	case fieldStress:
		e.Stress, err = p.share(f)
	case fieldSupport:
		e.Support, err = p.share(f)
	case fieldID:
		e.ID, err = p.text(f)
	case fieldFrom:
		e.From, err = p.text(f)
	case fieldText:
		e.Text, err = p.text(f)
	case fieldName:
		if e.Name, err = p.text(f); err == nil && e.Name == "" {
			return p.wrong(f, "a name")
		}
	case fieldValue:
		var ok bool
		if e.Value, ok = numberOrFlag(raw); !ok {
			return p.wrong(f, "a finite number without quotes, or true or false")
		}
	case fieldOK:
		v, ok := numberOrFlag(raw) // a table with gaps turns booleans into 1.0 and 0.0
		if e.OK = v == 1; !ok || (v != 0 && v != 1) {
			return p.wrong(f, "true or false, without quotes")
		}
	case fieldArgs:
		args := jsontext.Value(raw)
		if err := args.Compact(lineOptions...); err != nil {
			return p.malformed(err)
		}
		e.Args = string(args)
	}
	return err
}

// text also takes a number as it is written, which ids and names often are.
func (p *lineParser) text(f field) (string, error) {
	switch raw := p.raw(f); {
	case raw[0] == '"':
		return input.Unquote(raw), nil
	case raw[0] == '-', raw[0]-'0' <= 9:
		return raw, nil
	}
	return "", p.wrong(f, "text in quotes")
}

func (p *lineParser) share(f field) (float64, error) {
	v, ok := cell.Number(p.raw(f), '.')
	if !ok || v < 0 || v > 1 {
		return 0, p.wrong(f, "a number from 0 to 1, without quotes")
	}
	return math.Abs(v), nil // -0 would hash differently from 0
}

func numberOrFlag(raw string) (float64, bool) {
	switch raw[0] {
	case 't':
		return 1, true
	case 'f':
		return 0, true
	}
	return cell.Number(raw, '.')
}
