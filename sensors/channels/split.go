package channels

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf16"
)

// split cuts a text into pieces that each, once escaped, have at most limit UTF-16
// units, and escapes them. It cuts between paragraphs, lines, sentences or words where it can.
func split(text string, limit int, escape func(string) string) (pieces []string) {
	for rest := []rune(text); len(rest) > 0; {
		fits := func(n int) bool { return len(utf16.Encode([]rune(escape(string(rest[:n]))))) <= limit }
		n := sort.Search(min(len(rest), limit), func(i int) bool { return !fits(i + 1) })
		if n < len(rest) {
			n = seam(rest, n)
		}
		for !fits(n) { // part of a link needs escapes that the whole did not
			n--
		}
		if piece := string(rest[:n]); strings.TrimSpace(piece) != "" {
			pieces = append(pieces, escape(piece))
		}
		rest = rest[n:]
	}
	return pieces
}

// seam returns the best place to cut text, in the second half of its first n characters.
func seam(text []rune, n int) int {
	late := string(text[n/2 : n])
	for _, mark := range []string{"\n\n", "\n", ". ", "。", " "} {
		if at := strings.LastIndex(late, mark); at >= 0 {
			return n/2 + len([]rune(late[:at+len(mark)]))
		}
	}
	const joiner = '\u200d'
	for at := n; at > n/2; at-- {
		// An accent or a skin tone stays with its letter or emoji.
		if !unicode.In(text[at], unicode.Mark, unicode.Sk) && text[at] != joiner && text[at-1] != joiner {
			return at
		}
	}
	return n
}
