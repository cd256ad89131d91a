// Package wording puts counts and users' texts into messages and pages.
package wording

import (
	"fmt"
	"strconv"
	"strings"
)

type integer interface{ ~int | ~int64 | ~uint64 }

// Noun gives the form of a noun that follows a count.
func Noun[N integer](n N, noun string) string {
	switch stem, y := strings.CutSuffix(noun, "y"); {
	case n == 1:
		return noun
	case strings.HasSuffix(noun, "sis"):
		return strings.TrimSuffix(noun, "is") + "es"
	case y && strings.TrimRight(stem, "aeou") == stem:
		return stem + "ies"
	}
	return noun + "s"
}

// Count puts a number before the right form of a noun.
func Count[N integer](n N, noun string) string { return fmt.Sprint(n, " ", Noun(n, noun)) }

// Subject is Count with the right form of a verb after it.
func Subject(n int, noun, one, many string) string {
	if n == 1 {
		many = one
	}
	return Count(n, noun) + " " + many
}

// Whole writes a number with commas between its thousands.
func Whole[N ~int | ~int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Clip shortens a text to a number of characters, and lets go of the rest.
func Clip(text string, length int) string {
	for i := range text {
		if length--; length < 0 {
			return strings.TrimSpace(text[:i]) + "…"
		}
	}
	return text
}
