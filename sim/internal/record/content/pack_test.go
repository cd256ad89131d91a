package content

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestPackingLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		plain, filled := make([]byte, random.IntN(400)), random.Float64()
		for i := range plain {
			if random.Float64() < filled*filled {
				plain[i] = byte(random.IntN(256))
			}
		}
		packed := pack(nil, plain)
		if again, err := unpack(nil, packed); err != nil || !bytes.Equal(again, plain) {
			t.Fatalf("%x came back as %x: %v", plain, again, err)
		}
		if cut, err := unpack(nil, packed[:max(0, len(packed)-1)]); err == nil && len(plain) > 0 {
			t.Fatalf("%x, cut short, passes for %x", packed, cut)
		}
	}
}
