package actor

import (
	"math"
	"slices"

	"github.com/orrery/orrery/actor/internal/inner"
	"github.com/orrery/orrery/actor/internal/manifold"
	"github.com/orrery/orrery/actor/internal/num"
)

// Recall is a belief or memory that came to mind on a pulse.
type Recall struct {
	Via     string // "gravity", "affect", "keyphrase" or "nexus"
	Field   string // "belief" or "memory"
	Point   uint32 // its number in that field
	Content uint64

	Score, Distance, Mass, Temperature float64
}

const (
	beliefField = "belief"
	memoryField = "memory"
)

// Recalls returns what came to mind in this tick.
func (s *State) Recalls() []Recall {
	if !s.Pulsed() {
		return nil
	}
	return slices.Clone(s.pulse.Recalls)
}

// recall adds to the pulse's recalls, which the draft must have made its own.
func (s *State) recall(via string, id uint32, point *manifold.Point, score float64) {
	field := beliefField
	if point.Kind == manifold.Memory {
		field = memoryField
	}
	offset := num.Widen(point.Position).Minus(s.attention.Position)
	distance := math.Sqrt(offset.Dot(offset)) * s.space.Expansion(&s.params().Gravity)
	s.pulse.Recalls = append(s.pulse.Recalls,
		Recall{via, field, id, point.Content, score, distance, point.Mass(), point.Temperature(s.pulse.Count)})
}

// attend moves attention one step, and lets what pulls hardest there surface.
func attend(s *State) {
	s.think()
	s.pulse.Stage = surfaced
	p, a := s.params(), &s.attention
	g := &p.Gravity
	s.pulse.Recalls = slices.Grow(slices.Clip(s.pulse.Recalls), int(g.Memories+g.Beliefs)+1)

	springs := make([]manifold.Spring, 0, 4)
	if s.clock.Mode == active && s.pulse.Input.Content != 0 {
		// An unfocused actor is slow to follow the conversation.
		springs = append(springs, manifold.Spring{To: a.Target, Stiffness: g.StimulusPull * (0.4 + s.inner[inner.Focus])})
	}
	if g.Enabled {
		springs = append(springs,
			manifold.Spring{To: a.Identity, Stiffness: num.Mul(g.IdentityPull, s.sentinel.Omega)},
			manifold.Gravity(g, a.Position, s.space.Strongest(g, a.Position)))
	}
	if p.Affect.Enabled {
		springs = append(springs, manifold.Spring{To: a.Feeling.Source, Stiffness: num.Mul(p.Affect.Steering, a.Feeling.Intensity)})
	}
	a.Step(g, springs...)

	if g.Enabled {
		s.surface()
	} else {
		a.Readings = manifold.Readings{Temperature: 1}
	}
	if p.Affect.Enabled && s.pulse.Fresh {
		key, resonance := s.packets.Dormant(&p.Affect, &a.Feeling)
		id, ok := s.space.Memories.Find(key)
		if ok && !slices.ContainsFunc(s.pulse.Recalls, func(r Recall) bool { return r.Content == key }) {
			s.recall(viaAffect, id, &s.space.Memories.Points()[id], resonance)
		}
	}
}

func (s *State) surface() {
	g, a := &s.params().Gravity, &s.attention
	pulls := s.space.Strongest(g, a.Position)
	// A stride that shares no factor with the number of anchors visits them all.
	anchor := manifold.Anchor(g, int(s.pulse.Count*37%manifold.Anchors))
	a.Readings.Read(g, s.space, pulls, a.Identity, anchor)

	memories, beliefs := g.Memories, g.Beliefs
	for _, pull := range pulls {
		left := &beliefs
		if pull.Point.Kind == manifold.Memory {
			left = &memories
		}
		if *left > 0 {
			*left--
			s.recall(viaGravity, pull.ID, pull.Point, pull.Score)
		}
	}
}

// noteRecall is the governed record that what surfaced was shown: recall itself
// changes nothing. It warms those points, and lets the state in which the
// memories formed echo. Only a pulse with new input counts, or an actor left
// alone would rehearse its last thought into permanence.
func noteRecall(d *draft, _ []byte) error {
	s, p := &d.State, d.State.params()
	s.think()
	s.pulse.Stage = thinking
	if !s.pulse.Fresh {
		return nil
	}
	warm(d, s.pulse.Recalls)
	var count, omega, stress float64
	for i := range s.pulse.Recalls {
		if r := &s.pulse.Recalls[i]; r.Field == memoryField {
			encoded := &s.pointOf(r).Encoded
			count, omega, stress = count+1, omega+float64(encoded.Omega), stress+float64(encoded.Stress)
		}
	}
	if count > 0 && p.Sentinel.Enabled {
		echo := p.Sentinel.Echo
		s.sentinel.Drive(&p.Sentinel, echo*(omega/count-s.sentinel.Omega))
		if excess := stress/count - s.inner.Stress(); excess > 0 {
			s.inner.Nudge(inner.HeardStress, echo*excess)
		}
	}
	return nil
}

// warm counts an access of each recalled point.
func warm(d *draft, recalls []Recall) {
	s := &d.State
	beliefs, memories := s.space.Beliefs.Edit(s.pulse.Count), s.space.Memories.Edit(s.pulse.Count)
	for i := range recalls {
		point := *s.pointOf(&recalls[i])
		point.Accesses++
		if point.Warm(s.pulse.Count); recalls[i].Field == memoryField {
			memories.Replace(recalls[i].Point, point)
		} else {
			beliefs.Replace(recalls[i].Point, point)
		}
	}
	d.Patch(accessPoints{editField{beliefs}})
	d.Patch(accessPoints{editField{memories}})
}
