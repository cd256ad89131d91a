// Package words cuts text into words, and knows a little English about them.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Word is a word, a number or one mark of punctuation.
type Word struct {
	Text       string // in lower case, with a plain apostrophe
	Start, End int    // its bytes in the source
	Capital    bool
}

// Mark reports whether w is punctuation.
func (w Word) Mark() bool {
	r, _ := utf8.DecodeRuneInString(w.Text)
	return !inWord(r)
}

// EndsSentence reports whether w is a mark that may end a sentence.
func (w Word) EndsSentence() bool {
	return w.Text == "." || w.Text == "!" || w.Text == "?" || w.Text == "\n"
}

func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
}

// Split returns the words of text. A line break is a mark. Marks between two
// letters or digits stay inside the word, as in "don't", "5:30" and "a@b.org".
func Split(text string) []Word {
	out := make([]Word, 0, len(text)/4+1)
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		end := i + size
		if inWord(r) {
			end = wordEnd(text, i)
		} else if code, ok := strings.CutPrefix(text[i:], "\x1b["); ok { // a terminal's colour, in pasted output
			i = len(text) - len(strings.TrimPrefix(strings.TrimLeft(code, "0123456789;"), "m"))
			continue
		}
		if r == '\n' || !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) {
			lower := strings.ReplaceAll(strings.ToLower(text[i:end]), "’", "'")
			out = append(out, Word{lower, i, end, unicode.IsUpper(r)})
		}
		i = end
	}
	return out
}

func wordEnd(text string, i int) int {
	var last rune
	for i < len(text) {
		r, size := utf8.DecodeRuneInString(text[i:])
		if !inWord(r) {
			next, _ := utf8.DecodeRuneInString(text[i+size:])
			if !inWord(next) || !joins(last, r, next) {
				break
			}
		}
		last = r
		i += size
	}
	return i
}

func joins(before, mark, after rune) bool {
	switch mark {
	case '\'', '’', '-', '_', '@', '&', '/':
		return true
	case '.':
		return !unicode.IsUpper(after) // "Oslo.I" is two sentences
	case ':', ',':
		return unicode.IsDigit(before) && unicode.IsDigit(after)
	}
	return false
}

// Fold returns the form under which two spellings of a name are one: lower
// case, composed accents and single spaces.
func Fold(name string) string {
	name = strings.ReplaceAll(strings.ToLower(norm.NFKC.String(name)), "’", "'")
	return strings.Join(strings.Fields(name), " ")
}

// Set is a set of words.
type Set map[string]bool

// NewSet returns the set of the words in a list with spaces between them.
func NewSet(list string) Set {
	set := Set{}
	for _, word := range strings.Fields(list) {
		set[word] = true
	}
	return set
}
