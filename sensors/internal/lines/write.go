package lines

import (
	"strconv"

	"github.com/goccy/go-json/jsontext"

	"github.com/orrery/orrery/sim/event"
)

// Append adds an event's line, which Read turns into the same event again.
func Append(out []byte, e *event.Event) []byte {
	out = appendTime(append(out, `{"time":"`...), e.Time)
	out = append(append(append(out, `","kind":"`...), e.Kind...), '"')
	text := func(key, value string, needed bool) {
		if needed || value != "" {
			out, _ = jsontext.AppendQuote(append(out, key...), value) // what is not UTF-8 becomes U+FFFD
		}
	}
	number := func(key string, v float64) { out = appendNumber(append(out, key...), v) }
	text(`,"id":`, e.ID, false)
	switch e.Kind {
	case event.Stimulus:
		number(`,"stress":`, e.Stress)
		number(`,"support":`, e.Support)
	case event.Sensor:
		text(`,"name":`, e.Name, true)
		number(`,"value":`, e.Value)
	case event.Tool:
		if text(`,"name":`, e.Name, true); e.Args != "" {
			out = append(append(out, `,"args":`...), e.Args...)
		}
		out = strconv.AppendBool(append(out, `,"ok":`...), e.OK)
		text(`,"text":`, e.Text, false)
	default:
		text(`,"from":`, e.From, e.Kind == event.Message)
		text(`,"text":`, e.Text, true)
	}
	return append(out, '}', '\n')
}

// Args makes a tool's arguments one line of JSON. Text that is not JSON becomes a string.
func Args(text string) string {
	args := jsontext.Value(text)
	if text != "" && args.Compact(lineOptions...) != nil {
		args, _ = jsontext.AppendQuote(nil, text)
	}
	if string(args) == "null" {
		return ""
	}
	return string(args)
}
