package actor

import (
	"iter"

	"github.com/orrery/orrery/actor/internal/manifold"
)

// Point is a belief or memory in the manifold.
type Point struct {
	Field    string // "belief" or "memory"
	Number   uint32 // in its field
	Layer    int    // 2 for a belief of the inner tier or the centroid of a subject's, else 1
	Content  uint64
	Tick     uint64 // when it was formed
	Position [8]float32
	Weight   float32 // zero once archived
	Mass     float64
	Accesses uint32

	// The state in which it was formed.
	Omega, Strain, Entropy, Divergence float32
	Severity, FiringMode               string
}

// Points yields the beliefs and then the memories.
func (s *State) Points() iter.Seq[Point] {
	return func(yield func(Point) bool) {
		for _, field := range []*manifold.Field{s.space.Beliefs, s.space.Memories} {
			for i := range field.Points() {
				if !yield(describe(uint32(i), &field.Points()[i])) {
					return
				}
			}
		}
	}
}

// MemoryPoints is the number of memories in the manifold, archived ones included.
func (s *State) MemoryPoints() int { return len(s.space.Memories.Points()) }

// MemoryPoint returns one of them by its number.
func (s *State) MemoryPoint(number int) Point {
	return describe(uint32(number), &s.space.Memories.Points()[number])
}

func describe(number uint32, p *manifold.Point) Point {
	e := &p.Encoded
	point := Point{
		Field: beliefField, Number: number, Layer: 1, Content: p.Content, Tick: p.Tick,
		Position: p.Position, Weight: p.Weight, Mass: p.Mass(), Accesses: p.Accesses,
		Omega: e.Omega, Strain: e.Strain, Entropy: e.Entropy, Divergence: e.Divergence,
		Severity: e.Severity.String(), FiringMode: e.Firing.String(),
	}
	if Category(p.Category).Inner() {
		point.Layer = 2
	}
	switch p.Kind {
	case manifold.Memory:
		point.Field = memoryField
	case manifold.Centroid:
		point.Layer = 2
	}
	return point
}

// Anchor is one of the 512 fixed places at which the gravity field is sampled.
type Anchor struct {
	Position  [8]float32
	Potential float64
}

// Anchors works out the field. It scans every point.
func (s *State) Anchors() ([]Anchor, error) {
	g := &s.params().Gravity
	potentials, err := s.space.Potential(g)
	anchors := make([]Anchor, len(potentials))
	for n, potential := range potentials {
		anchors[n] = Anchor{manifold.Anchor(g, n).Narrow(), potential}
	}
	return anchors, err
}
