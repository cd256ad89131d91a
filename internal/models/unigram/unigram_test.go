package unigram

import (
	"slices"
	"testing"
)

func TestAWordIsCutIntoItsLikeliestPieces(t *testing.T) {
	tokenizer, err := New([]byte(`{"model": {"unk_id": 3, "vocab": [["<s>", 0], ["<pad>", 0], ["</s>", 0], ["<unk>", 0],
		["▁", -2], ["▁ab", -3], ["▁a", -3], ["bc", -3], ["c", -9], ["fi", -4]]}}`))
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string][]int32{
		"abc":       {6, 7}, // and not the longest piece first
		"ab\u200ba": {5, 6},
		"a☃☃c":      {6, 3, 8},
		"ﬁ":         {4, 9},
		"<s>":       {4, 3},
		"":          nil,
	} {
		if got := tokenizer.Encode(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}
