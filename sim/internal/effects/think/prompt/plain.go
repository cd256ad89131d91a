package prompt

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/models/chat"
	"github.com/orrery/orrery/sim/mind"
)

const plainInstructions = "Answer in one short sentence, from the notes alone. A later note replaces an earlier one. If no note gives the answer, say that you were not told."

// examples show a small model what instructions alone do not get from it. Only one question has no
// answer, since with two the model denies knowing what its notes say.
var examples = []chat.Message{
	{Text: "Notes:\n(none)\n\nPat says: \"My kite is red.\""},
	{Own: true, Text: "Noted."},
	{Text: "Notes:\n- Pat said: \"My kite is red.\"\n\nPat asks: \"What is my shoe size?\""},
	{Own: true, Text: "You have not told me that."},
	{Text: "Pat asks: \"What colour is my kite?\""},
	{Own: true, Text: "Your kite is red."},
}

// housekeeping lists the tools that a small model would call in circles.
var housekeeping = []string{mind.SendMessage, mind.Recall, mind.Scratchpad, mind.Journal, mind.Toolsets}

// Plain returns a pulse's request for a small model: how the actor feels, notes, and then the message to
// answer. It leaves out the instruments' readings and the actor's own actions. Tools are offered only if the
// scenario gives some. It reports false if there is no message to answer.
func Plain(b *mind.Briefing) (request chat.Request, ok bool) {
	turns := append(slices.Clip(b.History), mind.Turn{Events: b.Events})
	var message *mind.Event
	for i := range turns {
		for j := range turns[i].Events {
			if event := &turns[i].Events[j]; event.Spoken() {
				message = event
			}
		}
	}
	if message == nil {
		return request, false
	}

	request.System = strings.TrimSpace(b.Identity + "\n\n" + plainInstructions)
	// The state goes here because, beside the notes, it makes a small model overlook a correction.
	if at := slices.IndexFunc(b.Awareness, func(item mind.Item) bool { return item.Via == mind.ViaState }); at >= 0 {
		request.System += "\n\n(" + b.Awareness[at].Text + ")"
	}
	for _, offer := range b.Tools {
		if !slices.Contains(housekeeping, offer.Name) {
			request.Tools = append(request.Tools, chat.Tool{Name: FunctionName(offer.Name), Description: offer.Description, Parameters: offer.Parameters})
		}
	}
	if !slices.ContainsFunc(request.Tools, func(t chat.Tool) bool { return t.Name != mind.Reply }) {
		request.Tools, request.Messages = nil, slices.Clone(examples)
	}
	verb := " says: "
	if message.Question() {
		verb = " asks: "
	}
	text := "Notes:\n" + cmp.Or(notes(b, turns, message), "(none)\n") + "\n" + speaker(message.From) + verb + strconv.Quote(message.Text)
	request.Messages = append(request.Messages, chat.Message{Text: text})
	return request, true
}

// notes lists what has happened since waking, which only grows, and then what else comes to mind.
// Earlier questions and its own words are left out, as a small model would repeat them.
func notes(b *mind.Briefing, turns []mind.Turn, message *mind.Event) string {
	var text strings.Builder
	told := map[string]bool{message.Text: true}
	note := func(line string) { text.WriteString("- " + line + "\n") }
	if b.Summary != "" {
		note("Earlier today: " + strconv.Quote(b.Summary))
	}
	for _, turn := range turns {
		for i := range turn.Events {
			event := &turn.Events[i]
			switch told[event.Text] = true; {
			case event == message || event.Spoken() && onlyAsks(event.Text):
			case event.Spoken():
				note(speaker(event.From) + " said: " + strconv.Quote(event.Text))
			case event.Step == nil:
				note("I noticed: " + strconv.Quote(event.Text))
			case !slices.ContainsFunc(b.History, func(t mind.Turn) bool { return slices.Contains(t.Steps, *event.Step) }):
				note(steps([]mind.Step{*event.Step}))
			}
		}
		for _, step := range turn.Steps {
			if step.Name != mind.Reply {
				note(steps([]mind.Step{step}))
			}
		}
	}
	// Memories go in order of time, and what was concluded from them comes last.
	recalled := slices.Clone(b.Awareness)
	slices.SortStableFunc(recalled, func(x, y mind.Item) int {
		if x.Kind == mind.Memory && y.Kind == mind.Memory {
			return x.Time.Compare(y.Time)
		}
		return cmp.Compare(conclusion(&x), conclusion(&y))
	})
	for i := range recalled {
		switch item := &recalled[i]; {
		case item.Kind == mind.Somatic || item.Kind == mind.Spatial || told[item.Text] || item.Text == b.Identity || item.Text == mind.NoBelief:
		case item.Kind == mind.Memory && (onlyAsks(item.Text) || strings.HasPrefix(item.Status, "my own")):
		default:
			told[item.Text] = true
			note(tellPlainly(item))
		}
	}
	return text.String()
}

func conclusion(item *mind.Item) int {
	if item.Kind == mind.Memory {
		return 0
	}
	return 1
}

func tellPlainly(item *mind.Item) string {
	switch {
	case item.Kind == mind.Memory && item.From != "" && !item.Time.IsZero():
		return speaker(item.From) + " said on " + item.Time.Format("2 Jan 2006") + ": " + strconv.Quote(item.Text)
	case item.Kind == mind.Belief && (item.Status == "" || item.Status == "accepted"):
		return strconv.Quote(item.Text)
	}
	return Tell(item)
}

func speaker(from string) string {
	quoted := strconv.Quote(cmp.Or(from, "Someone"))
	return quoted[1 : len(quoted)-1]
}

// onlyAsks reports whether a text is a question with no statement before it.
func onlyAsks(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasSuffix(text, "?") && !strings.Contains(text, ". ") && !strings.Contains(text, "! ")
}
