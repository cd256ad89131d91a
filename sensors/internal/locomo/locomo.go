// Package locomo reads one conversation of the LoCoMo data set.
package locomo

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/goccy/go-json/jsontext"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/input"
	"github.com/orrery/orrery/internal/input/cell"
	"github.com/orrery/orrery/sensors/internal/gather"
	"github.com/orrery/orrery/sim/event"
)

const (
	// LoCoMo dates each session but no turn.
	turnSpacing   = 30 * time.Second
	sessionLayout = "3:04 pm on 2 January, 2006"
)

var sessionKey = regexp.MustCompile(`^session_([0-9]{1,9})$`)

// locomoFile reads only each sample's id and conversation. The questions,
// observations and summaries hold the answers, and must never reach an actor.
type locomoFile struct {
	name string
	data []byte
	zone *time.Location
}

// part is a JSON value within the file.
type part struct {
	key        string
	start, end int
}

type session struct {
	part
	number int
	start  time.Time
}

// Read gives the sink the turns of the conversation that it asks for, or of the first.
func Read(source *input.File, b *gather.Sink) error {
	data, err := source.ReadText(input.MaxValue + 1)
	if err != nil {
		return err
	}
	if len(data) > input.MaxValue {
		return b.Fault(0, "a LoCoMo file may have %d MiB at most; split it by conversation", input.MaxValue>>20)
	}
	file, before := locomoFile{source.Name, data, cmp.Or(b.Zone, time.UTC)}, b.Count
	conversations, err := file.conversations()
	if err != nil {
		return err
	}
	var names []string
	for _, c := range conversations {
		names = append(names, c.key)
	}
	chosen, err := choose(b, names)
	if err != nil {
		return err
	}
	sessions, err := file.sessions(conversations[chosen])
	if err != nil {
		return err
	}
	line, counted := 1, 0
	for i, s := range sessions {
		turns, err := file.members(s.part, '[')
		if err != nil {
			return err
		}
		spacing := turnSpacing
		if i+1 < len(sessions) && sessions[i+1].start.After(s.start) && len(turns) > 0 {
			spacing = min(spacing, sessions[i+1].start.Sub(s.start)/time.Duration(len(turns)))
		}
		if s.part.start < counted {
			line, counted = 1, 0
		}
		for j, turn := range turns {
			e, err := file.message(turn, b.Captions)
			if err != nil {
				return err
			}
			e.Time = s.start.Add(time.Duration(j) * spacing)
			line, counted = line+bytes.Count(data[counted:turn.start], []byte{'\n'}), turn.start
			if err := b.Add(&e, line); err != nil {
				return err
			}
		}
	}
	if b.Count == before {
		return file.fail(conversations[chosen].start, "the conversation %s has no turns; they belong in session_1, session_2 and so on", b.Chosen)
	}
	return nil
}

func choose(b *gather.Sink, names []string) (int, error) {
	wanted := b.Conversation
	i, n := slices.Index(names, wanted), len(names)
	if wanted == "" {
		if i = 0; n > 1 {
			b.Notice(0, "read %s, the first of its %d conversations", names[0], n)
		}
	} else if number, err := strconv.Atoi(wanted); i < 0 && err == nil && number >= 1 && number <= n {
		i = number - 1
	}
	if i < 0 {
		return 0, b.Fault(0, "there is no conversation %q; give a number from 1 to %d or one of %s",
			wanted, n, strings.Join(names[:min(n, 20)], ", "))
	}
	b.Chosen, b.Conversations = names[i], append(b.Conversations, names...)
	return i, nil
}

func (f locomoFile) fail(offset int, format string, args ...any) error {
	before := f.data[:min(offset, len(f.data))]
	column := 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return fault.At(f.name, 1+bytes.Count(before, []byte{'\n'}), column, format, args...)
}

