package prose

import (
	"iter"
	"strings"
	"unicode"
)

// Marks are what gives a text away: its words, and its runs of some length.
type Marks struct{ set map[string]bool }

// runLength is about five words of English, or eight characters of Chinese.
const runLength = 24

func marksOf(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		words := Words(text)
		for _, word := range words {
			telling := len(word) >= 4 && !stopWords[word] || len(word) == 3 && strings.ContainsFunc(word, unicode.IsDigit)
			if telling && !yield(word) {
				return
			}
		}
		joined := strings.Join(words, " ")
		for i := 0; i+runLength <= len(joined); i++ {
			if !yield(joined[i : i+runLength]) {
				return
			}
		}
	}
}

// Add takes in a text's marks.
func (m *Marks) Add(text string) {
	if m.set == nil {
		m.set = map[string]bool{}
	}
	for mark := range marksOf(text) {
		m.set[mark] = true
	}
}

// Remove drops those that another text has too.
func (m *Marks) Remove(text string) {
	for mark := range marksOf(text) {
		delete(m.set, mark)
	}
}

// In reports whether a text has any.
func (m *Marks) In(text string) bool {
	for mark := range marksOf(text) {
		if m.set[mark] {
			return true
		}
	}
	return false
}
