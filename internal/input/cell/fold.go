package cell

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold makes names that differ only in case, spacing or Unicode form equal.
func Fold(name string) string {
	return strings.Join(strings.FieldsFunc(plain(name), func(r rune) bool { return r == ' ' || r == '_' || r == '\t' }), " ")
}

// Invisible reports whether r is a mark of writing direction, or the like.
func Invisible(r rune) bool { return r > 0xff && unicode.Is(unicode.Cf, r) }

// plain is a text in lower case, with ASCII digits and marks, and nothing invisible.
func plain(text string) string {
	if text = strings.ReplaceAll(text, "\u202f", " "); utf8.RuneCountInString(text) == len(text) {
		return strings.ToLower(text)
	}
	return strings.Map(func(r rune) rune {
		switch {
		case Invisible(r):
			return -1
		case r == '−':
			return '-'
		case r == '،':
			return ','
		case r == '٫':
			return '.'
		case r > 0xff && unicode.IsDigit(r):
			zero := r // each script's ten digits lie side by side
			for unicode.IsDigit(zero - 1) {
				zero--
			}
			return '0' + (r-zero)%10
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(text))
}
