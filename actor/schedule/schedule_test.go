package schedule_test

import (
	"slices"
	"testing"
	"time"

	"github.com/orrery/orrery/actor/internal/actortest"
	"github.com/orrery/orrery/actor/mechanism"
	"github.com/orrery/orrery/actor/pulse"
)

func TestModesAndCadences(t *testing.T) {
	l := actortest.Born(t, "sleep.utc_offset", "3")
	expect := func(mode string, pulses int) {
		t.Helper()
		if got := l.Actor().Mode(); got != mode || l.Done[pulse.End] != pulses {
			t.Errorf("at %v: %s after %d pulses, want %s after %d", l.State().Time(), got, l.Done[pulse.End], mode, pulses)
		}
	}
	l.Hear(0, actortest.About(1, 1))
	l.Wait(2 * time.Minute)
	expect("ACTIVE", 1+12)
	l.Wait(8 * time.Minute)
	expect("IDLE", 13+15)
	l.Wait(11 * time.Hour)
	expect("IDLE", 28+1) // one pulse of its own
	l.Wait(90 * time.Minute)
	expect("SLEEP", 29) // past 23:00, local time
	l.Hear(0, actortest.About(1, 2))
	expect("ACTIVE", 30)
}

func TestYearsOfSilenceTakeFewTicks(t *testing.T) {
	const day = 24 * time.Hour
	usual, thinned := actortest.Born(t, "schedule.deep_silence", "0"), actortest.Born(t)
	usual.Wait(30 * day)
	thinned.Wait(30 * day)
	if a, b := usual.State(), thinned.State(); a.Clock != b.Clock || !slices.Equal(a.Values(nil), b.Values(nil)) {
		t.Errorf("the first month differs: %+v and %+v", a.Clock, b.Clock)
	}
	thinned.Wait(49 * 365 * day)
	if ticks := thinned.State().Clock.Tick; ticks > 5000 {
		t.Errorf("49 years take %d ticks", ticks)
	}
	thinned.Hear(time.Second, actortest.About(1, 1))
	if thinned.State().Clock.Mode != mechanism.Active {
		t.Error("a message does not wake it")
	}
	thinned.Expect("fatigue", 0, 0.7)
}
