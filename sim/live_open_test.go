package sim

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/orrery/orrery/sim/view"
)

func TestAFirstStartThatNeverLivedDoesNotBindTheNext(t *testing.T) {
	clock, failed, killed := &handClock{wall: start}, t.TempDir(), t.TempDir()
	t.Setenv("ORRERY_MINILM", filepath.Join(failed, "absent"))
	needy, options := setupWith(t, "models.embedder=minilm"), LiveOptions{Clock: clock.read}
	if _, err := OpenLive(t.Context(), failed, needy, options); err == nil {
		t.Fatal("it started with no embedder")
	}
	if left := must(os.ReadDir(failed)); len(left) > 0 {
		t.Errorf("the start that failed left %v", left)
	}
	must(0, bear(t.Context(), killed, needy, options)) // as when killed during the download
	for _, dir := range []string{failed, killed} {
		l := live(t, dir, clock, Options{})
		l.say("m1", "I own a canoe.")
		l.stop()

		// A power cut may bring the nursery back, beside a life that must stay.
		must(0, os.Mkdir(filepath.Join(dir, nursery), 0o755))
		if again := live(t, dir, clock, Options{}); !again.say("m1", "I own a canoe.").Duplicate {
			t.Error("a life was discarded")
		}
	}
}

func TestTheLockHasOneHolderWhileOthersComeAndGo(t *testing.T) {
	dir := t.TempDir()
	var holders, turns, shared atomic.Int64
	var crowd sync.WaitGroup
	for range 8 {
		crowd.Go(func() {
			for range 2000 {
				if unlock, err := lock(dir); err == nil {
					turns.Add(1)
					holders.Add(1)
					if _, err := os.Stat(filepath.Join(dir, lockFile)); holders.Add(-1) > 0 || errors.Is(err, os.ErrNotExist) {
						shared.Add(1)
					}
					unlock()
				}
			}
		})
	}
	if crowd.Wait(); shared.Load() > 0 || turns.Load() == 0 {
		t.Errorf("%d of %d turns were not the holder's alone", shared.Load(), turns.Load())
	}
}

func TestALongConversationIsDrainedAndShowsItsLatestMemories(t *testing.T) {
	l := live(t, t.TempDir(), &handClock{wall: start}, Options{})
	database := filepath.Join(l.dir, nexusDir, "nexus.db")
	empty := must(os.Stat(database)).Size() // it is made before the first message
	for n := range drainEvery + 2 {
		l.say("", fmt.Sprintf("I own canoe %d.", n))
	}
	must(0, l.Read(t.Context(), func(*Engine) error { l.drainer.Wait(); return nil }))
	if l.drainer.drained == 0 || must(os.Stat(database)).Size() <= empty {
		t.Error("the commits are still in the log")
	}
	if !slices.ContainsFunc(must(l.View(t.Context())).Points, func(p view.Point) bool { return p.Field == "memory" && p.Text == "I own canoe 0." }) {
		t.Error("the first memory is not shown")
	}
	if got := memoriesToShow(1000, []pointName{{"memory", 999}, {"belief", 3}, {"memory", 7}}); len(got) != shownMemories+1 || got[0] != 7 || got[1] != 1000-shownMemories {
		t.Errorf("of 1000 memories it shows %v", got)
	}
	verify(t, l.dir, l.stop())
}
