package lines

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/goccy/go-json/jsontext"
)

// The quick reading of a plain line must never differ from the JSON decoder's.
func FuzzPlainLine(f *testing.F) {
	sample, err := os.ReadFile("../../testdata/kinds.jsonl")
	if err != nil {
		f.Fatal(err)
	}
	for line := range strings.Lines(string(sample)) {
		f.Add([]byte(strings.TrimSpace(line)))
	}
	for _, value := range []string{"01", "1.", ".5", "-", "1e", "+1", "-0.0E+1", "0x1", "1,", "\"\t\"", "\"\xff\"", "\"é\"", `1}`} {
		f.Add([]byte(`{"value":` + value + "}"))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		var plain record
		if plain.splitPlain(line) {
			p := &lineParser{line: line, decoder: jsontext.NewDecoder(&bytes.Buffer{})}
			if err := p.split(); err != nil || p.record != plain {
				t.Fatalf("plain %+v, but the decoder %+v, %v", plain, p.record, err)
			}
		}
	})
}
