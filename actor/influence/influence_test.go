package influence_test

import (
	"slices"
	"testing"
	"time"

	"github.com/orrery/orrery/actor/affect"
	"github.com/orrery/orrery/actor/influence"
	"github.com/orrery/orrery/actor/inner"
	"github.com/orrery/orrery/actor/internal/actortest"
	"github.com/orrery/orrery/actor/manifold"
	"github.com/orrery/orrery/actor/pulse"
)

// Happy and sad memories lie at one place, so only their tone can tell them apart.
func TestMoodFavoursMemoriesOfItsOwnTone(t *testing.T) {
	toned := func(emotion int) pulse.Percept {
		p := actortest.About(1, 1)
		p.Emotions = [8]float64{}
		p.Emotions[emotion] = 0.8
		return p
	}
	sadOnes := func(mood int, route string) (n int) {
		l := actortest.Born(t, "influence.mood", route, "gravity.memories", "4", "gravity.context", "0")
		var sad []uint64
		for range 6 {
			sad = append(sad, l.Hear(time.Second, toned(affect.Sadness)))
			l.Hear(time.Second, toned(affect.Joy))
		}
		l.Hear(time.Second, toned(mood))
		l.Wait(10 * time.Second)
		for _, r := range manifold.Slot.State(l.State()).Recalls {
			if slices.Contains(sad, r.Content) {
				n++
			}
		}
		return n
	}
	on, off := sadOnes(affect.Sadness, "true")-sadOnes(affect.Joy, "true"), sadOnes(affect.Sadness, "false")-sadOnes(affect.Joy, "false")
	if on < 2 || off != 0 {
		t.Errorf("a sad mood brings %d more sad memories than a happy one, and %d with the route off", on, off)
	}
}

func TestACrisisNarrowsTheMindAndIsPutIntoWords(t *testing.T) {
	l := actortest.Born(t)
	calm := influence.Capacity(l.State())
	l.Hold(0.9, 0, 15*time.Minute)
	self, _ := influence.SelfOf(l.State())
	if got := self.Tell("{phase}; {fatigue}"); calm != 1 || influence.Capacity(l.State()) > 0.5 || got != "I am in a crisis of anxiety; rested" {
		t.Errorf("capacity goes from %v to %v, and it is told %q", calm, influence.Capacity(l.State()), got)
	}
	off := actortest.Born(t, "influence.focus", "false", "influence.briefing", "false")
	off.Hold(0.9, 0, 15*time.Minute)
	if _, told := influence.SelfOf(off.State()); told || influence.Capacity(off.State()) != 1 {
		t.Error("a route works though it is switched off")
	}
	if influence.CheckTemplate("I feel {feelng}") == nil || influence.CheckTemplate("{feeling} {stability}") != nil {
		t.Error("a template's placeholders are not checked")
	}
}

func TestTheMindIsNotToldOfAFeelingThatPlainWordsLeave(t *testing.T) {
	l := actortest.Born(t)
	for n := range uint64(30) {
		plain := actortest.About(1, n)
		plain.Emotions = [8]float64{}
		l.Hear(time.Minute, plain)
		if self, _ := influence.SelfOf(l.State()); self.Feeling != "" {
			t.Fatalf("after %d plain messages it is told of %s", n+1, self.Feeling)
		}
	}
	l.Hear(time.Minute, actortest.Hostile(1))
	if self, _ := influence.SelfOf(l.State()); self.Feeling != "anger" {
		t.Errorf("after hostile words it is told of %q", self.Feeling)
	}
}

func TestEachFactGatesItsOffer(t *testing.T) {
	for action, spoil := range map[string]inner.Variable{influence.Elaborate: inner.Focus, influence.Confide: inner.HonestyDrive, influence.InviteMore: inner.ContinuityLonging} {
		offered := func(route string, spoiled bool) bool {
			l := actortest.Born(t, "influence.offers", route)
			l.Hear(0, actortest.Kind(1))
			pulse.MoveTo(l.State(), pulse.Asking)
			if spoiled {
				inner.Of(l.State())[spoil] = 0
			}
			return slices.Contains(l.State().Available(), action)
		}
		if !offered("true", false) || offered("true", true) || offered("false", false) {
			t.Errorf("%s does not follow its fact and its switch", action)
		}
	}
}
