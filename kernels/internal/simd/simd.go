// Package simd has the inner loops of the kernels: a plain Go reference, and
// assembly that gives the same bits.
//
// Points lie in tiles of 16. A tile is dims+1 rows of 16 float32: a row per
// coordinate, then the weights. Unused lanes hold zeros.
package simd

//go:generate go run ./gen/x86 -out loops_amd64.s -stubs loops_amd64.go -pkg simd
//go:generate go run ./gen/neon loops_arm64.s loops_arm64.go

// The sizes that the numeric contract fixes.
const (
	Lanes   = 16   // points in a tile
	Block   = 1024 // points summed in float32 before widening
	MaxDims = 64
)

// Shorts is the number of int16 in a cache line.
const Shorts = 32

// Sketches lie in tiles too: a row for each of their bytes.
const (
	SketchTile  = 32 // sketches in a tile
	SketchGroup = 48 // a sketch's bytes are a multiple of this
	MaxLookup   = 31 // in a table of Lookup, so that eight add up within a byte
)

// TileSize returns the number of float32 in a tile.
func TileSize(dims int) int { return (dims + 1) * Lanes }

// BoxesSize returns the number of float32 that describe 16 boxes: rows of lower
// corners, a row of greatest weights, then rows of upper corners.
func BoxesSize(dims int) int { return (2*dims + 1) * Lanes }

// Loops are one processor's inner loops for points of some number of
// dimensions. They check nothing: every slice holds a whole number of tiles,
// queries or rows, and at least one.
type Loops struct {
	// Scan finds the first tile in which some point's score, w/r, is above
	// floor. It returns the tile's number and a bit for each such point, and
	// fills scores. The mask is zero if there is none.
	Scan func(tiles, query []float32, eps, floor float32, scores *[Lanes]float32) (tile int, mask uint32)

	// Score fills scores for at most four tiles, and returns a bit for each that
	// is above floor.
	Score func(tiles, query []float32, eps, floor float32, scores *[4 * Lanes]float32) (mask uint64)

	// Force stores in sums the pull of at most a block of points on a query.
	Force func(tiles, query []float32, eps float32, sums []float32)

	// Field stores in sums the potential of at most a block of points at each
	// of len(sums) anchors.
	Field func(tiles, anchors []float32, eps float32, sums []float32)

	// Bound stores the highest score that a point in each of 16 boxes could
	// have, and returns a bit for each that is above floor.
	Bound func(boxes, query []float32, eps, floor float32, bounds *[Lanes]float32) (mask uint32)

	// Dots stores the dot product of query, whose length is a multiple of 16,
	// with each of len(dots) rows.
	Dots func(rows, query, dots []float32)

	// Read loads every row, and stores their exclusive or.
	Read func(rows []float32, parity *[Lanes]float32)

	// Screen, which may be nil, is a quick Scan for four queries that can err in
	// one direction. It passes over tiles in which no point beats any query's floor,
	// given the Bar of each, and returns a bit for each query that should score the
	// tile it stops at.
	Screen func(tiles, queries []float32, eps float32, bars *[4]float32) (tile int, mask uint32)
}

// Bar lowers a floor by more than Screen's r can differ from the contract's, which
// is two roundings for each dimension. A floor too small for that margin to show
// lets every point pass, but zero needs no margin.
func Bar(floor float32) float32 {
	if floor != 0 && floor < 0x1p-100 {
		return -1
	}
	return floor * (1 - 0x1p-15)
}

// ISA is an instruction set that this processor has.
type ISA struct {
	Name string
	// ShortDot returns a dot product that fits 32 bits. Both lengths are the same multiple of Shorts.
	ShortDot func(a, b []int16) int32
	// Lookup stores (sum − middle)·scale for each sketch of whole tiles. The sum is over its half
	// bytes, low then high, each looked up in its own table of 16, and must fit 16 bits.
	Lookup func(tiles, tables []byte, middle, scale float32, out []float32)

	eight Loops // tuned for eight dimensions
	any   Loops
}

// Loops returns the fastest loops for points of dims dimensions.
func (s *ISA) Loops(dims int) *Loops {
	if dims == 8 {
		return &s.eight
	}
	return &s.any
}

// ISAs lists what this processor can run, slowest first.
var ISAs = append([]*ISA{{Name: "scalar", ShortDot: shortDotGo, Lookup: lookupGo, eight: scalar, any: scalar}}, native()...)

// eachAnchor makes a Field of a loop that takes one anchor.
func eachAnchor(potential func(tiles, anchor []float32, eps float32, sum *float32)) func(tiles, anchors []float32, eps float32, sums []float32) {
	return func(tiles, anchors []float32, eps float32, sums []float32) {
		dims := len(anchors) / len(sums)
		for a := range sums {
			potential(tiles, anchors[a*dims:][:dims], eps, &sums[a])
		}
	}
}
