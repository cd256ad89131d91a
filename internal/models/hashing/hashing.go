// Package hashing embeds text without a model. Texts that share words lie close
// together; it knows nothing of meaning. Its vectors have the same bits on every
// machine, which makes it the embedder for tests.
package hashing

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

const (
	// A word lands in several places, so that one collision does not make two
	// words the same.
	placesPerWord = 4
	contentWeight = 4
	commonWeight  = 1
	usualDim      = 384 // so many sums fit on the stack
)

// common words count for less, or every English sentence would resemble every other.
var common = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`a about am an and are as at be been but by d did do does for
		from had has have he her him his how i if in is it its ll m me my of on or our re s she so t that
		the their them they this to us ve was we were what when where which who will with you your`) {
		set[word] = true
	}
	return set
}()

// Embed returns text's unit vector of dim numbers.
func Embed(text string, dim int) []float32 {
	sums := slices.Grow(make([]int64, 0, usualDim), dim)[:dim] // integers, so no order of summing can change a bit
	for _, word := range words(text) {
		weight := int64(contentWeight)
		if common[word] {
			weight = commonWeight
		}
		state := fnv(word)
		for range placesPerWord {
			state = mix(state)
			sums[(state>>1)%uint64(dim)] += weight * (int64(state&1)*2 - 1)
		}
	}
	var squares float64
	for _, sum := range sums {
		if sum != 0 { // a short text leaves most at zero
			squares += float64(float64(sum) * float64(sum)) // the conversion forbids a fused add
		}
	}
	vector := make([]float32, dim)
	if squares == 0 { // no words, or words that cancel
		vector[mix(fnv(text))%uint64(dim)] = 1
		return vector
	}
	length := math.Sqrt(squares)
	for i, sum := range sums {
		if sum != 0 {
			vector[i] = float32(float64(sum) / length)
		}
	}
	return vector
}

// words splits at whatever is not a letter or digit. Ideographs and symbols are
// written without spaces, so each is a word.
func words(text string) []string {
	text = strings.ToLower(text)
	out := make([]string, 0, 1+len(text)/4)
	start := -1
	for i, r := range text {
		alone := r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.So)
		if !alone && (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) {
			if start < 0 {
				start = i
			}
			continue
		}
		if start >= 0 {
			out, start = append(out, text[start:i]), -1
		}
		if alone {
			out = append(out, string(r))
		}
	}
	if start >= 0 {
		out = append(out, text[start:])
	}
	return out
}

// fnv is FNV-1a; hash/fnv would allocate for each word.
func fnv(s string) uint64 {
	h := uint64(0xcbf29ce484222325)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 0x100000001b3
	}
	return h
}

// mix is one step of SplitMix64.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
