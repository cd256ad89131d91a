package actor

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/actor/internal/inner"
	"github.com/orrery/orrery/actor/internal/pheromone"
	"github.com/orrery/orrery/sim/world"
)

// TestBrokenReducersAreCaught swaps one action's reducer for one that breaks an
// invariant of Appendix B, and expects a failure that changes nothing.
func TestBrokenReducersAreCaught(t *testing.T) {
	for _, c := range []struct {
		invariant, action string
		reduce            func(*draft)
	}{
		{"INV-B1", ApplyDrift, func(d *draft) { d.State.inner[inner.Anxiety] = 1.01 }},
		{"INV-B1", ApplyDrift, func(d *draft) { d.State.inner[inner.Focus] = math.NaN() }},
		{"INV-B1", ApplyDrift, func(d *draft) { d.State.sentinel.Omega = 0 }},
		{"INV-MEM1", NoteRecall, func(d *draft) { d.State.inner[inner.HeldStress] = 0.5 }},
		{"INV-MEM1", ApplyMemoryResonance, func(d *draft) { d.State.clock.Mode = asleep }},
		{"INV-MEM2", NoteRecall, func(d *draft) {
			edit := d.State.space.Memories.Edit(d.State.pulse.Count)
			for _, p := range d.State.space.Memories.Points() {
				p.Accesses++
				edit.Put(p)
			}
			d.Patch(accessPoints{editField{edit}})
		}},
		{"INV-MEM3", ApplyDrift, func(d *draft) { d.Patch(layTrails{{Concept: 1, Strength: 1}}) }},
		{"INV-MEM3", ApplyDrift, func(d *draft) { d.Patch(logMentions([]pheromone.Trail{{Concept: 1, Strength: 1}})) }},
	} {
		l := born(t)
		l.chat(12, nil)
		domain := Domain()
		broken := &domain.Actions[slices.IndexFunc(domain.Actions, func(a action) bool { return a.Name == c.action })]
		broken.Guard, broken.Reduce = nil, func(d *draft, _ []byte) error { c.reduce(d); return nil }
		r := world.New(domain, *l.State(), world.Options[State]{})

		before := string(domain.Encode(nil, r.State()))
		p := r.Submit(world.ByClock, world.Intent{Action: c.action})
		if p.Status != world.Failed || !strings.Contains(p.Policy+p.Reason, c.invariant) {
			t.Errorf("breaking %s in %s gave %+v", c.invariant, c.action, p)
		}
		if string(domain.Encode(nil, r.State())) != before || len(r.System().Errors) != 1 {
			t.Errorf("breaking %s changed the state, or left no error in the snapshot", c.invariant)
		}
	}
}

func TestTheMindIsConfinedToItsOwnActions(t *testing.T) {
	l := born(t)
	for _, intent := range []world.Intent{
		{Action: Configure, Input: world.Marshal(Config{})},
		{Action: ReceiveStimulus, Input: world.Marshal(Stimulus{})},
		{Action: ReceiveBeliefs, Input: world.Marshal(BeliefNews{})},
		{Action: Rest, Input: []byte("a note to self")},
		{Action: AttemptCrisisRecovery},
	} {
		if p := l.Submit(world.ByMind, intent); p.Status != world.Rejected || p.Reason == "" {
			t.Errorf("got %+v", p)
		}
	}
}

func TestUsersRules(t *testing.T) {
	c := configOf(t)
	c.Rules = Rules{
		Facts:       []Rule{{"edgy", "anxiety > 0.05 || inAnxietyCrisis"}, {"settled", `!edgy && mode == "ACTIVE"`}},
		Guards:      []Rule{{EnterSleep, "memories > 100"}},
		Spontaneous: []Rule{{Rest, "settled"}},
		Invariants:  []Rule{{"bearable", "stress <= 0.8"}},
	}
	l := bornAs(t, Domain(), c, "")
	l.hear(0, about(1, 1))
	if facts := l.State().Facts(); facts["edgy"] || !facts["settled"] || l.done[Rest] != 1 {
		t.Errorf("facts %v, actions %v", facts, l.done)
	}
	if l.wait(48 * time.Hour); l.done[EnterSleep] > 0 {
		t.Error("the guard did not keep it awake")
	}
	p := l.Submit(world.BySensor, world.Intent{Action: ReceiveStimulus, Input: world.Marshal(Stimulus{Stress: 0.9})})
	if p.Status != world.Failed || !strings.Contains(p.Reason, "bearable") || l.value("stress") > 0.1 {
		t.Errorf("got %+v", p)
	}
}

func TestWrongRulesAreRefused(t *testing.T) {
	for want, rules := range map[string]Rules{
		`unknown name "anxeity"`: {Facts: []Rule{{"a", "anxeity > 0"}}},
		`unknown name "later"`:   {Facts: []Rule{{"a", "later"}, {"later", "true"}}},
		`unknown name "now"`:     {Facts: []Rule{{"a", "now() != nil"}}},
		"bool":                   {Facts: []Rule{{"a", "anxiety + 1"}}},
		"at character":           {Facts: []Rule{{"a", "anxiety >"}}},
		"no mode or phase":       {Facts: []Rule{{"a", `mode == "active"`}}},
		"powers":                 {Facts: []Rule{{"a", "anxiety ** 2 > 0.5"}}},
		"a new name":             {Facts: []Rule{{"anxiety", "true"}}},
		"not an action":          {Guards: []Rule{{ApplyDrift, "false"}}},
	} {
		var wrong *RuleError
		if err := rules.Check(); !errors.As(err, &wrong) || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v, want %q", rules, err, want)
		}
	}
	never := configOf(t)
	never.Rules.Invariants = []Rule{{"wrong", "anxiety > 0.5"}}
	if _, err := New(never, morning, ""); err == nil {
		t.Error("an invariant that is false from the start was taken")
	}
	if err := (Rules{Facts: []Rule{{"a", "abs(min(joy, 1) - 0.5) < 0.1"}}}).Check(); err != nil {
		t.Error(err)
	}
}

func TestKeyWords(t *testing.T) {
	got := KeyWords("I really don't think Mirela's kayak, the KAYAK, survived the thunderstorm.")
	if want := []string{"thunderstorm", "survived", "mirela", "kayak"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
