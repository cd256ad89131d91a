package tree

import (
	"cmp"
	"slices"

	"github.com/orrery/orrery/kernels/internal/simd"
)

// slack is the room that two leaves must have between them to be worth evening out.
const slack = 8

// makeRoom relieves the full leaf that is child i of a twig, and returns the leaf
// that now takes a position.
func (f *Forest) makeRoom(t *tier, twig handle, i int, position []float32) (handle, int) {
	n := f.node(twig)
	if n.count > 1 {
		// Evening out with a sibling keeps leaves fuller than splitting alone.
		c := n.parentCut(i)
		if n.parentCut(c) == c && n.parentCut(c+1) == c && int(n.sizes[c]+n.sizes[c+1]) <= 2*leafSize-slack {
			plane, lower, upper := f.deal(n.kids[c], n.kids[c+1], n.sizes[c], n.sizes[c+1])
			plane.depth = n.cuts[c].depth
			n.cuts[c], n.sizes[c], n.sizes[c+1] = plane, lower, upper
			f.fit(twig, c)
			f.fit(twig, c+1)
			return twig, c + plane.side(position)
		}
	}
	leaf := n.kids[i]
	if n.count == fanout {
		f.split(t, twig)
		twig, i = f.parentOfLeaf(leaf)
	}
	sibling := f.leaves.take()
	plane, lower, upper := f.deal(leaf, sibling, leafSize, 0)
	f.node(twig).sizes[i] = lower
	f.addSibling(twig, i, plane, sibling, upper)
	return twig, i + plane.side(position)
}

func (c cut) side(position []float32) int {
	if position[c.axis] < c.at {
		return 0
	}
	return 1
}

// deal divides the points of two leaves between them, at the median of the axis
// along which they vary most.
func (f *Forest) deal(a, b handle, inA, inB uint8) (plane cut, lower, upper uint8) {
	size, count := f.dims+1, int(inA+inB)
	if f.spare == nil {
		f.spare = make([]float32, 2*leafSize*size)
	}
	points := f.spare[:count*size]
	var ids [2 * leafSize]int32
	for j := range count {
		leaf, slot := a, j
		if j >= int(inA) {
			leaf, slot = b, j-int(inA)
		}
		ids[j] = f.ids(leaf)[slot]
		points[j*size+f.dims] = simd.Load(f.tiles(leaf), slot, points[j*size:][:f.dims])
	}
	axis := widestAxis(points, f.dims, size)
	var order [2 * leafSize]int64
	for j := range count {
		order[j] = int64(ordinal(points[j*size+axis]))<<32 | int64(j)
	}
	slices.Sort(order[:count])

	clear(f.leaves.at(a))
	clear(f.leaves.at(b))
	half := count / 2
	for rank, key := range order[:count] {
		j, leaf, slot := int(uint32(key)), a, rank
		if rank >= half {
			leaf, slot = b, rank-half
		}
		f.put(leaf, slot, int(ids[j]), points[j*size:][:f.dims], points[j*size+f.dims])
	}
	at := (fromOrdinal(int32(order[half-1]>>32)) + fromOrdinal(int32(order[half]>>32))) / 2
	return cut{at: at, axis: uint8(axis)}, uint8(half), uint8(count - half)
}

// widestAxis returns the axis of greatest variance among points that lie stride
// apart.
func widestAxis(points []float32, dims, stride int) (axis int) {
	var widest float32
	count := float32(len(points) / stride)
	for d := range dims {
		var sum, squares float32
		for j := d; j < len(points); j += stride {
			x := points[j] - points[d]
			sum += x
			squares += x * x
		}
		if spread := squares - sum*sum/count; spread > widest {
			axis, widest = d, spread
		}
	}
	return axis
}

// split halves a full node at its first cut, making room above as needed.
func (f *Forest) split(t *tier, h handle) {
	n := f.node(h)
	if n.parent == none {
		t.root = f.newNode(n.height + 1)
		f.adopt(t.root, 0, h, 0)
	} else if f.node(n.parent).count == fanout {
		f.split(t, n.parent)
	}
	const fewest = 3
	c := n.firstCut()
	if c+1 < fewest || c+1 > fanout-fewest {
		f.regroup(h)
		c = n.firstCut()
	}
	sibling := f.newNode(n.height)
	for i := c + 1; i < fanout; i++ {
		f.adopt(sibling, i-c-1, n.kids[i], n.sizes[i])
	}
	from, to := f.boxes(h), f.boxes(sibling)
	for row := 0; row < len(from); row += fanout {
		copy(to[row:], from[row+c+1:row+fanout])
	}
	copy(f.node(sibling).cuts[:], n.cuts[c+1:])
	n.count = int32(c + 1)
	f.addSibling(n.parent, f.node(n.parent).indexOf(h), n.cuts[c], sibling, 0)
}

func (n *node) firstCut() (first int) {
	for i, c := range n.cuts[:n.count-1] {
		if c.depth < n.cuts[first].depth {
			first = i
		}
	}
	return first
}

// regroup gives a full node balanced cuts between the centres of its children's
// boxes. Points that arrive in order, as along a drift, make its own lopsided, and
// splitting at those would grow a chain. No point moves.
func (f *Forest) regroup(h handle) {
	n, boxes := f.node(h), f.boxes(h)
	centre := func(i, d int) float32 { return (boxes[d*fanout+i] + boxes[(f.dims+1+d)*fanout+i]) / 2 }
	var order [fanout]int
	for i := range order {
		order[i] = i
	}
	for width, depth := fanout, uint16(0); width > 1; width, depth = width/2, depth+1 {
		for first := 0; first < fanout; first += width {
			group, centres := order[first:first+width], f.spare[:0]
			for _, i := range group {
				for d := range f.dims {
					centres = append(centres, centre(i, d))
				}
			}
			axis := widestAxis(centres, f.dims, f.dims)
			slices.SortStableFunc(group, func(a, b int) int { return cmp.Compare(centre(a, axis), centre(b, axis)) })
			at := (centre(group[width/2-1], axis) + centre(group[width/2], axis)) / 2
			n.cuts[first+width/2-1] = cut{at, uint8(axis), depth}
		}
	}
	permute(&n.kids, &order)
	permute(&n.sizes, &order)
	for row := 0; row < len(boxes); row += fanout {
		permute((*[fanout]float32)(boxes[row:]), &order)
	}
}

func permute[T any](values *[fanout]T, order *[fanout]int) {
	old := *values
	for to, from := range order {
		values[to] = old[from]
	}
}
