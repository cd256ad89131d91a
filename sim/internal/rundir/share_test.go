package rundir_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/internal/simtest"
)

func cellsOf(path string) string {
	file := simtest.Must(os.Open(path))
	defer file.Close()
	reader := parquet.NewReader(file)
	rows := make([]parquet.Row, 1)
	var all []byte
	for n, _ := reader.ReadRows(rows); n > 0; n, _ = reader.ReadRows(rows) {
		all = fmt.Appendln(all, rows[0])
	}
	return string(all)
}

func TestAForkThatCopiesItsPastEqualsOneThatRepeatsIt(t *testing.T) {
	parent, summary := simtest.Recorded(t)
	bare := t.TempDir() // without tables, a fork has to repeat all of it
	simtest.Must(0, os.CopyFS(bare, os.DirFS(parent)))
	simtest.Must(0, os.RemoveAll(filepath.Join(bare, sim.TraceDir)))
	first := simtest.JournalFiles(parent)[1]

	for _, at := range []uint64{summary.Ticks / 4, summary.Ticks - 2} {
		copied, a := simtest.Forked(t, parent, at, "inner.feedback_gain=0")
		repeated, b := simtest.Forked(t, bare, at, "inner.feedback_gain=0")
		if segment := "journal/" + filepath.Base(first); simtest.FilesOf(copied)[segment] != simtest.FilesOf(parent)[segment] {
			t.Errorf("the fork at tick %d has not copied %s", at, segment)
		}
		if !reflect.DeepEqual(a, b) {
			t.Errorf("at tick %d, the summaries differ:\n%+v\n%+v", at, a, b)
		}
		for _, file := range trace.RunFiles() {
			if cellsOf(filepath.Join(copied, sim.TraceDir, file)) != cellsOf(filepath.Join(repeated, sim.TraceDir, file)) {
				t.Errorf("at tick %d, %s differs", at, file)
			}
		}
		if x, y := simtest.Must(sim.View(t.Context(), copied, nil)), simtest.Must(sim.View(t.Context(), repeated, nil)); !reflect.DeepEqual(x.Now, y.Now) {
			t.Errorf("at tick %d, the views differ", at)
		}
	}
}

func TestDiffFindsWhereLongRunsPart(t *testing.T) {
	parent, summary := simtest.Recorded(t, "run.tail=100h", "schedule.longest_rest=60")
	for _, at := range []uint64{0, 1500, summary.Ticks / 2, summary.Ticks - 1} {
		fork, _ := simtest.Forked(t, parent, at, "inner.feedback_gain=0")
		if d := simtest.Must(sim.Diff(t.Context(), parent, fork)); d.FirstTick == nil || *d.FirstTick != at+1 {
			t.Errorf("a fork at tick %d of %d gives %+v", at, summary.Ticks, d)
		}
	}
}
