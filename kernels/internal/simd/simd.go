// Package simd has the inner loops of the kernels: a plain Go reference, and
// assembly that gives the same bits.
//
// Points lie in tiles of 16. A tile is dims+1 rows of 16 float32: a row per
// coordinate, then the weights. Unused lanes hold zeros.
package simd

// The sizes that the numeric contract fixes.
const (
	Lanes      = 16   // points in a tile
	Block      = 1024 // points summed in float32 before widening
	BlockTiles = Block / Lanes
	MaxDims    = 64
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
}

// ISA is an instruction set that this processor has.
type ISA struct {
	Name  string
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
var ISAs = []*ISA{{Name: "scalar", eight: scalar, any: scalar}}
