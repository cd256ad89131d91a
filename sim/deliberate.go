package sim

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/nexus"
	"github.com/orrery/orrery/sim/internal/content"
	"github.com/orrery/orrery/sim/internal/preconscious"
	"github.com/orrery/orrery/sim/internal/prose"
	"github.com/orrery/orrery/sim/mind"
)

// bring lists what memory offers on purpose: what the actor has learned about each new text, and the answer to each question or request.
func (m *memory) bring(ctx context.Context, r *reading, s *actor.Stirring) (candidates []preconscious.Candidate, err error) {
	if !s.Memory.Enabled || !s.Stored {
		return nil, nil
	}
	for _, handle := range handlesOf(&s.Cue) {
		said := r.item(handle)
		// Until the reply, the request stands for the results that it has led to.
		if said.Kind != content.Said && s.Request != 0 {
			continue
		}
		query := nexus.Query{
			Text: r.text(handle), From: speaker(&said), Time: time.Unix(0, s.Time).UTC(),
			Vector: r.item(m.host.contents.ReadingOf(handle)).Vector, Limit: int(s.Params.Recalled),
		}
		found, err := m.learned(ctx, &query, s.Barred)
		if err == nil && actor.Origin(said.Origin) == actor.FromWords && (s.Params.Recall == "always" || prose.Asks(said.Text)) {
			var recalled []preconscious.Candidate
			recalled, err = m.search(ctx, r, query, s.Memory.Beliefs, false)
			found = append(found, recalled...)
		}
		if err != nil {
			return nil, err
		}
		for _, c := range found {
			same := func(other preconscious.Candidate) bool {
				return other.Kind == c.Kind && other.Handle == c.Handle && other.Text == c.Text
			}
			if (c.Handle != s.Request || c.Handle == 0) && !slices.ContainsFunc(candidates, same) {
				candidates = append(candidates, c)
			}
		}
	}
	return candidates, nil
}

// learned lists the anchors, lessons, skills and experiences that a text calls up.
func (m *memory) learned(ctx context.Context, query *nexus.Query, barred []uint64) (found []preconscious.Candidate, err error) {
	items, err := m.host.learning.items(ctx, query.Text, query.Vector)
	for _, item := range items {
		c := preconscious.Candidate{Item: item, Handle: handleOf(item.Source)}
		if held, ok := m.host.learning.held(c.Handle); ok {
			c.Element = elementID("A", held.Assertion)
		}
		if item.Kind != mind.Anchor || !slices.Contains(barred, c.Handle) {
			found = append(found, c)
		}
	}
	return found, err
}

// search asks the Nexus for observations, and for beliefs with their status. The
// actor's own musings echo a question better than its answer does, so they come only when wanted.
func (m *memory) search(ctx context.Context, r *reading, query nexus.Query, beliefs, thoughts bool) (found []preconscious.Candidate, err error) {
	if strings.TrimSpace(query.Text) == "" {
		return nil, nil
	}
	n, err := m.open(ctx)
	if err != nil {
		return nil, err
	}
	limit := query.Limit
	query.Limit, query.Said = 2*limit+2, true
	answer, err := n.Recall(ctx, query)
	counts := map[mind.Kind]int{}
	for _, item := range answer.Items {
		c := preconscious.Candidate{Handle: handleOf(item.Key), Element: item.ID}
		if c.Handle > m.host.contents.Len() {
			c.Handle = 0 // a key of someone else's
		}
		switch kept := r.item(c.Handle); {
		case item.Kind == nexus.KindObservation && (thoughts || kept.Form != formThought):
			if c.Item = memoryItem(&kept); c.Handle == 0 {
				c.Text, c.From = item.Text, item.From
			}
			if c.Time = item.Time; item.Note != "" {
				c.Status = "outdated"
			}
		case item.Kind == nexus.KindBelief && beliefs:
			c.Item = mind.Item{Kind: mind.Belief, Text: item.Text, From: item.From, Time: item.Time, Status: string(item.Status)}
			if !item.Until.IsZero() && !item.Until.After(answer.At) {
				c.Status = "ended"
			}
		case item.Kind == nexus.KindCommitment && beliefs:
			c.Item = mind.Item{Kind: mind.Belief, Text: item.Text, Status: "a commitment"}
		}
		if c.Via = "nexus"; c.Text != "" && counts[c.Kind] < limit {
			found = append(found, c)
			counts[c.Kind]++
		}
	}
	return found, err
}

// noteUse tells the Nexus what a turn was shown and used, and the actor how strong its used beliefs now are.
func (m *memory) noteUse(ctx context.Context, use actor.Use) (news actor.BeliefNews, err error) {
	n, err := m.open(ctx)
	if err != nil {
		return news, err
	}
	strengths, err := n.NoteUse(ctx, time.Unix(0, use.Time).UTC(), use.Shown, use.Used)
	if err != nil {
		return news, err
	}
	// The Nexus answers for the used first.
	for _, moved := range strengths[:min(len(strengths), len(use.Used))] {
		if strings.HasPrefix(moved.ID, "A-") && !moved.Dormant {
			news.Changes = append(news.Changes, actor.BeliefChange{Change: actor.Used, Assertion: elementNumber(moved.ID), Strength: moved.Strength})
		}
	}
	sequence, err := n.Seq(ctx)
	news.Sequence = uint64(sequence)
	return news, err
}
