package tree

import (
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

func (f *Forest) node(h handle) *node      { return (*node)(unsafe.Pointer(&f.nodes.at(h)[0])) }
func (f *Forest) boxes(h handle) []float32 { return f.nodes.at(h)[headerSize:] }

func (f *Forest) newNode(height int32) handle {
	h := f.nodes.take()
	*f.node(h) = node{height: height, parent: none}
	return h
}

func (n *node) indexOf(kid handle) int { return slices.Index(n.kids[:n.count], kid) }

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

// addSibling divides child i's cell at c, and gives the upper part to kid. The
// caller fits both boxes.
func (f *Forest) addSibling(h handle, i int, c cut, kid handle) {
	n := f.node(h)
	if c.depth = 0; n.count > 1 {
		c.depth = n.cuts[n.parentCut(i, i+1)].depth + 1
	}
	copy(n.cuts[i+1:], n.cuts[i:])
	n.cuts[i] = c
	f.adopt(h, i+1, kid, 0)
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
	c := n.parentCut(i, i+1)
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
