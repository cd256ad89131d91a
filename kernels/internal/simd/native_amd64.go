package simd

import "golang.org/x/sys/cpu"

func native() (isas []*ISA) {
	if cpu.X86.HasAVX2 {
		isas = append(isas, &ISA{
			Name: "avx2", ShortDot: shortDotAVX2, Lookup: lookupAVX2,
			eight: Loops{scanAVX2, scoreAVX2, forceAVX2, eachAnchor(potentialAVX2), boundAVX2, dotsAVX2, readAVX2, screenAVX2},
			any:   Loops{scanAnyAVX2, scoreAnyAVX2, forceAnyAVX2, eachAnchor(potentialAnyAVX2), boundAnyAVX2, dotsAVX2, readAVX2, screenAnyAVX2},
		})
		if !cpu.X86.HasFMA {
			isas[0].eight.Screen, isas[0].any.Screen = nil, nil
		}
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL {
		isas = append(isas, &ISA{
			Name: "avx512", ShortDot: shortDotAVX2, Lookup: lookupAVX2, // these wait on memory, so width gains nothing
			eight: Loops{scanAVX512, scoreAVX512, forceAVX512, fieldAVX512, boundAVX512, dotsAVX512, readAVX512, screenAVX512},
			any:   Loops{scanAnyAVX512, scoreAnyAVX512, forceAnyAVX512, eachAnchor(potentialAnyAVX512), boundAnyAVX512, dotsAVX512, readAVX512, screenAnyAVX512},
		})
	}
	return isas
}

func fieldAVX512(tiles, anchors []float32, eps float32, sums []float32) {
	a := 0
	for ; a+4 <= len(sums); a += 4 {
		fieldOfFourAVX512(tiles, anchors[8*a:], eps, (*[4]float32)(sums[a:]))
	}
	for ; a < len(sums); a++ {
		potentialAVX512(tiles, anchors[8*a:][:8], eps, &sums[a])
	}
}