// members lists the values in an object or a list, or with no opening, those
// that follow one another.
func (f locomoFile) members(of part, opening byte) ([]part, error) {
	if opening != 0 && f.data[of.start] != opening {
		return nil, f.fail(of.start, "in a LoCoMo file, %s must start with %c", cmp.Or(of.key, "a sample"), opening)
	}
	d := jsontext.NewDecoder(bytes.NewBuffer(f.data[of.start:of.end]), jsontext.AllowInvalidUTF8(true))
	var err error
	if opening != 0 {
		_, err = d.ReadToken()
	}
	var parts []part
	for err == nil && (opening == 0 || (d.PeekKind() != '}' && d.PeekKind() != ']')) {
		var p part
		var value jsontext.Value
		if value, err = d.ReadValue(); err == nil && opening == '{' {
			p.key = input.Unquote(value)
			value, err = d.ReadValue()
		}
		if err == nil {
			p.end = of.start + int(d.InputOffset())
			p.start = p.end - len(value)
			parts = append(parts, p)
		}
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, f.fail(of.start+int(syntax.ByteOffset), "malformed JSON: %v", syntax.Err)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, f.fail(of.end, "malformed JSON: %v", err)
	}
	return parts, nil
}

func find(parts []part, key string) (part, bool) {
	if i := slices.IndexFunc(parts, func(p part) bool { return p.key == key }); i >= 0 {
		return parts[i], true
	}
	return part{}, false
}

// conversations lists them under their sample_id. The samples may be in a list,
// as published, or stand alone.
func (f locomoFile) conversations() ([]part, error) {
	samples, err := f.members(part{end: len(f.data)}, 0)
	if err == nil && len(samples) == 1 && f.data[samples[0].start] == '[' {
		samples, err = f.members(samples[0], '[')
	}
	if err != nil {
		return nil, err
	}
	for i, sample := range samples {
		fields, err := f.members(sample, '{')
		if err != nil {
			return nil, err
		}
		conversation, ok := find(fields, "conversation")
		if !ok {
			return nil, f.fail(sample.start, `this looks like a LoCoMo sample, but has no "conversation"; an event needs a "kind"`)
		}
		conversation.key = strconv.Itoa(i + 1)
		if id, ok := find(fields, "sample_id"); ok && f.data[id.start] == '"' {
			conversation.key = input.Unquote(f.data[id.start:id.end])
		}
		samples[i] = conversation
	}
	return samples, nil
}

func (f locomoFile) sessions(conversation part) ([]session, error) {
	fields, err := f.members(conversation, '{')
	if err != nil {
		return nil, err
	}
	dates := map[string]part{}
	for _, field := range fields {
		dates[field.key] = field
	}
	var sessions []session
	for _, field := range fields {
		match := sessionKey.FindStringSubmatch(field.key)
		if match == nil {
			continue
		}
		date, ok := dates[field.key+"_date_time"]
		if !ok {
			return nil, f.fail(field.start, "%s has no %[1]s_date_time; add one like %q", field.key, sessionLayout)
		}
		raw := f.data[date.start:date.end]
		start, err := time.Parse(`"`+sessionLayout+`"`, strings.ToLower(string(raw)))
		if err != nil || gather.CheckYear(start) != "" {
			return nil, f.fail(date.start, "%s is %s; it must be a time like %q", date.key, gather.Clip(string(raw)), sessionLayout)
		}
		start, _ = cell.Instants(start, f.zone)
		number, _ := strconv.Atoi(match[1]) // nine digits at most
		sessions = append(sessions, session{field, number, start})
	}
	slices.SortStableFunc(sessions, func(a, b session) int { return cmp.Compare(a.number, b.number) })
	return sessions, nil
}

func (f locomoFile) message(turn part, captions bool) (event.Event, error) {
	var t struct {
		Speaker *string `json:"speaker"`
		Text    *string `json:"text"`
		ID      string  `json:"dia_id"`
		Caption string  `json:"blip_caption"`
	}
	if err := json.Unmarshal(f.data[turn.start:turn.end], &t); err != nil || t.Speaker == nil || t.Text == nil {
		return event.Event{}, f.fail(turn.start, `a turn needs "speaker" and "text"; these and "dia_id" must be text in quotes`)
	}
	if captions && t.Caption != "" {
		*t.Text += fmt.Sprintf(" [shares %s]", t.Caption)
	}
	return event.Event{Kind: event.Message, ID: t.ID, From: *t.Speaker, Text: *t.Text}, nil
}
