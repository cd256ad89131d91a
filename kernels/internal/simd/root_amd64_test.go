package simd

import (
	"math"
	"testing"
)

// Scaling by four scales every step exactly, so two binades stand for all; the
// others here are the ends of what r can be.
func TestRefinedRoot(t *testing.T) {
	if ISAs[len(ISAs)-1].Name != "avx512" {
		t.Log("this processor has no AVX-512, so the refined root never runs on it")
		return
	}
	for _, first := range []float32{1, 0x1p-40, 0x1p67} {
		start := math.Float32bits(first)
		for bits := start; bits < start+1<<24; bits += Lanes {
			var values lanes
			for i := range values {
				values[i] = math.Float32frombits(bits + uint32(i))
			}
			roots := values
			refinedRootsAVX512(&roots)
			for i, x := range values {
				if roots[i] != sqrt(x) {
					t.Fatalf("√%x is %x, not %x", x, sqrt(x), roots[i])
				}
			}
		}
	}
}
