package main

import (
	"strings"
	"unicode"
)

// plain keeps users' text on one line, and from acting on the terminal.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}
