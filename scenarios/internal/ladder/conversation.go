package ladder

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/models/chat"
	"github.com/orrery/orrery/internal/trace/ablation"
	"github.com/orrery/orrery/scenarios/internal/jobs"
	"github.com/orrery/orrery/scenarios/internal/locomo"
	"github.com/orrery/orrery/scenarios/internal/marking"
	"github.com/orrery/orrery/sim"
)

// shownTurns is how many turns a model answers from, and the depth at which rungs are compared.
const shownTurns = 10

func (s *Study) readConversations(p *Plan) (err error) {
	settings := &s.Setup.Settings
	if settings.Data == "" {
		return fault.Errorf("this ladder needs a LoCoMo file, which is not shipped; add --set data=FILE")
	}
	if s.Conversations, err = locomo.Read(settings.Data); err != nil {
		return err
	}
	absent := slices.DeleteFunc(slices.Clone(p.TunedOn), func(id string) bool {
		return slices.ContainsFunc(s.Conversations, func(c locomo.Conversation) bool { return c.ID == id })
	})
	if len(absent) > 0 {
		s.notes = append(s.notes, fmt.Sprintf("tuned_on names %s, which the file does not have; every conversation that it does not name counts as held out", strings.Join(absent, ", ")))
	}
	if wanted := settings.Conversation; wanted != "" {
		at := slices.IndexFunc(s.Conversations, func(c locomo.Conversation) bool { return c.ID == wanted })
		if n, err := strconv.Atoi(wanted); at < 0 && err == nil {
			at = n - 1
		}
		if at < 0 || at >= len(s.Conversations) {
			return fault.At(settings.Data, 0, 0, "there is no conversation %q; give a sample_id, or a number from 1 to %d", wanted, len(s.Conversations))
		}
		s.Conversations = s.Conversations[at : at+1]
	}
	s.Replicates, s.Cluster, s.TunedOn = len(s.Conversations), "conversation", p.TunedOn
	if count := locomo.Count(s.Conversations); len(count.Skipped) > 0 {
		first := count.Skipped[0]
		s.notes = append(s.notes, fmt.Sprintf("%d questions are scored and %d skipped, such as number %d of %s: %s", count.Scored, len(count.Skipped), first.Question, first.Sample, first.Reason))
	}
	return nil
}

// converse retrieves turns for every question of a conversation, and only then looks at their keys.
func (r *runner) converse(ctx context.Context, c cell, o *outcome) error {
	conversation, settings := &r.Conversations[c.replicate], &r.Arms[c.arm].Settings
	questions := make([]string, len(conversation.Questions))
	for i, q := range conversation.Questions {
		questions[i] = q.Text
	}
	found, err := locomo.Retrieve(ctx, conversation.Turns, questions, settings.Retrieval, locomo.Tools{
		Embed: func(ctx context.Context, texts []string) ([][]float32, error) {
			return sim.Vectors(ctx, r.readings, &settings.Settings, texts, r.log)
		},
		CrossEncode: r.crossEncode, Actor: &settings.Params, Backend: r.backend,
	})
	if err != nil {
		return err
	}
	models, err := r.chat()
	if err != nil {
		return err
	}
	for i, q := range conversation.Questions {
		it := item{Task: q.Category, Found: found[i]}
		if q.Skip == "" {
			ids := turnIDs(conversation, found[i])
			for _, k := range []int{shownTurns, 5, locomo.Depth} {
				it.Marks = append(it.Marks, mark{fmt.Sprint("recall@", k), marking.Recall(ids[:min(k, len(ids))], q.Evidence)})
			}
			it.Marks = append(it.Marks, mark{fmt.Sprint("hit@", shownTurns), marking.Hit(ids[:min(shownTurns, len(ids))], q.Evidence)})
			request, sources := answering(conversation, q.Text, found[i])
			o.Tokens += int(request.Estimate())
			if o.Calls++; models.Has(chat.Main) && q.Answer != "" {
				var reply chat.Reply
				if o.earlier != nil && i < len(o.earlier.Items) { // the digest shows whether it came of the same turns
					reply.Text = o.earlier.Items[i].Answer
				} else if reply, _, err = models.Ask(ctx, chat.Main, request, sources...); err != nil && (!chat.Answered(err) || jobs.Unserved(models.Tallies()) != nil) {
					return fmt.Errorf("question %d: %w", i, err) // a refusal is scored, as no answer
				}
				it.Answer, it.Marks = reply.Text, append(it.Marks, mark{"f1", marking.F1(reply.Text, q.Answer)})
			}
		}
		o.Items = append(o.Items, it)
	}
	return nil
}

func turnIDs(c *locomo.Conversation, places []int) []string {
	ids := make([]string, len(places))
	for i, place := range places {
		ids[i] = c.Turns[place].ID
	}
	return ids
}

func turnLines(c *locomo.Conversation, found []int) (lines []ablation.Line) {
	for _, place := range found[:min(shownTurns, len(found))] {
		turn := &c.Turns[place]
		lines = append(lines, ablation.Line{Kind: turn.ID, Text: turn.Speaker + ": " + turn.Captioned, Note: turn.Time.Format("2 January 2006")})
	}
	return lines
}

func answering(c *locomo.Conversation, question string, found []int) (request chat.Request, sources []string) {
	var prompt strings.Builder
	for _, line := range turnLines(c, found) {
		fmt.Fprintf(&prompt, "[%s] %s\n", line.Note, line.Text)
		sources = append(sources, line.Text)
	}
	const system = "You are shown excerpts of a conversation, each with its date, and then a question. Answer it from the excerpts in a few words, with no sentence around them."
	return chat.Prompt(system, prompt.String()+"\nQuestion: "+question), sources
}

// withKey adds to an item what its cell did not store, because the study has it.
func (s *Study) withKey(c cell, index int, it item) item {
	if s.locomo {
		conversation := &s.Conversations[c.replicate]
		q := &conversation.Questions[index]
		it.Question, it.Expected = q.Text, q.Answer+" ("+strings.Join(q.Evidence, ", ")+")"
	}
	return it
}
