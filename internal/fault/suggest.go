package fault

import (
	"fmt"
	"strings"
)

// Suggest returns `; did you mean "x"?` for the known name closest to a
// mistyped one, or "" when none is close.
func Suggest(typed string, known []string) string {
	word := strings.ToLower(typed)
	best, least := "", max(2, len(word)/3)+1
	for _, name := range known {
		lower := strings.ToLower(name)
		if max(len(word)-len(lower), len(lower)-len(word)) < least {
			if d := distance(word, lower); d < least && d < len(lower) {
				best, least = name, d
			}
		}
	}
	if best == "" {
		// A right name under a wrong or missing prefix.
		leaf := word[strings.LastIndex(word, ".")+1:]
		for _, name := range known {
			if strings.HasSuffix(name, "."+leaf) {
				best = name
				break
			}
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// distance is Levenshtein's, over bytes.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
