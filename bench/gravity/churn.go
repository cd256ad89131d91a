package gravity

import (
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/kernels/exact"
)

// churn is a script of changes to the index. New positions and weights are those
// of random points, so they follow the data, and most weights change their tier.
type churn struct {
	points *kernels.Points
	steps  []churnStep
	done   int
}

type churnStep struct {
	position []float32
	weight   float32
	changes  [10]struct {
		id     int
		weight float32
	}
}

// plan writes a script too short to change the index's size by much.
func (c *churn) plan(points *kernels.Points, seed uint64) {
	stream, draws := exact.NewStream(seed, "churn"), uint64(0)
	anyID := func() int {
		draws++
		return int(stream.Uint64(draws) % uint64(points.Len()))
	}
	*c = churn{points: points, steps: make([]churnStep, min(max(points.Len()/16, 1), 2048))}
	for i := range c.steps {
		s := &c.steps[i]
		s.position = make([]float32, points.Dims())
		for j := range s.changes {
			s.changes[j].id = anyID()
			s.changes[j].weight, _ = points.At(anyID(), s.position)
		}
		s.weight, _ = points.At(anyID(), s.position)
	}
}

func (c *churn) step(index *kernels.Index) error {
	s := &c.steps[c.done]
	err := index.Insert(c.points.Len()+c.done, s.position, s.weight)
	for i := 0; i < len(s.changes) && err == nil; i++ {
		err = index.SetWeight(s.changes[i].id, s.changes[i].weight)
	}
	c.done++
	return err
}

// undo gives the index the scan's points again.
func (c *churn) undo(index *kernels.Index) (err error) {
	var position [kernels.MaxDims]float32
	for ; c.done > 0 && err == nil; c.done-- {
		s := &c.steps[c.done-1]
		err = index.Remove(c.points.Len() + c.done - 1)
		for i := 0; i < len(s.changes) && err == nil; i++ {
			weight, _ := c.points.At(s.changes[i].id, position[:])
			err = index.SetWeight(s.changes[i].id, weight)
		}
	}
	return err
}
