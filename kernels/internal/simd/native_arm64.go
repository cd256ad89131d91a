package simd

// Every arm64 processor that Go supports has NEON.
func native() []*ISA {
	loops := Loops{scanNEON, scoreNEON, forceNEON, eachAnchor(potentialNEON), boundNEON, dotsNEON, readNEON, nil}
	return []*ISA{{Name: "neon", ShortDot: shortDotGo, Lookup: lookupGo, eight: loops, any: loops}}
}

func forceNEON(tiles, query []float32, eps float32, sums []float32) {
	var totals [MaxDims]lanes
	forceLanesNEON(tiles, query, eps, &totals)
	for d := range sums {
		sums[d] = fold(&totals[d])
	}
}
