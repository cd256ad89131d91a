package nexus_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/models"
	"github.com/orrery/orrery/internal/testenv"
	"github.com/orrery/orrery/nexus"
)

type locomoSample struct {
	Conversation map[string]json.RawMessage
	QA           []struct {
		Question string
		Category int
		Evidence []string
	}
}

func (s locomoSample) turns(t *testing.T) (all []nexus.Observation) {
	for n := 1; s.Conversation[fmt.Sprint("session_", n)] != nil; n++ {
		var turns []struct {
			Speaker, Text string
			ID            string `json:"dia_id"`
			Caption       string `json:"blip_caption"`
		}
		var date string
		succeed(0, json.Unmarshal(s.Conversation[fmt.Sprint("session_", n)], &turns))(t)
		succeed(0, json.Unmarshal(s.Conversation[fmt.Sprint("session_", n, "_date_time")], &date))(t)
		at := succeed(time.Parse("3:04 pm on 2 January, 2006", date))(t)
		for _, turn := range turns {
			if turn.Caption != "" {
				turn.Text += " [photo: " + turn.Caption + "]"
			}
			all = append(all, nexus.Observation{Key: turn.ID, From: turn.Speaker, Text: turn.Text, Time: at})
		}
	}
	return all
}

var locomoTurnID = regexp.MustCompile(`D:?(\d+):0*(\d+)`)

// recallAt10 sums, over the questions of categories 1 to 4, the share of their evidence among ten turns.
func (s locomoSample) recallAt10(t *testing.T, embedder nexus.Embedder) (sum float64, questions int) {
	n := succeed(nexus.Open(t.Context(), nexus.Options{Embedder: embedder}))(t)
	defer n.Close()
	turns, exists := s.turns(t), map[string]bool{}
	for _, r := range succeed(n.ObserveBatch(t.Context(), turns))(t) {
		exists[r.Key] = true
	}
	for _, qa := range s.QA {
		wanted := map[string]bool{}
		for _, m := range locomoTurnID.FindAllStringSubmatch(fmt.Sprint(qa.Evidence), -1) {
			if id := "D" + m[1] + ":" + m[2]; exists[id] {
				wanted[id] = true
			}
		}
		if qa.Category == 5 || len(wanted) == 0 {
			continue
		}
		questions++
		for _, item := range succeed(n.Recall(t.Context(), nexus.Query{Text: qa.Question, Time: turns[len(turns)-1].Time}))(t).Items {
			if item.Kind == nexus.KindObservation && wanted[item.Key] {
				sum += 1 / float64(len(wanted))
			}
		}
	}
	return sum, questions
}

// The ranking's constants were checked on the first three conversations only. A
// short run scores one of those, by words alone; a long run scores all six.
func TestLoCoMoEvidenceRecall(t *testing.T) {
	var samples []locomoSample
	succeed(0, json.Unmarshal(succeed(os.ReadFile(testenv.Data(t, "locomo/locomo6.json")))(t), &samples))(t)
	score := func(name string, samples []locomoSample, embedder nexus.Embedder, floor float64) {
		total, count := 0.0, 0
		for _, s := range samples {
			sum, questions := s.recallAt10(t, embedder)
			total, count = total+sum, count+questions
		}
		t.Logf("%s: recall@10 %.3f over %d questions", name, total/float64(count), count)
		if count == 0 || total/float64(count) < floor {
			t.Errorf("%s: below %.2f", name, floor)
		}
	}
	if testenv.Size(0, 1) == 0 {
		score("second conversation, words", samples[1:2], nil, 0.7)
		return
	}
	miniLM := succeed(models.NewEmbedder(models.MiniLM, models.Options{}))(t)
	defer miniLM.Close()
	score("first three, words", samples[:3], nil, 0.7)
	score("last three, words", samples[3:], nil, 0.7)
	score("first three, words and vectors", samples[:3], miniLM, 0.75)
	score("last three, words and vectors", samples[3:], miniLM, 0.75)
}

// The first chat and the first pool of preferences were tuned on. The second floor is what vectors alone score.
func TestEvidenceRecallOnRealChatsAndPreferences(t *testing.T) {
	miniLM := succeed(models.NewEmbedder(models.MiniLM, models.Options{}))(t)
	defer miniLM.Close()
	for file, floor := range map[string]float64{"realtalk/realtalk3.json": 0.7, "prefeval/pooled.json": 0.74} {
		var samples []locomoSample
		succeed(0, json.Unmarshal(succeed(os.ReadFile(testenv.Data(t, file)))(t), &samples))(t)
		total, count := 0.0, 0
		for i, s := range samples {
			sum, questions := s.recallAt10(t, miniLM)
			t.Logf("%s, number %d: recall@10 %.3f over %d questions", file, i+1, sum/float64(questions), questions)
			total, count = total+sum, count+questions
		}
		if mean := total / float64(count); !(mean >= floor) {
			t.Errorf("%s: %.3f is below %.2f", file, mean, floor)
		}
	}
}
