package retrieve

import (
	"cmp"
	"slices"

	"github.com/orrery/orrery/kernels"
)

// fetched holds the vectors that a restored index has needed so far, side by side. In their own
// places among a million, a few thousand would touch every page, and that takes seconds.
type fetched struct {
	*kernels.Directions
	slots map[int32]int32 // by position
}

// fetchEach gets the vectors of some turns, which are in ascending order.
func (x *Index) fetchEach(turns []int32, put func(position int32, vector []float32) error) error {
	var refs []int64
	for _, i := range turns {
		if x.gists[i].kinds&removedTurn == 0 {
			refs = append(refs, x.turns[i].ref)
		}
	}
	if refs == nil {
		return nil
	}
	return x.Fetch(refs, func(ref int64, vector []float32) error {
		if len(vector) == 0 {
			return nil
		}
		i, _ := x.find(ref)
		return put(int32(i), vector)
	})
}

// measureRestored measures those of some turns whose vectors are not in their places, and returns the rest.
func (s *search) measureRestored(turns []int32) (rest []int32, err error) {
	if s.restored == 0 {
		return turns, nil
	}
	var away, missing []int32
	for _, i := range turns {
		if i >= s.restored {
			rest = append(rest, i)
			continue
		}
		if _, known := s.fetched.slots[i]; !known {
			s.fetched.slots[i], missing = int32(len(s.fetched.slots)), append(missing, i)
		}
		away = append(away, i)
	}
	slices.Sort(missing)
	if err := s.fetchEach(missing, func(i int32, vector []float32) error { return s.fetched.Set(int(s.fetched.slots[i]), vector) }); err != nil {
		for _, i := range missing { // they have the last slots
			delete(s.fetched.slots, i)
		}
		return nil, err
	}
	probe, err := s.fetched.Probe(s.Vector)
	if err != nil {
		return nil, err
	}
	slots, cosines := make([]int32, len(away)), make([]float32, len(s.fetched.slots))
	for k, i := range away {
		slots[k] = s.fetched.slots[i]
	}
	probe.Measure(cosines, slots)
	for k, i := range away {
		s.cosines[i] = cosines[slots[k]]
	}
	return rest, nil
}

// FetchAll puts every vector of a restored index in its place.
func (x *Index) FetchAll() (err error) {
	const batch = 4096
	turns := make([]int32, 0, batch)
	for i := range x.restored {
		if turns = append(turns, i); len(turns) == batch || i == x.restored-1 {
			err, turns = cmp.Or(err, x.fetchEach(turns, x.addVector)), turns[:0]
		}
	}
	if err == nil {
		x.restored, x.fetched = 0, fetched{}
	}
	return err
}
