// Package prose is what the Host needs to know of a text without a model: its
// words, its keyphrases, its length in tokens, and whether it asks for something.
package prose

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
)

// Breaks reports whether a character is no part of a word.
func Breaks(r rune) bool {
	if r < utf8.RuneSelf {
		return uint32(r|0x20)-'a' >= 26 && uint32(r)-'0' >= 10
	}
	return !unicode.In(r, unicode.L, unicode.N, unicode.M)
}

// Words returns a text's runs of letters and digits, in lower case.
func Words(text string) []string { return appendWords(make([]string, 0, 1+len(text)/4), text, true) }

// AsWritten returns a text's runs of letters and digits, in their own case.
func AsWritten(text string) []string {
	return appendWords(make([]string, 0, 1+len(text)/4), text, false)
}

func appendWords(words []string, text string, lower bool) []string {
	for at := 0; at < len(text); {
		start, plain, gap := at, true, 0
		for at < len(text) && gap == 0 {
			if text[at]-'a' < 26 {
				at++
			} else if r, size := utf8.DecodeRuneInString(text[at:]); Breaks(r) {
				gap = size
			} else {
				at, plain = at+size, false
			}
		}
		if word := text[start:at]; lower && !plain {
			words = append(words, strings.ToLower(word))
		} else if word != "" {
			words = append(words, word)
		}
		at += gap
	}
	return words
}

// Spaced returns a text's words in lower case, each between spaces, so that only
// whole words match: "Ila's" has the name Ila, and "don't" has no Don.
func Spaced(text string) string {
	return " " + strings.Join(AsWritten(denials.Replace(strings.ToLower(text))), " ") + " "
}

var denials = strings.NewReplacer("n't", "nt", "n’t", "nt")

// HasRun reports whether some words hold a phrase, in its order and with none between.
func HasRun(words, phrase []string) bool {
	for i := 0; len(phrase) > 0 && i+len(phrase) <= len(words); i++ {
		if words[i] == phrase[0] && slices.Equal(words[i:i+len(phrase)], phrase) {
			return true
		}
	}
	return false
}

// Among counts the words that a sorted list has too.
func Among(words, sorted []string) (n int) {
	for _, word := range words {
		if _, found := slices.BinarySearch(sorted, word); found {
			n++
		}
	}
	return n
}

// Tokens estimates a text's length as most tokenizers come out: four bytes each,
// or one for a character of Chinese.
func Tokens(text string) int {
	rest := text // from about its first character that is not ASCII
	for len(rest) >= 8 && binary.LittleEndian.Uint64([]byte(rest[:8]))&0x8080808080808080 == 0 {
		rest = rest[8:]
	}
	return max((len(text)+3)/4, (len(rest)-utf8.RuneCountInString(rest))/2)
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
		if r == '\n' || r == '。' || r == '！' || r == '？' || spaced && (r == '.' || r == '!' || r == '?') {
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

// Grammar reports whether a word in lower case is on Snowball's list of English function words.
func Grammar(word string) bool { return english.IsStopWord(word) }

// stopWord reports whether a word names no topic.
func stopWord(word string) bool { return Grammar(word) || filler[word] }

// filler names no topic either, but may change what a sentence claims.
var filler = SetOf(`
	almost already also always another anyone anything aren around back cannot could couldn d didn doesn done either
	else even ever every get gets got hadn hasn haven hello hey hi however isn let ll m may maybe might much must never
	oh ok okay please quite rather re really shall shouldn since someone something still thank thanks though upon us ve
	wasn well weren whether whose within without won would wouldn yeah yes yet`)
