package locomo

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/models"
	"github.com/orrery/orrery/internal/params"
	"github.com/orrery/orrery/internal/testenv"
	"github.com/orrery/orrery/nexus"
	"github.com/orrery/orrery/scenarios/internal/marking"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func retrieve(t *testing.T, c Conversation, changes string) [][]int {
	p := params.Defaults[Params]()
	for change := range strings.FieldsSeq(changes) {
		path, value, _ := strings.Cut(change, "=")
		must(0, params.Set(&p, path, value))(t)
	}
	var questions []string
	for _, q := range c.Questions {
		questions = append(questions, q.Text)
	}
	byLength := func(_ context.Context, _ string, passages []string) (scores []float32, _ error) {
		for _, passage := range passages {
			scores = append(scores, float32(len(passage)))
		}
		return scores, nil
	}
	embedder := must(models.NewEmbedder(models.Hashing, models.Options{}))(t)
	return must(Retrieve(t.Context(), c.Turns, questions, p, Tools{Embed: embedder.Embed, CrossEncode: byLength, Actor: new(params.Defaults[actor.Params]())}))(t)
}

func TestCategoriesAndTheBaseline(t *testing.T) {
	conversations := must(Read(testenv.Data(t, "locomo/locomo6.json")))(t)
	count := Count(conversations)
	want := map[string]int{"multi-hop": 172, "temporal": 180, "open-domain": 53, "single-hop": 480, "adversarial": 272}
	if !reflect.DeepEqual(count.Categories, want) || count.Scored != 883 || len(count.Skipped) != 2 || count.Skipped[0].Reason != "it has no evidence" {
		t.Errorf("%+v", count)
	}
	total := 0.0
	for _, c := range conversations {
		for i, found := range retrieve(t, c, "method=bm25 captions=false") {
			var ids []string
			for _, place := range found[:10] {
				ids = append(ids, c.Turns[place].ID)
			}
			if q := c.Questions[i]; q.Skip == "" {
				total += marking.Recall(ids, q.Evidence)
			}
		}
	}
	if recall := total / 883; math.Abs(recall-0.526) > 0.0005 {
		t.Errorf("BM25 has a recall@10 of %.4f, and the data's notes give 0.526", recall)
	}
}

func write(t *testing.T, text []byte) string {
	path := filepath.Join(t.TempDir(), "locomo.json")
	must(0, os.WriteFile(path, text, 0o644))(t)
	return path
}

func TestNeitherTheKeyNorTheOrderOfAskingMovesARanking(t *testing.T) {
	var samples []map[string]any
	must(0, json.Unmarshal(must(os.ReadFile(testenv.Data(t, "locomo/locomo6.json")))(t), &samples))(t)
	sample := samples[1]
	qa := sample["qa"].([]any)[:30]
	sample["qa"] = qa
	keyed := must(Read(write(t, must(json.Marshal(sample))(t))))(t)[0]
	slices.Reverse(qa)
	for _, q := range qa {
		q.(map[string]any)["answer"], q.(map[string]any)["category"], q.(map[string]any)["evidence"] = "", nil, []string{}
	}
	sample["observation"], sample["session_summary"], sample["event_summary"] = nil, nil, nil
	blank := must(Read(write(t, must(json.Marshal(sample))(t))))(t)[0]

	var earlier [][][]int
	for _, changes := range []string{"", "rerank=10", "method=bm25 context=true", "method=vector", "method=vector prior=0.1", "method=gravity", "method=gravity recency=0 projection=learned"} {
		want, got := retrieve(t, keyed, changes), retrieve(t, blank, changes)
		if slices.Reverse(got); !reflect.DeepEqual(got, want) || len(want[0]) != Depth {
			t.Errorf("%q: the rankings differ, or are short", changes)
		}
		if slices.ContainsFunc(earlier, func(other [][]int) bool { return reflect.DeepEqual(other, want) }) {
			t.Errorf("%q ranks as another method does", changes)
		}
		earlier = append(earlier, want)
	}
}

const small = `[{"sample_id": "s", "conversation": {"session_1_date_time": "1:56 pm on 8 May, 2023", "session_1": [
	{"speaker": "Ila", "dia_id": "D1:1", "text": "I keep bees."}, {"speaker": "Bo", "dia_id": "D1:2", "text": "I row."}]}, "qa": QA}]`

func TestEvidenceIsRepairedOrDropped(t *testing.T) {
	for written, want := range map[string][]string{
		`["D1:2; D1:1"]`: {"D1:2", "D1:1"}, `"D1:01 D1:1"`: {"D1:1"}, `["D:1:2", "D", "D9:9"]`: {"D1:2"}, `["D9:9"]`: nil, `null`: nil,
	} {
		qa := `[{"question": "Who rows?", "answer": 7, "category": "4", "evidence": ` + written + `}]`
		q := must(Read(write(t, []byte(strings.Replace(small, "QA", qa, 1)))))(t)[0].Questions[0]
		if !slices.Equal(q.Evidence, want) || (q.Skip == "") != (want != nil) || q.Answer != "7" || q.Category != "single-hop" {
			t.Errorf("%s gives %+v", written, q)
		}
	}
}

func TestOtherFilesAreBadInput(t *testing.T) {
	for _, text := range []string{
		"", "[]", `{"time": "2030-01-01T00:00:00Z", "kind": "scene", "text": "rain"}`,
		strings.Replace(small, "QA", "[]", 1), strings.Replace(small, "QA", `"none"`, 1), small[:100],
	} {
		if _, err := Read(write(t, []byte(text))); !fault.Is(err) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestTheMethodNexusIsTheDefaultRecall(t *testing.T) {
	c := must(Read(testenv.Data(t, "locomo/locomo6.json")))(t)[1]
	c.Turns, c.Questions = c.Turns[:200], c.Questions[:30]
	memory := must(nexus.Open(t.Context(), nexus.Options{Embedder: must(models.NewEmbedder(models.Hashing, models.Options{}))(t)}))(t)
	defer memory.Close()
	for _, turn := range c.Turns {
		must(memory.Observe(t.Context(), nexus.Observation{Key: turn.ID, From: turn.Speaker, Text: turn.Captioned, Time: turn.Time}))(t)
	}
	for i, found := range retrieve(t, c, "") {
		var got, want []string
		for _, place := range found[:min(10, len(found))] {
			got = append(got, c.Turns[place].ID)
		}
		for _, item := range must(memory.Recall(t.Context(), nexus.Query{Text: c.Questions[i].Text, Time: c.Turns[199].Time}))(t).Items {
			if item.Kind == nexus.KindObservation {
				want = append(want, item.Key)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: %v, and a plain Recall gives %v", c.Questions[i].Text, got, want)
		}
	}
}
