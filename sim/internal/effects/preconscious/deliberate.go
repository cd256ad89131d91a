package preconscious

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/orrery/orrery/actor/manifold"
	"github.com/orrery/orrery/actor/mechanism"
	"github.com/orrery/orrery/actor/preconscious"
	"github.com/orrery/orrery/actor/pulse"
	"github.com/orrery/orrery/internal/text"
	"github.com/orrery/orrery/nexus"
	"github.com/orrery/orrery/sim/internal/effects/memory"
	"github.com/orrery/orrery/sim/internal/host"
	"github.com/orrery/orrery/sim/internal/prose"
	"github.com/orrery/orrery/sim/internal/record/content"
	"github.com/orrery/orrery/sim/mind"
)

// onPurpose lists what the actor has learned about each new text, and the answer to each question or request.
func (h *handler) onPurpose(ctx context.Context, s *mechanism.State, look *host.Lookup, request *preconscious.Request) (candidates []Candidate, err error) {
	if !request.Memory.Enabled || !request.Stored {
		return nil, nil
	}
	for _, handle := range request.Texts() {
		said := look.Item(handle)
		// Until the reply, the request stands for the results that it has led to.
		if said.Kind != content.Said && request.Request != 0 {
			continue
		}
		query := nexus.Query{Text: look.Text(handle), From: said.Speaker(), Time: look.Time(request.Time), Vector: look.Vector(handle), Limit: int(request.Params.Recalled)}
		found, err := h.learned(ctx, s, look, &query, request.Barred)
		if err == nil && said.Origin == pulse.FromWords && memory.Deliberate(&request.Params, said.Text) {
			var recalled []Candidate
			if h.texts.Name != "" {
				query.Text = prose.AskedOf(h.texts.Name, query.Text)
			}
			// It asks for as much as the pulse did, whatever its focus, so that one recall serves both.
			query.Limit = int(preconscious.Slot.Params(s).Recalled)
			recalled, err = Search(ctx, s, h.texts, h.store, query, Wanted{Beliefs: request.Memory.Beliefs, Most: int(request.Params.Recalled)})
			found = slices.Concat(found, meanings(s, look, said.Text), recalled)
		}
		if err != nil {
			return nil, err
		}
		for _, c := range found {
			same := func(other Candidate) bool {
				return other.Kind == c.Kind && other.Handle == c.Handle && other.Text == c.Text
			}
			if (c.Handle != request.Request || c.Handle == 0) && !slices.ContainsFunc(candidates, same) {
				candidates = append(candidates, c)
			}
		}
	}
	return candidates, nil
}

// Wanted says what a search brings beside what others have said.
type Wanted struct {
	Most    int // of each kind, if that is less than the query's limit
	Beliefs bool
	// Thoughts are the actor's own musings, which echo a question better than its answer does.
	Thoughts bool
}

// Search asks the Nexus for observations, and for beliefs with their status.
func Search(ctx context.Context, s *mechanism.State, texts *host.Texts, store *memory.Store, query nexus.Query, wanted Wanted) (found []Candidate, err error) {
	if strings.TrimSpace(query.Text) == "" {
		return nil, nil
	}
	limit, look := cmp.Or(wanted.Most, query.Limit), host.Verbatim(texts.Store, s)
	query.Limit = memory.WithSpares(int64(query.Limit))
	answer, err := store.Ask(ctx, s, query)
	counts, weighed := map[mind.Kind]int{}, wanted.Beliefs && prose.MoodOf(query.Text, text.Words(query.Text)).Question
	for _, item := range answer.Items {
		c := Candidate{Handle: content.HandleOf(item.Key), Element: item.ID}
		if c.Handle > texts.Len() {
			c.Handle = 0 // a key of someone else's
		}
		switch kept := look.Item(c.Handle); {
		case item.Kind == nexus.KindObservation && (wanted.Thoughts || kept.Form != content.FormThought):
			c.Item = memoryItem(&kept)
			c.Time = item.Time
			if c.Handle == 0 {
				c.Text, c.From = item.Text, item.From
			}
			if item.Bears && weighed {
				c.Status = mind.Bears
			}
			if item.Note != "" && wanted.Beliefs { // only beliefs can tell that
				c.Status = mind.Outdated
			}
			if item.Overtakes != "" && wanted.Beliefs {
				c.Status = mind.Later
			}
		case item.Kind == nexus.KindBelief && wanted.Beliefs:
			c.Item = mind.Item{Kind: mind.Belief, Text: item.Text, From: item.From, Time: item.Time, Status: string(item.Status)}
			if !item.Until.IsZero() && !item.Until.After(answer.At) {
				c.Status = "ended"
			}
			if item.Instead != "" {
				c.Text, c.Status = item.Instead, mind.No
			}
		case item.Kind == nexus.KindCommitment && wanted.Beliefs:
			c.Item = mind.Item{Kind: mind.Belief, Text: item.Text, Status: "a commitment"}
		}
		c.Via = manifold.ViaNexus
		if c.Text != "" && counts[c.Kind] < limit {
			found = append(found, c)
			counts[c.Kind]++
		}
	}
	if weighed && counts[mind.Belief] == 0 {
		found = append(found, Candidate{Item: mind.Item{Kind: mind.Belief, Text: mind.NoBelief, Status: string(answer.Status), Via: manifold.ViaNexus}})
	}
	return found, cmp.Or(err, look.Err)
}
