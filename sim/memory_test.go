package sim

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/nexus"
)

func TestUnusedBeliefsLeaveTheManifoldAndAreStillBelieved(t *testing.T) {
	dir, summary := recorded(t, "run.tail=600h")
	var changes []string
	for _, b := range must(trace.ReadAll[trace.Belief](filepath.Join(dir, TraceDir, trace.BeliefsFile))) {
		if b.Text == "Ila lives in Turin" {
			changes = append(changes, b.Change)
		}
	}
	if len(changes) > 8 || !slices.Equal(slices.Compact(changes), []string{"formed", "faded", "archived"}) {
		t.Errorf("in 25 nights the belief was %v", changes)
	}
	n := must(nexus.Open(t.Context(), nexus.Options{Dir: filepath.Join(dir, "memory"), ReadOnly: true}))
	defer n.Close()
	if a := must(n.Recall(t.Context(), nexus.Query{Text: "Where does Ila live?", Time: start.Add(600 * time.Hour)})); a.Status != nexus.Accepted {
		t.Errorf("%+v", a)
	}
	if _, fork := forked(t, dir, summary.Ticks/2); fork.World != summary.World {
		t.Error("a fork between two nights ended elsewhere")
	}
}
