package prose

import (
	"hash/fnv"
	"slices"
	"strings"
)

// Terms is a set of words that carry meaning, as their sorted hashes. It can only be counted and compared.
type Terms []uint64

// TermsOf returns the words of some texts, less English function words.
func TermsOf(texts ...string) Terms {
	terms := make(Terms, 0, 12)
	for _, text := range texts {
		for _, word := range appendWords(make([]string, 0, 32), strings.ToLower(text)) {
			if !stopWord(word) {
				hash := fnv.New64a()
				hash.Write([]byte(word))
				terms = append(terms, hash.Sum64())
			}
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// Shared counts the terms that two sets have in common.
func (t Terms) Shared(other Terms) (n int) {
	for len(t) > 0 && len(other) > 0 {
		switch {
		case t[0] < other[0]:
			t = t[1:]
		case t[0] > other[0]:
			other = other[1:]
		default:
			n, t, other = n+1, t[1:], other[1:]
		}
	}
	return n
}

// Less returns the terms that another set lacks.
func (t Terms) Less(other Terms) Terms {
	return slices.DeleteFunc(slices.Clone(t), func(term uint64) bool {
		_, shared := slices.BinarySearch(other, term)
		return shared
	})
}
