package tree

import "math"

// cut is a plane of a kd-tree that is listed in order: of any run of cuts, the
// one of least depth is the ancestor of the others.
type cut struct {
	at    float32
	axis  uint8
	depth uint16 // should it ever wrap, inserts are only steered less well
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

// parentCut returns the cut directly above the subtree of children from..to, which
// are not all.
func (n *node) parentCut(from, to int) int {
	if to == int(n.count) || from > 0 && n.cuts[from-1].depth > n.cuts[to-1].depth {
		return from - 1
	}
	return to - 1
}

// enclosing returns the children under that cut.
func (n *node) enclosing(from, to int) (int, int) {
	c := n.parentCut(from, to)
	from, to = min(from, c), max(to, c+2)
	for from > 0 && n.cuts[from-1].depth > n.cuts[c].depth {
		from--
	}
	for to < int(n.count) && n.cuts[to-1].depth > n.cuts[c].depth {
		to++
	}
	return from, to
}

// firstCut returns the ancestor of the cuts between children from..to.
func (n *node) firstCut(from, to int) int {
	first := from
	for i := from; i < to-1; i++ {
		if n.cuts[i].depth < n.cuts[first].depth {
			first = i
		}
	}
	return first
}
