package lines

import (
	"os"
	"strings"
	"testing"
)

// The quick reading of a plain line must never differ from the JSON decoder's.
func FuzzPlainLine(f *testing.F) {
	sample, err := os.ReadFile("../../testdata/kinds.jsonl")
	if err != nil {
		f.Fatal(err)
	}
	for line := range strings.Lines(string(sample)) {
		f.Add(strings.TrimSpace(line))
	}
	for _, value := range []string{"01", "1.", ".5", "-", "1e", "+1", "-0.0E+1", "0x1", "1,", "\"\t\"", "\"\xff\"", "\"é\"", `1}`, "null", "nulls", `null,"value":1`} {
		f.Add(`{"value":` + value + "}")
	}
	f.Fuzz(func(t *testing.T, line string) {
		var plain record
		if plain.splitPlain(line) {
			p := newParser("t", nil)
			p.line = line
			if err := p.split(); err != nil || p.record != plain {
				t.Fatalf("plain %+v, but the decoder %+v, %v", plain, p.record, err)
			}
		}
	})
}
