package minilm

import (
	"cmp"
	"slices"
)

// A chunk is a run of a text's tokens that fits the window.
type chunk struct {
	ids []int32
	sum []float32 // of its tokens' states, once encoded
}

// split cuts ids into chunks of about equal size, between words: a short last
// chunk would be read with no context. An empty text has one empty chunk.
func split(ids []int32, window int, continues func(int32) bool) []chunk {
	room := window - 2
	var chunks []chunk
	for len(ids) > room {
		parts := (len(ids) + room - 1) / room
		cut := (len(ids) + parts - 1) / parts
		for start := cut; start > 0; start-- { // a language without spaces may have no word's start
			if !continues(ids[start]) {
				cut = start
				break
			}
		}
		chunks, ids = append(chunks, chunk{ids: ids[:cut]}), ids[cut:]
	}
	return append(chunks, chunk{ids: ids})
}

// batches groups chunks of exactly one length, up to budget tokens at a time.
// Padding would waste work, and would change the order of attention's sums and
// so the last bits of a vector. The longest come first, so that threads end together.
func batches(chunks []*chunk, budget int) [][]*chunk {
	slices.SortStableFunc(chunks, func(a, b *chunk) int { return cmp.Compare(len(b.ids), len(a.ids)) })
	var out [][]*chunk
	for len(chunks) > 0 {
		length := len(chunks[0].ids)
		n := 1
		for n < min(len(chunks), rowsIn(budget, length+2)) && len(chunks[n].ids) == length {
			n++
		}
		out, chunks = append(out, chunks[:n]), chunks[n:]
	}
	return out
}

func rowsIn(budget, length int) int { return max(1, budget/length) }
