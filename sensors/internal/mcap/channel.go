package mcap

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/input"
	"github.com/orrery/orrery/internal/input/cell"
	"github.com/orrery/orrery/sensors/internal/gather"
	"github.com/orrery/orrery/sensors/internal/lines"
	"github.com/orrery/orrery/sim/event"
)

// maxItems is the longest list whose items are readings. Longer ones are pictures, scans and the like.
const maxItems = 12

type schema struct{ name, encoding, text string }

// A channel turns one topic's messages into events.
type channel struct {
	topic   string
	ros     *rosType // nil for JSON
	isLog   bool
	refusal string // why its messages cannot be read, if they cannot
	fields  fields
}

func newChannel(s schema, topic, encoding string) *channel {
	c := &channel{topic: cmp.Or(strings.ToValidUTF8(topic, "\ufffd"), "/"), isLog: strings.HasSuffix(s.name, "Log")}
	var err error
	switch {
	case encoding == "json":
	case encoding != "cdr" || s.encoding != "ros2msg":
		c.refusal = fmt.Sprintf("they are %.30q with a schema in %.30q, and only JSON and CDR with ros2msg are read", encoding, s.encoding)
	default:
		if c.ros, err = parseROS(s.name, s.text); err != nil {
			c.refusal = err.Error()
		}
	}
	return c
}

// fields are a message's values under their dotted paths.
type fields struct {
	numbers []named[float64]
	texts   []named[string]
	long    int // lists that were left out
}

type named[T any] struct {
	path  string
	value T
}

func (f *fields) addNumber(path string, v float64) {
	if f != nil {
		f.numbers = append(f.numbers, named[float64]{path, v})
	}
}

func (f *fields) addText(path, text string) {
	if f != nil && text != "" {
		f.texts = append(f.texts, named[string]{path, text})
	}
}

// pull removes the first value that has one of some names.
func pull[T any](list *[]named[T], names ...string) (value T, ok bool) {
	for _, name := range names {
		if i := slices.IndexFunc(*list, func(n named[T]) bool { return strings.EqualFold(n.path, name) }); i >= 0 {
			value = (*list)[i].value
			*list = slices.Delete(*list, i, i+1)
			return value, true
		}
	}
	return value, false
}

func dotted(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}

func indexed(path string, i int) string { return path + "[" + strconv.Itoa(i) + "]" }

func (f *fields) decodeJSON(j *input.JSON, path string) error {
	switch kind := j.Peek(); {
	case slices.Contains([]string{"time", "timestamp", "stamp", "header"}, path):
		return j.Skip() // the log time stands for these
	case path == "args":
		raw, err := j.Raw()
		f.addText(path, string(raw))
		return err
	case kind == '{':
		return j.Object(func(key string) error { return f.decodeJSON(j, dotted(path, key)) })
	case kind == '[':
		numbers, texts, count := len(f.numbers), len(f.texts), 0
		err := j.List(func() error {
			if count++; count > maxItems {
				return j.Skip()
			}
			return f.decodeJSON(j, indexed(path, count-1))
		})
		if count > maxItems {
			f.numbers, f.texts, f.long = f.numbers[:numbers], f.texts[:texts], f.long+1
		}
		return err
	default:
		text, err := j.Scalar()
		switch v, _ := strconv.ParseFloat(text, 64); kind {
		case '0', 'f':
			f.addNumber(path, v)
		case 't':
			f.addNumber(path, 1)
		default:
			f.addText(path, strings.ToValidUTF8(text, "\ufffd"))
		}
		return err
	}
}

