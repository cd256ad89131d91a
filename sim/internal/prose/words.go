// Package prose is what the Host needs to know of a text without a model: its
// words, its keyphrases, its length in tokens, and whether it asks for something.
package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Breaks reports whether a character is no part of a word.
func Breaks(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsNumber(r) && (r < utf8.RuneSelf || !unicode.IsMark(r))
}

// Words returns a text's runs of letters and digits, in lower case.
func Words(text string) []string { return AsWritten(strings.ToLower(text)) }

// AsWritten returns a text's runs of letters and digits, in their own case.
func AsWritten(text string) []string { return strings.FieldsFunc(text, Breaks) }

// Spaced returns a text's words in lower case, each between spaces, so that only whole words match.
func Spaced(text string) string { return " " + strings.Join(Words(text), " ") + " " }

// Among counts the words that a sorted list has too.
func Among(words, sorted []string) (n int) {
	for _, word := range words {
		if _, found := slices.BinarySearch(sorted, word); found {
			n++
		}
	}
	return n
}

// Terms is a set of words that carry meaning.
type Terms map[string]bool

// TermsOf returns the words of some texts, less English function words.
func TermsOf(texts ...string) Terms {
	terms := Terms{}
	for _, text := range texts {
		for _, word := range Words(text) {
			if !stopWords[word] {
				terms[word] = true
			}
		}
	}
	return terms
}

// Shared counts the terms that two sets have in common.
func (t Terms) Shared(other Terms) (n int) {
	for term := range t {
		if other[term] {
			n++
		}
	}
	return n
}

// Tokens estimates a text's length as most tokenizers come out: four bytes each,
// or one for a character of Chinese.
func Tokens(text string) int {
	return max((len(text)+3)/4, (len(text)-utf8.RuneCountInString(text))/2)
}

// Clip cuts a text to a number of tokens, and marks the cut.
func Clip(text string, tokens int) string {
	if Tokens(text) <= tokens {
		return text
	}
	const mark = " […]"
	for end := max(0, 4*tokens-len(mark)); ; end = end * 9 / 10 {
		end = min(end, len(text)-1)
		for end > 0 && !utf8.RuneStart(text[end]) {
			end--
		}
		if clipped := strings.TrimRight(text[:end], " ") + mark; Tokens(clipped) <= tokens || end == 0 {
			return clipped
		}
	}
}

// Shorten cuts a text to at most n characters, of which the last marks the cut.
func Shorten(text string, n int) string {
	if utf8.RuneCountInString(text) <= n {
		return text
	}
	return string([]rune(text)[:n-1]) + "…"
}

// Sentences splits a text after each full stop, question mark, exclamation mark and line.
func Sentences(text string) (sentences []string) {
	start := 0
	for i, r := range text {
		end := i + utf8.RuneLen(r)
		spaced := end >= len(text) || text[end] == ' '
		if r == '\n' || strings.ContainsRune("。！？", r) || spaced && strings.ContainsRune(".!?", r) {
			if sentence := strings.TrimSpace(text[start:end]); sentence != "" {
				sentences = append(sentences, sentence)
			}
			start = end
		}
	}
	if rest := strings.TrimSpace(text[start:]); rest != "" {
		sentences = append(sentences, rest)
	}
	return sentences
}

// SetOf returns the set of the words in a list with spaces between them.
func SetOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var stopWords = SetOf(`
	a about above after again against all almost already also always am an and another any anyone anything are aren
	around as at back be because been before being below between both but by can cannot could couldn d did didn do does
	doesn doing don done down during each either else even ever every few for from get gets got had hadn has hasn have
	haven having he hello her here hers herself hey hi him himself his how however i if in into is isn it its itself just
	let ll m may maybe me might more most much must my myself never no nor not now of off oh ok okay on once only or
	other our ours ourselves out over own please quite rather re really s same shall she should shouldn since so some
	someone something still such t than thank thanks that the their theirs them themselves then there these they this
	those though through to too under until up upon us ve very was wasn we well were weren what when where whether which
	while who whom whose why will with within without won would wouldn yeah yes yet you your yours yourself`)
