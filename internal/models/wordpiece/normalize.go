package wordpiece

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

// Hugging Face's tokenizer has old Unicode tables, and takes any later
// character for a letter.
var (
	categorized  = rangetable.Assigned("8.0.0")
	decomposable = rangetable.Assigned("9.0.0")
)

// recategorized gives the old category of characters that Unicode has moved since.
var recategorized = map[rune]*unicode.RangeTable{
	0x166D: unicode.P, 0x111C9: unicode.P, 0x1734: unicode.Mn, 0xA9BD: unicode.Mc, 0x1885: unicode.Lo, 0x1886: unicode.Lo,
}

// normalize drops invisible characters and accents, lowers the case, and puts
// spaces around ideographs.
func normalize(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for _, r := range text {
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			out.WriteByte(' ')
		case r >= ' ' && r < unicode.MaxASCII:
			out.WriteRune(unicode.ToLower(r))
		case r == utf8.RuneError || is(r, unicode.Cc, unicode.Cf, unicode.Co):
		case unicode.IsSpace(r):
			out.WriteByte(' ')
		case isIdeograph(r):
			out.WriteString(" " + decompose(r) + " ")
		default:
			for _, part := range decompose(r) {
				if !is(part, unicode.Mn) {
					out.WriteRune(unicode.ToLower(part))
				}
			}
		}
	}
	return out.String()
}

// decompose is NFD for one character. Whole-text NFD would also reorder marks,
// but no mark that it moves is both kept and in the vocabulary.
func decompose(r rune) string {
	if !unicode.Is(decomposable, r) {
		return string(r)
	}
	return norm.NFD.String(string(r))
}

// words splits normalized text at spaces, and makes each punctuation mark a word.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i, r := range text {
			if r != ' ' && !isPunctuation(r) {
				continue
			}
			if start < i && !yield(text[start:i]) {
				return
			}
			start = i + utf8.RuneLen(r)
			if r != ' ' && !yield(text[i:start]) {
				return
			}
		}
		if start < len(text) {
			yield(text[start:])
		}
	}
}

func is(r rune, categories ...*unicode.RangeTable) bool {
	if old, ok := recategorized[r]; ok {
		return slices.Contains(categories, old)
	}
	return unicode.In(r, categories...) && unicode.Is(categorized, r)
}

func isPunctuation(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	}
	return is(r, unicode.P)
}

// The blocks are Hugging Face's, which starts Extension E at 2B920, not 2B820.
func isIdeograph(r rune) bool {
	return 0x4E00 <= r && r <= 0x9FFF || 0x3400 <= r && r <= 0x4DBF || 0xF900 <= r && r <= 0xFAFF ||
		0x20000 <= r && r <= 0x2A6DF || 0x2A700 <= r && r <= 0x2B81F || 0x2B920 <= r && r <= 0x2CEAF ||
		0x2F800 <= r && r <= 0x2FA1F
}
