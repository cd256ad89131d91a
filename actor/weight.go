package actor

import (
	"github.com/orrery/orrery/actor/internal/manifold"
	"github.com/orrery/orrery/actor/internal/sentinel"
)

// MemoryWeight is the temperature times the mass of a message that was heard
// calmly some pulses ago, and has not come to mind since.
func MemoryWeight(age uint64) float64 {
	p := manifold.Point{Kind: manifold.Memory, Strength: FromWords.importance(), Encoded: sentinel.Somatic{Omega: sentinel.Baseline}}
	p.Warm(0)
	return p.Temperature(age) * p.Mass()
}
