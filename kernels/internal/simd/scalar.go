package simd

import (
	"math"
	"unsafe"
)

// The reference. Each product passes through float32(), which forbids the
// compiler to fuse it with an add.
var scalar = Loops{scanGo, scoreGo, forceGo, eachAnchor(potentialGo), boundGo, dotsGo, readGo, nil}

type lanes = [Lanes]float32

func row(tile []float32, i int) *lanes { return (*lanes)(tile[i*Lanes:]) }

// sqrt is correctly rounded: a float64 root has enough bits that rounding it
// again changes nothing.
func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// radii stores eps plus the squared distance from query to each point of a tile.
func radii(r *lanes, tile, query []float32, eps float32) {
	for first := 0; first <= Lanes-4; first += 4 {
		r0, r1, r2, r3 := eps, eps, eps, eps
		for d, q := range query {
			x := (*[4]float32)(tile[d*Lanes+first:])
			d0, d1, d2, d3 := x[0]-q, x[1]-q, x[2]-q, x[3]-q
			r0 += float32(d0 * d0)
			r1 += float32(d1 * d1)
			r2 += float32(d2 * d2)
			r3 += float32(d3 * d3)
		}
		r[first], r[first+1], r[first+2], r[first+3] = r0, r1, r2, r3
	}
}

// fold adds 16 lanes by halves.
func fold(v *lanes) float32 {
	for half := Lanes / 2; half > 0; half /= 2 {
		for i := range half {
			v[i] += v[i+half]
		}
	}
	return v[0]
}

func divideAbove(scores, weights, r *lanes, floor float32) (mask uint32) {
	for i := range scores {
		scores[i] = weights[i] / r[i]
		if scores[i] > floor {
			mask |= 1 << i
		}
	}
	return mask
}

func scanGo(tiles, query []float32, eps, floor float32, scores *lanes) (tile int, mask uint32) {
	var r lanes
	for size := TileSize(len(query)); len(tiles) > 0; tiles = tiles[size:] {
		radii(&r, tiles, query, eps)
		if mask = divideAbove(scores, row(tiles, len(query)), &r, floor); mask != 0 {
			break
		}
		tile++
	}
	return tile, mask
}

func scoreGo(tiles, query []float32, eps, floor float32, scores *[4 * Lanes]float32) (mask uint64) {
	var r lanes
	for i, size := 0, TileSize(len(query)); len(tiles) > 0; i, tiles = i+1, tiles[size:] {
		radii(&r, tiles, query, eps)
		mask |= uint64(divideAbove(row(scores[:], i), row(tiles, len(query)), &r, floor)) << (i * Lanes)
	}
	return mask
}

func forceGo(tiles, query []float32, eps float32, sums []float32) {
	var total [MaxDims]lanes
	var pull lanes
	for size := TileSize(len(query)); len(tiles) > 0; tiles = tiles[size:] {
		radii(&pull, tiles, query, eps)
		for i, w := range row(tiles, len(query)) {
			pull[i] = w / float32(pull[i]*sqrt(pull[i]))
		}
		for d, q := range query {
			sum := &total[d]
			for i, x := range row(tiles, d) {
				sum[i] += float32((x - q) * pull[i])
			}
		}
	}
	for d := range query {
		sums[d] = fold(&total[d])
	}
}

func potentialGo(tiles, anchor []float32, eps float32, sum *float32) {
	var total, r lanes
	for size := TileSize(len(anchor)); len(tiles) > 0; tiles = tiles[size:] {
		radii(&r, tiles, anchor, eps)
		for i, w := range row(tiles, len(anchor)) {
			total[i] += w / sqrt(r[i])
		}
	}
	*sum = fold(&total)
}

// boundGo scores each box's nearest corner in the order of a point's score.
// Rounding is monotonic, so no point inside can score higher.
func boundGo(boxes, query []float32, eps, floor float32, bounds *lanes) uint32 {
	var r lanes
	for i := range r {
		r[i] = eps
	}
	dims := len(query)
	for d, q := range query {
		low, high := row(boxes, d), row(boxes, dims+1+d)
		for i := range r {
			gap := min(max(q, low[i]), high[i]) - q
			r[i] += float32(gap * gap)
		}
	}
	return divideAbove(bounds, row(boxes, dims), &r, floor)
}

func dotsGo(rows, query, dots []float32) {
	for i := range dots {
		var total lanes
		vector := rows[i*len(query):]
		for j := range len(query) / Lanes {
			q := row(query, j)
			for lane, x := range row(vector, j) {
				total[lane] += float32(x * q[lane])
			}
		}
		dots[i] = fold(&total)
	}
}

func readGo(rows []float32, parity *lanes) {
	type words = [Lanes / 2]uint64
	var all words
	for i := range len(rows) / Lanes {
		w := (*words)(unsafe.Pointer(row(rows, i)))
		all = words{all[0] ^ w[0], all[1] ^ w[1], all[2] ^ w[2], all[3] ^ w[3], all[4] ^ w[4], all[5] ^ w[5], all[6] ^ w[6], all[7] ^ w[7]}
	}
	*parity = *(*lanes)(unsafe.Pointer(&all))
}
