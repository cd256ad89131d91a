package gpu

import (
	"github.com/orrery/orrery/kernels/internal/gpu/source"
	"github.com/orrery/orrery/kernels/internal/simd"
)

// As in source/gravity.cl.
const (
	sweepThreads   = 128
	teams          = sweepThreads / simd.Lanes
	share          = 4
	forceShare     = 2
	combineThreads = 128
	combineRows    = 32
	selectThreads  = 256
)

const (
	// With fewer queries most of a tiled group would idle.
	minTiledQueries = 8
	// Some 20 ms of an H100, and short of the two seconds after which Windows
	// resets a card a tenth as fast.
	maxLaunchPairs int64 = 1 << 33
)

func (p *Points) launch(k kernel, groups, threads int, args ...argument) error {
	d := p.device
	return d.driver.launch(p.variant, k, groups, threads, d.args[:copy(d.args[:], args)])
}

// batch returns how many queries one launch takes over a piece, if each needs
// so many bytes of the fullest scratch buffer.
func (p *Points) batch(piece *piece, bytes int) int {
	most := int(maxLaunchPairs / simd.Block / int64(piece.blocks) / int64(ceilDiv(p.dims, 8)))
	return floorPower(min(most, p.device.scratchBytes()/max(bytes, 4*p.dims)))
}

// sweep reduces each block of a piece into the partial buffer, for the count
// queries that are on the device. direct names the operation.
func (p *Points) sweep(direct kernel, piece *piece, at buffer, count int, eps float32) error {
	k, groups := direct, ceilDiv(piece.blocks, teams)*count
	if count >= minTiledQueries {
		perGroup := teams * share
		if p.variant == source.Wide {
			perGroup = teams
		} else if direct == forceDirect {
			perGroup = teams * forceShare
		}
		k, groups = direct+1, piece.blocks*ceilDiv(count, perGroup)
	}
	d := p.device
	return p.launch(k, groups, sweepThreads, at.argument(), integer(piece.blocks), integer(p.dims),
		d.queries.argument(), integer(count), float(eps), d.ceilings.argument(), d.partial.argument())
}