// textOrNaN matches a string, so as to pass over it, or what Python writes for a number that is not finite.
var textOrNaN = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|Infinity`)

// strict spells such numbers as JSON allows, so that the other fields of their message can be read.
func strict(data []byte) []byte {
	if !bytes.Contains(data, []byte("NaN")) && !bytes.Contains(data, []byte("Infinity")) {
		return data
	}
	return textOrNaN.ReplaceAllFunc(data, func(match []byte) []byte {
		if match[0] == '"' {
			return match
		}
		return []byte("1e999")
	})
}

func (c *channel) read(sink *gather.Sink, logged uint64, data []byte) (err error) {
	f := &c.fields
	*f = fields{numbers: f.numbers[:0], texts: f.texts[:0]}
	switch {
	case c.refusal != "":
		sink.Skip(0, fmt.Sprintf("messages on %.80q, since %s", c.topic, c.refusal))
		return nil
	case c.ros != nil:
		err = decodeCDR(c.ros, data, f)
	default:
		err = f.decodeJSON(input.NewJSON(c.topic, bytes.NewReader(strict(data))), "")
	}
	if err != nil {
		sink.Skip(0, fmt.Sprintf("messages on %.80q that cannot be decoded", c.topic))
		return nil //nolint:nilerr // counted, and the other messages are good
	}
	if c.ros != nil && len(c.ros.fields) == 0 {
		f.addNumber("", 1) // a signal that has nothing but its time
	}
	events := c.events()
	if len(events) == 0 {
		sink.Skip(0, fmt.Sprintf("messages on %.80q without a finite number or a text", c.topic))
	} else if left := f.long + len(f.numbers) + len(f.texts); left > 0 {
		sink.Tally(0, left, fmt.Sprintf("fields on %.80q that were not read (labels, lists of over %d, NaN)", c.topic, maxItems))
	}
	at := time.Unix(int64(logged/1e9), int64(logged%1e9)).UTC()
	if logged < cell.LeastEpoch*1e9 && !sink.Start.IsZero() { // a simulation's clock, or one that started with the robot
		at = sink.Start.Add(time.Duration(logged))
	}
	for i := range events {
		events[i].Time = at
		if err := sink.Add(&events[i], 0); err != nil {
			return err
		}
	}
	return nil
}

// events takes what it can use out of the fields.
func (c *channel) events() (events []event.Event) {
	f := &c.fields
	var finite, others []named[float64]
	for _, n := range f.numbers {
		if math.IsNaN(n.value) || math.IsInf(n.value, 0) {
			others = append(others, n)
		} else {
			finite = append(finite, n)
		}
	}
	defer func() { f.numbers = slices.Concat(finite, others) }()
	lone := len(f.numbers) == 1
	id, _ := pull(&f.texts, "id")
	kind, _ := pull(&f.texts, "kind")
	name, _ := pull(&f.texts, "name", "sensor")
	from, spoken := pull(&f.texts, "from", "sender", "speaker", "author", "user")
	text, worded := pull(&f.texts, "text", "data", "msg", "message", "content", "")
	switch {
	case kind == "tool" && name != "":
		args, _ := pull(&f.texts, "args")
		ok, _ := pull(&finite, "ok")
		return []event.Event{{Kind: event.Tool, ID: id, Name: name, Args: lines.Args(args), OK: ok == 1, Text: text}}
	case worded && kind == "scene":
		return []event.Event{{Kind: event.Scene, ID: id, Text: text}}
	case worded && kind == "speech":
		return []event.Event{{Kind: event.Speech, ID: id, From: from, Text: text}}
	case worded:
		if events = []event.Event{{Kind: event.Message, ID: id, From: cmp.Or(from, name, c.topic), Text: text}}; spoken || c.isLog {
			return events
		}
	case len(f.numbers) == 0 && len(f.texts) > 0:
		var all []string
		for _, t := range f.texts {
			all = append(all, t.path+": "+t.value)
		}
		f.texts = f.texts[:0]
		return []event.Event{{Kind: event.Message, ID: id, From: cmp.Or(from, name, c.topic), Text: strings.Join(all, "\n")}}
	}
	rest := slices.Clone(finite)
	stress, hasStress := pull(&rest, "stress")
	support, hasSupport := pull(&rest, "support")
	if hasStress && hasSupport && min(stress, support) >= 0 && max(stress, support) <= 1 {
		finite, events = rest, append(events, event.Event{Kind: event.Stimulus, ID: id, Stress: math.Abs(stress), Support: math.Abs(support)})
	}
	for _, n := range finite {
		e := event.Event{Kind: event.Sensor, ID: id, Name: c.topic + "." + n.path, Value: n.value}
		if n.path == "" || (lone || name != "") && (n.path == "data" || n.path == "value") {
			e.Name = cmp.Or(name, c.topic)
		}
		events = append(events, e)
	}
	finite = nil
	return events
}
