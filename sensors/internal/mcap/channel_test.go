package mcap

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/sensors/internal/gather"
)

func TestTheReadingsOfAJSONMessage(t *testing.T) {
	for message, want := range map[string]string{
		`{"temp": NaN, "low": -Infinity, "humidity": 40}`: "/env.humidity",
		`{"name": "a \" NaN", "value": 1}`:                `a " NaN`,
		`{"name": "lux", "value": 3, "seq": 1}`:           "/env.seq,lux",
	} {
		sink := gather.New(gather.Settings{})
		if err := newChannel(schema{}, "/env", "json").read(sink, 1_710_406_800e9, []byte(message)); err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(slices.Sorted(maps.Keys(sink.Sensors)), ","); got != want {
			t.Errorf("%s gives %q, want %q", message, got, want)
		}
		if err := sink.Events.Close(); err != nil {
			t.Error(err)
		}
	}
}
