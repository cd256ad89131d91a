package retrieve

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/models"
	"github.com/orrery/orrery/internal/testenv"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/nexus/internal/question"
)

func succeed[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// realTalk returns LoCoMo's first three conversations with their questions, and then n lines of Reddit and of films.
func realTalk(t *testing.T, n int) (turns []Turn, questions []string) {
	var samples []struct {
		Conversation map[string]json.RawMessage
		QA           []struct{ Question string }
	}
	succeed(0, json.Unmarshal(succeed(os.ReadFile(testenv.Data(t, "locomo/locomo6.json"))), &samples))
	at := onDay(1)
	for _, s := range samples[:3] {
		for n := 1; s.Conversation[fmt.Sprint("session_", n)] != nil; n++ {
			var session []struct{ Speaker, Text string }
			succeed(0, json.Unmarshal(s.Conversation[fmt.Sprint("session_", n)], &session))
			at = at.Add(time.Hour)
			for _, said := range session {
				turns = append(turns, Turn{Speaker: said.Speaker, Text: said.Text, Time: at})
			}
		}
		for _, qa := range s.QA {
			questions = append(questions, qa.Question)
		}
	}
	var lines []string
	for _, name := range []string{"goemotions/dev.tsv", "goemotions/test.tsv", "xed/en-annotated.tsv"} {
		lines = slices.AppendSeq(lines, strings.Lines(string(succeed(os.ReadFile(testenv.Data(t, name))))))
	}
	for i, line := range lines[:n] {
		text, _, _ := strings.Cut(line, "\t")
		turns = append(turns, Turn{Speaker: fmt.Sprint("speaker", i%50), Text: text, Time: at.Add(time.Duration(1+i/20) * time.Hour)})
	}
	return turns, questions
}

// A short run takes fewer turns, and the hashing embedder in place of MiniLM.
func TestEstimatesServeRealTalk(t *testing.T) {
	turns, questions := realTalk(t, testenv.Size(3000, 28_000))
	questions = questions[:testenv.Size(60, len(questions))]
	embedder := succeed(models.NewEmbedder([]string{models.Hashing, models.MiniLM}[testenv.Size(0, 1)], models.Options{}))
	defer embedder.Close()
	var texts []string
	for _, turn := range turns {
		texts = append(texts, turn.Text)
	}
	x, analyzer := New(kernels.Options{}), Analyzer{}
	for i, vector := range succeed(embedder.Embed(t.Context(), texts)) {
		add(t, x, i, embedded{analyzer.Entry(turns[i]), vector})
	}
	var whole, bare []Query
	for i, vector := range succeed(embedder.Embed(t.Context(), questions)) {
		whole = append(whole, Query{Terms: question.Parse(questions[i], "user", onDay(1)).Terms, Vector: vector, Limit: 10})
		bare = append(bare, Query{Vector: vector, Limit: 10})
	}
	for name, queries := range map[string][]Query{"words and vectors": whole, "vectors alone": bare} {
		share := agreement(t, x, queries)
		if t.Logf("%s, %s: %.4f of the first ten, for %d questions among %d turns", embedder.Name(), name, share, len(queries), len(turns)); !(share >= 0.98) {
			t.Errorf("%s: below 0.98", name)
		}
	}
}
