package actor_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/actor/beliefs"
	"github.com/orrery/orrery/actor/initiative"
	"github.com/orrery/orrery/actor/internal/actortest"
	"github.com/orrery/orrery/actor/memory"
	"github.com/orrery/orrery/actor/pulse"
	"github.com/orrery/orrery/actor/senses"
	"github.com/orrery/orrery/internal/params"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/kernels/exact"
	"github.com/orrery/orrery/sim/world"
)

// If this id changes, so do those of earlier runs: give the new behaviour a parameter, or raise Equations. CI also runs this
// with fused multiply-add allowed, and on arm64.
func TestOneWorldOnEveryProcessorAndBackend(t *testing.T) {
	const want = "9f95556b08cc4779759bbae56d568d6d2362d28134e47fda67fa2fb28f6544b0"
	for _, backend := range []kernels.Backend{kernels.Scalar, kernels.Auto} {
		l := actortest.BornAs(t, actor.Domain(), actortest.ConfigOf(t), backend)
		if l.Day(); l.Seal().ID.String() != want {
			t.Errorf("on %s, the day ends in World %s", l.State().Backend(), l.Head().ID)
		}
	}
}

func TestReducersArePure(t *testing.T) {
	l := actortest.Born(t)
	options := l.Options()
	options.Audit = true
	l.Runtime = world.New(actor.Domain(), *l.State(), options)
	if l.Day(); l.Err() != nil || l.System().Failures > 0 {
		t.Error(l.Err(), l.System().Errors)
	}
}

// A restart loses nothing: not recency, not what is due to cool, not a text's handle.
func TestACheckpointIsTheWholeActor(t *testing.T) {
	l := actortest.Born(t)
	l.Chat(50, nil)
	again := l.Restored()
	l.Day()
	if again.Day(); again.Seal() != l.Seal() {
		t.Error("the restored actor went another way")
	}
}

func TestEverySwitchChangesTheTrace(t *testing.T) {
	values := func(settings ...string) []float64 {
		l := actortest.Born(t, settings...)
		l.Day()
		return l.State().Values(nil)
	}
	full, switches := values(), 0
	for _, p := range params.List[actor.Params]() {
		if p.Doc == "" {
			t.Errorf("%s has no meaning", p.Path)
		}
		// What acts on text has no effect here, where there is none. The tests of sim switch each of those off.
		group, _, _ := strings.Cut(p.Path, ".")
		onText := group == "memory" && p.Path != "memory.enabled" || group == "influence" && p.Path != "influence.mood" && p.Path != "influence.enabled" ||
			slices.Contains([]string{"mind", "preconscious", "context", "ledger", "beliefs", "hooks", "lessons", "dream", "lexicon"}, group)
		if p.Kind == reflect.Bool && !onText {
			if switches++; slices.Equal(values(p.Path, "false"), full) {
				t.Errorf("%s=false changes nothing", p.Path)
			}
		}
	}
	if switches < 8 {
		t.Errorf("only %d switches were found", switches)
	}
}

func TestAnyEventsParametersAndStepsKeepEveryValueInRange(t *testing.T) {
	for seed := range uint64(100) {
		draws, n := exact.NewStream(seed, "property"), uint64(0)
		next := func() float64 { n++; return draws.Float64(n) }
		level := func() float64 { return max(0, min(1, 1.4*next()-0.2)) } // often at an end

		var settings []string
		for _, p := range params.List[actor.Params]() {
			switch {
			case next() < 0.5:
			case p.Kind == reflect.Bool:
				settings = append(settings, p.Path, fmt.Sprint(next() < 0.7))
			case p.OneOf != nil:
				settings = append(settings, p.Path, p.OneOf[int(next()*float64(len(p.OneOf)))])
			case p.Kind == reflect.Int64:
				settings = append(settings, p.Path, fmt.Sprint(math.Floor(p.Min+level()*(p.Max-p.Min))))
			default:
				settings = append(settings, p.Path, fmt.Sprint(min(p.Max, p.Min+level()*level()*(p.Max-p.Min))))
			}
		}
		l := actortest.Born(t, settings...)
		for range 60 {
			// From a millisecond to thirty days.
			dt := time.Duration(1e6 * math.Pow(30*86400e3, level()))
			switch choice := next(); {
			case choice < 0.3:
				l.Tick(dt)
			case choice < 0.5:
				l.Tick(dt, senses.ReceiveStimulus.With(senses.Stimulus{Stress: level(), Support: level()}))
			case choice < 0.6:
				l.Tick(dt, senses.ReadSensor.With(senses.Reading{Slot: uint32(n % 4), To: senses.Target(n % 4), Level: level()}))
			default:
				p := actortest.About(n%3, n%2)
				p.Stress, p.Support, p.Origin, p.Question = level(), level(), pulse.Origin(n%4), n%3 == 0
				for d := range p.Emotions {
					p.Emotions[d] = level()
				}
				l.News, l.Found = []beliefs.Change{actortest.Belief(1+n%9, n%2, p)}, []memory.Found{{Content: 1, Score: level()}}
				l.Tick(dt)
				l.Hear(0, p)
			}
			for i, x := range l.State().Values(nil) {
				name, low, high := actor.Variables()[i], 0.0, 1.0
				switch {
				case name == "anxiety_momentum" || name == "omega_velocity":
					low = -1
				case strings.HasPrefix(name, "attention_") || name == "local_temperature" || name == "beliefs" || name == "memories":
					low, high = -1000, 1000
				}
				if !(x >= low && x <= high) {
					t.Fatalf("seed %d: %s is %v, with %v", seed, name, x, settings)
				}
			}
		}
		if errors := l.System().Errors; len(errors) > 0 {
			t.Fatalf("seed %d: %v, with %v", seed, errors, settings)
		}
	}
}

func TestTheMindIsConfinedToItsOwnActions(t *testing.T) {
	l := actortest.Born(t)
	for _, intent := range []world.Intent{
		{Action: "reconfigure"},
		{Action: string(senses.ReceiveStimulus), Input: world.Marshal(senses.Stimulus{})},
		{Action: string(beliefs.ReceiveNews), Input: world.Marshal(beliefs.News{})},
		{Action: initiative.Rest, Input: []byte("a note to self")},
		{Action: initiative.AttemptCrisisRecovery},
	} {
		if p := l.Submit(world.ByMind, intent); p.Status != world.Rejected || p.Reason == "" {
			t.Errorf("got %+v", p)
		}
	}
}
