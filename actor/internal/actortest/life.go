// Package actortest drives an actor with made-up percepts and results, so that each mechanism can be tested with no model and no text.
package actortest

import (
	"context"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/actor/beliefs"
	"github.com/orrery/orrery/actor/dream"
	"github.com/orrery/orrery/actor/dynamics"
	"github.com/orrery/orrery/actor/hooks"
	"github.com/orrery/orrery/actor/initiative"
	"github.com/orrery/orrery/actor/manifold"
	"github.com/orrery/orrery/actor/mechanism"
	"github.com/orrery/orrery/actor/memory"
	"github.com/orrery/orrery/actor/monologue"
	"github.com/orrery/orrery/actor/perceive"
	"github.com/orrery/orrery/actor/pulse"
	"github.com/orrery/orrery/actor/schedule"
	"github.com/orrery/orrery/actor/senses"
	"github.com/orrery/orrery/actor/tools"
	"github.com/orrery/orrery/internal/params"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/kernels/exact"
	"github.com/orrery/orrery/sim/world"
)

// Life drives an actor with made-up percepts, so that its equations are tested with no model.
type Life struct {
	t testing.TB
	*world.Runtime[mechanism.State]

	Host    world.Host
	percept pulse.Percept
	News    []beliefs.Change // for the next commit to report
	Found   []memory.Found   // for the next recall
	Handles uint64
	Done    map[string]int // completed actions
}

var Morning = time.Date(2030, 1, 7, 8, 0, 0, 0, time.UTC)

func ConfigOf(t testing.TB, settings ...string) actor.Config {
	t.Helper()
	c := actor.Config{Seed: 1, Params: params.Defaults[actor.Params]()}
	for i := 0; i < len(settings); i += 2 {
		if err := params.Set(&c.Params, settings[i], settings[i+1]); err != nil {
			t.Fatal(err)
		}
	}
	c.Params.Mind.Enabled = false // package sim tests the language mind's turn, with texts
	return c
}

// Born takes settings as path, value, path, value…
func Born(t testing.TB, settings ...string) *Life {
	return BornAs(t, actor.Domain(), ConfigOf(t, settings...), kernels.Auto)
}

func BornAs(t testing.TB, domain world.Domain[mechanism.State], c actor.Config, backend kernels.Backend) *Life {
	t.Helper()
	state, err := actor.New(c, Morning, backend)
	if err != nil {
		t.Fatal(err)
	}
	l := &Life{t: t, Done: map[string]int{}}
	l.serve()
	l.Runtime = world.New(domain, state, l.Options())
	return l
}

func (l *Life) Options() world.Options[mechanism.State] {
	return world.Options[mechanism.State]{Policies: actor.Policies(), Record: func(e *world.Entry) error {
		if e.Kind != world.Delivered && e.Proposal.Status == world.Completed {
			l.Done[e.Proposal.Action]++
		}
		return nil
	}}
}

func (l *Life) settle() {
	if len(l.InFlight()) == 0 {
		return
	}
	if err := l.Settle(context.Background(), l.Host); err != nil {
		l.t.Fatal(err)
	}
}

// Answer makes a function the Host's handler of an effect.
func Answer[In, Out any](l *Life, effect *world.EffectOf[In, Out], answer func(In) Out) {
	l.Host[effect.Kind] = effect.Handler(func(_ context.Context, request In) (Out, error) { return answer(request), nil })
}

// Commit returns the news of the next commit to the Nexus.
func (l *Life) Commit() beliefs.News {
	news := beliefs.News{Sequence: l.Handles, Changes: l.News}
	l.News = nil
	return news
}

// serve gives the Life a Host that makes its results up.
func (l *Life) serve() {
	l.Host = world.Host{}
	Answer(l, perceive.Read, func(manifold.Request) pulse.Percept { return l.percept })
	Answer(l, memory.Observe, func(manifold.Request) beliefs.News { return l.Commit() })
	Answer(l, dream.Maintain, func(dream.Night) dream.Result { return dream.Result{News: l.Commit()} })
	Answer(l, hooks.Read, func(hooks.Texts) hooks.Findings { return hooks.Findings{} })
	Answer(l, memory.Recall, func(manifold.Request) memory.Answer { return memory.Answer{Found: l.Found} })
	Answer(l, monologue.Speak, func(p monologue.Prompt) monologue.Monologue {
		return monologue.Monologue{Kind: p.Kind, Trigger: p.Trigger, Content: 1 << 40}
	})
}

// Actor returns the state as a program reads it.
func (l *Life) Actor() *actor.State { return (*actor.State)(l.State()) }

// Restored returns a second Life that goes on from a checkpoint of this one.
func (l *Life) Restored() *Life {
	l.t.Helper()
	saved, columns, err := actor.Save(l.State())
	if err != nil {
		l.t.Fatal(err)
	}
	state, err := actor.Load(saved, columns, kernels.Scalar)
	if err != nil {
		l.t.Fatal(err)
	}
	again := &Life{t: l.t, Handles: l.Handles, Done: map[string]int{}}
	again.serve()
	if again.Runtime, err = world.Restore(actor.Domain(), l.Seal(), state, l.System(), again.Options()); err != nil {
		l.t.Fatal(err)
	}
	return again
}

