package ladder

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/orrery/orrery/internal/models/chat"
	"github.com/orrery/orrery/scenarios/internal/marking"
)

// score marks a reply in each way that was asked for. found are the ids of the events that came to mind.
func (r *runner) score(ctx context.Context, q *question, reply string, found []string, judge *chat.Models) (marks []mark, err error) {
	best := func(score func(answer, key string) float64) (most float64) {
		for _, key := range q.Answers {
			most = max(most, score(reply, key))
		}
		return most
	}
	for _, metric := range r.Scoring {
		m := mark{Metric: metric}
		switch {
		case metric == "exact":
			m.Value = best(marking.Exact)
		case metric == "f1":
			m.Value = best(marking.F1)
		case metric == "evidence":
			m.Value = marking.Recall(found, q.Evidence)
		case !r.dry:
			if m.Value, err = verdict(ctx, judge, judgeRole(&r.Setup.Settings.Models.Settings), q, reply); err != nil {
				return nil, fmt.Errorf("the judge: %w", err)
			}
		}
		marks = append(marks, m)
	}
	return marks, nil
}

// judging quotes the texts as JSON, so that a reply cannot pass for an instruction. It never names the rung.
func judging(q *question, reply string) chat.Request {
	quoted, _ := json.Marshal(map[string]any{"question": q.Text, "right_answers": q.Answers, "reply": reply}) // strings only
	return chat.Prompt("You grade a reply to a question. Does it give one of the right answers? Wording does not matter. Answer with one word: yes or no.", string(quoted))
}

// judgeRole prefers a model that is not the mind's own.
func judgeRole(settings *chat.Settings) chat.Role {
	if settings.Auxiliary.Set() {
		return chat.Auxiliary
	}
	return chat.Main
}

func verdict(ctx context.Context, judge *chat.Models, role chat.Role, q *question, reply string) (float64, error) {
	said, _, err := judge.Ask(ctx, role, judging(q, reply), q.Text, reply)
	if err != nil {
		return 0, err
	}
	right, decided := marking.Verdict(said.Text)
	if !decided {
		return 0, fmt.Errorf("%s said neither yes nor no", said.Model)
	}
	return marking.Point(right), nil
}
