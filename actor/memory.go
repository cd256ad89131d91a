package actor

import (
	"errors"

	"github.com/orrery/orrery/actor/internal/inner"
	"github.com/orrery/orrery/actor/internal/manifold"
	"github.com/orrery/orrery/actor/internal/num"
	"github.com/orrery/orrery/actor/internal/sentinel"
	"github.com/orrery/orrery/sim/world"
)

type memoryParams struct {
	Enabled bool `yaml:"enabled" default:"true" doc:"keep a Nexus: form beliefs from what is said, and recall on purpose"`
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
	s.pulse.Stage = recalled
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

// BeliefNews is what a commit to the Nexus changed. The Nexus holds the beliefs;
// the manifold mirrors their position and mass.
type BeliefNews struct {
	Sequence uint64 // of the Nexus, after the commit
	Changes  []BeliefChange
}

// BeliefChange is news of one belief.
type BeliefChange struct {
	Change      string // Formed, Verified, Contradicted, Superseded, Faded or Archived
	Proposition uint64 // zero if the news is of an assertion already held
	Denied      bool   // the belief is that the proposition is false
	Assertion   uint64
	Evidence    uint64
	Status      string // as projected

	Content  uint64     // the handle of a sentence that states it
	Source   uint64     // the handle of the text that it came from
	Position [8]float32 // the sentence's embedding, projected

	Subject uint64 // the handle of the name of what it is about, or zero

	Confidence, Strength float64
}

// What can happen to a belief.
const (
	Formed       = "formed"
	Verified     = "verified"     // claimed again
	Contradicted = "contradicted" // formed, against one that is held
	Superseded   = "superseded"   // ended by a later claim
	Faded        = "faded"        // weakened by disuse
	Archived     = "archived"
)

// centroidKey keeps a subject's key apart from every belief's.
func centroidKey(subject uint64) uint64 { return subject | 1<<63 }

// key returns the key of the belief that some news is of. A belief stands on its
// latest assertion, so the end of an earlier one is news of none.
func (s *State) key(change *BeliefChange) uint64 {
	switch {
	case change.Proposition == 0:
		return s.space.Beliefs.Asserted(change.Assertion)
	case change.Denied:
		return 2*change.Proposition + 1
	}
	return 2 * change.Proposition
}

// Belief returns the point that some news is of, and its proposition.
func (s *State) Belief(change *BeliefChange) (point Point, proposition uint64, ok bool) {
	key := s.key(change)
	id, ok := s.space.Beliefs.Find(key)
	if !ok {
		return Point{}, 0, false
	}
	return describe(id, &s.space.Beliefs.Points()[id]), key / 2, true
}

// Nexus is the sequence number of the actor's last commit to memory.
func (s *State) Nexus() uint64 { return s.nexus }

func instilBelief(d *draft, content uint64) error {
	d.Declare(world.Effect{Kind: EffectInstil, Request: world.Marshal(d.State.request(content)), Then: ReceiveBeliefs, Else: NoteFailure})
	return nil
}

func withMemory(s *State) string {
	if !s.params().Memory.Enabled {
		return "memory is switched off"
	}
	return ""
}

func receiveBeliefs(d *draft, news BeliefNews) error {
	s := &d.State
	s.think()
	s.nexus = max(s.nexus, news.Sequence)
	if len(news.Changes) == 0 {
		return nil
	}
	edit := s.space.Beliefs.Edit(s.pulse.Count)
	for i := range news.Changes {
		change := &news.Changes[i]
		if !(change.Strength >= 0 && change.Strength <= 1 && change.Confidence >= 0 && change.Confidence <= 1) {
			return errors.New("a belief's strength and confidence must lie from 0 to 1")
		}
		s.mirror(edit, change)
	}
	s.attention.Identity = edit.Recentre()
	d.Patch(editField{edit})
	return nil
}

func (s *State) mirror(edit *manifold.Edit, change *BeliefChange) {
	p := s.params()
	belief, held := edit.Get(s.key(change))
	switch change.Change {
	case Superseded, Archived:
		belief.Archived = true
	case Faded:
		belief.Strength = float32(change.Strength)
	default:
		if held {
			belief.Stability = min(1, belief.Stability+0.05)
		} else {
			belief, held = s.newBelief(edit, change), true
			s.sentinel.Drive(&p.Sentinel, sentinel.OnNewBelief)
		}
		if change.Change == Contradicted {
			s.sentinel.Drive(&p.Sentinel, sentinel.OnContradiction)
		}
		belief.Archived, belief.Strength, belief.Confidence = false, float32(change.Strength), float32(change.Confidence)
		belief.Assertion = change.Assertion
		belief.Warm(s.pulse.Count)
	}
	if held {
		edit.Put(belief)
	}
}

// newBelief also gives the belief's subject a Layer 2 centroid, if it has none.
func (s *State) newBelief(edit *manifold.Edit, change *BeliefChange) manifold.Point {
	belief := manifold.Point{
		Kind: manifold.Belief, Key: s.key(change), Content: change.Content, Tick: s.clock.Tick, Touched: s.pulse.Count,
		Position: s.space.Place(&s.params().Gravity, change.Position).Narrow(), Stability: 0.5, Encoded: s.somatic(),
	}
	if change.Subject == 0 {
		return belief
	}
	belief.Cluster = centroidKey(change.Subject)
	if _, ok := edit.Get(belief.Cluster); !ok {
		centroid := belief
		centroid.Kind, centroid.Key, centroid.Cluster = manifold.Centroid, belief.Cluster, 0
		centroid.Content, centroid.Strength = change.Subject, 0.5
		centroid.Warm(s.pulse.Count)
		edit.Put(centroid)
	}
	return belief
}