// Breaks puts a reducer that breaks an invariant in the place of an action's own, and
// expects a failure that names the invariant and changes nothing.
func (l *Life) Breaks(invariant string, broken mechanism.Action) {
	l.t.Helper()
	domain := actor.Domain()
	domain.Actions = mechanism.NewRegistry[struct{}](broken).Actions()
	r := world.New(domain, *l.State(), world.Options[mechanism.State]{})
	before := string(domain.Encode(nil, r.State()))
	p := r.Submit(world.ByClock, world.Intent{Action: broken.Name})
	if p.Status != world.Failed || !strings.Contains(p.Policy+p.Reason, invariant) {
		l.t.Errorf("breaking %s gave %+v", invariant, p)
	}
	if string(domain.Encode(nil, r.State())) != before || len(r.System().Errors) != 1 {
		l.t.Errorf("breaking %s changed the state, or left no error in the snapshot", invariant)
	}
}

func (l *Life) clock(action string) world.Proposal {
	p := l.Submit(world.ByClock, world.Intent{Action: action})
	l.settle()
	return p
}

func (l *Life) Tick(dt time.Duration, events ...world.Intent) {
	l.Submit(world.ByClock, mechanism.BeginTick.With(l.State().Time().Add(dt).UnixNano()))
	l.clock(dynamics.ApplyDrift)
	l.clock(dynamics.ApplyResonance)
	for _, event := range events {
		l.Submit(world.BySensor, event)
		l.settle()
	}
	if schedule.Due(l.State()) == "" {
		l.clock(schedule.Resting(l.State()))
	}
	for action := schedule.Due(l.State()); action != ""; action = schedule.Due(l.State()) {
		if action == pulse.End {
			l.Consult(initiative.Reflexes{})
			l.settle()
		}
		if action == string(tools.CallTool) {
			l.decideCall()
		} else if p := l.clock(action); p.Status == world.Failed || p.Status == world.Rejected {
			l.t.Fatalf("%s was due and %s: %s", action, p.Status, p.Reason)
		}
	}
}

// wait runs the ticks that the actor schedules.
func (l *Life) Wait(d time.Duration) {
	for end := l.State().Time().Add(d); l.State().Time().Before(end); {
		now := l.State().Time()
		l.Tick(min(schedule.NextTick(l.State()).Sub(now), end.Sub(now)))
	}
}

func (l *Life) Hold(stress, support float64, d time.Duration) {
	l.Tick(0, senses.ReceiveStimulus.With(senses.Stimulus{Stress: stress, Support: support}))
	l.Wait(d)
}

// hear delivers a percept after a pause, and returns its handle.
func (l *Life) Hear(after time.Duration, p pulse.Percept) uint64 {
	l.Wait(after)
	l.Handles++
	p.Content = l.Handles
	l.percept = p
	l.Tick(0, perceive.ReceiveMessage.With(p.Content))
	return p.Content
}

func (l *Life) Value(name string) float64 {
	x, ok := l.State().Value(name)
	if !ok {
		l.t.Fatalf("no variable %s", name)
	}
	return x
}

func (l *Life) Expect(name string, low, high float64) {
	l.t.Helper()
	if x := l.Value(name); !(x >= low && x <= high) {
		l.t.Errorf("%s is %v at tick %d, want %v to %v", name, x, l.Actor().Tick(), low, high)
	}
}

// About returns a percept on a topic. Different wordings lie near each other, as real ones do.
func About(topic, wording uint64) pulse.Percept {
	topics, wordings := exact.NewStream(topic, "topic"), exact.NewStream(wording, "wording")
	p := pulse.Percept{Stress: 0.1, Support: 0.15, Concepts: []uint64{1000 + topic, 2000 + wording}}
	for d := range p.Position {
		n := uint64(d)
		p.Position[d] = float32(float64(0.045*topics.Normal(n)) + float64(0.02*wordings.Normal(n)))
		p.Emotions[d] = 0.25 * wordings.Float64(8+n)
	}
	return p
}

func Hostile(wording uint64) pulse.Percept {
	p := About(99, wording)
	p.Stress, p.Support, p.Emotions[2], p.Emotions[6] = 0.8, 0.02, 0.5, 0.8
	return p
}

func Kind(wording uint64) pulse.Percept {
	p := About(98, wording)
	p.Stress, p.Support, p.Emotions[1] = 0.05, 0.8, 0.7
	return p
}

func Belief(n, subject uint64, at pulse.Percept) beliefs.Change {
	return beliefs.Change{
		Change: beliefs.Formed, Proposition: n, Assertion: n, Content: 5000 + n, Subject: subject,
		Position: at.Position, Confidence: 0.9, Strength: 0.5,
	}
}

// chat is an ordinary conversation that changes topic every eight turns.
func (l *Life) Chat(turns uint64, each func()) {
	for range turns {
		n := l.Handles
		p := About(n/8, n)
		if p.Question = n%5 == 4; n%4 == 0 {
			l.News = []beliefs.Change{Belief(n+1, 7000+n%3, p)}
		}
		l.Found = []memory.Found{{Content: n / 2, Score: 0.7}}
		if l.Hear(30*time.Second, p); each != nil {
			each()
		}
	}
}

// day has something of everything.
func (l *Life) Day() {
	l.Chat(40, nil)
	for n := range uint64(10) {
		l.Hear(40*time.Second, Hostile(n))
	}
	l.Wait(20 * time.Minute)
	for n := range uint64(8) {
		l.Hear(40*time.Second, Kind(n))
	}
	l.Wait(26 * time.Hour)
	l.Chat(10, nil)
}

// distance is how far attention is from where a percept lies.
func (l *Life) Distance(p pulse.Percept) float64 {
	offset := manifold.Place(l.State(), p.Position).Minus(manifold.Slot.State(l.State()).Position)
	return math.Sqrt(offset.Dot(offset))
}
