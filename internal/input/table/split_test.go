package table

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"
)

// What encoding/csv writes, the splitter must read back.
func FuzzSplit(f *testing.F) {
	f.Add("a,\"b\"", "two\nlines", "\"")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		want := []string{"x", a, b, c}
		if slices.ContainsFunc(want, func(s string) bool { return s != strings.TrimSpace(s) || strings.Contains(s, "\r") }) {
			return // the edges of a bare field are trimmed, and a file has no CR left
		}
		var text strings.Builder
		if err := csv.NewWriter(&text).WriteAll([][]string{want, want}); err != nil {
			t.Fatal(err)
		}
		if got := sample(text.String(), dialect{separator: ','}); len(got) != 2 || !slices.Equal(got[1].fields, want) {
			t.Fatalf("%q gives %+v", text.String(), got)
		}
	})
}
