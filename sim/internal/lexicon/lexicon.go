// Package lexicon reads text by learned rules, and finds the surface forms that need one.
package lexicon

import (
	"regexp"
	"slices"
	"strings"
)

// Lexicon maps surfaces, as [Fold] gives them, to the words that they are read as.
type Lexicon map[string]string

const longestSurface = 3 // words

// A word may have an inner hyphen or apostrophe, but a possessive's ending is no part of it.
var word = regexp.MustCompile(`[\p{L}\p{M}\p{N}]+(?:-[\p{L}\p{M}\p{N}]+)*`)

// Fold is the form under which a surface is kept.
func Fold(surface string) string {
	return strings.ToLower(strings.Join(word.FindAllString(surface, -1), " "))
}

var determiners = strings.Fields("a an the my your his her its our their this that some any no")

// Read returns a text with each known surface put in other words. What a rule
// puts in is not read again, and a text that defines a surface is left alone.
func (l Lexicon) Read(text string) string {
	if len(l) == 0 {
		return text
	}
	var out strings.Builder
	words, done := word.FindAllStringIndex(text, -1), 0
	for i := 0; i < len(words); i++ {
		for n := min(longestSurface, len(words)-i); n > 0; n-- {
			start, end := words[i][0], words[i+n-1][1]
			meaning, ok := l[strings.ToLower(text[start:end])]
			if !ok {
				continue
			}
			if article, rest, _ := strings.Cut(meaning, " "); i > 0 && rest != "" && slices.Contains(determiners[:3], article) &&
				slices.Contains(determiners, strings.ToLower(text[words[i-1][0]:words[i-1][1]])) {
				meaning = rest
			}
			out.WriteString(text[done:start] + meaning)
			done, i = end, i+n-1
			break
		}
	}
	if done == 0 || slices.ContainsFunc(Definitions(text), func(d Definition) bool { return l[d.Surface] != "" }) {
		return text
	}
	return out.String() + text[done:]
}
