package tasks

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/scenarios/task"
	"github.com/orrery/orrery/sim/mind"
)

func TestEpisodesFollowFromTheSeedAndVaryWithIt(t *testing.T) {
	for _, generator := range All() {
		distinct := map[string]bool{}
		for seed := range uint64(200) {
			e := generator.Episode(seed)
			if !reflect.DeepEqual(e.Teaching, generator.Episode(seed).Teaching) {
				t.Fatalf("%s gives two episodes for the seed %d", generator.Name(), seed)
			}
			text := fmt.Sprint(e.Teaching)
			if distinct[text] = true; strings.Contains(text, "{p}") || strings.Contains(text, "{v}") || strings.Contains(text, "{x}") {
				t.Fatalf("%s leaves a blank: %s", generator.Name(), text)
			}
		}
		if len(distinct) != 200 {
			t.Errorf("%s has %d episodes for 200 seeds", generator.Name(), len(distinct))
		}
	}
}

// follow meets a request by calling the tools that the key names, and a question by saying the key.
func follow(t *testing.T, name string, e task.Episode, p task.Probe) (r task.Response) {
	if name == "reconstruction" {
		for range 3 { // it first does the job, by trying everything
			for _, tool := range e.Tools {
				call(t, e, tool.Name, p.Text)
			}
		}
	}
	if name == "reconstruction" || len(e.Tools) == 0 {
		return task.Response{Reply: p.Expected}
	}
	for name := range strings.SplitSeq(p.Expected, ", then ") {
		r.Steps = append(r.Steps, call(t, e, name, p.Text))
	}
	return r
}

func call(t *testing.T, e task.Episode, name, args string) mind.Step {
	for _, tool := range e.Tools {
		if tool.Name == name {
			_, err := tool.Run(t.Context(), time.Time{}, args)
			return mind.Step{Call: mind.Call{Name: name, Args: args}, OK: err == nil}
		}
	}
	t.Fatalf("there is no tool %q", name)
	return mind.Step{}
}

func TestTheKeyScoresAndShortCutsDoNot(t *testing.T) {
	everything := fmt.Sprint(changeable, lasting, procedures)
	for _, generator := range All() {
		for seed := range uint64(12) {
			e := generator.Episode(seed)
			for _, p := range e.Probes {
				if score := p.Score(follow(t, generator.Name(), e, p)); score != 1 {
					t.Errorf("%s, seed %d: %q scores %v for %q", generator.Name(), seed, p.Expected, score, p.Text)
				}
				if score := p.Score(task.Response{}); score != 0 {
					t.Errorf("%s: silence scores %v for %q", generator.Name(), score, p.Text)
				}
				scattered := task.Response{Reply: everything}
				for _, tool := range e.Tools {
					scattered.Steps = append(scattered.Steps, call(t, e, tool.Name, p.Text))
				}
				if score := p.Score(scattered); score > 0.2 {
					t.Errorf("%s: saying and calling everything scores %v for %q", generator.Name(), score, p.Text)
				}
			}
		}
	}
}
