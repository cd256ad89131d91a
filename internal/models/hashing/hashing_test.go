package hashing

import (
	"slices"
	"testing"
)

func TestOnlyWordsCount(t *testing.T) {
	if got, want := words("Ila's 2 cafés—東京 🙂ok"), []string{"ila", "s", "2", "cafés", "東", "京", "🙂", "ok"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if !slices.Equal(Embed("Red kayak!", 384), Embed("kayak, red", 384)) || slices.Equal(Embed("red kayak", 384), Embed("red canoe", 384)) {
		t.Error("a vector must follow from its text's words, and from nothing else")
	}
}
