// Package rank keeps the k best of a stream of scores, in the one order that
// every backend uses: score descending, then id ascending.
package rank

import (
	"math"
	"slices"
)

// Key packs a score and an id so that the better of two has the larger Key.
type Key uint64

const signBit = 1 << 31

// NewKey packs a score, which is neither NaN nor −0, and an id.
func NewKey(score float32, id int) Key {
	bits := math.Float32bits(score)
	bits ^= uint32(int32(bits)>>31) | signBit
	return Key(bits)<<32 | Key(^uint32(id))
}

// Score unpacks the score.
func (k Key) Score() float32 {
	bits := uint32(k >> 32)
	return math.Float32frombits(bits ^ (uint32(int32(^bits)>>31) | signBit))
}

// ID unpacks the id.
func (k Key) ID() int { return int(^uint32(k)) }

// Best holds the k best keys offered to it. Call Reset first.
type Best struct {
	heap []Key // the worst at the root
	k    int
}

// Reset empties b and sets how many keys it keeps, at least one.
func (b *Best) Reset(k int) { b.heap, b.k = slices.Grow(b.heap[:0], k), k }

// Floor returns the score of the k-th best key, or −Inf while there are fewer.
func (b *Best) Floor() float32 {
	if len(b.heap) < b.k {
		return float32(math.Inf(-1))
	}
	return b.heap[0].Score()
}

// Offer keeps key if it is among the k best so far.
func (b *Best) Offer(key Key) {
	if len(b.heap) < b.k {
		b.push(key)
	} else if key > b.heap[0] {
		b.replaceWorst(key)
	}
}

func (b *Best) push(key Key) {
	b.heap = append(b.heap, key)
	h, at := b.heap, len(b.heap)-1
	for at > 0 && h[(at-1)/2] > key {
		h[at] = h[(at-1)/2]
		at = (at - 1) / 2
	}
	h[at] = key
}

func (b *Best) replaceWorst(key Key) {
	h, at := b.heap, 0
	for child := 1; child < len(h); child = 2*at + 1 {
		if child+1 < len(h) && h[child+1] < h[child] {
			child++
		}
		if h[child] >= key {
			break
		}
		h[at], at = h[child], child
	}
	h[at] = key
}

// Merge offers b every key of other.
func (b *Best) Merge(other *Best) {
	for _, key := range other.heap {
		b.Offer(key)
	}
}

// Sorted returns the keys, best first. They are valid until the next Reset,
// which must come before any further Offer.
func (b *Best) Sorted() []Key {
	slices.Sort(b.heap)
	slices.Reverse(b.heap)
	return b.heap
}
