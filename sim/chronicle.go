package sim

import (
	"slices"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/sim/event"
	"github.com/orrery/orrery/sim/mind"
	"github.com/orrery/orrery/sim/view"
	"github.com/orrery/orrery/sim/world"
)

// chronicle is the latest of what an actor has perceived, thought and done. It is
// kept in checkpoints, so like a World it holds handles and no text.
type chronicle struct {
	Stream    []mention       `json:"stream"`
	Chat      []mention       `json:"chat"`
	Scene     mention         `json:"scene"`
	Decisions []view.Decision `json:"decisions"`
	Trail     []view.Place    `json:"trail"`
	Recalled  []pointName     `json:"recalled"`
	Beliefs   int             `json:"beliefs"` // the points of that field that have been mentioned

	attended bool // in this tick
	pending  []mention
	cause    string // the error of the result that was just delivered
}

// mention is a [view.Line] before its text is looked up.
type mention struct {
	Tick    uint64 `json:"tick"`
	Time    int64  `json:"time"`
	Kind    string `json:"kind"`
	Label   string `json:"label,omitempty"`
	Content uint64 `json:"content"`
}

type pointName struct {
	Field  string `json:"field"`
	Number uint32 `json:"number"`
}

// How much is kept.
const (
	keptLines     = 50
	keptDecisions = 40
	keptTrail     = 64
)

func latest[T any](list []T, x T, most int) []T {
	return append(list[max(0, len(list)+1-most):], x)
}

func (c *chronicle) entry(e *Engine, entry *world.Entry) error {
	if entry.Kind == world.Delivered {
		c.cause = entry.Result.Error
		return c.result(entry)
	}
	p, reason := &entry.Proposal, entry.Proposal.Reason
	if entry.Kind == world.Settled && c.cause != "" {
		reason = c.cause
	}
	c.attended = c.attended || p.Action == actor.Attend
	if !notable(p) {
		return nil
	}
	action := p.Action
	if action == actor.CallTool {
		if call, err := calledCodec.Decode(p.Input); err == nil && call.Name != "" {
			action = call.Name
		}
	}
	c.Decisions = slices.DeleteFunc(c.Decisions, func(d view.Decision) bool { return d.Proposal == p.ID })
	c.Decisions = latest(c.Decisions, view.Decision{
		Tick: e.State().Tick(), Proposal: p.ID, Proposer: p.By.String(), Action: action, State: p.Status.String(), Policy: p.Policy, Reason: reason,
	}, keptDecisions)
	return nil
}

var calledCodec = world.NewCodec[actor.Call]()

// notable leaves out the steps that every tick or pulse has, unless they go wrong.
func notable(p *world.Proposal) bool {
	switch {
	case p.Status != world.Completed && p.Status != world.Executing, p.Policy != "":
		return true
	case p.By == world.ByMind || p.By == world.ByHuman:
		return p.Action != actor.RestTick
	}
	return p.Action == actor.EnterSleep || p.Action == actor.ExitSleep || p.Action == actor.GoIdle
}

func (c *chronicle) result(entry *world.Entry) error {
	if entry.Effect.Then == actor.RecordMonolog && entry.Result.Error == "" {
		m, err := monologueCodec.Decode(entry.Result.Value)
		c.pending = append(c.pending, mention{Kind: "monologue", Label: m.Kind, Content: m.Content})
		return err
	}
	turn, err := endedTurn(entry)
	if turn == nil || err != nil {
		return err
	}
	if thought := turn.Answer.Thought.Content; thought != 0 {
		c.pending = append(c.pending, mention{Kind: "thought", Content: thought})
	}
	for i, step := range turn.Steps {
		call, m := &turn.Answer.Calls[i], mention{Kind: callLine, Content: step.Result}
		if (call.Name == mind.Reply || call.Name == mind.SendMessage) && step.Status != actor.StepRejected {
			m.Kind = replyLine
		}
		if !call.Action {
			c.pending = append(c.pending, m)
		}
	}
	return nil
}

// The kinds of line that hold a call with its result.
const (
	callLine  = "call"
	replyLine = "reply"
)

func (c *chronicle) tick(e *Engine) {
	s := e.State()
	if ev := &e.event; ev.Content != 0 {
		m := mention{Kind: string(ev.Kind), Content: ev.Content}
		switch ev.Kind {
		case event.Sensor:
			m.Kind = string(event.Scene)
		case event.Tool:
			m.Label = ev.Name
		}
		c.add(s, m)
	}
	for _, m := range c.pending {
		c.add(s, m)
	}
	c.pending = c.pending[:0]
	for ; c.Beliefs < s.BeliefPoints(); c.Beliefs++ {
		if held, ok := s.Held(c.Beliefs); ok {
			c.add(s, mention{Kind: "belief", Label: held.Category.String(), Content: held.Content})
		}
	}
	if !c.attended {
		return
	}
	c.attended, c.Recalled = false, c.Recalled[:0]
	for _, r := range s.Recalls() {
		c.Recalled = append(c.Recalled, pointName{r.Field, r.Point})
	}
	var values [96]float64
	var place view.Place
	for d, x := range s.Values(values[:0])[attentionColumn:][:len(place)] {
		place[d] = float32(x)
	}
	c.extendTrail(place)
}

// extendTrail spends no stops on attention that is all but at rest.
func (c *chronicle) extendTrail(place view.Place) {
	apart := func(a, b view.Place) (squared float32) {
		for d := range a {
			squared += (a[d] - b[d]) * (a[d] - b[d])
		}
		return squared
	}
	var longest float32
	for i := 1; i < len(c.Trail); i++ {
		longest = max(longest, apart(c.Trail[i-1], c.Trail[i]))
	}
	if n := len(c.Trail); n >= 2 && apart(c.Trail[n-2], c.Trail[n-1]) <= longest/30 {
		c.Trail = c.Trail[:n-1]
	}
	c.Trail = latest(c.Trail, place, keptTrail)
}

var attentionColumn = slices.Index(actor.Variables(), "attention_0")

func (c *chronicle) add(s *actor.State, m mention) {
	m.Tick, m.Time = s.Tick(), s.Time().UnixNano()
	switch m.Kind {
	case string(event.Message), string(event.Speech), replyLine:
		c.Chat = latest(c.Chat, m, keptLines)
	case string(event.Scene):
		c.Scene = m
	}
	// The chat has replies, and the stream would only repeat them.
	if m.Kind != replyLine {
		c.Stream = latest(c.Stream, m, keptLines)
	}
}
