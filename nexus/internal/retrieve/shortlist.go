package retrieve

import "slices"

// shortlist returns the n best turns by their own words and vectors, and two
// neighbours on either side of each, in order of position.
func (s *search) shortlist(n int) []int32 {
	best := newSelection(n)
	if hopefuls, all := s.hopefuls(n); all {
		s.sift(best)
	} else {
		s.measure(hopefuls)
		for _, i := range hopefuls {
			best.offer(i, s.plainScore(i)+s.circumstance(&s.turns[i]))
		}
	}
	list := make([]int32, 0, 5*min(n, s.count))
	for _, b := range best.unordered() {
		for _, i := range s.window(b.id()) {
			if i >= s.start {
				list = append(list, i)
			}
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// A shortlist of n is picked from n·hopefulsEach hopefuls, and one more for each turnsPerHopeful turns.
// A search of what came after a turn looks for a close match, and one question may need twenty, so it takes fewer.
const hopefulsEach, turnsPerHopeful, laterTurnsPerHopeful = 4, 128, 1024

// hopefuls lists in order of position the turns that may reach a shortlist of n, or
// reports that there is nothing to measure and so all may. Among many turns it
// goes by estimates of their cosines, and can miss one.
func (s *search) hopefuls(n int) (list []int32, all bool) {
	wanted := n*s.breadth + s.count/turnsPerHopeful
	if s.After != 0 {
		wanted = n*s.breadth + s.count/laterTurnsPerHopeful
	}
	switch {
	case min(s.count, int(s.end-s.start)) <= wanted:
		return s.everyTurn(), false
	case s.probe == nil:
		return nil, true
	}
	s.probe.Estimate(s.cosines)
	best := newSelection(wanted)
	s.sift(best)
	list = make([]int32, 0, wanted)
	for _, b := range best.unordered() {
		list = append(list, b.id())
	}
	slices.Sort(list)
	return list, false
}

func (s *search) everyTurn() []int32 {
	if s.Traces {
		return slices.DeleteFunc(slices.Clone(s.traces), func(i int32) bool { return !s.eligible(i) })
	}
	list := make([]int32, 0, min(s.count, int(s.end-s.start)))
	for i := s.start; i < s.end; i++ {
		if s.eligible(i) {
			list = append(list, i)
		}
	}
	return list
}

// plainScore is what a turn's own words and vector give it.
func (s *search) plainScore(i int32) float32 { return s.cosines[i] + float32(s.lexical[i]*(1/s.reach)) }

// sift offers every eligible turn, with its cosine as it stands. Most are too low to be looked up.
func (s *search) sift(best *selection) {
	most := s.bestCircumstance()
	for i := s.nextAbove(s.start, most, best.floor); i < s.end; i = s.nextAbove(i+1, most, best.floor) {
		switch {
		case !s.eligible(i):
		case most > 0:
			best.offer(i, s.plainScore(i)+s.circumstance(&s.turns[i]))
		default:
			best.offer(i, s.plainScore(i))
		}
	}
}

// nextAbove finds the first turn from one on whose plainScore, with a bonus, beats floor.
func (s *search) nextAbove(from int32, bonus, floor float32) int32 {
	cosines, share := s.cosines[from:], 1/s.reach
	lexical := s.lexical[from:][:len(cosines)]
	for i, cosine := range cosines {
		if cosine+float32(lexical[i]*share)+bonus > floor {
			return from + int32(i)
		}
	}
	return s.end
}
