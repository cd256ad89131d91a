package sim_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/internal/testenv"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/event"
	"github.com/orrery/orrery/sim/internal/simtest"
)

// It lives 48 days, or with ORRERY_LONG a year, and then as long again in silence.
func TestMemoryStaysInProportionToWhatIsStored(t *testing.T) {
	days := testenv.Size(48, 365)
	var events simtest.Script
	for day := range days {
		for i, text := range []string{"I own a boat%d.", "Please weigh crate%d.", "What do I own, on day %d?"} {
			at := simtest.Start.AddDate(0, 0, day).Add(time.Duration(i) * time.Minute)
			events = append(events, event.Event{Time: at, Kind: event.Message, ID: fmt.Sprint("m", len(events)), From: fmt.Sprint("Caller", day%40), Text: fmt.Sprintf(text, day)})
		}
	}
	setup := simtest.TalkSetup(t, "pulse.timeout=30", "schedule.shortest_rest=30m", "schedule.longest_rest=2h", "schedule.deep_silence=0", fmt.Sprint("run.tail=", 24*days, "h"))
	setup.Tools = []sim.SimulatedTool{{Name: "weigh", Description: "Weigh a crate.", Results: []sim.ToolResult{{Text: "It is heavy."}}}}

	dir := filepath.Join(t.TempDir(), "run")
	var samples []int64
	marks := []int{days / 3, days, 2*days - days/8, 2*days - 2}
	summary := simtest.Must(sim.Run(t.Context(), dir, setup, &events, sim.Options{OnTick: func(s *actor.State) {
		if len(samples) == len(marks) || s.Time().Before(simtest.Start.AddDate(0, 0, marks[len(samples)])) {
			return
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // pools are emptied in two
		runtime.ReadMemStats(&stats)
		samples = append(samples, int64(stats.HeapAlloc))
	}}))
	if summary.Failures > 0 || summary.ToolCalls < uint64(days) {
		t.Fatalf("%+v", summary)
	}
	// A table holds most just before it writes a row group. That can raise one reading of the two, and a leak raises both.
	early, late, silent := samples[0], samples[1], min(samples[2], samples[3])
	t.Logf("bytes of heap after %v days: %v", marks, samples)
	const buffers = 4 << 20     // of the tables, which fill up and are then written
	const perMessage = 14 << 10 // twice the bytes of the texts and vectors that one leaves
	if grown, messages := late-early, int64(3*(marks[1]-marks[0])); grown > perMessage*messages+buffers {
		t.Errorf("the heap grew by %d bytes for %d messages", grown, messages)
	}
	if grown := silent - late; grown > buffers {
		t.Errorf("the heap grew by %d bytes in silence", grown)
	}
}
