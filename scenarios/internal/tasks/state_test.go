package tasks

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/orrery/orrery/scenarios/task"
)

func TestAControlAsksWhatItsTaskAsks(t *testing.T) {
	all := OfState()
	for i := 0; i < len(all); i += 2 {
		own, control := all[i].Episode(3), all[i+1].Episode(3)
		differs := !reflect.DeepEqual(own.Teaching, control.Teaching)
		for n, p := range own.Probes {
			if q := control.Probes[n]; p.Text != q.Text || p.Expected != q.Expected {
				t.Errorf("%s asks %q, and its control %q", all[i].Name(), p.Text, q.Text)
			}
			differs = differs || !reflect.DeepEqual(p.Before, control.Probes[n].Before)
		}
		if !differs {
			t.Errorf("%s is the same as its control", all[i].Name())
		}
	}
}

// Else the control would measure the change of stress or of fatigue, and any mechanism that lengthens a reply would move it.
func TestTheControlsTwoSlightsComeAlike(t *testing.T) {
	all := OfState()
	probes := all[slices.IndexFunc(all, func(each task.Task) bool { return each.Name() == "provocation-control" })].Episode(3).Probes
	first, second := probes[0].Before, probes[1].Before
	_, end := task.Timed(time.Time{}.Add(10*time.Minute), second)
	if !reflect.DeepEqual(first, second[1:]) || end.Sub(time.Time{}) != 24*time.Hour {
		t.Errorf("it leads up to them with %v and %v", first, second)
	}
}
