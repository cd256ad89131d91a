package manifold

import (
	"errors"
	"math"
	"slices"

	"github.com/orrery/orrery/actor/inner"
	"github.com/orrery/orrery/actor/mechanism"
	"github.com/orrery/orrery/actor/num"
	"github.com/orrery/orrery/actor/pulse"
	"github.com/orrery/orrery/actor/sentinel"
)

// Recall is a belief or memory that came to mind on a pulse.
type Recall struct {
	Via     string // what brought it up
	Field   string // BeliefField or MemoryField
	Point   uint32 // its number in that field
	Content uint64

	Score, Distance, Mass, Temperature float64
}

// The names of the fields.
const (
	BeliefField = "belief"
	MemoryField = "memory"
)

// What can bring a point up.
const (
	ViaGravity   = "gravity"
	ViaAffect    = "affect"
	ViaKeyphrase = "keyphrase"
	ViaNexus     = "nexus"
)

// Field names the field that a point is in.
func (p *Point) Field() string {
	if p.Kind == Memory {
		return MemoryField
	}
	return BeliefField
}

// Recalls returns what came to mind in this tick, for reading.
func Recalls(s *mechanism.State) []Recall {
	if !pulse.InThisTick(s) {
		return nil
	}
	return Slot.State(s).Recalls
}

// PointOf returns the point that was recalled, for reading.
func PointOf(s *mechanism.State, r *Recall) *Point {
	if r.Field == MemoryField {
		return &Memories.Of(s).points[r.Point]
	}
	return &Beliefs.Of(s).points[r.Point]
}

// Recall describes a pull, as it is seen from a place.
func (p Pull) Recall(s *mechanism.State, via string, from num.Vec) Recall {
	return Recall{via, p.Point.Field(), p.ID, p.Point.Content, p.Score, Distance(s, num.Widen(p.Point.Position), from), p.Point.Mass(), p.Point.Temperature(pulse.Count(s))}
}

// Distance is how far apart two places are, now that the space has grown.
func Distance(s *mechanism.State, a, b num.Vec) float64 {
	offset := a.Minus(b)
	return math.Sqrt(offset.Dot(offset)) * SpaceOf(s).Expansion(Slot.Params(s))
}

// RecallMemory adds the memory of a text to the pulse's recalls, and reports whether there is one.
func RecallMemory(s *mechanism.State, via string, content uint64, score float64) bool {
	memories := Memories.Of(s)
	id, ok := memories.Find(content)
	if ok {
		own := Slot.Edit(s)
		own.Recalls = append(slices.Clip(own.Recalls), Pull{&memories.points[id], id, score}.Recall(s, via, own.Position))
	}
	return ok
}

// Holds reports whether some recalls include a text.
func Holds(recalls []Recall, content uint64) bool {
	return slices.ContainsFunc(recalls, func(r Recall) bool { return r.Content == content })
}

// Surface adds the strongest of some pulls to a list, as many of each field as the
// parameters allow. It passes over the points that admit refuses; admit may be nil.
func Surface(list []Recall, s *mechanism.State, via string, from num.Vec, pulls []Pull, admit func(*Point) bool) []Recall {
	p := Slot.Params(s)
	memories, beliefs := p.Memories, p.Beliefs
	list = slices.Grow(slices.Clip(list), int(memories+beliefs))
	for _, pull := range Favoured.Ask(s, pulls) {
		left := &beliefs
		if pull.Point.Kind == Memory {
			left = &memories
		}
		if *left > 0 && (admit == nil || admit(pull.Point)) {
			*left--
			list = append(list, pull.Recall(s, via, from))
		}
	}
	return list
}

// attend moves attention one step, and lets what pulls hardest there surface.
func attend(d *mechanism.Draft) {
	s := &d.State
	pulse.MoveTo(s, pulse.Surfaced)
	own, p, space := Slot.Edit(s), Slot.Params(s), SpaceOf(s)

	springs := make([]Spring, 0, 4)
	if s.Clock.Mode == mechanism.Active && pulse.Slot.State(s).Input.Content != 0 {
		// An unfocused actor is slow to follow the conversation.
		springs = append(springs, Spring{To: own.Target, Stiffness: p.StimulusPull * (0.4 + inner.Of(s)[inner.Focus])})
	}
	if p.Enabled {
		springs = append(springs,
			Spring{To: own.Identity, Stiffness: num.Mul(p.IdentityPull, sentinel.Slot.State(s).Omega)},
			Gravity(p, own.Position, space.Strongest(p, own.Position)))
	}
	own.Step(p, Springs.Ask(s, springs)...)

	if p.Enabled {
		pulls := space.Strongest(p, own.Position)
		// A stride that shares no factor with the number of anchors visits them all.
		own.Readings.Read(p, space, pulls, own.Identity, Anchor(p, int(pulse.Count(s)*37%Anchors)))
		own.Recalls = Surface(own.Recalls, s, ViaGravity, own.Position, pulls, nil)
	} else {
		own.Readings = Readings{Temperature: 1}
	}
	Attended.Fire(d)
}

// noteRecall warms the points that surfaced, and lets the state in which those memories
// formed echo. Only a pulse with new input counts, or an actor left alone would rehearse
// its last thought into permanence.
func noteRecall(d *mechanism.Draft) {
	s := &d.State
	pulse.MoveTo(s, pulse.Thinking)
	if !pulse.Slot.State(s).Fresh {
		return
	}
	recalls := Slot.State(s).Recalls
	Access(d, recalls)
	reinstate(s, recalls)
	echo(s, recalls)
}

// reinstate draws attention back to the best memory that was recalled on purpose. Those that
// surface by themselves already pull through gravity.
func reinstate(s *mechanism.State, recalls []Recall) {
	first := slices.IndexFunc(recalls, func(r Recall) bool { return r.Field == MemoryField && r.Via == ViaNexus })
	if p := Slot.Params(s); first >= 0 && p.Enabled && p.Reinstate > 0 {
		Slot.Edit(s).Reinstate(p, num.Widen(PointOf(s, &recalls[first]).Position))
	}
}

// Access counts an access of each recalled point, which warms it. The points must be among the pulse's recalls.
func Access(d *mechanism.Draft, recalls []Recall) {
	s := &d.State
	now := pulse.Count(s)
	beliefs, memories := Beliefs.Of(s).Edit(now), Memories.Of(s).Edit(now)
	for i := range recalls {
		point := *PointOf(s, &recalls[i])
		point.Accesses++
		point.Warm(now)
		if recalls[i].Field == MemoryField {
			memories.Replace(recalls[i].Point, point)
		} else {
			beliefs.Replace(recalls[i].Point, point)
		}
	}
	d.Patch(accessPatch{Patch{beliefs}})
	d.Patch(accessPatch{Patch{memories}})
}

// accessPatch changes only points that are on the pulse's record of recalls.
type accessPatch struct{ Patch }

func (p accessPatch) Check(s *mechanism.State) error {
	for _, point := range p.Edit.Points() {
		if !Holds(Slot.State(s).Recalls, point.Content) {
			return errors.New("a memory was used that no recall records (INV-MEM2)")
		}
	}
	return p.Patch.Check(s)
}
