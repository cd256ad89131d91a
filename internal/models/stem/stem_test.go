package stem

import (
	"strconv"
	"testing"

	"github.com/kljensen/snowball/english"
)

func TestWordsThatShareASlotKeepTheirOwnStems(t *testing.T) {
	for i := range 2 * len(slots) {
		word := "w" + strconv.FormatInt(int64(i), 36) + "ations"
		if want := english.Stem(word, true); Of(word) != want || Of(word) != want {
			t.Fatalf("%s gives %s, want %s", word, Of(word), want)
		}
	}
}
