package appraisal

import (
	"crypto/sha256"
	_ "embed"
	"encoding/binary"
	"encoding/hex"
	"math"
	"sync"
)

// weightsFile is written by train/train.py. CREDITS.md names the data behind it.
//
//go:embed weights.bin
var weightsFile []byte

// WeightsSHA256 names the learned weights.
var WeightsSHA256 = sync.OnceValue(func() string {
	sum := sha256.Sum256(weightsFile)
	return hex.EncodeToString(sum[:])
})

// A matrix holds a signed byte for each number, in steps of its column's size.
type matrix struct {
	steps  []float64
	counts []byte
}

// addRow adds x times row i to sums.
func (m matrix) addRow(sums []float64, i int, x float64) {
	for j, count := range m.counts[i*len(m.steps):][:len(m.steps)] {
		sums[j] += float64(x * m.steps[j] * float64(int8(count)))
	}
}

// The logits are the eight emotions, and then the kinds of message.
type weights struct {
	hidden, hiddenBias matrix // vector → hidden units
	out                matrix // hidden units → the emotions' logits
	vector, words      matrix // vector and known features → all logits
	bias               matrix
	kinds              matrix // a row for each kind: its stress, its support, and whether it is neutral
	rowOf              map[uint32]int
}

var learned = sync.OnceValue(func() *weights {
	data := weightsFile
	next := func() uint32 {
		value := binary.LittleEndian.Uint32(data)
		data = data[4:]
		return value
	}
	w := &weights{rowOf: map[uint32]int{}}
	for _, m := range []*matrix{&w.hidden, &w.hiddenBias, &w.out, &w.vector, &w.words, &w.bias, &w.kinds} {
		rows, columns := next(), next()
		for range columns {
			m.steps = append(m.steps, float64(math.Float32frombits(next())))
		}
		m.counts, data = data[:rows*columns], data[rows*columns:]
	}
	for row := 0; len(data) > 0; row++ {
		w.rowOf[next()] = row
	}
	return w
})
