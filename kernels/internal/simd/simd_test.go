package simd

import (
	"math"
	"math/rand/v2"
	"testing"
)

func draw(rng *rand.Rand, n int) []float32 {
	values := Floats(n)
	for i := range values {
		values[i] = rng.Float32()
	}
	return values
}

// A bound that is too high, or a read that skips rows, changes no answer of the
// package above; it would only be slow, or flatter the roofline.
func TestBoundAndReadMatchTheReference(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for dims := 1; dims <= MaxDims; dims++ {
		boxes, query := draw(rng, BoxesSize(dims)), draw(rng, dims)
		var want, got lanes
		floor := 3 / float32(dims)
		mask := boundGo(boxes, query, 0.01, floor, &want)
		var parity [Lanes]uint32
		for i, x := range boxes {
			parity[i%Lanes] ^= math.Float32bits(x)
		}
		for _, isa := range ISAs {
			if isa.Loops(dims).Bound(boxes, query, 0.01, floor, &got) != mask || got != want {
				t.Errorf("%s, %d dimensions: bounds %v, want %v", isa.Name, dims, got, want)
			}
			isa.Loops(dims).Read(boxes, &got)
			for i, x := range got {
				if math.Float32bits(x) != parity[i] {
					t.Errorf("%s, %d rows: wrong parity in lane %d", isa.Name, 2*dims+1, i)
				}
			}
		}
	}
}
