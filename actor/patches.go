package actor

import (
	"errors"
	"slices"

	"github.com/orrery/orrery/actor/internal/affect"
	"github.com/orrery/orrery/actor/internal/manifold"
	"github.com/orrery/orrery/actor/internal/pheromone"
)

// editField adds or changes beliefs or memories.
type editField struct{ edit *manifold.Edit }

func (p editField) Check(*State) error { return p.edit.Check() }

func (p editField) Apply(s *State) {
	p.edit.Apply()
	s.version++
}

// accessPoints warms points, but only those on the pulse's record of recalls.
type accessPoints struct{ editField }

func (p accessPoints) Check(s *State) error {
	for _, point := range p.edit.Points() {
		if !slices.ContainsFunc(s.pulse.Recalls, func(r Recall) bool { return r.Content == point.Content }) {
			return errors.New("a memory was used that no recall records (INV-MEM2)")
		}
	}
	return p.edit.Check()
}

type depositPacket affect.Packet

func (depositPacket) Check(*State) error { return nil }

func (p depositPacket) Apply(s *State) {
	s.packets.Add(affect.Packet(p))
	s.version++
}

var errTrailAwake = errors.New("only sleep changes a pheromone trail (INV-MEM3)")

// logMentions adds to the trails' logs, and leaves their strength alone.
type logMentions []pheromone.Trail

func (p logMentions) Check(s *State) error {
	for _, trail := range p {
		if old := s.trails.Get(trail.Concept); trail.Strength != old.Strength || trail.Laid != old.Laid {
			return errTrailAwake
		}
	}
	return nil
}

func (p logMentions) Apply(s *State) { layTrails(p).Apply(s) }

// layTrails reinforces and prunes.
type layTrails []pheromone.Trail

func (layTrails) Check(s *State) error {
	if s.clock.Mode != asleep {
		return errTrailAwake
	}
	return nil
}

func (p layTrails) Apply(s *State) {
	s.trails.Put(p)
	s.version++
}
