package actor

import (
	"slices"

	"github.com/orrery/orrery/actor/internal/inner"
	"github.com/orrery/orrery/actor/internal/num"
)

type memoryParams struct {
	Enabled     bool `yaml:"enabled" default:"true" doc:"keep a Nexus: form beliefs from what is said, and recall on purpose"`
	Beliefs     bool `yaml:"beliefs" default:"true" doc:"show the mind beliefs"`
	Experiences bool `yaml:"experiences" default:"true" doc:"show the mind its earlier attempts at a goal"`
	Skills      bool `yaml:"skills" default:"true" doc:"propose skills, and show them to the mind"`
}

// MemoryContext is the Nexus's answer to a deliberate recall.
type MemoryContext struct {
	Found []Found // best first
}

// Found is one observation that memory offers.
type Found struct {
	Content uint64
	Score   float64 // from 0 to 1
}

func receiveMemoryContext(d *draft, context MemoryContext) error {
	s := &d.State
	s.think()
	s.pulse.Stage, s.pulse.Recalls = recalled, slices.Clip(s.pulse.Recalls)
	s.inner[inner.ResonanceStrength] = 0
	for _, found := range context.Found {
		if id, ok := s.space.Memories.Find(found.Content); ok {
			s.recall("nexus", id, &s.space.Memories.Points()[id], found.Score)
			s.inner[inner.ResonanceStrength] = max(s.inner[inner.ResonanceStrength], found.Score)
		}
	}
	return nil
}

// missMemoryContext carries a pulse on when the recall failed.
func missMemoryContext(d *draft, _ []byte) error {
	noteFailure(&d.State)
	return receiveMemoryContext(d, MemoryContext{})
}

// applyMemoryResonance lets an answer reassure, and a blank unsettle.
func applyMemoryResonance(s *State) {
	s.think()
	s.pulse.Stage = grounded
	in := &s.inner
	resonance := in[inner.ResonanceStrength]
	in.Nudge(inner.RetrievalUrge, -(0.3 + num.Mul(0.6, resonance)))
	in.Nudge(inner.ResponseConfidence, 0.3*(resonance-0.3))
	in.Nudge(inner.UnmodelledFactors, 0.2*(0.3-resonance))
	in.Nudge(inner.Wonder, 0.05*resonance)
}

func withMemory(s *State) string {
	if !s.params().Memory.Enabled {
		return "memory is switched off"
	}
	return ""
}
