package host

import (
	"github.com/orrery/orrery/actor/beliefs"
	"github.com/orrery/orrery/actor/manifold"
)

// outweighs is how many times as heavy a premise must be to become the identity. Premises
// that are given together differ a little in mass, by the mood in which each was formed.
const outweighs = 1.25

// Identity is Helix's identity preamble, which says who the actor is:
// the scenario's first premise, until that is archived or the heaviest
// premise has outweighed it. The handle is that of the text, or zero if the actor does not hold it in memory.
func (l *Lookup) Identity(heaviest uint64, first string) (text string, handle uint64) {
	if heaviest == 0 {
		return first, 0
	}
	if text = l.Item(heaviest).Text; text == first || first == "" {
		return text, heaviest
	}
	var given, rival *manifold.Point
	points := manifold.Beliefs.Of(l.state).Points()
	for i := 0; i < len(points) && (given == nil || rival == nil); i++ {
		switch p := &points[i]; {
		case p.Kind != manifold.Belief || beliefs.Category(p.Category) != beliefs.Premises:
		case p.Content == heaviest:
			rival = p
		case given == nil && l.Item(p.Content).Text == first:
			given = p
		}
	}
	if given == nil || given.Archived || rival != nil && rival.Mass() > outweighs*given.Mass() {
		return text, heaviest
	}
	return first, given.Content
}
