package manifold

import (
	"errors"
	"fmt"

	"github.com/orrery/orrery/actor/internal/digest"
	"github.com/orrery/orrery/actor/num"
	"github.com/orrery/orrery/kernels"
)

// Field is a collection of points, numbered from 0 in order of forming. It
// changes only by Apply.
type Field struct {
	points []Point
	sum    digest.Running[member]

	// Caches, rebuilt from the points and never hashed.
	index    *kernels.Index
	ids      map[uint64]uint32   // by key
	asserted map[uint64]uint32   // by assertion; may list a belief that has a later one
	due      map[uint64][]uint32 // by pulse; may list a point that has since moved on
}

// NewField returns a field of the given points, which it keeps.
func NewField(points []Point, backend kernels.Backend) (*Field, error) {
	f := &Field{points: points, ids: make(map[uint64]uint32, len(points)), asserted: map[uint64]uint32{}, due: map[uint64][]uint32{}}
	positions, weights := make([]float32, 0, num.Dims*len(points)), make([]float32, len(points))
	for id := range points {
		p := &points[id]
		if err := p.check(); err != nil {
			return nil, err
		}
		f.ids[p.Key], positions, weights[id] = uint32(id), append(positions, p.Position[:]...), p.Weight
		f.list(uint32(id), p, &Point{})
	}
	if len(f.ids) < len(points) {
		return nil, errors.New("two points have one key")
	}
	var err error
	if f.index, err = kernels.BuildIndex(num.Dims, positions, weights, kernels.Options{Backend: backend, Threads: 1}); err != nil {
		return nil, err
	}
	for id := range points {
		if points[id].Archived {
			must(f.index.Remove(id))
		}
	}
	return f, nil
}

// Points returns every point, for reading.
func (f *Field) Points() []Point { return f.points }

// Find returns the id of the point with a key.
func (f *Field) Find(key uint64) (id uint32, ok bool) {
	id, ok = f.ids[key]
	return id, ok
}

// Asserted returns the key of the belief that stands on an assertion, or 0.
func (f *Field) Asserted(assertion uint64) uint64 {
	if id, ok := f.asserted[assertion]; ok && f.points[id].Assertion == assertion {
		return f.points[id].Key
	}
	return 0
}

// Digest summarises the points.
func (f *Field) Digest() digest.Sum {
	return f.sum.Sum(func(yield func(member) bool) {
		for id := range f.points {
			if !yield(member{uint32(id), f.points[id]}) {
				return
			}
		}
	})
}

// Backend names the kernels that search the field.
func (f *Field) Backend() kernels.Backend { return f.index.Backend() }

// reach bounds positions and weights, far inside what the kernels take.
const reach = 1e6

func (p *Point) check() error {
	within := p.Weight >= 0 && p.Weight <= reach
	for _, x := range p.Position {
		within = within && x >= -reach && x <= reach
	}
	if !within {
		return fmt.Errorf("point %d would be at %v with weight %v", p.Key, p.Position, p.Weight)
	}
	return nil
}

// member is a point as it is hashed.
type member struct {
	id    uint32
	point Point
}

// put stores a point that has passed its check.
func (f *Field) put(p *Point) {
	if id, known := f.ids[p.Key]; known {
		f.replace(id, p)
		return
	}
	id := uint32(len(f.points))
	f.ids[p.Key], f.points = id, append(f.points, *p)
	f.note(id, p, &Point{Archived: true})
}

func (f *Field) replace(id uint32, p *Point) {
	old := f.points[id]
	f.sum.Remove(member{id, old})
	f.points[id] = *p
	f.note(id, p, &old)
}

func (f *Field) list(id uint32, p, old *Point) {
	if p.Assertion != 0 {
		f.asserted[p.Assertion] = id
	}
	if p.Due != 0 && p.Due != old.Due {
		f.due[p.Due] = append(f.due[p.Due], id)
	}
}

// note brings the digest and the caches up to date. A new point's old self is one that was archived.
func (f *Field) note(id uint32, p, old *Point) {
	f.sum.Add(member{id, *p})
	f.list(id, p, old)

	indexed := !old.Archived
	if indexed && !p.Archived && p.Position == old.Position {
		must(f.index.SetWeight(int(id), p.Weight))
		return
	}
	if indexed {
		must(f.index.Remove(int(id)))
	}
	if !p.Archived {
		must(f.index.Insert(int(id), p.Position[:], p.Weight))
	}
}

// must is for calls to the kernels whose input has been checked.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
