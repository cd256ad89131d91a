package prose

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

const (
	wordsPerPhrase = 15 // of the text, for each keyphrase that it yields
	mostPhrases    = 5
	longestPhrase  = 4 // words
	longestWord    = 64
)

// Keyphrases returns from one to five phrases that name a text's concepts, best
// first, by RAKE (Rose and others, 2010): function words and punctuation cut the
// text into candidates, a word scores its degree over its frequency, and a
// candidate the sum of its words. Ties go to the earlier.
func Keyphrases(text string) []string {
	candidates, length := candidatesOf(text)
	degree, frequency := map[string]int{}, map[string]int{}
	for _, words := range candidates {
		for _, word := range words {
			degree[word] += len(words)
			frequency[word]++
		}
	}
	var phrases []string
	scores := map[string]float64{}
	for _, words := range candidates {
		phrase := strings.Join(words, " ")
		if scores[phrase] > 0 {
			continue
		}
		for _, word := range words {
			scores[phrase] += float64(degree[word]) / float64(frequency[word])
		}
		phrases = append(phrases, phrase)
	}
	slices.SortStableFunc(phrases, func(a, b string) int { return cmp.Compare(scores[b], scores[a]) })
	return phrases[:min(len(phrases), mostPhrases, (length+wordsPerPhrase-1)/wordsPerPhrase)]
}

func candidatesOf(text string) (candidates [][]string, length int) {
	for fragment := range strings.FieldsFuncSeq(text, func(r rune) bool {
		return r == '\n' || Breaks(r) && !unicode.IsSpace(r) && !strings.ContainsRune("-'’", r)
	}) {
		var run []string
		for _, word := range append(Words(fragment), "a") { // a function word ends the last run
			if length++; !stopWord(word) && len(word) <= longestWord {
				run = append(run, word)
				continue
			}
			candidates, run = slices.AppendSeq(candidates, slices.Chunk(run, longestPhrase)), nil
		}
		length--
	}
	return candidates, length
}
