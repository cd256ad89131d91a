package scenarios_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/scenarios"
	"github.com/orrery/orrery/sim"
)

// loadText loads a scenario that may name events.jsonl, which has stimuli and a sensor.
func loadText(t *testing.T, text string, set ...string) (*scenarios.Scenario, error) {
	t.Helper()
	dir := t.TempDir()
	const events = `{"time": "2030-01-01T09:00:00Z", "kind": "stimulus", "stress": 0.2, "support": 0}
{"time": "2030-01-01T09:01:00.5Z", "kind": "stimulus", "stress": 0.9, "support": 0}
{"time": "2030-01-01T09:03:00Z", "kind": "sensor", "name": "Light level", "value": 340}
{"time": "2030-01-01T09:09:00Z", "kind": "stimulus", "stress": 0.1, "support": 0.8}
`
	for name, content := range map[string]string{"s.yaml": text, "events.jsonl": events} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return scenarios.LoadWith(filepath.Join(dir, "s.yaml"), scenarios.LoadOptions{Set: set})
}

func mustLoad(t *testing.T, text string, set ...string) *scenarios.Scenario {
	t.Helper()
	s, err := loadText(t, text, set...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// play runs a scenario to its end, under governance.
func play(t *testing.T, s *scenarios.Scenario) (value func(string) float64, err error) {
	t.Helper()
	events, err := s.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer events.Close()
	e, err := sim.New(s.Setup, events.First, sim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	return func(name string) float64 {
		x, ok := e.State().Value(name)
		if !ok {
			t.Fatalf("there is no variable %s", name)
		}
		return x
	}, e.Play(t.Context(), events.Source())
}

const quietActor = "data: events.jsonl\nrun.tail: 20m\npulse.enabled: false\nsleep.enabled: false\n"

const coupled = quietActor + `
sensors: [{name: Light level, to: health, range: [0, 1000]}]
equations:
  time_unit: 1m
  parameters: {gain: 3, first: 0.2}
  inputs: {light: {sensor: light level, start: 100}}
  variables:
    worry: {start: first, toward: anxiety, time: 2, noise: 0.05, range: [0, 1]}
    exposure: {rate: light + sin(time)}
  actor:
    terms:
      anxiety_drive: anxiety_drive + gain*worry
`

func TestVariablesFollowTheirEquations(t *testing.T) {
	value, err := play(t, mustLoad(t, `
equations:
  time_unit: 1min
  parameters: {k: 2}
  variables:
    x: {start: 1, rate: y}
    y: {rate: -k^2*x}
    held: {rate: 1, range: [-inf, 2]}
    clock: {rate: 2*time}
run.tail: 5m`, "equations.k=3"))
	for name, want := range map[string]float64{"x": math.Cos(15), "y": -3 * math.Sin(15), "held": 2, "clock": 25} {
		if err != nil || math.Abs(value(name)-want) > 1e-6 {
			t.Errorf("%s is %v, want %v; error %v", name, value(name), want, err)
		}
	}
}

func TestCouplingGoesBothWays(t *testing.T) {
	calm, err1 := play(t, mustLoad(t, coupled, "equations.gain=0"))
	caught, err2 := play(t, mustLoad(t, coupled, "equations.gain=6"))
	if err1 != nil || err2 != nil || calm("anxiety") > 0.1 || caught("anxiety") < 0.9 || caught("worry") < 0.7 || calm("worry") > 0.3 {
		t.Errorf("anxiety %v and %v, worry %v and %v, errors %v and %v", calm("anxiety"), caught("anxiety"), calm("worry"), caught("worry"), err1, err2)
	}
	if want := 3*100 + 26*340 + 1 - math.Cos(29); math.Abs(calm("exposure")-want) > 1e-6 {
		t.Errorf("the input adds up to %v, want %v", calm("exposure"), want)
	}
}

func TestTheActorsFileGivesTheActorsOwnNumbers(t *testing.T) {
	files, err := scenarios.Copy("actor", t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(files[0])
	const events = "data: events.jsonl\n"
	copied, err1 := play(t, mustLoad(t, string(text)+events))
	s := mustLoad(t, events+"run.tail: 1h")
	builtIn, err2 := play(t, s)
	for _, name := range s.Settings.Variables() {
		if err1 != nil || err2 != nil || copied(name) != builtIn(name) {
			t.Fatalf("%s is %v and %v; errors %v and %v", name, copied(name), builtIn(name), err1, err2)
		}
	}
}

func TestMistakesInEquationsHaveTheirLineAndColumn(t *testing.T) {
	var many strings.Builder
	for i := range 65 {
		fmt.Fprintf(&many, "    x%d: {rate: 1}\n", i)
	}
	for body, want := range map[string]string{
		"  variables:\n    level: {rate: \"1 - levl\"}":     `s.yaml:3:24: unknown name "levl"; did you mean "level"?`,
		"  variables:\n    x:\n      rate: 2 * foo(x)":      `s.yaml:4:17: unknown function "foo"`,
		"  variables:\n    x: {rate: min(x, 1)}":            "put the whole expression in quotes",
		"  variables:\n    x: {start: 1}":                   "s.yaml:3:5: the variable x needs either a rate",
		"  variables:\n    anxiety: {rate: 1}":              "s.yaml:3:5: the actor's trace or rules already have",
		"  variables:\n    x: {rate: 1, start: anxiety}":    "nothing that changes",
		"  parameters: {x: 1}\n  variables: {x: {rate: 1}}": "the name x is taken",
		"  actor: {terms: {anxiety_driv: 1}}":               `did you mean "anxiety_drive"?`,
		"  actor: {updates: {drift: {held_stress: 1}}}":     "not a variable of the actor that an equation can update",
		"  variables:\n" + many.String():                    "there are 65 variables, and the most is 64",
		"  parameters: {k: 1}\nequations.kk: 2":             `did you mean "equations.k"?`,
		"  step: 1ns\n  variables: {x: {rate: 1}}":          "lengthen step or shorten tick",
	} {
		if _, err := loadText(t, "equations:\n"+body); !fault.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gives %v, want %q", body, err, want)
		}
	}
}

func TestAFailureNamesTheVariableAndTheTime(t *testing.T) {
	for variable, want := range map[string]string{
		"{start: 1, rate: x^2}":                            "x changes too fast at time 0.99",
		"{start: 1, rate: \"time < 2.5 ? 0 : 1/(x - 1)\"}": "the rate of x has no finite value at time 2.49",
		"{start: 1, rate: -1000*x}":                        "too stiff",
		"{start: 1, rate: -100000*x}":                      "x blows up at time 0.",
		"{start: 1, rate: -250*x}":                         "x changes too fast at time 0",
		"{start: 1, rate: 1/0, range: [0, 2]}":             "the rate of x has no finite value at time 0",
	} {
		_, err := play(t, mustLoad(t, "equations:\n  variables:\n    a: {rate: x}\n    x: "+variable+"\nrun.tail: 10"))
		if !fault.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", variable, err, want)
		}
	}
}

func TestEveryCellInLanesIsItsGovernedRun(t *testing.T) {
	const lone = "equations:\n  parameters: {k: 0}\n  variables: {x: {start: 1, rate: \"%s\"}}\nrun.tail: 5\nsweep: {vary: {equations.k: %s}}"
	const strained = "\nrules:\n  facts: {calm: anxiety < 0.6}\n  invariants: {bearable: calm, mild: stress < 2}"
	for name, c := range map[string]struct {
		text          string
		failed, rerun int
	}{
		"the actor": {text: quietActor + "sweep:\n  seeds: 2\n  measure: [anxiety, stress, strain]\n  vary: {inner.anxiety_time: [3, 20, 900], sentinel.enabled: [false, true], inner.noise: [0, 0.1]}"},
		"coupled":   {text: coupled + "sweep:\n  seeds: 2\n  measure: [worry, light, anxiety]\n  vary: {equations.gain: [0, 6], equations.first: [0, 1]}"},
		"apart":     {text: quietActor + "equations:\n  parameters: {k: 0}\n  variables: {x: {start: k, rate: -x/999}}\nsweep: {measure: [x, anxiety], vary: {equations.k: [1, 2]}}"},
		"failing":   {fmt.Sprintf(lone, "k*x^2", "[-1000, -1, 0.1, 1]"), 2, 2},
		"stiff":     {fmt.Sprintf(lone, "-k*x", "[100, 149, 151, 250]"), 2, 2},
		"a pole":    {fmt.Sprintf(lone, "-1 + 1e-6/(x - k)", "[-9, 0.4951, 7]"), 1, 1},
		"no pole":   {text: fmt.Sprintf(lone, "-(x - k)/(exp(x - k) - 1)", "[-9, 0.4951, 7]")},
		"invariant": {quietActor + "sweep: {measure: [anxiety], vary: {inner.stress_gain: [0, 0.5, 5, 6]}}" + strained, 0, 2},
	} {
		text, word := c.text, `word: mode != "SLEEP"`
		if !strings.Contains(text, "invariants") {
			text += "\nrules:\n  invariants: {}"
		}
		governed, err := scenarios.Sweep(t.Context(), mustLoad(t, strings.Replace(text, "invariants: {", "invariants: {"+word+", ", 1)), t.TempDir(), scenarios.SweepOptions{})
		if err != nil || governed.Lanes != "" || !strings.Contains(governed.Governed, "invariant word") {
			t.Fatalf("%s: %+v, error %v", name, governed, err)
		}
		digest := ""
		for _, backend := range kernels.Available() {
			if backend.GPU() && name != "coupled" {
				continue // a driver takes a second to compile each
			}
			dir := t.TempDir()
			r, err := scenarios.Sweep(t.Context(), mustLoad(t, text), dir, scenarios.SweepOptions{Backend: backend})
			if err != nil || r.Lanes != string(backend) || r.Failed != c.failed || strings.Contains(fmt.Sprint(r.Notices), fmt.Sprint(c.rerun, " of the cells")) != (c.rerun > 0) {
				t.Fatalf("%s on %s: %+v, error %v", name, backend, r, err)
			}
			if fmt.Sprint(r.Table.Metrics, r.Table.Errors) != fmt.Sprint(governed.Table.Metrics, governed.Table.Errors) {
				t.Errorf("%s on %s: the metrics are not those of governed runs", name, backend)
			}
			if digest != "" && digest != r.Digest {
				t.Errorf("%s has another digest on %s", name, backend)
			}
			for n := 0; digest == "" && n < r.Cells; n += 1 + r.Cells/8 {
				if _, err := scenarios.ReplaySweepCell(t.Context(), dir, n, filepath.Join(t.TempDir(), "run"), sim.Options{}); (err != nil) != (r.Table.Errors[n] != "") {
					t.Errorf("%s, cell %d: %v", name, n, err)
				}
			}
			digest = r.Digest
		}
	}
}
