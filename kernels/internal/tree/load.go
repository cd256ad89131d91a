package tree

import "sync"

const (
	// loadedLeaf is the points that a loaded leaf has at most, which leaves room for inserts.
	loadedLeaf = leafSize - 4
	// worthAThread is the fewest points whose dividing repays a goroutine.
	worthAThread = 1 << 13
)

// Load returns a forest of points whose ids are their places in the slices, built on up to
// so many threads. The forest is the same for any number of them.
func Load(dims int, positions, weights []float32, threads int) Forest {
	f := New(dims)
	f.n = len(weights)
	var ends [128]int // of each band's stretch of the order
	for _, w := range weights {
		ends[band(max(w, 0))]++
	}
	sizes, at := ends, 0
	for b, size := range sizes {
		ends[b], at = at, at+size
	}
	order := make([]int64, f.n)
	for id, w := range weights {
		b := band(max(w, 0))
		order[ends[b]] = int64(id)
		ends[b]++
	}

	// All records are taken first, so that the threads change nothing that they share.
	for id := f.n - 1; id >= 0; id = id&^(1<<pageBits-1) - 1 {
		f.places.set(id, 0)
	}
	for b, size := range sizes {
		if size > 0 {
			f.tiers = append(f.tiers, tier{uint32(b), f.scaffold((size + loadedLeaf - 1) / loadedLeaf)})
		}
	}
	d := divider{&f, &heldPoints{positions: positions, weights: weights}, make(chan struct{}, threads)}
	var tiers sync.WaitGroup
	for _, t := range f.tiers {
		points := order[ends[t.band]-sizes[t.band] : ends[t.band]]
		d.aside(&tiers, t.root, 0, int(f.node(t.root).count), points, 0)
	}
	tiers.Wait()
	return f
}

// scaffold returns the root of the shallowest tree that has so many empty leaves.
func (f *Forest) scaffold(leaves int) handle {
	height, room := int32(0), 1
	for ; room*fanout < leaves; room *= fanout {
		height++
	}
	return f.subtree(height, room, leaves)
}

// subtree makes a node with so many leaves beneath it, where each child has room for some number of them.
func (f *Forest) subtree(height int32, room, leaves int) handle {
	h := f.newNode(height)
	for i, kids := 0, (leaves+room-1)/room; i < kids; i++ {
		if height == 0 {
			f.adopt(h, i, f.leaves.take(), 0)
		} else {
			f.adopt(h, i, f.subtree(height-1, room/fanout, leaves*(i+1)/kids-leaves*i/kids), 0)
		}
	}
	return h
}

// leavesUnder counts those beneath a node's children from..to.
func (f *Forest) leavesUnder(n *node, from, to int) (leaves int) {
	if n.height == 0 {
		return to - from
	}
	for _, kid := range n.kids[from:to] {
		child := f.node(kid)
		leaves += f.leavesUnder(child, 0, int(child.count))
	}
	return leaves
}
