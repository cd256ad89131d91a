package scenarios

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/models/chat"
	"github.com/orrery/orrery/internal/models/chat/chattest"
	_ "github.com/orrery/orrery/internal/models/chat/openai"
	"github.com/orrery/orrery/sim/mind"
)

const talk = `{"time": "2030-01-01T09:00:00Z", "kind": "message", "id": "m1", "from": "Ila", "text": "I keep bees on the roof."}
{"time": "2030-01-01T09:40:00Z", "kind": "message", "id": "m2", "from": "Bo", "text": "My kayak is yellow."}`

func TestOwnQuestionsHoweverTheyAreSaved(t *testing.T) {
	data, first := "data="+file(t, "talk.jsonl", talk), map[string]float64(nil)
	for name, text := range map[string]string{
		"lines.jsonl": `{"question": "What does Ila keep?", "answer": "bees", "evidence": ["m1"]}` + "\n" + `{"Question": "Is the kayak yellow?", "answer": ["yellow", 7], "evidence": "m2"}`,
		"list.json":   `[{"question": "Is the kayak yellow?", "answers": ["yellow"], "evidence": ["m2", "m2"]}, {"question": "What does Ila keep?", "answer": "bees", "evidence": "m1", "note": {}}]`,
		"frame.json":  `{"question": {"0": "What does Ila keep?", "1": "Is the kayak yellow?"}, "answer": {"0": "bees", "1": "yellow"}, "evidence": {"0": ["m1"], "1": ["m2"]}}`,
		"frame.csv":   ",question,answers,evidence\n0,What does Ila keep?,['bees'],['m1']\n1,Is the kayak yellow?,\"['yellow', 'gold']\",['m2']\n",
		"excel.csv":   "\ufeffQuestion;Answer;Evidence\r\nWhat does Ila keep?;bees;m1\r\nIs the kayak yellow?;yellow;m2\r\n",
	} {
		s := ladderOf(t, "ladder", data, "ladder.tasks=", "ladder.seeds=1", "ladder.only=mind-only,skills", "ladder.scoring=evidence,f1,exact", "ladder.questions="+file(t, name, text))
		r, rows, dir := climb(t, s, LadderOptions{})
		scores := map[string]float64{}
		for _, row := range rows {
			scores[row.Rung+" "+*row.Metric+" "+row.Question] = *row.Score
		}
		const asked = " What does Ila keep?"
		if r.Failed > 0 || scores["skills evidence"+asked] != 1 || scores["skills f1"+asked] == 0 || scores["skills exact"+asked] != 0 || scores["mind-only evidence"+asked] != 0 {
			t.Errorf("%s: %v; %q", name, scores, r.Notices)
		}
		if first == nil {
			first = scores
		} else if fmt.Sprint(scores) != fmt.Sprint(first) {
			t.Errorf("%s: %v, and another file gave %v", name, scores, first)
		}
		if _, err := ReplayLadderCell(t.Context(), dir, 1, 1, filepath.Join(t.TempDir(), "run"), LadderOptions{}); err != nil {
			t.Errorf("%s: a fork is not the run that asks only its question: %v", name, err)
		}
	}
	for text, want := range map[string]string{
		"question,answer,evidence\nWho?,Bo,m2\nWhy?,So,m9": `q.csv:3: the evidence "m9"`, "question,evidence\nWho?,m2": `q.csv:2: this has no "answer"`, "question,answer,evidence": "no questions",
	} {
		s := ladderOf(t, "ladder", data, "ladder.scoring=evidence,f1", "ladder.questions="+file(t, "q.csv", text))
		if _, err := Ladder(t.Context(), s, t.TempDir(), LadderOptions{}); !fault.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAModelIsTheMindAndAnotherTheJudge(t *testing.T) {
	thinker := chattest.Serve(t, "openai", func(asked chattest.Asked) chattest.Answer {
		said, news := "no idea", asked.Messages[len(asked.Messages)-1].Text
		if !strings.Contains(news, "New message") {
			return chattest.Answer{Text: "All is quiet."}
		} else if strings.Contains(news, "bees") {
			said = "honeybees"
		}
		return chattest.Answer{Calls: []chat.Call{{Name: mind.Reply, Args: `{"text": "` + said + `"}`}}}
	})
	judge := chattest.Serve(t, "openai", func(asked chattest.Asked) chattest.Answer {
		if strings.Contains(asked.Body, "honeybees") {
			return chattest.Answer{Text: "Yes, no doubt."}
		}
		return chattest.Answer{Text: "No."}
	})
	s := ladderOf(t, "ladder", slices.Concat(thinker.Set(chat.Main), judge.Set(chat.Auxiliary), []string{
		"models.cache=false", "models.main.input_price=2", "data=" + file(t, "talk.jsonl", talk), "ladder.tasks=", "ladder.seeds=2", "ladder.controls=none",
		"ladder.only=mind-only,vector-memory", "ladder.scoring=judge", "ladder.questions=" + file(t, "q.csv", "question,answer\nWhat does Ila keep?,bees"),
	})...)
	estimate, err := EstimateLadder(t.Context(), s, LadderOptions{})
	if err != nil || len(thinker.Asked())+len(judge.Asked()) > 0 || estimate.Cost <= 0 {
		t.Fatalf("%+v, %v", estimate, err)
	}
	r, rows, _ := climb(t, s, LadderOptions{})
	if r.Failed > 0 || r.Mind != "openai/tiny" || *rows[0].Score != 0 || *rows[1].Score != 1 || strings.Contains(r.Label, "rule-based") {
		t.Fatalf("%+v", r)
	}
	var tokens int64
	for _, asked := range slices.Concat(thinker.Asked(), judge.Asked()) {
		tokens += asked.Estimate()
	}
	if calls := int64(len(thinker.Asked()) + len(judge.Asked())); estimate.Calls != calls || estimate.InputTokens < tokens*3/4 || estimate.InputTokens > tokens*5/4 {
		t.Errorf("%d calls and %d tokens were estimated, and there were %d and %d", estimate.Calls, estimate.InputTokens, calls, tokens)
	}

	thinker.Close()
	if r, _, _ = climb(t, s, LadderOptions{}); r.Failed != r.Cells || len(r.Summary) > 0 {
		t.Errorf("with no server, %d of %d cells failed, and there are scores: %+v", r.Failed, r.Cells, r.Summary)
	}
}

func TestLoCoMoGetsAnF1FromAModelThatNeverSeesTheKey(t *testing.T) {
	server := chattest.Serve(t, "openai", chattest.Script(chattest.Answer{Text: "Bees and hens."}))
	data := file(t, "locomo.json", `[{"sample_id": "s", "conversation": {"session_1_date_time": "1:56 pm on 8 May, 2023", "session_1": [
		{"speaker": "Ila", "dia_id": "D1:1", "text": "I keep hives."}, {"speaker": "Bo", "dia_id": "D1:2", "text": "I row."}]},
		"qa": [{"question": "What does Ila keep?", "answer": "bees", "category": 4, "evidence": ["D1:1"]},
		{"question": "What does Bo keep?", "adversarial_answer": "bees", "category": 5, "evidence": ["D1:1"]}]}]`)
	r, _, dir := climb(t, ladderOf(t, "locomo", append(server.Set(chat.Main), "models.cache=false", "data="+data, "ladder.only=bm25")...), LadderOptions{})
	f1, _ := r.Score("bm25", "all", "held-out", "f1")
	if asked := server.Asked(); f1.Mean != 0.5 || len(asked) != 1 || strings.Contains(asked[0].Body, "bees") || !strings.Contains(asked[0].Body, "[8 May 2023] Ila: I keep hives.") {
		t.Errorf("%+v, from %+v", f1, asked)
	}
	server.Close()
	if _, err := ReplayLadderCell(t.Context(), dir, 0, 0, t.TempDir(), LadderOptions{}); err != nil {
		t.Errorf("without the model: %v", err)
	}
}

func TestTheBudgetCountsFailedCellsAndCanBeRaised(t *testing.T) {
	for name, assignments := range map[string][]string{
		"each cell costs more than the budget": {"ladder.tasks=retention"},
		"each cell fails at its judge": {
			"data=" + file(t, "talk.jsonl", talk), "ladder.tasks=", "ladder.scoring=judge", "ladder.questions=" + file(t, "q.csv", "question,answer\nWhat does Ila keep?,bees"),
		},
	} {
		server, dir := chattest.Serve(t, "openai", func(chattest.Asked) chattest.Answer { return chattest.Answer{Text: "Hm."} }), t.TempDir()
		assignments = slices.Concat(assignments, server.Set(chat.Main), []string{"models.cache=false", "ladder.seeds=6", "ladder.only=mind-only", "ladder.controls=none"})
		_, err := Ladder(t.Context(), ladderOf(t, "ladder", append(assignments, "models.budget.calls=6")...), dir, LadderOptions{Threads: 16})
		if asked := len(server.Asked()); !errors.Is(err, chat.ErrBudget) || asked != 6 {
			t.Errorf("%s: %d calls on a budget of 6; %v", name, asked, err)
		}
		r, err := Ladder(t.Context(), ladderOf(t, "ladder", append(assignments, "models.budget.calls=9000")...), dir, LadderOptions{})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		var reported int64
		for _, use := range r.Models {
			reported += use.Calls
		}
		if reported != int64(len(server.Asked())) {
			t.Errorf("%s: %d calls were made, and %d reported", name, len(server.Asked()), reported)
		}
		if unlimited, _, _ := climb(t, ladderOf(t, "ladder", assignments...), LadderOptions{}); r.Digest != unlimited.Digest {
			t.Errorf("%s: a budget changed the results", name)
		}
	}
}

func TestARepeatedQuestionIsOneCluster(t *testing.T) {
	rows := strings.Repeat("What does Ila keep?,m1\nWhat colour is the kayak?,m2\nWho keeps bees?,m1\nwhat does  Ila keep,m1\n", 4)
	s := ladderOf(t, "ladder", "data="+file(t, "talk.jsonl", talk), "ladder.tasks=", "ladder.seeds=1", "ladder.only=mind-only,vector-memory", "ladder.controls=none",
		"ladder.cluster=question", "ladder.scoring=evidence", "ladder.questions="+file(t, "q.csv", "question,evidence\n"+rows))
	r, _, _ := climb(t, s, LadderOptions{})
	if c := r.Comparisons[0]; c.Clusters != 3 || c.Difference != 1 || *c.P < 0.05 || r.Summary[0].Clusters != 3 || r.Summary[0].Items != 16 {
		t.Errorf("%+v with p %v; %+v", c, *c.P, r.Summary[0])
	}
}

func TestCategoriesFoldOnlyTheirCaseAndSpacing(t *testing.T) {
	questions := file(t, "q.csv", "question,answer,category\nWho?,Bo,C++\nWhat?,bees,C#\nWhere?,roof,Multi-hop\nWhy?,honey,multi hop")
	s := ladderOf(t, "ladder", "data="+file(t, "talk.jsonl", talk), "ladder.tasks=", "ladder.seeds=1", "ladder.only=mind-only", "ladder.controls=none", "ladder.questions="+questions)
	if r, _, _ := climb(t, s, LadderOptions{}); !slices.Equal(r.Tasks, []string{"C++", "C#", "Multi-hop"}) {
		t.Errorf("%q", r.Tasks)
	}
}

func TestAJSONStringInBracketsIsOneAnswer(t *testing.T) {
	s := ladderOf(t, "ladder", "data="+file(t, "talk.jsonl", talk), "ladder.tasks=", "ladder.seeds=1", "ladder.only=mind-only,skills",
		"ladder.questions="+file(t, "q.jsonl", `{"question": "What range has stress?", "answer": "[0, 1]"}`))
	if _, rows, _ := climb(t, s, LadderOptions{}); rows[0].Expected != "[0, 1]" {
		t.Errorf("the answer was read as %q", rows[0].Expected)
	}
}
