package actor

import (
	"errors"

	"github.com/orrery/orrery/actor/internal/inner"
	"github.com/orrery/orrery/sim/world"
)

// invariants are those of Appendix B that concern the small state, and the
// scenario's own. INV-MEM2 and INV-MEM3 are checks on patches.
func invariants() []world.Invariant[State] {
	return []world.Invariant[State]{
		{Name: "INV-B1", Check: inRange},
		{Name: "INV-MEM1", Check: memoryOnlyInfluences},
		{Name: "scenario", Check: keepsUsersInvariants},
	}
}

func inRange(_ string, _, after *State) error {
	if err := after.inner.Check(); err != nil {
		return err
	}
	return after.sentinel.Check()
}

// memoryOnlyInfluences lets what is remembered colour the inner state, and
// nothing more: not the clock, the mode, the rules or what the senses report.
func memoryOnlyInfluences(action string, before, after *State) error {
	switch action {
	case ReceiveMemoryContext, MissMemoryContext, ApplyMemoryResonance, NoteRecall, ReceiveBeliefs, ReceiveDream, ReceiveOrigin, AbsorbHooks, LearnRule,
		ReceiveKeyphrases, ReceiveAwareness, NoteUse, ReceiveSummary:
	default:
		return nil
	}
	same := after.clock == before.clock && after.config == before.config
	for _, v := range [...]inner.Variable{inner.HeldStress, inner.HeldSupport, inner.SensedStress, inner.SensedSupport} {
		same = same && after.inner[v] == before.inner[v]
	}
	if !same {
		return errors.New("memory may not override the World")
	}
	return nil
}
