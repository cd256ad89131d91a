package retrieve

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/orrery/orrery/kernels"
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
	After  int64 // only turns with a greater Ref are ranked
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

// A search narrows twice. A rough score for every turn picks the hopefuls, their
// own words and vectors pick a shortlist, and that with its neighbours gets the full score.
type search struct {
	*Index
	Query
	start, end int32 // the first turn that it may rank, and past the last that it may see
	barred     uint8 // kinds
	task       int32
	count      int // of the eligible
	meanLength float32

	probe *kernels.Probe // nil without vectors
	words []queryTerm
	reach float32 // the lexical score of a turn that has every known word, and more for the others
	asked float32 // that of a turn with every word, were all known
	named []int32 // speakers
	err   error   // of fetching vectors
}

type queryTerm struct {
	postings []posting
	idf      float32
}

// Search returns the best turns, best first; ties go to the earlier turn.
func (x *Index) Search(q Query) ([]Hit, error) {
	s := search{Index: x, Query: q}
	if s.admit(); s.count == 0 || q.Limit < 1 {
		return nil, nil
	}
	if err := s.aim(); err != nil {
		return nil, err
	}
	s.weighWords()
	hits := s.rank(s.shortlist(max(128, 2*q.Limit)))
	return hits, s.err
}

// admit settles which turns the query may see. All statistics are taken over
// these alone, so that no other turn can move a rank.
func (s *search) admit() {
	s.task, s.barred, s.end = s.tasks[s.Task], removedTurn, int32(len(s.turns))
	if s.Said {
		s.barred |= traceTurn
	}
	if s.Traces {
		s.barred |= saidTurn
	}
	length := 0
	for _, kind := range [...]uint8{saidTurn, traceTurn} {
		if kind&s.barred == 0 {
			open, own := s.tallies[class{0, kind}], s.tallies[class{s.task, kind | taskTurn}]
			s.count, length = s.count+open.turns+own.turns, length+open.length+own.length
		}
	}
	for ; s.AsOf != 0 && s.end > 0 && s.turns[s.end-1].seq > s.AsOf; s.end-- {
		if s.eligible(s.end - 1) {
			s.count, length = s.count-1, length-int(s.gists[s.end-1].length)
		}
	}
	start, _ := s.find(s.After + 1)
	s.start = min(int32(start), s.end)
	s.meanLength = max(1, float32(length)/float32(max(1, s.count)))
}

func (s *search) eligible(i int32) bool {
	kinds := s.gists[i].kinds
	return i < s.end && kinds&s.barred == 0 && (kinds&taskTurn == 0 || s.turns[i].task == s.task)
}

func (s *search) aim() (err error) {
	if s.cosines = sized(s.cosines, s.end); s.vectors == nil || s.Vector == nil {
		clear(s.cosines)
	} else if s.probe, err = s.vectors.Probe(s.Vector); err != nil {
		return fmt.Errorf("comparing vectors: %w", err)
	}
	return nil
}

func sized(scores []float32, n int32) []float32 { return slices.Grow(scores[:0], int(n))[:n] }

// measure makes the similarity of some turns known.
func (s *search) measure(turns []int32) {
	if s.probe != nil {
		rest, err := s.measureRestored(turns)
		s.err = cmp.Or(s.err, err)
		s.probe.Measure(s.cosines, rest)
	}
}

// similarity is for a turn that has been measured, or for -1.
func (s *search) similarity(i int32) float32 {
	if i < 0 {
		return 0
	}
	return s.cosines[i]
}

// weighWords sets aside the speakers' names and sums BM25 for the other words.
func (s *search) weighWords() {
	s.lexical = sized(s.lexical, int32(len(s.turns)))
	clear(s.lexical)
	var topic []string
	for _, term := range s.Terms {
		if speakers := s.meant(term); len(speakers) == 0 {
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
			if s.eligible(p.turn()) {
				holders++
			}
		}
		idf := float32(exact.Log(1 + (float64(s.count-holders)+0.5)/(float64(holders)+0.5)))
		s.asked += idf
		if holders == 0 {
			s.reach += float32(unknownShare * idf)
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
	for i := s.debuts[ids[0]]; i < s.end; i++ {
		if s.eligible(i) && slices.Contains(ids, s.turns[i].speaker) {
			return ids
		}
	}
	return nil
}

func (s *search) weight(p posting) float32 {
	relative := float32(s.gists[p.turn()].length) / s.meanLength
	return p.count() * (saturation + 1) / (p.count() + float32(saturation*(1-lengthNorm+float32(lengthNorm*relative))))
}

// Speaks reports whether a term is the name of a speaker whom a query may see.
func (x *Index) Speaks(q Query, term string) bool {
	if len(x.names[term]) == 0 {
		return false
	}
	s := search{Index: x, Query: q}
	s.admit()
	return s.speaking(term) != nil
}
