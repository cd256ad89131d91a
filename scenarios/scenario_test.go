package scenarios

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/sim"
)

func parsed(text string) (*Scenario, error) {
	s := &Scenario{Setup: sim.Default()}
	return s, s.parse("night.yaml", []byte(text))
}

// testdata/scenario-1.yaml is the sample of format 1, which every later build must read alike.
func TestFormatOneHoweverItIsSaved(t *testing.T) {
	s, err := Load("testdata/scenario-1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if s.Name != "night" || s.Seed != 7 || !s.Fiction || s.Settings.Inner.FeedbackGain != 6 || s.Settings.Run.Tail != 5400 || s.Settings.Sleep.Enabled ||
		s.Settings.Data != filepath.Join("testdata", "night.jsonl") || s.Premises[0] != "I like café noir." ||
		s.Sensors[1] != (sim.Sensor{Name: "noise", To: "support", Low: 30, High: 90}) || s.Rules.Guards[0].When != "!edgy" {
		t.Errorf("%+v", s)
	}

	text, err := os.ReadFile("testdata/scenario-1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	want, _ := parsed(string(text))
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(string(text))
	for name, variant := range map[string]string{
		"a byte order mark": "\ufeff" + string(text),
		"CRLF":              strings.ReplaceAll(string(text), "\n", "\r\n"),
		"Windows-1252":      strings.ReplaceAll(string(text), "é", "\xe9"),
		"a web page":        "```yaml\n" + strings.ReplaceAll(string(text), "seed: ", "seed:\u00a0") + "```\n",
		"UTF-16":            utf16,
		"document marks":    "%YAML 1.2\n---\n" + string(text) + "...\n",
	} {
		if got, err := parsed(variant); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("with %s: %+v, %v", name, got, err)
		}
	}
}

func TestErrorsSayWhereWhatAndWhatToDo(t *testing.T) {
	bomb := "premises:\n  - &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := range byte(8) {
		bomb += "  - &a" + string('1'+i) + " [" + strings.Repeat("*a"+string('0'+i)+", ", 9) + "x]\n"
	}
	for text, want := range map[string]string{
		"inner:\n  feedbak_gain: 1":               `night.yaml:2:3: unknown parameter "inner.feedbak_gain"; did you mean "inner.feedback_gain"?`,
		"seed: 1\nsensor: []":                     `night.yaml:2:1: unknown key "sensor"; did you mean "sensors"?`,
		"noise: 0":                                `night.yaml:1:1: unknown parameter "noise"; did you mean "inner.noise"?`,
		"inner: {noise: 7}":                       `night.yaml:1:16: inner.noise is 7, outside its range of 0 to 0.5`,
		"inner: {noise: .nan}":                    `night.yaml:1:16: inner.noise is a number`,
		"gravity.memories: 1.5":                   `night.yaml:1:19: gravity.memories is a whole number`,
		"inner.noise: 0\ninner: {noise: 0}":       `night.yaml:2:9: inner.noise is set twice`,
		"seed: 1\nseed: 2":                        `night.yaml:2:1: not valid YAML`,
		"seed: -1":                                `night.yaml:1:7: the seed is a whole number`,
		"novelty: 1\nversion: 2":                  `night.yaml:2:10: the scenario has format version 2`,
		"seed: 1\n---\nseed: 2":                   `night.yaml:3:1: a second document`,
		"name: caf\x00 x":                         `night.yaml:1: this line is not text`,
		"- a":                                     `night.yaml:1:1: lines of "name: value" belong here`,
		"sensors:\n- {name: a, to: stres}":        `night.yaml:2:4: sensor "a": map it to stress, support, health or scene, not "stres"; did you mean "stress"?`,
		"sensors:\n- {name: a, to: stress}":       `night.yaml:2:4: sensor "a": give a range`,
		"rules:\n  facts:\n    a: anxeity > 1":    `night.yaml:3:8: unknown name "anxeity"; did you mean "anxiety"?`,
		"rules:\n  guards:\n    explor: 'true'":   `night.yaml:3:5: "explor" is not an action that a mind may propose; did you mean "explore"?`,
		"rules:\n  guards:\n    explore: !x && y": `night.yaml:3:`,
		"a: " + strings.Repeat("[", 5000):         `night.yaml:1: this is nested too deeply`,
		bomb:                                      `more than 100000 values`,
	} {
		if _, err := parsed(text); !fault.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gave\n%v\nwant %s", text, err, want)
		}
	}
}

func TestEveryShippedScenarioLoads(t *testing.T) {
	for _, name := range Shipped() {
		if s, err := Load(name); err != nil || s.Name != name || s.Description == "" {
			t.Errorf("%s: %+v, %v", name, s, err)
		}
	}
	if _, err := Load("frist-day"); err == nil || !strings.Contains(err.Error(), `did you mean "first-day"?`) {
		t.Error(err)
	}
}

func FuzzScenario(f *testing.F) {
	text, err := os.ReadFile("testdata/scenario-1.yaml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(text))
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := parsed(text); err != nil && (!fault.Is(err) || !strings.HasPrefix(err.Error(), "night.yaml")) {
			t.Errorf("an error without a place: %v", err)
		}
	})
}
