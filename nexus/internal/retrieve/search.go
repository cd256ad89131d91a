package retrieve

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/orrery/orrery/kernels/exact"
)

// Query is a question, taken apart.
type Query struct {
	Terms       []string // each once; the names of speakers among them
	Vector      []float32
	From, Until time.Time // the period that it asks about, if any
	AsksWhen    bool
	AllNames    bool // it is about every speaker that it names, not the first

	Task   string
	AsOf   int64 // only turns recorded by this commit count; zero for all
	Said   bool  // leave out Experiences, and what else was no part of a conversation
	Traces bool  // rank Experiences only
	Limit  int
}

// Hit is a ranked turn.
type Hit struct {
	Ref int64
	// Score lies in [0, 1). It is scaled by what the question could reach, not by
	// its best hit, and so compares across questions.
	Score float64
	// Coverage is the share of the question's words, weighed by rarity, that the
	// turn or its neighbours hold. Similarity is the cosine of the vectors.
	Coverage, Similarity float64
}

// BM25's constants. Turns are short, so length counts for less than is usual.
const (
	saturation = 1.2
	lengthNorm = 0.5
)

// A search runs in two stages: a cheap score for every turn picks a shortlist,
// and the shortlist with its neighbours gets the full one.
type search struct {
	*Index
	Query
	words      []queryTerm
	reach      float32 // the lexical score of a turn that has every known word
	asked      float32 // the same, were the unknown words known
	meanLength float32
	named      []int32 // speakers
}

type queryTerm struct {
	postings []posting
	idf      float32
}

// Search returns the best turns, best first; ties go to the earlier turn.
func (x *Index) Search(q Query) ([]Hit, error) {
	s := search{Index: x, Query: q}
	count := s.admit()
	if count == 0 {
		return nil, nil
	}
	if err := s.compareVectors(); err != nil {
		return nil, err
	}
	s.weighWords(count)
	hits := s.rank(s.shortlist(max(128, 2*q.Limit)))
	return hits[:min(q.Limit, len(hits))], nil
}

// admit marks the turns that the query may see. All statistics are taken over
// these alone, so that no other turn can move a rank.
func (s *search) admit() (count int) {
	task, known := s.tasks[s.Task]
	s.eligible = slices.Grow(s.eligible[:0], len(s.turns))[:len(s.turns)]
	length := 0
	for i := range s.turns {
		t := &s.turns[i]
		s.eligible[i] = !t.removed && (s.AsOf == 0 || t.seq <= s.AsOf) && (t.task == 0 || known && t.task == task) &&
			(t.trace || !s.Traces) && (!t.trace || !s.Said)
		if s.eligible[i] {
			count++
			length += int(t.length)
		}
	}
	s.meanLength = max(1, float32(length)/float32(max(1, count)))
	return count
}

func (s *search) compareVectors() (err error) {
	s.dots = s.dots[:0]
	if s.vectors == nil || s.Vector == nil {
		return nil
	}
	if s.dots, err = s.vectors.Dots(s.dots, s.Vector); err != nil {
		return fmt.Errorf("comparing vectors: %w", err)
	}
	return nil
}

func (s *search) similarity(i int32) float32 {
	if i < 0 || int(i) >= len(s.dots) || !s.eligible[i] {
		return 0
	}
	return s.dots[i]
}

// weighWords sets aside the speakers' names and sums BM25 for the other words.
func (s *search) weighWords(count int) {
	s.lexical = slices.Grow(s.lexical[:0], len(s.turns))[:len(s.turns)]
	clear(s.lexical)
	var topic []string
	for _, term := range s.Terms {
		if speakers := s.speaking(term); len(speakers) == 0 {
			topic = append(topic, term)
		} else if s.AllNames || s.named == nil {
			s.named = append(s.named, speakers...)
		}
	}
	if topic == nil {
		topic = s.Terms
	}
	for _, term := range topic {
		var list []posting
		if id, ok := s.terms[term]; ok {
			list = s.postings[id]
		}
		holders := 0
		for _, p := range list {
			if s.eligible[p.turn()] {
				holders++
			}
		}
		idf := float32(exact.Log(1 + (float64(count-holders)+0.5)/(float64(holders)+0.5)))
		s.asked += idf
		if holders == 0 {
			continue
		}
		s.reach += idf
		s.words = append(s.words, queryTerm{list, idf})
		for _, p := range list {
			s.lexical[p.turn()] += float32(idf * s.weight(p))
		}
	}
	s.reach += commonWordDamping
}

// speaking returns the speakers of that name who have an eligible turn.
func (s *search) speaking(term string) []int32 {
	ids := s.names[term]
	if len(ids) == 0 {
		return nil
	}
	for i := range s.turns {
		if s.eligible[i] && slices.Contains(ids, s.turns[i].speaker) {
			return ids
		}
	}
	return nil
}

func (s *search) weight(p posting) float32 {
	relative := float32(s.turns[p.turn()].length) / s.meanLength
	return p.count() * (saturation + 1) / (p.count() + float32(saturation*(1-lengthNorm+float32(lengthNorm*relative))))
}

type scored struct {
	turn  int32
	score float32
}

func better(a, b scored) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.turn, b.turn))
}

// shortlist returns the n best turns by their own words and vectors, and two
// neighbours on either side of each, in order of position.
func (s *search) shortlist(n int) []int32 {
	best := make([]scored, 0, 2*n)
	cut := func() float32 {
		slices.SortFunc(best, better)
		best = best[:min(n, len(best))]
		return best[len(best)-1].score
	}
	floor := float32(-2)
	for i, ok := range s.eligible {
		if !ok {
			continue
		}
		if score := s.lexical[i]/s.reach + s.similarity(int32(i)) + s.circumstance(&s.turns[i]); score > floor {
			if best = append(best, scored{int32(i), score}); len(best) == cap(best) {
				floor = cut()
			}
		}
	}
	cut()
	var list []int32
	for _, b := range best {
		for _, i := range s.window(b.turn) {
			if i >= 0 {
				list = append(list, i)
			}
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// window returns a turn between its two eligible neighbours on each side, with -1 for none.
func (s *search) window(i int32) [5]int32 {
	w := [5]int32{-1, -1, i, -1, -1}
	for k, j := 1, s.turns[i].previous; k >= 0 && j >= 0; j = s.turns[j].previous {
		if s.eligible[j] {
			w[k] = j
			k--
		}
	}
	for k, j := 3, s.turns[i].next; k < len(w) && j >= 0; j = s.turns[j].next {
		if s.eligible[j] {
			w[k] = j
			k++
		}
	}
	return w
}
