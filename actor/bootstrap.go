package actor

import (
	"errors"

	"github.com/orrery/orrery/actor/internal/manifold"
	"github.com/orrery/orrery/sim/world"
)

// Seeds are the beliefs and memories that an actor starts with, as a range of content handles.
type Seeds struct{ First, Last uint64 }

// SeedRequest asks the Host to put them in the Nexus.
type SeedRequest struct {
	Request
	Seeds
}

// Inheritance is what came of that.
type Inheritance struct {
	BeliefNews
	Memories []Recollection
}

// Recollection is a memory from before the run.
type Recollection struct {
	Content    uint64
	Position   [8]float32
	Importance float32
}

func bootstrap(d *draft, seeds Seeds) error {
	request := SeedRequest{d.State.request(0), seeds}
	d.Declare(world.Effect{Kind: EffectBootstrap, Request: world.Marshal(request), Then: ReceiveOrigin, Else: NoteFailure})
	return nil
}

func receiveOrigin(d *draft, origin Inheritance) error {
	if err := receiveBeliefs(d, origin.BeliefNews); err != nil {
		return err
	}
	s := &d.State
	edit := s.space.Memories.Edit(s.pulse.Count)
	for _, m := range origin.Memories {
		if !(m.Importance >= 0 && m.Importance <= 1) {
			return errors.New("a memory's importance must lie from 0 to 1")
		}
		// It is left cold, and with no tick, so that it is neither fresh in mind nor part of the first night's dream.
		edit.Put(manifold.Point{
			Kind: manifold.Memory, Key: m.Content, Content: m.Content, Touched: s.pulse.Count,
			Position: s.space.Place(&s.params().Gravity, m.Position).Narrow(), Strength: m.Importance, Encoded: s.somatic(),
		})
	}
	d.Patch(editField{edit})
	return nil
}

// Remembered returns the importance of the memory with a number.
func (s *State) Remembered(number uint32) float32 { return s.space.Memories.Points()[number].Strength }
