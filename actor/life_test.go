package actor

import (
	"context"
	"math"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/params"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/kernels/exact"
	"github.com/orrery/orrery/sim/world"
)

// life drives an actor with made-up percepts, so that its equations are tested with no model.
type life struct {
	t testing.TB
	*world.Runtime[State]

	percept Percept
	news    []BeliefChange // for the next commit to report
	found   []Found        // for the next recall
	handles uint64
	done    map[string]int // completed actions
}

var morning = time.Date(2030, 1, 7, 8, 0, 0, 0, time.UTC)

func configOf(t testing.TB, settings ...string) Config {
	t.Helper()
	c := Config{Seed: 1, Params: params.Defaults[Params]()}
	for i := 0; i < len(settings); i += 2 {
		if err := params.Set(&c.Params, settings[i], settings[i+1]); err != nil {
			t.Fatal(err)
		}
	}
	c.Params.Mind.Enabled = false // package sim tests the language mind's turn, with texts
	return c
}

// born takes settings as path, value, path, value…
func born(t testing.TB, settings ...string) *life {
	return bornAs(t, Domain(), configOf(t, settings...), kernels.Auto)
}

func bornAs(t testing.TB, domain world.Domain[State], c Config, backend kernels.Backend) *life {
	t.Helper()
	state, err := New(c, morning, backend)
	if err != nil {
		t.Fatal(err)
	}
	l := &life{t: t, done: map[string]int{}}
	l.Runtime = world.New(domain, state, l.options())
	return l
}

func (l *life) options() world.Options[State] {
	return world.Options[State]{Policies: Policies(), Record: func(e *world.Entry) error {
		if e.Kind != world.Delivered && e.Proposal.Status == world.Completed {
			l.done[e.Proposal.Action]++
		}
		return nil
	}}
}

func (l *life) settle() {
	if len(l.InFlight()) == 0 {
		return
	}
	news := func() BeliefNews {
		news := BeliefNews{Sequence: l.handles, Changes: l.news}
		l.news = nil
		return news
	}
	commit := world.Handles(func(context.Context, Request) (BeliefNews, error) { return news(), nil })
	if err := l.Settle(context.Background(), world.Host{
		EffectPerceive: world.Handles(func(context.Context, Request) (Percept, error) { return l.percept, nil }),
		EffectObserve:  commit,
		EffectMaintain: world.Handles(func(context.Context, Night) (Dream, error) { return Dream{BeliefNews: news()}, nil }),
		EffectHooks:    world.Handles(func(context.Context, HookRequest) (Findings, error) { return Findings{}, nil }),
		EffectRecall:   world.Handles(func(context.Context, Request) (MemoryContext, error) { return MemoryContext{l.found}, nil }),
		EffectMonologue: world.Handles(func(_ context.Context, p Prompt) (Monologue, error) {
			return Monologue{Kind: p.Kind, Trigger: p.Trigger, Content: 1 << 40}, nil
		}),
	}); err != nil {
		l.t.Fatal(err)
	}
}

func (l *life) clock(action string) world.Proposal {
	p := l.Submit(world.ByClock, world.Intent{Action: action})
	l.settle()
	return p
}

func (l *life) tick(dt time.Duration, events ...world.Intent) {
	l.Submit(world.ByClock, world.Intent{Action: BeginTick, Input: world.Marshal(l.State().Time().Add(dt).UnixNano())})
	l.clock(ApplyDrift)
	l.clock(ApplyResonance)
	for _, event := range events {
		l.Submit(world.BySensor, event)
		l.settle()
	}
	if l.State().Due() == "" {
		l.clock(l.State().Resting())
	}
	for action := l.State().Due(); action != ""; action = l.State().Due() {
		if action == EndPulse {
			l.Consult(RuleMind{})
			l.settle()
		}
		if p := l.clock(action); p.Status == world.Failed || p.Status == world.Rejected {
			l.t.Fatalf("%s was due and %s: %s", action, p.Status, p.Reason)
		}
	}
}

// wait runs the ticks that the actor schedules.
func (l *life) wait(d time.Duration) {
	for end := l.State().Time().Add(d); l.State().Time().Before(end); {
		now := l.State().Time()
		l.tick(min(l.State().NextTick().Sub(now), end.Sub(now)))
	}
}

func (l *life) hold(stress, support float64, d time.Duration) {
	l.tick(0, world.Intent{Action: ReceiveStimulus, Input: world.Marshal(Stimulus{stress, support})})
	l.wait(d)
}

// hear delivers a percept after a pause, and returns its handle.
func (l *life) hear(after time.Duration, p Percept) uint64 {
	l.wait(after)
	l.handles++
	p.Content = l.handles
	l.percept = p
	l.tick(0, world.Intent{Action: ReceiveMessage, Input: world.Marshal(p.Content)})
	return p.Content
}

func (l *life) value(name string) float64 {
	x, ok := l.State().Value(name)
	if !ok {
		l.t.Fatalf("no variable %s", name)
	}
	return x
}

func (l *life) expect(name string, low, high float64) {
	l.t.Helper()
	if x := l.value(name); !(x >= low && x <= high) {
		l.t.Errorf("%s is %v at tick %d, want %v to %v", name, x, l.State().Tick(), low, high)
	}
}

// about returns a percept on a topic. Different wordings lie near each other, as real ones do.
func about(topic, wording uint64) Percept {
	topics, wordings := exact.NewStream(topic, "topic"), exact.NewStream(wording, "wording")
	p := Percept{Stress: 0.1, Support: 0.15, Concepts: []uint64{1000 + topic, 2000 + wording}}
	for d := range p.Position {
		n := uint64(d)
		p.Position[d] = float32(float64(0.045*topics.Normal(n)) + float64(0.02*wordings.Normal(n)))
		p.Emotions[d] = 0.25 * wordings.Float64(8+n)
	}
	return p
}

func hostile(wording uint64) Percept {
	p := about(99, wording)
	p.Stress, p.Support, p.Emotions[2], p.Emotions[6] = 0.8, 0.02, 0.5, 0.8
	return p
}

func kind(wording uint64) Percept {
	p := about(98, wording)
	p.Stress, p.Support, p.Emotions[1] = 0.05, 0.8, 0.7
	return p
}

func belief(n, subject uint64, at Percept) BeliefChange {
	return BeliefChange{
		Change: Formed, Proposition: n, Assertion: n, Content: 5000 + n, Subject: subject,
		Position: at.Position, Confidence: 0.9, Strength: 0.5,
	}
}

// chat is an ordinary conversation that changes topic every eight turns.
func (l *life) chat(turns uint64, each func()) {
	for range turns {
		n := l.handles
		p := about(n/8, n)
		if p.Question = n%5 == 4; n%4 == 0 {
			l.news = []BeliefChange{belief(n+1, 7000+n%3, p)}
		}
		l.found = []Found{{n / 2, 0.7}}
		if l.hear(30*time.Second, p); each != nil {
			each()
		}
	}
}

// day has something of everything.
func (l *life) day() {
	l.chat(40, nil)
	for n := range uint64(10) {
		l.hear(40*time.Second, hostile(n))
	}
	l.wait(20 * time.Minute)
	for n := range uint64(8) {
		l.hear(40*time.Second, kind(n))
	}
	l.wait(26 * time.Hour)
	l.chat(10, nil)
}

// distance is how far attention is from where a percept lies.
func (l *life) distance(p Percept) float64 {
	s := l.State()
	offset := s.space.Place(&s.params().Gravity, p.Position).Minus(s.attention.Position)
	return math.Sqrt(offset.Dot(offset))
}
