package live_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/internal/simtest"
	"github.com/orrery/orrery/sim/view"
)

func TestAnActorOfTheReleasedFormatsIsCarriedOn(t *testing.T) {
	for _, killed := range []bool{false, true} {
		dir, m := simtest.Sample(t, 2)
		if m.Live = true; killed {
			segment := simtest.JournalFiles(dir)[1]
			simtest.Must(0, os.Truncate(segment, simtest.Must(os.Stat(segment)).Size()-200)) // into its last checkpoint
			m.Status, m.Journal = sim.Running, ""
		}
		simtest.Must(0, m.Write(dir))

		clock := &simtest.HandClock{Wall: m.End.AddDate(0, 0, 1)}
		l := simtest.GoLive(t, dir, clock, sim.Options{})
		l.Say("", "I own a bicycle.")
		l = simtest.GoLive(t, l.Crash(), clock, sim.Options{})
		l.Say("", "Where does Ila live?")
		l.Until("it answers from its past", func(v *view.View) bool {
			return slices.ContainsFunc(replies(v), func(reply string) bool { return strings.Contains(reply, "Turin") })
		})
		if summary := l.Stop(); simtest.Verify(t, l.Dir, summary).Ticks <= m.Ticks || summary.Events != m.Events+2 {
			t.Errorf("after %d ticks and %d events, it has %+v", m.Ticks, m.Events, summary)
		}
	}
}
