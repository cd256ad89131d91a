package tree

import (
	"math"
	"slices"
	"unsafe"

	"github.com/orrery/orrery/kernels/internal/simd"
)

const fanout = simd.Lanes

// node heads a record whose rest is its children's boxes. A twig is a node whose
// children are leaves.
type node struct {
	kids   [fanout]handle
	sizes  [fanout]uint8 // of a twig's leaves
	count  int32
	height int32 // zero for a twig
	parent handle
	cuts   [fanout - 1]cut // cuts[i] lies between children i and i+1
}

const headerSize = (int(unsafe.Sizeof(node{})) + 63) / 64 * simd.Lanes

// cut is a plane of a kd-tree that is listed in order: of any run of cuts, the
// one of least depth is the ancestor of the others.
type cut struct {
	at    float32
	axis  uint8
	depth uint16 // should it ever wrap, inserts are only steered less well
}

func (f *Forest) node(h handle) *node      { return (*node)(unsafe.Pointer(&f.nodes.at(h)[0])) }
func (f *Forest) boxes(h handle) []float32 { return f.nodes.at(h)[headerSize:] }

func (f *Forest) newNode(height int32) handle {
	h := f.nodes.take()
	*f.node(h) = node{height: height, parent: none}
	return h
}

// route returns the child whose cell holds a position.
func (n *node) route(position []float32) (child int) {
	limit := math.MaxInt // deeper cuts lie beyond one that the position is below
	for i, c := range n.cuts[:n.count-1] {
		after, below := i+1, math.MaxInt
		if position[c.axis] < c.at {
			after, below = child, int(c.depth)
		}
		if int(c.depth) < limit {
			child, limit = after, below
		}
	}
	return child
}

func (n *node) indexOf(kid handle) int { return slices.Index(n.kids[:n.count], kid) }

// parentCut returns the cut directly above child i, which has a sibling.
func (n *node) parentCut(i int) int {
	if i == int(n.count)-1 || i > 0 && n.cuts[i-1].depth > n.cuts[i].depth {
		return i - 1
	}
	return i
}

// adopt makes kid child i of a node, with neither box nor cut as yet.
func (f *Forest) adopt(h handle, i int, kid handle, size uint8) {
	n := f.node(h)
	f.shift(h, i+1, i)
	n.kids[i], n.sizes[i] = kid, size
	if n.height == 0 {
		f.twigs.set(int(kid), uint32(h))
	} else {
		f.node(kid).parent = h
	}
}

// shift moves a node's last children, with their boxes, and adjusts its count.
func (f *Forest) shift(h handle, to, from int) {
	n := f.node(h)
	copy(n.kids[to:], n.kids[from:n.count])
	copy(n.sizes[to:], n.sizes[from:n.count])
	for row := f.boxes(h); len(row) > 0; row = row[fanout:] {
		copy(row[to:fanout], row[from:n.count])
	}
	n.count += int32(to - from)
}

// addSibling divides child i's cell at c, and gives the upper part to kid.
func (f *Forest) addSibling(h handle, i int, c cut, kid handle, size uint8) {
	n := f.node(h)
	if c.depth = 0; n.count > 1 {
		c.depth = n.cuts[n.parentCut(i)].depth + 1
	}
	copy(n.cuts[i+1:], n.cuts[i:])
	n.cuts[i] = c
	f.adopt(h, i+1, kid, size)
	f.fit(h, i)
	f.fit(h, i+1)
}

// disown drops child i of a node in tier t, and then any node that is left idle.
func (f *Forest) disown(t int, h handle, i int) {
	n := f.node(h)
	parent := n.parent
	if n.count == 1 {
		f.nodes.release(h)
		if parent == none {
			f.tiers = slices.Delete(f.tiers, t, t+1)
		} else {
			f.disown(t, parent, f.node(parent).indexOf(h))
		}
		return
	}
	c := n.parentCut(i)
	copy(n.cuts[c:], n.cuts[c+1:])
	f.shift(h, i, i+1)
	if parent != none {
		f.refit(parent, f.node(parent).indexOf(h))
		return
	}
	for ; n.count == 1 && n.height > 0; n = f.node(h) {
		f.tiers[t].root = n.kids[0]
		f.nodes.release(h)
		h = f.tiers[t].root
		f.node(h).parent = none
	}
}
