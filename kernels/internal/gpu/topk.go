package gpu

import (
	"math"

	"github.com/orrery/orrery/kernels/internal/rank"
	"github.com/orrery/orrery/kernels/internal/simd"
)

// One round selects at most so many keys. Nearer to selectThreads, select_top's
// bar would let many more than k blocks through.
const roundKeys = selectThreads / 2

// TopK stores the k best keys for each query, best first. k is between 1 and
// the number of points.
func (p *Points) TopK(keys []rank.Key, queries []float32, k int, eps float32) error {
	count := len(queries) / p.dims
	clear(keys)
	return p.each(func(_ int, piece *piece, at buffer) error {
		step := p.batch(piece, 8*max(piece.blocks, min(k, roundKeys)))
		for from := 0; from < count; from += step {
			to := min(from+step, count)
			if err := p.searchPiece(piece, at, keys[from*k:to*k], queries[from*p.dims:to*p.dims], k, eps); err != nil {
				return err
			}
		}
		return nil
	})
}

// searchPiece merges a piece's best into keys. Each round finds the best below
// a ceiling, which is the last key of the round before.
func (p *Points) searchPiece(piece *piece, at buffer, keys []rank.Key, queries []float32, k int, eps float32) error {
	d, count := p.device, len(queries)/p.dims
	if err := d.queries.send(d.driver, bytesOf(queries)); err != nil {
		return err
	}
	p.ceilings = resize(p.ceilings, count)
	for q := range p.ceilings {
		p.ceilings[q] = math.MaxUint64
	}
	for wanted := min(k, piece.blocks*simd.Block); wanted > 0; wanted -= roundKeys {
		take := min(wanted, roundKeys)
		if err := p.selectRound(piece, at, count, take, eps); err != nil {
			return err
		}
		for q := range count {
			found := p.found[q*take:][:take]
			p.ceilings[q] = found[take-1]
			merge(keys[q*k:][:k], found, piece.first)
		}
	}
	return nil
}

func (p *Points) selectRound(piece *piece, at buffer, count, take int, eps float32) error {
	d := p.device
	p.found = resize(p.found, count*take)
	if err := d.ceilings.send(d.driver, bytesOf(p.ceilings)); err != nil {
		return err
	}
	if err := d.partial.fit(d.driver, 8*piece.blocks*count); err != nil {
		return err
	}
	if err := d.spare.fit(d.driver, 4*piece.blocks*count); err != nil {
		return err
	}
	if err := d.result.fit(d.driver, 8*len(p.found)); err != nil {
		return err
	}
	if err := p.sweep(bestDirect, piece, at, count, eps); err != nil {
		return err
	}
	if err := p.launch(selectTop, count, selectThreads, at.argument(), integer(piece.blocks), integer(p.dims),
		d.queries.argument(), integer(take), float(eps), d.ceilings.argument(),
		d.partial.argument(), d.spare.argument(), d.result.argument()); err != nil {
		return err
	}
	return d.driver.read(bytesOf(p.found), d.result.buffer)
}

// merge leaves in best the largest of its keys and the device's, which count
// slots from first. Both are descending, and best is the longer.
func merge(best []rank.Key, found []uint64, first int) {
	i, j := len(best)-1, len(found)-1
	for j >= 0 {
		key := rank.NewKey(math.Float32frombits(uint32(found[j]>>32)), first+int(^uint32(found[j])))
		place := i + j + 1
		if i >= 0 && best[i] < key {
			key = best[i]
			i--
		} else {
			j--
		}
		if place < len(best) {
			best[place] = key
		}
	}
}
