package input

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"strings"

	"github.com/goccy/go-json/jsontext"

	"github.com/orrery/orrery/internal/fault"
)

const (
	// MaxValue bounds a JSON value that is read whole, such as one conversation.
	MaxValue = 256 << 20
	// MaxDepth bounds the nesting of what is walked.
	MaxDepth = 64
)

// ErrCut is the cause of a fault where the file ends within a value.
var ErrCut = errors.New("malformed JSON: the file ends before its data does; it may be cut short")

// JSON walks a document of any size, or several in a row, and knows its line.
// Each visitor must consume exactly one value.
type JSON struct {
	Name    string
	Line    int // of the value that was last begun
	decoder *jsontext.Decoder
	source  *lineCounter
}

// JSON visits each value at the top of the file.
func (f *File) JSON(visit func(*JSON) error) error {
	r, err := f.Text()
	if err != nil {
		return err
	}
	defer r.Close()
	j := NewJSON(f.Name, r)
	for j.Peek() != 0 {
		if err := visit(j); err != nil {
			return err
		}
	}
	if _, err := j.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return j.malformed(err)
	}
	return nil
}

// NewJSON starts a walk over UTF-8 text.
func NewJSON(name string, text io.Reader) *JSON {
	source := &lineCounter{Reader: text}
	return &JSON{Name: name, Line: 1, source: source,
		decoder: jsontext.NewDecoder(source, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))}
}

// Peek returns the first byte of the next value, '0' for any number, or 0 at an end or a fault.
func (j *JSON) Peek() byte { return byte(j.decoder.PeekKind()) }

// Fault blames the current line.
func (j *JSON) Fault(format string, args ...any) error {
	return fault.At(j.Name, j.Line, 0, format, args...)
}

func (j *JSON) malformed(err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return Unreadable(j.Name, j.source.lineAt(j.source.read), err)
	}
	if j.Line = j.source.lineAt(syntax.ByteOffset); errors.Is(syntax.Err, io.ErrUnexpectedEOF) {
		return j.Fault("%w", ErrCut)
	}
	return j.Fault("malformed JSON: %v", syntax.Err)
}

func (j *JSON) token() (jsontext.Token, error) {
	token, err := j.decoder.ReadToken()
	if err != nil {
		return token, j.malformed(err)
	}
	if j.Line = j.source.lineAt(j.decoder.InputOffset() - 1); j.decoder.StackDepth() > MaxDepth {
		return token, j.Fault("this is nested over %d levels deep, which is the limit", MaxDepth)
	}
	return token, nil
}

func (j *JSON) within(opening, closing byte, what string, visit func() error) error {
	token, err := j.token()
	if err != nil || token.Kind() == 'n' {
		return err
	}
	if byte(token.Kind()) != opening {
		return j.Fault("%s belongs here, starting with %c", what, opening)
	}
	for j.Peek() != closing {
		if err := visit(); err != nil {
			return err
		}
	}
	_, err = j.token()
	return err
}

// List visits each item of a list. A null counts as an empty one.
func (j *JSON) List(visit func() error) error { return j.within('[', ']', "a list", visit) }

// Object visits each member of an object. A null counts as an empty one.
func (j *JSON) Object(visit func(key string) error) error {
	return j.within('{', '}', "an object", func() error {
		key, err := j.token()
		if err != nil {
			return err
		}
		return visit(key.String())
	})
}

// Items visits each item of a list, or else the value itself.
func (j *JSON) Items(visit func() error) error {
	if j.Peek() == '[' {
		return j.List(visit)
	}
	return visit()
}

// Skip passes over a value of any size.
func (j *JSON) Skip() error {
	for depth := j.decoder.StackDepth(); ; {
		if _, err := j.token(); err != nil || j.decoder.StackDepth() <= depth {
			return err
		}
	}
}

// Raw returns a value as it is written. The bytes last until the next call.
func (j *JSON) Raw() ([]byte, error) {
	value, err := j.decoder.ReadValue()
	if err != nil {
		return nil, j.malformed(err)
	}
	j.Line = j.source.lineAt(j.decoder.InputOffset() - int64(len(value)))
	return value, nil
}

// Scalar returns a value as text: a string unquoted, a null empty, and any other as it is written.
func (j *JSON) Scalar() (string, error) {
	raw, err := j.Raw()
	return Unquote(raw), err
}

// Unquote is Scalar for a valid value that was read already.
func Unquote[Text ~string | ~[]byte](value Text) string {
	raw := string(value)
	switch {
	case raw == "" || raw[0] == 'n':
		return ""
	case raw[0] != '"':
		return raw
	case strings.IndexByte(raw, '\\') < 0:
		return raw[1 : len(raw)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, value) // half a character becomes U+FFFD
	return string(text)
}

// Decode reads a value into a struct, whose keys may be in any letter case.
func (j *JSON) Decode(into any) error {
	raw, err := j.Raw()
	if err != nil {
		return err
	}
	err = json.Unmarshal(raw, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		j.Line += bytes.Count(raw[:min(int(wrong.Offset), len(raw))], []byte{'\n'})
		want := map[reflect.Kind]string{reflect.Slice: "a list", reflect.Bool: "true or false", reflect.String: "text"}[wrong.Type.Kind()]
		if want == "" {
			want = "an object"
		}
		return j.Fault("the entry has a JSON %s at %q, where %s belongs; export the file again", wrong.Value, wrong.Field, want)
	} else if err != nil {
		return j.Fault("malformed JSON: %v", err)
	}
	return nil
}

// lineCounter keeps the line ends that lie ahead of the walk.
type lineCounter struct {
	io.Reader
	read, asked int64
	passed      int
	ahead       []stretch
}

// stretch is some line ends in a row, so that blank lines cost no memory.
type stretch struct {
	at    int64
	count int
}

var errLargeValue = fault.Errorf("one value here has over %d MiB, which is the limit; split it", MaxValue>>20)

func (c *lineCounter) Read(p []byte) (int, error) {
	if c.read-c.asked > MaxValue {
		return 0, errLargeValue
	}
	n, err := c.Reader.Read(p)
	for i := 0; ; {
		skip := bytes.IndexByte(p[i:n], '\n')
		if skip < 0 {
			break
		}
		i += skip
		count := n - i - len(bytes.TrimLeft(p[i:n], "\n"))
		c.ahead = append(c.ahead, stretch{c.read + int64(i), count})
		i += count
	}
	c.read += int64(n)
	return n, err
}

// lineAt takes offsets that never fall.
func (c *lineCounter) lineAt(offset int64) int {
	for len(c.ahead) > 0 && c.ahead[0].at < offset {
		c.passed, c.ahead = c.passed+c.ahead[0].count, c.ahead[1:]
	}
	c.asked = offset
	return c.passed + 1
}
