package actor

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/params"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/kernels/exact"
	"github.com/orrery/orrery/sim/world"
)

// If this id must change, the equations have: raise Equations. CI also runs this
// with fused multiply-add allowed, and on arm64.
func TestOneWorldOnEveryProcessorAndBackend(t *testing.T) {
	const want = "2097f48e91cf2e487c2f94532e62030d6c43c5f9a1a90e67e7e3d3bb39786f9e"
	for _, backend := range []kernels.Backend{kernels.Scalar, kernels.Auto} {
		l := bornAs(t, Domain(), configOf(t), backend)
		if l.day(); l.Seal().ID.String() != want {
			t.Errorf("on %s, the day ends in World %s", l.State().Backend(), l.Head().ID)
		}
	}
}

func TestReducersArePure(t *testing.T) {
	l := born(t)
	options := l.options()
	options.Audit = true
	l.Runtime = world.New(Domain(), *l.State(), options)
	if l.day(); l.Err() != nil || l.System().Failures > 0 {
		t.Error(l.Err(), l.System().Errors)
	}
}

// A restart loses nothing: not recency, not what is due to cool, not a text's handle.
func TestACheckpointIsTheWholeActor(t *testing.T) {
	l := born(t)
	l.chat(50, nil)
	head := l.Seal()
	saved, err := l.State().Save(json.Marshal)
	if err != nil {
		t.Fatal(err)
	}
	state, err := Load(saved, json.Unmarshal, Params{}, kernels.Scalar)
	if err != nil {
		t.Fatal(err)
	}
	again := &life{t: t, handles: l.handles, done: map[string]int{}}
	if again.Runtime, err = world.Restore(Domain(), head, state, l.System(), again.options()); err != nil {
		t.Fatal(err)
	}
	l.day()
	if again.day(); again.Seal() != l.Seal() {
		t.Error("the restored actor went another way")
	}
}

func TestEverySwitchChangesTheTrace(t *testing.T) {
	values := func(settings ...string) []float64 {
		l := born(t, settings...)
		l.day()
		return l.State().Values(nil)
	}
	full, switches := values(), 0
	for _, p := range params.List[Params]() {
		if p.Doc == "" {
			t.Errorf("%s has no meaning", p.Path)
		}
		// What acts on text has no effect here, where there is none. The tests of sim switch each of those off.
		_, unknown := params.Find[LearningParams](p.Path)
		onText := unknown == nil || strings.HasPrefix(p.Path, "memory.") && p.Path != "memory.enabled"
		group, _, _ := strings.Cut(p.Path, ".")
		onText = onText || slices.Contains([]string{"mind", "preconscious", "context", "ledger"}, group)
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
		for _, p := range params.List[Params]() {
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
		l := born(t, settings...)
		for range 60 {
			// From a millisecond to thirty days.
			dt := time.Duration(1e6 * math.Pow(30*86400e3, level()))
			switch choice := next(); {
			case choice < 0.3:
				l.tick(dt)
			case choice < 0.5:
				l.tick(dt, world.Intent{Action: ReceiveStimulus, Input: world.Marshal(Stimulus{level(), level()})})
			case choice < 0.6:
				l.tick(dt, world.Intent{Action: ReadSensor, Input: world.Marshal(SensorReading{uint32(n % 4), Target(n % 4), level()})})
			default:
				p := about(n%3, n%2)
				p.Stress, p.Support, p.Origin, p.Question = level(), level(), Origin(n%4), n%3 == 0
				for d := range p.Emotions {
					p.Emotions[d] = level()
				}
				l.news, l.found = []BeliefChange{belief(1+n%9, n%2, p)}, []Found{{1, level()}}
				l.tick(dt)
				l.hear(0, p)
			}
			for i, x := range l.State().Values(nil) {
				name, low, high := Variables()[i], 0.0, 1.0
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
