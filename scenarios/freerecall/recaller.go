package freerecall

import (
	"math"
	"slices"

	"github.com/orrery/orrery/actor/manifold"
	"github.com/orrery/orrery/actor/num"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/kernels/exact"
	"github.com/orrery/orrery/kernels/formula"
	"github.com/orrery/orrery/kernels/lanes"
)

// functions have the bits of exact.Log and exact.Exp, and work on many numbers at once.
type functions struct{ log, exp func([]float64) }

func compileFunctions(backend kernels.Backend) (f functions, err error) {
	if f.log, err = lanes.Elementwise(formula.Log, backend); err == nil {
		f.exp, err = lanes.Elementwise(formula.Exp, backend)
	}
	return f, err
}

// recaller is an actor part way through one list. It is not safe for concurrent use.
type recaller struct {
	Model
	functions
	warmth, primacy []float64 // the logarithms of their factors, by age and by place
	sharpness       []float64 // by the number of words recalled

	words     Points
	attention []manifold.Attention
	memories  []num.Vec // word by word
	left      []int     // the places of the words not yet said

	// A choice has an entry in these for each word that was left. All of a list's are weighed together.
	weights, biases []float64
	chosen          []int
}

func (m *Model) recaller(f functions, longest int) *recaller {
	r := &recaller{Model: *m, functions: f}
	for age := range uint64(2 * longest) {
		r.warmth = append(r.warmth, num.Mul(m.Recall.Recency, exact.Log(manifold.MemoryWeight(age))))
	}
	for boost := m.Recall.Primacy; len(r.primacy) < longest; boost *= m.Recall.PrimacyKept {
		r.primacy = append(r.primacy, boost)
	}
	r.sharpness = append(r.sharpness, m.Recall.Sharpness*m.Recall.First)
	for n := 1; n < longest; n++ {
		r.sharpness = append(r.sharpness, m.Recall.Sharpness/exact.Pow(float64(n), m.Recall.Tiring))
	}
	return r
}

// study starts a new actor, and has it hear a list. Positions leave out gravity.scale, which face puts back.
func (r *recaller) study(words Points) {
	r.words, r.memories, r.left = words, r.memories[:0], r.left[:0]
	r.attention = append(r.attention[:0], make([]manifold.Attention, len(words[0]))...)
	for place, word := range words {
		for b := range word {
			r.memories = append(r.memories, r.Gravity.InContext(word[b], r.attention[b].Position))
		}
		r.left = append(r.left, place)
		r.hear(place)
	}
}

func (r *recaller) hear(place int) {
	for b := range r.attention {
		r.attention[b].Step(&r.Gravity, manifold.Spring{To: r.words[place][b], Stiffness: r.Gravity.StimulusPull})
	}
}

// say recalls one of the words that are left.
func (r *recaller) say(index int) {
	place := r.left[index]
	r.left = slices.Delete(r.left, index, index+1)
	r.hear(place)
	for b := range r.attention {
		r.attention[b].Reinstate(&r.Gravity, r.memories[place*len(r.attention)+b])
	}
}

// face adds the choice among the words that are left. Until they are weighed, its weights are softened squared distances.
func (r *recaller) face() {
	blocks, area, pulses := len(r.attention), r.Gravity.Scale*r.Gravity.Scale, 2*len(r.words)-len(r.left)
	weights, biases := r.weights, r.biases
	for _, place := range r.left {
		squares, memory := 0.0, r.memories[place*blocks:][:blocks]
		for b := range memory {
			squares += squaredDistance(&memory[b], &r.attention[b].Position)
		}
		weights = append(weights, r.Gravity.Softening+num.Mul(area, squares))
		biases = append(biases, r.warmth[pulses-place-1]+r.primacy[place])
	}
	r.weights, r.biases = weights, biases
}

// squaredDistance sums in pairs, so that no addition waits long for another.
func squaredDistance(a, b *num.Vec) float64 {
	pair := func(d int) float64 {
		x, y := a[d]-b[d], a[d+1]-b[d+1]
		return num.Mul(x, x) + num.Mul(y, y)
	}
	return (pair(0) + pair(2)) + (pair(4) + pair(6))
}

// weigh makes each weight proportional to its word's chance. The first choice was among so many words, and each later one among one fewer.
func (r *recaller) weigh(words int) {
	r.log(r.weights)
	for from := 0; from < len(r.weights); from, words = from+words, words-1 {
		choice, biases, most := r.weights[from:][:words], r.biases[from:][:words], math.Inf(-1)
		sharp := r.sharpness[len(r.words)-words]
		for i := range choice {
			if choice[i] = biases[i] - num.Mul(sharp, choice[i]); choice[i] > most {
				most = choice[i]
			}
		}
		for i := range choice {
			if choice[i] -= most; choice[i] < -600 {
				choice[i] = -600 // so that no word is impossible
			}
		}
	}
	r.exp(r.weights)
}

func sum(x []float64) (total float64) {
	for _, each := range x {
		total += each
	}
	return total
}

// score appends the chance of each recall, given those before it. An unscored one gets NaN, and moves nothing.
func (r *recaller) score(dst []float64, words Points, recalls []int) []float64 {
	r.study(words)
	r.weights, r.biases, r.chosen = r.weights[:0], r.biases[:0], r.chosen[:0]
	for _, place := range recalls {
		if place != Unscored {
			r.face()
			r.chosen = append(r.chosen, slices.Index(r.left, place))
			r.say(r.chosen[len(r.chosen)-1])
		}
	}
	r.weigh(len(words))
	rest, n := r.weights, 0
	for _, place := range recalls {
		if place == Unscored {
			dst = append(dst, math.NaN())
			continue
		}
		choice := rest[:len(words)-n]
		dst, rest, n = append(dst, choice[r.chosen[n]]/sum(choice)), rest[len(choice):], n+1
	}
	return dst
}

// recallFreely has the actor recall a list until its stopping rule ends that.
func (r *recaller) recallFreely(words Points, stop stopping, draws exact.Stream) (recalls []int) {
	r.study(words)
	for n := range uint64(len(words)) {
		if draws.Float64(2*n) < stop.chance(len(recalls)) {
			break
		}
		r.weights, r.biases = r.weights[:0], r.biases[:0]
		r.face()
		r.weigh(len(r.left))
		chosen := 0
		for rest := num.Mul(draws.Float64(2*n+1), sum(r.weights)); chosen < len(r.left)-1 && rest >= r.weights[chosen]; chosen++ {
			rest -= r.weights[chosen]
		}
		recalls = append(recalls, r.left[chosen])
		r.say(chosen)
	}
	return recalls
}
