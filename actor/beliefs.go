package actor

import (
	"errors"

	"github.com/orrery/orrery/actor/internal/manifold"
	"github.com/orrery/orrery/actor/internal/sentinel"
	"github.com/orrery/orrery/sim/world"
)

type beliefParams struct {
	Attrition bool    `yaml:"attrition" default:"true" doc:"let beliefs fade each night, and archive the faint"`
	HalfLife  float64 `yaml:"half_life" default:"14" range:"0.1,3650" unit:"d" doc:"time in which a belief that nothing reinforces loses half its strength"`
}

// BeliefNews is what a commit to the Nexus changed. The Nexus holds the beliefs;
// the manifold mirrors their position and mass.
type BeliefNews struct {
	Sequence uint64 // of the Nexus, after the commit
	Changes  []BeliefChange
	Notes    []Note // of what else was learned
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

	Subject  uint64 // the handle of the name of what it is about, or zero
	Category Category

	Mechanism, By        string // as in a [Note]
	Confidence, Strength float64
	Past                 Past
}

// Past is the history that an imported belief brings with it.
type Past struct {
	Known, Felt   bool // Stability and Verifications are set; Omega and Strain are
	Verifications uint32

	Stability, Omega, Strain float32
}

// What can happen to a belief.
const (
	Formed       = "formed"
	Verified     = "verified"     // claimed again
	Contradicted = "contradicted" // formed, against one that is held
	Superseded   = "superseded"   // ended by a later claim
	Faded        = "faded"        // its strength has moved in the night
	Used         = "used"         // strengthened by use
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

func (c *BeliefChange) check() error {
	for _, x := range [...]float64{c.Strength, c.Confidence, float64(c.Past.Stability), float64(c.Past.Omega), float64(c.Past.Strain)} {
		if !(x >= 0 && x <= 1) {
			return errors.New("a belief's strength, confidence and stability must lie from 0 to 1")
		}
	}
	if c.Category > Concepts {
		return errors.New("there is no such category of belief")
	}
	return nil
}

func receiveBeliefs(d *draft, news BeliefNews) error {
	s := &d.State
	s.think()
	s.nexus = max(s.nexus, news.Sequence)
	if len(news.Changes) == 0 {
		return nil
	}
	edit, premises := s.space.Beliefs.Edit(s.pulse.Count), false
	for i := range news.Changes {
		change := &news.Changes[i]
		if err := change.check(); err != nil {
			return err
		}
		premises = s.mirror(edit, change) == Premises || premises
	}
	if premises {
		s.weighPremises(edit)
	}
	s.attention.Identity = edit.Recentre()
	d.Patch(editField{edit})
	return nil
}

// mirror makes one change, and returns the category of the belief.
func (s *State) mirror(edit *manifold.Edit, change *BeliefChange) Category {
	p := s.params()
	belief, held := edit.Get(s.key(change))
	switch change.Change {
	case Superseded:
		belief.Archived = true
	case Archived:
		belief.Archived, belief.Strength = true, float32(change.Strength)
	case Faded, Used:
		belief.Strength = float32(change.Strength)
	default:
		if held {
			belief.Stability, belief.Verifications = min(1, belief.Stability+0.05), belief.Verifications+1
		} else {
			belief, held = s.newBelief(edit, change), true
			if change.Mechanism != ByBootstrap { // what it is born with is no news to it
				s.sentinel.Drive(&p.Sentinel, sentinel.OnNewBelief)
			}
		}
		if change.Change == Contradicted {
			s.sentinel.Drive(&p.Sentinel, sentinel.OnContradiction)
		}
		belief.Archived, belief.Strength, belief.Confidence = false, max(belief.Strength, float32(change.Strength)), float32(change.Confidence)
		belief.Assertion = change.Assertion
		belief.Warm(s.pulse.Count)
		if change.Mechanism != ByBootstrap {
			s.learning.Restless = true
		}
	}
	if held {
		edit.Put(belief)
	}
	return Category(belief.Category)
}

// newBelief also gives the belief's subject a Layer 2 centroid, if it has none.
func (s *State) newBelief(edit *manifold.Edit, change *BeliefChange) manifold.Point {
	belief := manifold.Point{
		Kind: manifold.Belief, Key: s.key(change), Content: change.Content, Tick: s.clock.Tick, Touched: s.pulse.Count,
		Position: s.space.Place(&s.params().Gravity, change.Position).Narrow(), Stability: 0.5, Encoded: s.somatic(),
	}
	if past := &change.Past; past.Known {
		belief.Stability, belief.Verifications = past.Stability, past.Verifications
	}
	if past := &change.Past; past.Felt {
		belief.Encoded.Omega, belief.Encoded.Strain = past.Omega, past.Strain
	}
	if change.Subject != 0 {
		belief.Cluster = centroidKey(change.Subject)
		if _, ok := edit.Get(belief.Cluster); !ok {
			centroid := belief
			centroid.Kind, centroid.Key, centroid.Cluster = manifold.Centroid, belief.Cluster, 0
			centroid.Content, centroid.Strength = change.Subject, 0.5
			centroid.Warm(s.pulse.Count)
			edit.Put(centroid)
		}
	}
	belief.Category = uint8(change.Category)
	return belief
}
