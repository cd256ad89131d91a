package input

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func textOf(t *testing.T, data string) (string, *File) {
	t.Helper()
	file, err := FromReader("t", strings.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	text, err := file.ReadText(1 << 30)
	if err != nil {
		t.Fatal(err)
	}
	return string(text), file
}

func TestCharactersAndLineEndsSurviveTheEdgeOfAChunk(t *testing.T) {
	for pad := chunkBytes - 8; pad < chunkBytes+2; pad++ {
		start := strings.Repeat("a", pad)
		if got, file := textOf(t, start+"🙂\r\né\r\r\nz\r"); got != start+"🙂\né\n\nz\n" || file.Assumed() != "" {
			t.Errorf("after %d bytes: %q; %s", pad, got[pad:], file.Assumed())
		}
	}
}

func TestAStrayByteDoesNotTurnAFileIntoWindows1252(t *testing.T) {
	if got, file := textOf(t, "Zoë, Åse, caf\xe9"); got != "Zoë, Åse, café" || !strings.HasSuffix(file.Assumed(), ": 1") {
		t.Errorf("%q; %s", got, file.Assumed())
	}
	// The last two bytes are also a character of UTF-8.
	if got, file := textOf(t, "f\xfcr \x84Spa\xdf\x93"); got != "für „Spaß“" || !strings.Contains(file.Assumed(), "not UTF-8, and") {
		t.Errorf("%q; %s", got, file.Assumed())
	}
}

func FuzzText(f *testing.F) {
	f.Add("\xff\xfea\x00\r\x00\n\x00")
	f.Add("\xef\xbb\xbfé\r\n\xe9")
	f.Fuzz(func(t *testing.T, data string) {
		file, err := FromReader("t", strings.NewReader(data))
		if err != nil {
			return
		}
		defer file.Close()
		if text, _ := file.ReadText(1 << 20); len(text) < 1<<20 && (!utf8.Valid(text) || strings.Contains(string(text), "\r")) {
			t.Fatalf("%q", text)
		}
	})
}
