package sim

import (
	"context"
	"encoding/json"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/internal/models/chat"
	"github.com/orrery/orrery/sim/internal/content"
	"github.com/orrery/orrery/sim/internal/dream"
	"github.com/orrery/orrery/sim/mind"
)

var (
	// expressive tools carry the actor's own words.
	expressive = []string{mind.Reply, mind.SendMessage, mind.Journal}
	// housekeeping tools are no part of any task, and teach no lesson.
	housekeeping = append([]string{mind.Recall, mind.Scratchpad, mind.Toolsets}, expressive...)
)

// fingerprint stands for a short text in the World. It is never zero, and too short to give the text away.
func fingerprint(text string) uint64 {
	h := fnv.New32a()
	h.Write([]byte(text))
	return uint64(h.Sum32()) + 1
}

// actOf reports false for what is neither a request nor a call for a task.
func actOf(handle uint64, item *content.Item) (actor.Act, bool) {
	act := actor.Act{Content: handle}
	if !isCall(item) {
		return act, actor.Origin(item.Origin) == actor.FromWords && !item.Erased
	}
	if act.Tool = fingerprint(item.From); actor.Origin(item.Origin) == actor.FromFailedTool {
		act.Fault = fingerprint(item.From + " " + dream.Signature(item.Text))
	}
	return act, item.From != "" && !slices.Contains(housekeeping, item.From)
}

// ownWords returns what the actor says in a thought or a call.
func ownWords(handle uint64, item *content.Item) dream.Text {
	if !isCall(item) {
		return dream.Text{Content: handle, Text: item.Text}
	}
	var args struct{ Text string }
	if actor.Origin(item.Origin) == actor.FromTool && slices.Contains(expressive, item.From) {
		_ = json.Unmarshal([]byte(item.Args), &args) // a call that succeeded had arguments that parse
	}
	return dream.Text{Content: handle, Text: args.Text, Journal: item.From == mind.Journal}
}

// hooks reads a pulse's texts. It asks no model, so its findings come in the order of the pulses.
func (l *learning) hooks(ctx context.Context, pulse actor.HookRequest) (found actor.Findings, err error) {
	p, contents := l.params(), l.host.contents
	for _, handle := range pulse.Inputs {
		item, err := contents.Get(handle)
		if err != nil {
			return found, err
		}
		act, ok := actOf(handle, &item)
		if ok {
			found.Before = append(found.Before, act)
		}
		// Only people teach words: a tool's result could be anyone's.
		if ok && act.Tool == 0 && p.Lexicon.Enabled {
			if err := l.sight(&found, handle, item.Text); err != nil {
				return found, err
			}
		}
	}
	for _, handle := range append([]uint64{pulse.Thought}, pulse.Steps...) {
		item, err := contents.Get(handle)
		if err != nil {
			return found, err
		}
		if act, ok := actOf(handle, &item); ok && act.Tool != 0 {
			found.After = append(found.After, act)
		}
		switch own := ownWords(handle, &item); {
		case !p.Hooks.Detector || !p.Memory.Enabled || strings.TrimSpace(own.Text) == "":
		case l.host.hasModel(chat.Small):
			found.Unread = append(found.Unread, handle)
		case dream.Realisations(own.Text, own.Journal) != nil:
			found.Realised = actor.Detected{Texts: append(found.Realised.Texts, handle), By: dream.StandIn}
		}
	}
	if err := l.index.catchUp(l); err != nil {
		return found, err
	}
	for _, handle := range pulse.Shown {
		if tool := l.index.tools[handle]; tool != "" {
			found.Lessons = append(found.Lessons, actor.Lesson{Content: handle, Tool: fingerprint(tool)})
		} else if held, ok := l.held(handle); ok && !held.Category.Inner() && len(pulse.Inputs) > 0 {
			found.Beliefs = append(found.Beliefs, handle)
		}
	}
	if found.Thought = pulse.Thought; p.Hooks.Engagement && pulse.Thought != 0 && pulse.Earlier != 0 {
		found.Overlap, found.Cosine, err = l.compare(ctx, pulse.Earlier, pulse.Thought, p.Hooks.Overlap)
	}
	return found, err
}

// compare embeds two thoughts only if enough of their words are the same for that to matter.
func (l *learning) compare(ctx context.Context, earlier, later uint64, enough float64) (overlap, cosine float64, err error) {
	var texts [2]string
	for i, handle := range []uint64{earlier, later} {
		item, err := l.host.contents.Get(handle)
		if err != nil {
			return 0, 0, err
		}
		texts[i] = item.Text
	}
	if overlap = dream.Overlap(texts[0], texts[1]); overlap <= enough {
		return overlap, 0, nil
	} else if texts[0] == texts[1] {
		return overlap, 1, nil
	}
	vectors, err := l.host.reader.Embed(ctx, texts[:])
	if err != nil {
		return 0, 0, err
	}
	return overlap, dream.Cosine(vectors[0], vectors[1]), nil
}

// detect has the small model look for beliefs in the actor's own words.
func (l *learning) detect(ctx context.Context, texts []uint64) (actor.Detected, error) {
	model := l.model(ctx, chat.Small)
	found := actor.Detected{By: model.Name}
	for _, handle := range texts {
		item, err := l.host.contents.Get(handle)
		if err != nil {
			return found, err
		}
		if belief, err := model.Detect(ownWords(handle, &item)); err != nil {
			return found, err
		} else if belief {
			found.Texts = append(found.Texts, handle)
		}
	}
	return found, nil
}
