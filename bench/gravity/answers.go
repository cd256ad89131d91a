package gravity

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/orrery/orrery/kernels"
)

// answers are what an operation gave for the checked queries.
type answers struct {
	hits []kernels.Hit
	sums []float64
}

// checksum covers every bit.
func (a answers) checksum() string {
	var bytes []byte
	for _, hit := range a.hits {
		bytes = binary.LittleEndian.AppendUint32(bytes, uint32(hit.ID))
		bytes = binary.LittleEndian.AppendUint32(bytes, math.Float32bits(hit.Score))
	}
	for _, sum := range a.sums {
		bytes = binary.LittleEndian.AppendUint64(bytes, math.Float64bits(sum))
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(bytes))
}

// recall returns the share of the true hits, k to a query, that a has.
func (a answers) recall(truth answers, k int) float64 {
	type key struct{ query, id int }
	have, found := map[key]bool{}, 0
	for i, hit := range a.hits {
		have[key{i / k, hit.ID}] = true
	}
	for i, hit := range truth.hits {
		if have[key{i / k, hit.ID}] {
			found++
		}
	}
	return float64(found) / float64(len(truth.hits))
}

// difference returns how far a's sums lie from the true ones, relative to their
// norm, or absolutely if that is zero.
func (a answers) difference(truth answers) float64 {
	var apart, norm float64
	for i, sum := range truth.sums {
		apart, norm = math.Hypot(apart, a.sums[i]-sum), math.Hypot(norm, sum)
	}
	if norm > 0 {
		apart /= norm
	}
	return min(apart, math.MaxFloat64) // JSON has no infinity
}
