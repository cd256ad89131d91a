package actor

import (
	"slices"

	"github.com/orrery/orrery/actor/internal/lore"
	"github.com/orrery/orrery/sim/world"
)

type dreamParams struct {
	Enabled     bool    `yaml:"enabled" default:"true" doc:"dream before the night's maintenance: make beliefs and lessons of the day, and form Layer 2"`
	Merge       float64 `yaml:"merge" default:"0.75" range:"0,1" doc:"similarity from which a new belief may be one already held; 1 opens no review"`
	Compound    bool    `yaml:"compound" default:"true" doc:"make a concept of beliefs that keep coming to mind together"`
	Precipitate bool    `yaml:"precipitate" default:"true" doc:"crystallise dense clusters of beliefs into the inner tier"`
	ClusterSize int64   `yaml:"cluster_size" default:"4" range:"2,100" doc:"fewest beliefs in such a cluster"`
	Binding     float64 `yaml:"binding" default:"3" range:"0,1000" doc:"how much harder than chance they must pull on each other, summed over pairs"`
}

// Backlog is what the day leaves for the Dream Engine.
type Backlog struct {
	Realised []uint64 // the texts that the belief detector tagged
	Failures []Failure
}

// Night asks the Host for the night's work.
type Night struct {
	Request
	Backlog
	Memories []uint64   // since the last night, the latest last
	Clusters [][]uint64 // of beliefs that keep coming to mind together
	Restless bool       // the beliefs have changed since the last dream
}

// Dream is what came of it.
type Dream struct {
	BeliefNews
	Undone    Backlog // what a model failed on, for the next night
	Unsettled bool    // it failed on something, so the next night clusters again
}

// maxDreamt is how many of a day's memories a dream goes through.
const maxDreamt = 300

// wireTogether counts one showing of some beliefs.
type wireTogether []uint64

func (wireTogether) Check(*State) error { return nil }

func (p wireTogether) Apply(s *State) {
	lore.Wire(s.wiring, p)
	s.version++
}

type fadeWiring struct{}

func (fadeWiring) Check(*State) error { return nil }

func (fadeWiring) Apply(s *State) {
	lore.Fade(s.wiring)
	s.version++
}

// dream hands the day to the Nexus's one maintenance pass.
func dream(d *draft) {
	s, p := &d.State, d.State.params()
	l := &s.learning
	closeEpisode(d)
	night := Night{Request: s.request(0)}
	if p.Dream.Enabled {
		night.Backlog, night.Restless = l.Backlog, l.Restless
		memories := s.space.Memories.Points()
		for i := len(memories) - 1; i >= 0 && memories[i].Tick > l.LastNight && len(night.Memories) < maxDreamt; i-- {
			night.Memories = append(night.Memories, memories[i].Content)
		}
		slices.Reverse(night.Memories)
		if p.Dream.Compound && p.Hooks.Cooccurrence {
			night.Clusters = lore.Clusters(s.wiring)
		}
		l.Backlog, l.Restless = Backlog{}, false
	}
	l.LastNight = s.clock.Tick
	if s.wiring.Len() > 0 {
		d.Patch(fadeWiring{})
	}
	if p.Memory.Enabled && s.nexus > 0 {
		d.Declare(world.Effect{Kind: EffectMaintain, Request: world.Marshal(night), Then: ReceiveDream, Else: NoteFailure})
	}
}

func receiveDream(d *draft, dream Dream) error {
	s := &d.State
	restless := s.learning.Restless // the dream has seen its own beliefs
	if err := receiveBeliefs(d, dream.BeliefNews); err != nil {
		return err
	}
	l := &s.learning
	l.Restless = restless || dream.Unsettled
	for _, text := range dream.Undone.Realised {
		l.Backlog.Realised = push(l.Backlog.Realised, text, maxRealised)
	}
	for _, failure := range dream.Undone.Failures {
		l.Backlog.Failures = push(l.Backlog.Failures, failure, maxFailures)
	}
	return nil
}
