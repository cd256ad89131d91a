package lines

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-json/jsontext"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/input"
	"github.com/orrery/orrery/sensors/internal/gather"
)

const maxIgnored = 10 // notices about fields, of which there may be any number

var errLineEnds = errors.New("malformed JSON: the line ends before the event does")

// lineParser reads one line after another, reusing its memory.
type lineParser struct {
	name    string
	sink    *gather.Sink // nil for one that reads ahead
	number  int
	line    string
	input   bytes.Buffer
	decoder *jsontext.Decoder

	record
	ignored []ignoredField
}

func newParser(name string, sink *gather.Sink) *lineParser {
	p := &lineParser{name: name, sink: sink}
	p.decoder = jsontext.NewDecoder(&p.input)
	return p
}

type ignoredField struct {
	key, subject, hint string
	line, count        int
}

// fail reports a fault at a byte offset in the line.
func (p *lineParser) fail(offset int, format string, args ...any) error {
	column := 1 + utf8.RuneCountInString(p.line[:min(offset, len(p.line))])
	return fault.At(p.name, p.number, column, format, args...)
}

// The parser checks for repeated fields itself, and the text is UTF-8 already. What
// the second option still lets through is an escape for half a character.
var lineOptions = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// split finds where each field's value lies in the line.
func (p *lineParser) split() error {
	p.input.Reset()
	p.input.WriteString(p.line)
	d := p.decoder
	d.Reset(&p.input, lineOptions...)
	switch token, err := d.ReadToken(); {
	case err == nil && token.Kind() == '[':
		return p.fail(0, "this is a JSON list; write one event to a line, as jq -c '.[]' does")
	case err != nil || token.Kind() != '{':
		return p.fail(0, "this is not a JSON object; %s", Example)
	}
	p.given = 0
	for seen := fieldSet(0); d.PeekKind() != '}'; {
		name, err := d.ReadValue()
		if err != nil {
			return p.malformed(err)
		}
		key := p.line[int(d.InputOffset())-len(name) : d.InputOffset()]
		value, err := d.ReadValue()
		if err != nil {
			return p.malformed(err)
		}
		start := int(d.InputOffset()) - len(value)
		f, known := fieldNamed(key)
		switch {
		case !known:
			p.ignoreUnknown(key)
			continue
		case seen.has(f):
			return p.fail(start, "%s is given twice; keep one", key)
		case value[0] != 'n': // a null is as good as absent
			p.given |= 1 << f
			p.values[f] = span{start, start + len(value)}
		}
		seen |= 1 << f
	}
	if _, err := d.ReadToken(); err != nil {
		return p.malformed(err)
	}
	if end := int(d.InputOffset()); strings.TrimSpace(p.line[end:]) != "" {
		return p.fail(end, "there is more after the event; write one event to a line, with no comma between")
	}
	return nil
}

func (p *lineParser) malformed(err error) error {
	offset := len(p.line)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, err = min(int(syntax.ByteOffset), offset), syntax.Err
	}
	// Python writes these, though JSON has no such numbers.
	word := len(strings.TrimRight(p.line[:offset], "-nN"))
	for _, name := range []string{"NaN", "Infinity", "-Infinity", "nan", "inf", "-inf"} {
		if strings.HasPrefix(p.line[word:], name) {
			return p.fail(word, "%s is not a finite number; give one, or drop the event", name)
		}
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return p.fail(offset, "%w; %s", errLineEnds, Example)
	}
	return p.fail(offset, "malformed JSON: %v", err)
}

func (p *lineParser) ignoreUnknown(key string) {
	p.ignore(key, func() (string, string) {
		name := input.Unquote(key)
		return fmt.Sprintf("the unknown field %q was", gather.Clip(name)), fault.Suggest(name, fieldNames[:])
	})
}

// ignore counts a field that was left out; describe is called for the first of its sort.
func (p *lineParser) ignore(key string, describe func() (subject, hint string)) {
	i := slices.IndexFunc(p.ignored, func(f ignoredField) bool { return f.key == key })
	switch {
	case i >= 0:
	case len(p.ignored) < maxIgnored:
		subject, hint := describe()
		i, p.ignored = len(p.ignored), append(p.ignored, ignoredField{strings.Clone(key), subject, hint, p.number, 0})
	case len(p.ignored) == maxIgnored:
		i, p.ignored = maxIgnored, append(p.ignored, ignoredField{subject: "yet other fields were", line: p.number})
	default:
		i = maxIgnored
	}
	p.ignored[i].count++
}
