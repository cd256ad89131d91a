package memory

import (
	"cmp"
	"context"
	"strings"

	"github.com/orrery/orrery/actor/beliefs"
	"github.com/orrery/orrery/actor/manifold"
	"github.com/orrery/orrery/actor/mechanism"
	"github.com/orrery/orrery/actor/memory"
	"github.com/orrery/orrery/actor/preconscious"
	"github.com/orrery/orrery/actor/turn"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/nexus"
	"github.com/orrery/orrery/sim/internal/host"
	"github.com/orrery/orrery/sim/internal/prose"
	"github.com/orrery/orrery/sim/internal/record/content"
)

// question is all that a recall's answer depends on. Its vector follows from its text.
type question struct {
	text, from string
	time, seq  int64
	limit      int
}

// Ask recalls from the Nexus.
func (m *Store) Ask(ctx context.Context, s *mechanism.State, query nexus.Query) (nexus.Answer, error) {
	n, err := m.Open(ctx, s)
	if err != nil {
		return nexus.Answer{}, err
	}
	seq, err := n.Seq(ctx)
	q := question{query.Text, query.From, query.Time.UnixNano(), seq, query.Limit}
	if err != nil || q == m.last.question {
		return m.last.answer, err
	}
	query.Said = true
	answer, err := n.Recall(ctx, query)
	if err == nil {
		m.last.question, m.last.answer = q, answer
	}
	return answer, err
}

// WithSpares is how many items to ask for so as to keep some.
func WithSpares(wanted int64) int { return int(wanted) + 3 }

// Deliberate reports whether some words bring a deliberate recall into the briefing.
func Deliberate(p *preconscious.Params, words string) bool {
	return p.Recall == "always" || prose.Asks(words)
}

// resonating is how many observations move the inner state.
const resonating = 3

// recall finds what an input resonates with.
func (m *Store) recall(ctx context.Context, s *mechanism.State, request manifold.Request) (found memory.Answer, err error) {
	o, err := m.observation(s, request)
	if err != nil || strings.TrimSpace(o.Text) == "" {
		return found, err
	}
	look := m.texts.Lookup(s, host.CueWindow)
	query := nexus.Query{Text: look.Text(request.Content), From: o.From, Time: o.Time, Vector: o.Vector, Limit: resonating}
	if p := preconscious.Slot.Params(s); turn.Slot.Params(s).Enabled && p.Enabled && Deliberate(p, o.Text) {
		query.Limit = WithSpares(p.Recalled)
	}
	answer, err := m.Ask(ctx, s, query)
	for _, item := range answer.Items {
		if item.Kind == nexus.KindObservation && len(found.Found) < resonating {
			found.Found = append(found.Found, memory.Found{Content: content.HandleOf(item.Key), Score: item.Score})
		}
	}
	return found, cmp.Or(err, look.Err)
}

// noteUse tells the Nexus what the mind was shown or used, and the actor how strong its used beliefs now are.
func (m *Store) noteUse(ctx context.Context, s *mechanism.State, use memory.Use) (news beliefs.News, err error) {
	n, err := m.Open(ctx, s)
	if err != nil {
		return news, err
	}
	now := host.Time(use.Time)
	strengths, err := n.NoteUse(ctx, now, use.Shown, use.Used)
	if fault.Is(err) && len(use.Used) == 0 {
		// One of them has been forgotten since it was shown. The others still count.
		for _, element := range use.Shown {
			if _, err = n.NoteUse(ctx, now, []string{element}, nil); fault.Is(err) {
				err = nil
			} else if err != nil {
				break
			}
		}
	}
	if err != nil {
		return news, err
	}
	for _, moved := range strengths {
		if !strings.HasPrefix(moved.ID, "A-") || moved.Dormant {
			continue
		}
		change := beliefs.Change{Change: beliefs.Used, Assertion: beliefs.ElementNumber(moved.ID), Strength: moved.Strength}
		if len(use.Used) == 0 {
			// Showing a belief also counts the claims that have verified it since, and the night would not report that rise again.
			if held, ok := change.Belief(s); !ok || float32(moved.Strength) <= float32(held.Strength) {
				continue
			}
			change.Change, change.Mechanism = beliefs.Faded, beliefs.ByAttrition
		}
		news.Changes = append(news.Changes, change)
	}
	sequence, err := n.Seq(ctx)
	news.Sequence = uint64(sequence)
	return news, err
}
