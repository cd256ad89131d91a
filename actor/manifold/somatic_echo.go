package manifold

import (
	"github.com/orrery/orrery/actor/inner"
	"github.com/orrery/orrery/actor/mechanism"
	"github.com/orrery/orrery/actor/sentinel"
)

// echo is Helix's somatic echo: some of the state in which the recalled memories formed comes back with them.
func echo(s *mechanism.State, recalls []Recall) {
	var count, omega, stress float64
	for i := range recalls {
		if r := &recalls[i]; r.Field == MemoryField {
			encoded := &PointOf(s, r).Encoded
			count, omega, stress = count+1, omega+float64(encoded.Omega), stress+float64(encoded.Stress)
		}
	}
	if p := sentinel.Slot.Params(s); count > 0 && p.Enabled {
		sentinel.Drive(s, p.Echo*(omega/count-sentinel.Slot.State(s).Omega))
		if in := inner.Of(s); stress/count > in.Stress() {
			in.Nudge(inner.HeardStress, p.Echo*(stress/count-in.Stress()))
		}
	}
}
