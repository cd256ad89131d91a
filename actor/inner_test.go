package actor

import (
	"slices"
	"testing"
	"time"

	"github.com/orrery/orrery/sim/world"
)

func TestTalkStaysCalmHostilityTipsAndSupportBringsBack(t *testing.T) {
	l := born(t)
	phases := []string{"stable"}
	watch := func() {
		if phase := l.State().Phase(); phase != phases[len(phases)-1] {
			phases = append(phases, phase)
		}
	}
	l.chat(60, watch)
	l.hear(30*time.Second, hostile(0)) // one harsh word is not enough
	l.chat(10, func() { l.expect("anxiety", 0, 0.15) })

	l.found = nil
	for n := range uint64(20) {
		l.hear(30*time.Second, hostile(n))
		watch()
	}
	l.expect("anxiety", 0.85, 1)
	l.expect("focus", 0, 0.35)
	l.expect("model_confidence", 0, 0.3)
	l.expect("unmodelled_factors", 0.7, 1)
	if facts := l.State().Facts(); !facts["inCollapse"] || !facts["inAuthenticityCrisis"] || facts["readyForDepth"] || facts["canBeHonest"] {
		t.Errorf("in crisis, the facts are %v", facts)
	}

	for n := range uint64(150) {
		l.hear(30*time.Second, kind(n))
		watch()
	}
	l.expect("anxiety", 0, 0.1)
	if want := []string{"stable", "escalating", "crisis", "rebounding", "stable"}; !slices.Equal(phases, want) {
		t.Errorf("the phases were %v, want %v", phases, want)
	}
}

func TestBetweenTheFoldsHistoryDecides(t *testing.T) {
	calm, tipped := born(t), born(t)
	tipped.hold(0.9, 0, time.Hour)
	for _, l := range []*life{calm, tipped} {
		l.hold(0.4, 0, 30*24*time.Hour)
	}
	calm.expect("anxiety", 0, 0.15)
	tipped.expect("anxiety", 0.85, 1)

	plain := born(t, "inner.feedback_gain", "0")
	plain.hold(1, 0, time.Hour)
	plain.hold(0.4, 0, time.Hour)
	plain.expect("anxiety", 0, 0.1)
}

func TestTheReboundsThreeEffects(t *testing.T) {
	fresh, recovering := born(t, "inner.noise", "0"), born(t, "inner.noise", "0")
	recovering.hold(0.9, 0, time.Hour)
	connection := recovering.value("connection")
	recovering.hold(0, 0.6, 5*time.Minute)
	for _, l := range []*life{fresh, recovering} {
		l.hold(0.65, 0, 15*time.Minute)
	}
	fresh.expect("anxiety", 0.85, 1)
	recovering.expect("anxiety", 0, 0.2)
	recovering.expect("connection", connection+0.1, 0.45)
	recovering.expect("uncertainty_acceptance", 0.55, 1)
}

func TestSleepComesWithFatigueAndRestores(t *testing.T) {
	l := born(t, "sleep.morning", "23") // no night
	for l.State().Mode() != "SLEEP" && l.State().Tick() < 1000 {
		l.wait(10 * time.Minute)
	}
	l.expect("fatigue", 0.6, 0.75)
	if p := l.Submit(world.ByMind, world.Intent{Action: SeekComfort}); p.Status != world.Rejected {
		t.Errorf("asleep, the mind got %+v", p)
	}
	curiosity := l.value("curiosity")
	for l.State().Mode() == "SLEEP" && l.State().Tick() < 1000 {
		l.tick(10 * time.Minute)
	}
	l.expect("fatigue", 0, 0.15)
	l.expect("curiosity", curiosity+0.2, 1)
	l.expect("wonder", 0.35, 1)
}

func TestModesAndCadences(t *testing.T) {
	l := born(t, "sleep.utc_offset", "3")
	expect := func(mode string, pulses int) {
		t.Helper()
		if got := l.State().Mode(); got != mode || l.done[EndPulse] != pulses {
			t.Errorf("at %v: %s after %d pulses, want %s after %d", l.State().Time(), got, l.done[EndPulse], mode, pulses)
		}
	}
	l.hear(0, about(1, 1))
	l.wait(2 * time.Minute)
	expect("ACTIVE", 1+12)
	l.wait(8 * time.Minute)
	expect("IDLE", 13+15)
	l.wait(11 * time.Hour)
	expect("IDLE", 28+1) // one pulse of its own
	l.wait(90 * time.Minute)
	expect("SLEEP", 29) // past 23:00, local time
	l.hear(0, about(1, 2))
	expect("ACTIVE", 30)
}

func TestEveryActionOfTheMindComesUp(t *testing.T) {
	l := born(t)
	l.day()
	l.hold(0.9, 0, 5*time.Minute)
	l.hold(0.9, 0.4, time.Minute)
	l.hold(0, 0, time.Hour)

	weary := born(t, "inner.fatigue_time", "1h", "inner.slow_time", "60", "sleep.enabled", "false")
	weary.wait(3 * time.Hour)
	drowsy := born(t, "inner.fatigue_time", "200", "inner.slow_time", "60")
	drowsy.hear(0, about(1, 1))
	drowsy.wait(5 * time.Minute)
	if drowsy.done[GoIdle] > 0 || drowsy.done[EnterSleep] != 1 {
		t.Errorf("an exhausted actor should fall asleep while ACTIVE: %v", drowsy.done)
	}
	for _, offer := range l.Catalog() {
		if offer.ForMind && offer.Action != CallTool && l.done[offer.Action]+weary.done[offer.Action] == 0 {
			t.Errorf("%s never happened", offer.Action)
		}
		if offer.Available == (offer.Reason != "") {
			t.Errorf("%+v", offer)
		}
	}
}

func TestPheromonesAnswerAtOnceAndLastOnlyThroughSleep(t *testing.T) {
	l := born(t)
	say := func(concept uint64) float64 {
		l.hear(time.Minute, Percept{Concepts: []uint64{concept}})
		return l.value("activated_concepts")
	}
	if say(1) != 0 || say(1) != 1 || say(1) != 1 || say(2) != 0 {
		t.Error("a concept should be active from its second mention")
	}
	if l.State().trails.Get(1).Strength != 0 {
		t.Error("a trail was laid while awake")
	}
	l.wait(14 * 24 * time.Hour)
	if l.State().trails.Get(2).Strength != 0 || say(1) != 1 {
		t.Error("two weeks on, sleep should have kept the frequent concept and pruned the other")
	}
}

func TestAFlickeringStressDoesNotMakeSleepFlicker(t *testing.T) {
	l := born(t, "sleep.bedtime", "1", "sleep.morning", "22")
	for range 300 {
		l.hold(0.55, 0, 5*time.Second)
		l.hold(0.2, 0, 5*time.Second)
	}
	if n := l.done[EnterSleep]; n < 1 || n > 4 {
		t.Errorf("it fell asleep %d times in 50 minutes", n)
	}
}
