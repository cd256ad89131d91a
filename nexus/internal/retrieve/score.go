package retrieve

import (
	"cmp"
	"math"
	"slices"

	"github.com/orrery/orrery/kernels/exact"
)

// What each signal adds to a score in which all the question's words are worth
// about 1, and so is a cosine of 1. They are round numbers, chosen on the tuning sets that the manual names.
const (
	commonWordDamping = 2   // keeps a question of common words from scoring as one of rare words
	unknownShare      = 0.5 // of a word that no turn has, as missed: the question is then in other words than its answer
	askedShare        = 0.8 // of a word, where the turn before asked with it: this turn is the answer
	askedSimilarity   = 0.2
	priorSimilarity   = 0.1  // where the turn before did not ask
	replySimilarity   = 0.2  // a reply often names what the turn left unsaid
	askingPenalty     = 0.05 // a turn that asks is like the question, and seldom answers it
	episodeShare      = 0.2  // of the best score in the same conversation
	speakerBonus      = 0.3
	periodBonus       = 0.5
	datedBonus        = 0.2 // for a turn that names a time, when the question asks for one
	ownBonus          = 0.1
	lengthBonus       = 0.05 // for each e-fold of content words

	// News is told up to about a week after it happened.
	tellingDays  = 8
	tellingShare = 0.6
)

// shares says how much a word counts in the turn two before, one before, the turn itself, and those after.
var shares = [5]float32{0.4, 0.4, 1, 0.4, 0.2}

// circumstance scores who spoke and when.
func (s *search) circumstance(t *turn) (score float32) {
	if slices.Contains(s.named, t.speaker) {
		score = speakerBonus
	}
	if s.From.IsZero() {
		return score
	}
	from, until := s.From.Unix(), s.Until.Unix()
	told, toldUntil := int64(t.fromDay)*86400, int64(t.untilDay)*86400
	switch {
	case from <= t.at && t.at < until,
		told < until && from < toldUntil && toldUntil-told <= max(until-from, tellingDays*86400):
		score += periodBonus
	case from <= t.at && t.at < until+tellingDays*86400:
		score += periodBonus * tellingShare
	}
	return score
}

// bestCircumstance is the most that circumstance can give.
func (s *search) bestCircumstance() (score float32) {
	if len(s.named) > 0 {
		score = speakerBonus
	}
	if !s.From.IsZero() {
		score += periodBonus
	}
	return score
}

// match returns a turn's lexical score and its coverage. Each word counts once,
// where it counts most in the window.
func (s *search) match(window [5]int32, weights map[int32][]float32) (score, coverage float32) {
	shares := shares
	if window[1] >= 0 && s.turns[window[1]].asks {
		shares[1] = askedShare
	}
	var rows [5][]float32
	for k, i := range window {
		if i >= 0 && s.lexical[i] > 0 {
			rows[k] = s.weightsOf(i, weights)
		}
	}
	for w, word := range s.words {
		var most, share float32
		for k, row := range rows {
			if row != nil && row[w] > 0 {
				most, share = max(most, shares[k]*row[w]), max(share, shares[k])
			}
		}
		score += float32(word.idf * most)
		coverage += float32(word.idf * share)
	}
	if coverage == 0 {
		return 0, 0
	}
	// Beside a vector, a few shared words say little, and all of them much.
	if score /= s.reach; s.probe != nil {
		score = float32(score * float32(math.Sqrt(float64(score))))
	}
	return score, coverage / s.asked
}

func (s *search) weightsOf(i int32, cache map[int32][]float32) []float32 {
	row, ok := cache[i]
	if !ok {
		row = make([]float32, len(s.words))
		for w, word := range s.words {
			at, found := slices.BinarySearchFunc(word.postings, i, func(p posting, i int32) int { return cmp.Compare(p.turn(), i) })
			if found {
				row[w] = s.weight(word.postings[at])
			}
		}
		cache[i] = row
	}
	return row
}

func lengthScore(length uint16) float32 {
	if int(length) < len(shortLengthScores) {
		return shortLengthScores[length]
	}
	return float32(lengthBonus * exact.Log(1+float64(length)))
}

var shortLengthScores = func() (scores [64]float32) {
	for length := range scores {
		scores[length] = float32(lengthBonus * exact.Log(1+float64(length)))
	}
	return scores
}()

// halfway is the square of the sum that is reported as a Score of 0.5.
const halfway = 1.75

// Below this cosine, a turn that shares no word or period with the question is unrelated to it.
const relatedSimilarity = 0.15

func (s *search) rank(list []int32) []Hit {
	type candidate struct {
		turn            int32
		score, coverage float32
	}
	windows, near := make([][5]int32, len(list)), make([]int32, 0, 3*len(list))
	for k, i := range list {
		windows[k] = s.window(i)
		for _, j := range windows[k][1:4] {
			if j >= 0 && !slices.Contains(near[max(0, len(near)-3):], j) {
				near = append(near, j)
			}
		}
	}
	s.measure(near)
	candidates := make([]candidate, 0, len(list))
	weights, episodes := make(map[int32][]float32, len(list)/4), map[int32]float32{}
	for k, i := range list {
		t, window := &s.turns[i], windows[k]
		score, coverage := s.match(window, weights)
		circumstance := s.circumstance(t)
		onlyNames := len(s.named) > 0 && len(s.Terms) == 1 && circumstance > 0
		if coverage == 0 && s.similarity(i) < relatedSimilarity && circumstance < periodBonus && !onlyNames {
			continue
		}
		score += s.similarity(i)
		episodes[t.episode] = max(episodes[t.episode], score)
		if window[1] >= 0 && s.turns[window[1]].asks {
			score += float32(askedSimilarity * s.similarity(window[1]))
		} else {
			score += float32(priorSimilarity * s.similarity(window[1]))
		}
		if t.asks {
			score -= askingPenalty
		}
		if s.AsksWhen && t.dated {
			score += datedBonus
		}
		score += circumstance + float32(replySimilarity*s.similarity(window[3])) + float32(ownBonus*float32(t.own))/255 +
			lengthScore(s.gists[i].length)
		candidates = append(candidates, candidate{i, score, coverage})
	}
	best := newSelection(s.Limit)
	for k, c := range candidates {
		best.offer(int32(k), c.score+float32(episodeShare*episodes[s.turns[c.turn].episode]))
	}
	hits := make([]Hit, 0, s.Limit)
	for _, b := range best.sorted() {
		// Squared, so that what every turn gets for nothing stays near zero.
		c, square := candidates[b.id()], float64(max(b.score(), 0)*max(b.score(), 0))
		hits = append(hits, Hit{s.turns[c.turn].ref, square / (square + halfway), float64(c.coverage), float64(s.similarity(c.turn))})
	}
	return hits
}
