package params

import (
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/fault"
)

type Loop struct {
	Gain float64 `yaml:"gain" default:"2" range:"0,10"`
	Wait float64 `yaml:"wait" default:"1" range:"0,7200" unit:"s"`
}

type settings struct {
	Loop
	Mind struct {
		On    bool   `yaml:"on" default:"true"`
		Count int64  `yaml:"count" default:"3" range:"0,16"`
		Kind  string `yaml:"kind" default:"rules" oneof:"rules,model"`
	} `yaml:"mind"`
}

func TestSet(t *testing.T) {
	s := Defaults[settings]()
	for path, value := range map[string]string{"wait": "1.5h", "mind.on": "Off", "mind.count": "1e1"} {
		if err := Set(&s, path, value); err != nil {
			t.Error(err)
		}
	}
	if s.Gain != 2 || s.Wait != 5400 || s.Mind.On || s.Mind.Count != 10 || Check(&s) != nil {
		t.Errorf("%+v", s)
	}

	before := s
	for assignment, want := range map[string]string{
		"mind.cuont=1":   `did you mean "mind.count"?`,
		"mind.count=1.5": "whole number",
		"gain=11":        "outside its range of 0 to 10",
		"gain=NaN":       "outside its range",
		"gain=1h":        "is a number",
		"mind.on=maybe":  "true or false",
		"mind.kind=rule": `did you mean "rules"?`,
	} {
		path, value, _ := strings.Cut(assignment, "=")
		if err := Set(&s, path, value); !fault.Is(err) || !strings.Contains(err.Error(), want) || s != before {
			t.Errorf("%s gave %v and %+v, want %q", assignment, err, s, want)
		}
	}
}
