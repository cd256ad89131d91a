package minilm

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestChunksFitLoseNothingAndKeepWordsWhole(t *testing.T) {
	const window = 256
	random := rand.New(rand.NewPCG(5, 6))
	continues := func(id int32) bool { return id%3 == 0 }
	for n := range 1200 {
		ids := make([]int32, n)
		for i := range ids {
			ids[i] = random.Int32()
		}
		chunks := split(ids, window, continues)
		if (len(chunks) == 1) != (n+2 <= window) {
			t.Fatalf("%d tokens make %d chunks", n, len(chunks))
		}
		var joined []int32
		for i, c := range chunks {
			if len(c.ids)+2 > window || len(chunks) > 1 && len(c.ids) < window/3 || i > 0 && continues(c.ids[0]) {
				t.Fatalf("of %d tokens, chunk %d has %d, or starts inside a word", n, i, len(c.ids))
			}
			joined = append(joined, c.ids...)
		}
		if !slices.Equal(joined, ids) {
			t.Fatalf("%d tokens came back as %d", n, len(joined))
		}
	}
}

func TestBatchesHoldOneLengthWithinTheBudget(t *testing.T) {
	var chunks []*chunk
	for _, length := range []int{3, 30, 3, 0, 3, 8, 3, 3, 8, 30} {
		chunks = append(chunks, &chunk{ids: make([]int32, length)})
	}
	var got [][]int
	for _, batch := range batches(chunks, 20) {
		var lengths []int
		for _, c := range batch {
			lengths = append(lengths, len(c.ids))
		}
		got = append(got, lengths)
	}
	if want := [][]int{{30}, {30}, {8, 8}, {3, 3, 3, 3}, {3}, {0}}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
}
