package appraisal

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
)

//go:embed words.txt
var wordsFile string

// The word list's outputs are the eight emotions and then these two.
const (
	stressOutput = len(Emotions) + iota
	supportOutput
	outputs
)

const (
	longestPhrase = 3
	negationReach = 2   // how many words back a "not" still applies
	keptPerHit    = 0.4 // one hit reads 0.6, two 0.84
)

// A wordList maps an entry to the outputs that it raises.
type wordList struct {
	whole, stems map[string][]int
	starts       map[string]bool // of the entries' first words, so that most words need no other look
}

// startOf is a word's first three bytes. No stem is shorter.
func startOf(word string) string { return word[:min(len(word), 3)] }

var words = sync.OnceValue(func() wordList {
	list := wordList{map[string][]int{}, map[string][]int{}, map[string]bool{}}
	names := append(Emotions[:], "stress", "support")
	for line := range strings.Lines(wordsFile) {
		name, entries, _ := strings.Cut(line, ":")
		output := slices.Index(names, name)
		if output < 0 {
			continue // a comment
		}
		for entry := range strings.FieldsSeq(entries) {
			first, _, _ := strings.Cut(entry, "_")
			list.starts[startOf(first)] = true
			if stem, ok := strings.CutSuffix(entry, "*"); ok {
				list.stems[stem] = append(list.stems[stem], output)
			} else {
				list.whole[entry] = append(list.whole[entry], output)
			}
		}
	}
	return list
})

// ByWords appraises text by counting listed words. It is the baseline for the
// learned appraisal, and serves where there is no sentence embedding.
func ByWords(text string) Reading {
	list := words()
	tokens := splitWords(text)
	kept := [outputs]float64{1, 1, 1, 1, 1, 1, 1, 1, 1, 1}
	for i, token := range tokens {
		if !list.starts[startOf(token)] || slices.ContainsFunc(tokens[max(0, i-negationReach):i], negates) {
			continue
		}
		var hit [outputs]bool
		mark := func(found []int) {
			for _, output := range found {
				hit[output] = true
			}
		}
		for end := i + 1; end <= min(i+longestPhrase, len(tokens)); end++ {
			mark(list.whole[strings.Join(tokens[i:end], "_")])
		}
		for end := range min(len(token), 16) { // no stem is longer
			mark(list.stems[token[:end+1]])
		}
		for output := range hit {
			if hit[output] {
				kept[output] *= keptPerHit
			}
		}
	}
	reading := Reading{Stress: 1 - kept[stressOutput], Support: 1 - kept[supportOutput]}
	for i := range reading.Emotions {
		reading.Emotions[i] = 1 - kept[i]
	}
	return reading
}

// folded returns a text in lower case and without apostrophes.
func folded(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(text), "'", ""), "’", "")
}

func splitWords(text string) []string {
	return strings.FieldsFunc(folded(text), func(r rune) bool { return !unicode.IsLetter(r) })
}
