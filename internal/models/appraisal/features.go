package appraisal

import (
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
)

var wordOrStop = regexp.MustCompile(`[a-z0-9]+|[!?.,;]`)

// negates reports whether a word, in lower case and without its apostrophe, is a negation.
func negates(word string) bool {
	switch word {
	case "no", "not", "never", "nobody", "nothing", "none",
		"dont", "doesnt", "didnt", "isnt", "arent", "wasnt", "werent", "wont", "wouldnt", "cant", "couldnt", "havent", "hasnt", "shouldnt":
		return true
	}
	return false
}

// features hashes a text's distinct words and pairs of words, as
// train/features.py does. A word after a negation in the same clause counts as
// another word: the embedding barely tells "your fault" from "not your fault".
func features(text string) []uint32 {
	var keys []uint32
	previous, negated := ".", false
	for _, word := range wordOrStop.FindAllString(folded(text), -1) {
		marked := word
		if negated = negated && !strings.ContainsAny(word, "!?.,;"); negated {
			marked = "~" + word
		}
		negated = negated || negates(word)
		keys = append(keys, crc32.ChecksumIEEE([]byte(marked)), crc32.ChecksumIEEE([]byte(previous+" "+marked)))
		previous = marked
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
