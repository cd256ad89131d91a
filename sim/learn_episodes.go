package sim

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/nexus"
	"github.com/orrery/orrery/sim/internal/content"
	"github.com/orrery/orrery/sim/internal/dream"
)

// episodeLabel marks the item that stands for an episode. Its text is the goal, and its sources the request and the calls.
const episodeLabel = `{"mechanism":"` + actor.ByEpisodes + `"}`

// mostKept is how many bytes of a goal, a call or a result go into an Experience.
const mostKept = 2000

func abridge(text string) string { return strings.ToValidUTF8(text[:min(len(text), mostKept)], "") }

var outcomes = map[bool]string{true: "success", false: "failure"}

// experience keeps an episode in the Nexus, and proposes its skill if it completes a workflow.
func (l *learning) experience(ctx context.Context, episode actor.EpisodeRequest) (news actor.BeliefNews, err error) {
	contents := l.host.contents
	request, err := contents.Get(episode.Request)
	if err != nil {
		return news, err
	}
	var x nexus.Experience
	var sources []uint64
	var tools []string
	var last content.Item
	if episode.Request != 0 {
		sources = append(sources, episode.Request)
	}
	for _, step := range episode.Steps {
		if last, err = contents.Get(step.Content); err != nil || last.Erased || request.Erased {
			return news, err
		}
		x.Outcome = outcomes[step.Fault == 0]
		x.Steps = append(x.Steps, nexus.Step{Summary: abridge(callText(&last)), Tool: last.From, Result: x.Outcome})
		if sources = append(sources, step.Content); !slices.Contains(tools, last.From) {
			tools = append(tools, last.From)
		}
	}
	x.Goal = cmp.Or(strings.TrimSpace(abridge(l.understand(request.Text))), "Use "+strings.Join(tools, ", then "))
	handle, err := contents.Add(content.Derived, content.Matter{Text: x.Goal, Args: episodeLabel}, sources...)
	if err != nil {
		return news, err
	}
	reading, _, err := l.host.look(ctx, handle, x.Goal, uint64(l.params().Gravity.Projection))
	if err != nil {
		return news, err
	}
	n, err := l.host.memory.open(ctx)
	if err != nil {
		return news, err
	}
	receipt, err := n.Observe(ctx, nexus.Observation{
		Key: keyOf(handle), From: self, Text: abridge(last.Text), Time: timeOf(episode.Time), Vector: reading.Vector, Experience: &x, Sources: l.sourcesOf(sources...),
	})
	if err != nil {
		return news, err
	}
	note := actor.Note{Kind: "experience", Change: "succeeded", Mechanism: actor.ByEpisodes, Content: handle, Element: receipt.Experience}
	if x.Outcome != outcomes[true] {
		note.Change = "failed"
	}
	news = actor.BeliefNews{Sequence: uint64(receipt.Seq), Notes: []actor.Note{note}}
	if episode.Repeats == nil {
		return news, nil
	}
	err = l.workflow(ctx, n, &news, &episode, handle)
	return news, err
}

func (l *learning) workflow(ctx context.Context, n *nexus.Nexus, news *actor.BeliefNews, episode *actor.EpisodeRequest, latest uint64) error {
	var keys []string
	for _, lastCall := range episode.Repeats {
		// An episode's item is made soon after its last call.
		for handle := lastCall + 1; handle < latest; handle++ {
			item, err := l.host.contents.Get(handle)
			if err != nil {
				return err
			}
			if item.Args == episodeLabel && slices.Contains(item.Sources, lastCall) {
				keys = append(keys, keyOf(handle))
				break
			}
		}
	}
	skill, seq, err := n.ProposeWorkflow(ctx, timeOf(episode.Time), append(keys, keyOf(latest)))
	if news.Sequence = max(news.Sequence, uint64(seq)); skill != "" {
		news.Notes = append(news.Notes, actor.Note{
			Kind: "skill", Change: "proposed", Mechanism: actor.ByWorkflow, By: dream.StandIn, Content: latest, Element: skill,
			Reason: "the same calls succeeded " + strconv.Itoa(len(keys)+1) + " times",
		})
	}
	return err
}

// verify holds a lesson again, on the evidence of a call that succeeded after it was shown.
func (l *learning) verify(ctx context.Context, proof actor.Proof) (news actor.BeliefNews, err error) {
	lesson, err := l.host.contents.Get(proof.Content)
	if err != nil || lesson.Erased {
		return news, err
	}
	handle, err := l.host.contents.Add(content.Derived, lesson.Matter, proof.Content, proof.Step)
	if err != nil {
		return news, err
	}
	vector, err := l.vectorOf(proof.Content)
	if err != nil {
		return news, err
	}
	n, err := l.host.memory.open(ctx)
	if err != nil {
		return news, err
	}
	b := labelOf(&lesson)
	b.Mechanism = actor.ByLessons
	belief := ownBelief(handle, lesson.Text, b, vector, timeOf(proof.Time))
	belief.Sources = l.sourcesOf(proof.Content, proof.Step)
	receipts, err := n.Believe(ctx, []nexus.Belief{belief})
	if err != nil {
		return news, err
	}
	return actor.BeliefNews{Sequence: uint64(receipts[0].Seq), Changes: []actor.BeliefChange{heldChange(&receipts[0], b)}}, nil
}
