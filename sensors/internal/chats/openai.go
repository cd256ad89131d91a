package chats

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/input"
	"github.com/orrery/orrery/sensors/internal/gather"
	"github.com/orrery/orrery/sensors/internal/lines"
	"github.com/orrery/orrery/sim/event"
)

// Messages without times follow one another at these intervals.
const (
	turnSpacing         = 30 * time.Second
	conversationSpacing = time.Hour
)

// turn is a message of Chat Completions or an item of Responses, or a list of them under a key.
type turn struct {
	ID, Role, Name, Type, Arguments, Title loose
	Status                                 loose
	IsError                                loose `json:"is_error"`
	Content, Output                        pieces
	Time, Timestamp, Created, Date         loose
	CreatedAt                              loose `json:"created_at"`
	CreatedCamel                           loose `json:"createdAt"`
	CreateTime                             loose `json:"create_time"`
	CallID                                 loose `json:"call_id"`
	ToolCallID                             loose `json:"tool_call_id"`
	FunctionCall                           *call `json:"function_call"`
	ToolCalls                              []struct {
		ID       loose
		Function call
	} `json:"tool_calls"`
	Messages []turn
}

type call struct{ Name, Arguments loose }

type transcript struct {
	sink  *gather.Sink
	line  int
	now   time.Time
	gap   time.Duration
	calls map[loose]call // those that wait for their results, by id
}

// OpenAI reads lists of messages with roles: bare or under "messages", one to a file or to a line.
func OpenAI(file *input.File, sink *gather.Sink) error {
	t := &transcript{sink: sink, calls: map[loose]call{}}
	err := file.JSON(func(j *input.JSON) error {
		return j.Items(func() error {
			var one turn
			var err error
			if j.Peek() == '[' {
				one.Messages = []turn{}
				err = j.Decode(&one.Messages)
			} else {
				err = j.Decode(&one)
			}
			if t.line = j.Line; err != nil {
				return err
			}
			if one.Messages == nil {
				return t.add(&one)
			}
			if t.gap = conversationSpacing; !sink.Wants(string(one.Title), string(one.ID)) {
				return nil
			}
			for i := range one.Messages {
				if err := t.add(&one.Messages[i]); err != nil {
					return err
				}
			}
			return nil
		})
	})
	sink.Tally(0, len(t.calls), "calls to tools that have no result, and were left out")
	return err
}

func (t *transcript) add(m *turn) (err error) {
	for _, c := range m.ToolCalls {
		t.calls[cmp.Or(c.ID, c.Function.Name)] = c.Function
	}
	if m.FunctionCall != nil {
		t.calls[m.FunctionCall.Name] = *m.FunctionCall
	}
	role := strings.ToLower(strings.TrimSpace(string(m.Role)))
	e := event.Event{Kind: event.Message, ID: string(m.ID), From: cmp.Or(string(m.Name), role), Text: m.Content.join("\n")}
	switch {
	case m.Type == "function_call":
		t.calls[m.CallID] = call{m.Name, m.Arguments}
		return nil
	case role == "tool", role == "function", m.Type == "function_call_output":
		id := cmp.Or(m.ToolCallID, m.CallID, m.Name)
		c := t.calls[id]
		delete(t.calls, id)
		e = event.Event{Kind: event.Tool, ID: e.ID, Name: string(cmp.Or(c.Name, m.Name, "tool")), Args: lines.Args(string(c.Arguments)),
			Text: cmp.Or(e.Text, m.Output.join("\n"))}
		if e.OK, err = t.worked(m, e.Text); err != nil {
			return err
		}
	case role == "" && m.Type == "":
		return t.sink.Fault(t.line, `the message has no "role"; add one, such as "user"`)
	case role == "", role == "system", role == "developer":
		t.sink.Skip(t.line, "system prompts and records of reasoning")
		return nil
	case strings.TrimSpace(e.Text) == "":
		if m.ToolCalls == nil && m.FunctionCall == nil {
			t.sink.Skip(t.line, skippedEmpty)
		}
		return nil
	}
	switch written := cmp.Or(m.Time, m.Timestamp, m.CreatedAt, m.CreatedCamel, m.Created, m.CreateTime, m.Date); {
	case written != "":
		if t.now, err = t.sink.Time(string(written), t.line); err != nil {
			return err
		}
	case t.now.IsZero():
		t.now = t.sink.Origin()
	default:
		t.now = t.now.Add(t.gap)
		t.sink.Tally(t.line, 1, "messages without a time, put 30 s after the last, or an hour if they start a conversation")
	}
	e.Time, t.gap = t.now, turnSpacing
	return t.sink.Add(&e, t.line)
}

var (
	// declaredError is how a result begins that is an error's message and nothing else.
	declaredError = regexp.MustCompile(`(?i)^\s*(\w*error|\w*exception)( \d+)?:`)
	// troubleWord may be a failure's, or a part of what a tool found.
	troubleWord = regexp.MustCompile(`(?i)^.{0,200}\b(error|failed|failure|exception|traceback|could not|couldn't|cannot|unable to|denied|timed out|not found)\b`)
)

// worked reports whether a tool did. The format has no field for that, so it goes by one that the
// recorder has added, then by --failed, then by a result that declares an error. If in doubt it asks.
func (t *transcript) worked(m *turn, result string) (bool, error) {
	var object struct{ Error loose }
	switch {
	case m.IsError == "true", m.Status == "error", m.Status == "failed":
		return false, nil
	case m.IsError == "false", m.Status == "success":
		return true, nil
	case t.sink.Failed != nil:
		return !t.sink.Failed.MatchString(result), nil
	case declaredError.MatchString(result):
		return false, nil
	case json.Valid([]byte(result)):
		_ = json.Unmarshal([]byte(result), &object) // a list or a number has no error key
		return object.Error == "" || object.Error == "false", nil
	case troubleWord.MatchString(result):
		return false, t.sink.Fault(t.line, "a tool's result, %q, may be a failure, which this format does not mark; say which results are, as in --failed '^(Error|Could not)', or give --failed none", gather.Clip(result))
	}
	return true, nil
}
