package tree

import (
	"math"
	"math/bits"
	"sync"

	"github.com/orrery/orrery/kernels/internal/rank"
	"github.com/orrery/orrery/kernels/internal/simd"
)

// Search is the working state of a query. It opens nodes in order of their bounds,
// over all tiers at once, until no bound reaches the k-th best score.
type Search struct {
	forest *Forest
	loops  *simd.Loops
	query  []float32
	eps    float32

	best  rank.Best
	floor float32 // just under the k-th best score, since a tie may win by its id
	open  frontier

	// Leaves wait their turn here while their points come from memory.
	waiting    [2 * fanout]candidate
	head, tail uint

	bounds [fanout]float32
	scores [4 * simd.Lanes]float32
}

// lookahead is how many leaves are left waiting while the next node is opened.
const lookahead = 2

type candidate struct {
	leaf  handle
	size  int32
	bound float32
}

var searches = sync.Pool{New: func() any { return new(Search) }}

// NewSearch returns working state, to be handed back with Release.
func NewSearch() *Search { return searches.Get().(*Search) }

// Release hands s back.
func (s *Search) Release() {
	s.forest = nil
	searches.Put(s)
}

// TopK returns the k best keys, which are valid until the next use of s.
func (s *Search) TopK(f *Forest, loops *simd.Loops, query []float32, k int, eps float32) []rank.Key {
	s.forest, s.loops, s.query, s.eps = f, loops, append(s.query[:0], query...), eps
	s.best.Reset(k)
	s.floor, s.open = -1, s.open[:0]
	for _, t := range f.tiers {
		s.open.push(math.MaxFloat32, t.root)
	}
	for len(s.open) > 0 && s.open.bound() > s.floor {
		h := s.open.pop()
		if len(s.open) > 0 {
			simd.Prefetch(f.nodes.at(s.open.next()))
		}
		s.visit(h)
		s.drain(lookahead)
	}
	s.drain(0)
	return s.best.Sorted()
}

func (s *Search) visit(h handle) {
	f := s.forest
	n := f.node(h)
	mask := s.loops.Bound(f.boxes(h), s.query, s.eps, s.floor, &s.bounds) & (1<<n.count - 1)
	for ; mask != 0; mask &= mask - 1 {
		i := bits.TrailingZeros32(mask) % fanout
		if n.height > 0 {
			s.open.push(s.bounds[i], n.kids[i])
			continue
		}
		c := candidate{n.kids[i], int32(n.sizes[i]), s.bounds[i]}
		simd.Prefetch(s.tiles(c))
		s.waiting[s.tail%uint(len(s.waiting))] = c
		s.tail++
	}
}

func (s *Search) tiles(c candidate) []float32 {
	return s.forest.tiles(c.leaf)[:(int(c.size)+simd.Lanes-1)/simd.Lanes*simd.TileSize(s.forest.dims)]
}

// drain scores waiting leaves until only so many are left.
func (s *Search) drain(left uint) {
	for ; s.tail-s.head > left; s.head++ {
		c := s.waiting[s.head%uint(len(s.waiting))]
		if c.bound <= s.floor {
			continue
		}
		mask := s.loops.Score(s.tiles(c), s.query, s.eps, s.floor, &s.scores) & (1<<c.size - 1)
		if mask == 0 {
			continue
		}
		for ids := s.forest.ids(c.leaf); mask != 0; mask &= mask - 1 {
			slot := bits.TrailingZeros64(mask)
			s.best.Offer(rank.NewKey(s.scores[slot], int(ids[slot])))
		}
		if kth := s.best.Floor(); kth > 0 {
			s.floor = math.Float32frombits(math.Float32bits(kth) - 1)
		}
	}
}

// frontier is a heap of nodes with the highest bound at its root. Bounds are not
// negative, so their bits sort as they do.
type frontier []uint64

func (f frontier) bound() float32 { return math.Float32frombits(uint32(f[0] >> 32)) }
func (f frontier) next() handle   { return handle(uint32(f[0])) }

func (f *frontier) push(bound float32, h handle) {
	key := uint64(math.Float32bits(bound))<<32 | uint64(h)
	*f = append(*f, key)
	f.lift(len(*f)-1, key)
}

func (f frontier) lift(at int, key uint64) {
	for ; at > 0 && f[(at-1)/2] < key; at = (at - 1) / 2 {
		f[at] = f[(at-1)/2]
	}
	f[at] = key
}

// pop sinks the hole to the bottom, which takes no unpredictable branch, and lifts
// the last key from there.
func (f *frontier) pop() handle {
	heap, top := *f, f.next()
	last, at := len(heap)-1, 0
	for child := 1; child < last; child = 2*at + 1 {
		_, greater := bits.Sub64(heap[child], heap[child+1], 0)
		child += int(greater)
		heap[at], at = heap[child], child
	}
	heap.lift(at, heap[last])
	*f = heap[:last]
	return top
}
