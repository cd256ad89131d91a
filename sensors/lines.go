package sensors

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-json/jsontext"

	"github.com/orrery/orrery/internal/fault"
)

const (
	maxLine     = 16 << 20
	maxIgnored  = 10 // notices about fields, of which there may be any number
	lineExample = `write one event to a line, like {"time": "2025-03-01T09:00:00Z", "kind": "message", "from": "Ila", "text": "Hello"}`
)

func (b *builder) readLines(text io.Reader) error {
	scanner := bufio.NewScanner(text)
	scanner.Buffer(make([]byte, readAhead), maxLine)
	scanner.Split(splitLines)
	p := &lineParser{name: b.name}
	p.decoder = jsontext.NewDecoder(&p.input)
	for scanner.Scan() {
		p.number++
		p.line = bytes.TrimPrefix(scanner.Bytes(), []byte(utf8BOM)) // where files were joined
		if len(bytes.TrimSpace(p.line)) == 0 {
			continue
		}
		if err := p.parse(); err != nil {
			if scanner.Err() != nil {
				break // the line was cut by a failed read, which is the cause
			}
			return err
		}
		if err := b.add(&p.event, p.number); err != nil {
			return err
		}
	}
	if err := scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
		return fault.At(b.name, p.number+1, 0, "the line is longer than %d MiB; %s", maxLine>>20, lineExample)
	} else if err != nil {
		return unreadable(b.name, max(p.number, 1), err)
	}
	for _, f := range p.ignored {
		b.notice(f.line, "%s ignored in %s, the first here%s", f.subject, count(f.count, "event", "events"), f.hint)
	}
	return nil
}

// splitLines ends a line at LF, CRLF or a lone CR.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	// Looking only a little way ahead keeps a file with no LF from being searched whole for each line.
	const stride = 1024
	for from := 0; from < len(data); from += stride {
		part := data[from:min(from+stride, len(data))]
		lf := bytes.IndexByte(part, '\n')
		if lf >= 0 {
			part = part[:lf]
		}
		if cr := bytes.IndexByte(part, '\r'); cr >= 0 {
			switch end := from + cr; {
			case end+1 == len(data) && !atEOF:
				return 0, nil, nil
			case end+1 < len(data) && data[end+1] == '\n':
				return end + 2, data[:end], nil
			default:
				return end + 1, data[:end], nil
			}
		}
		if lf >= 0 {
			return from + lf + 1, data[:from+lf], nil
		}
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

// lineParser reads one line after another, reusing its memory.
type lineParser struct {
	name    string
	number  int
	line    []byte
	input   bytes.Buffer
	decoder *jsontext.Decoder

	record
	ignored []ignoredField
}

type ignoredField struct {
	key, subject, hint string
	line, count        int
}

// fail reports a fault at a byte offset in the line.
func (p *lineParser) fail(offset int, format string, args ...any) error {
	column := 1 + utf8.RuneCount(p.line[:min(offset, len(p.line))])
	return fault.At(p.name, p.number, column, format, args...)
}

// The parser checks for repeated fields itself, and for UTF-8 beforehand. What
// the second option still lets through is an escape for half a character.
var lineOptions = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// split finds where each field's value lies in the line.
func (p *lineParser) split() error {
	if !utf8.Valid(p.line) {
		return p.fail(firstInvalid(p.line), "this is not UTF-8 text; save the file as UTF-8")
	}
	p.input = *bytes.NewBuffer(p.line)
	d := p.decoder
	d.Reset(&p.input, lineOptions...)
	switch token, err := d.ReadToken(); {
	case err == nil && token.Kind() == '[':
		return p.fail(0, "this is a JSON list; write one event to a line, as jq -c '.[]' does")
	case err != nil || token.Kind() != '{':
		return p.fail(0, "this is not a JSON object; %s", lineExample)
	}
	p.given = 0
	for seen := fieldSet(0); d.PeekKind() != '}'; {
		key, err := d.ReadValue()
		if err != nil {
			return p.malformed(err)
		}
		key = p.line[int(d.InputOffset())-len(key) : d.InputOffset()]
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
	if end := int(d.InputOffset()); len(bytes.TrimSpace(p.line[end:])) > 0 {
		return p.fail(end, "there is more after the event; write one event to a line, with no comma between")
	}
	return nil
}

func firstInvalid(text []byte) (offset int) {
	for offset < len(text) {
		r, size := utf8.DecodeRune(text[offset:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		offset += size
	}
	return offset
}

func (p *lineParser) malformed(err error) error {
	offset := len(p.line)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, err = min(int(syntax.ByteOffset), offset), syntax.Err
	}
	// Python writes these, though JSON has no such numbers.
	word := len(bytes.TrimRight(p.line[:offset], "-nN"))
	for _, name := range []string{"NaN", "Infinity", "-Infinity", "nan", "inf", "-inf"} {
		if bytes.HasPrefix(p.line[word:], []byte(name)) {
			return p.fail(word, "%s is not a finite number; give one, or drop the event", name)
		}
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return p.fail(offset, "malformed JSON: the line ends before the event does; %s", lineExample)
	}
	return p.fail(offset, "malformed JSON: %v", err)
}

func (p *lineParser) ignoreUnknown(key []byte) {
	p.ignore(string(key), func() (string, string) {
		name := unquote(key)
		return fmt.Sprintf("the unknown field %q was", clip(name)), fault.Suggest(name, fieldNames[:])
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

// clip shortens a user's value for a message.
func clip(text string) string {
	if runes := []rune(text[:min(len(text), 4*60+4)]); len(runes) > 60 {
		return string(runes[:60]) + "…"
	}
	return text
}
