// Package sketch estimates cosines from one bit a coordinate: the signs of a vector
// after a fixed, random rotation, which spreads even a sparse vector over them all.
// A sketch depends on its own vector alone, so nothing is trained or rebuilt.
package sketch

import (
	"math"
	"math/bits"

	"github.com/orrery/orrery/kernels/exact"
)

const (
	// A sketch is whole groups of words, so even a short vector has 384 bits.
	group = 6

	// Each pass of the rotation mixes eight coordinates, so four mix up to 4,096.
	passes = 4
)

// Sketcher sketches vectors of one length. It is not safe for concurrent use.
type Sketcher struct {
	flips    [passes][]int32 // 1 or −1
	from, to []int32
}

// New returns a Sketcher for vectors of dims coordinates.
func New(dims int) *Sketcher {
	size := (dims + 64*group - 1) / (64 * group) * 64 * group
	s, draws := &Sketcher{from: make([]int32, size), to: make([]int32, size)}, exact.NewStream(1, "kernels.sketch")
	for pass := range s.flips {
		s.flips[pass] = make([]int32, size)
		for i := range size {
			s.flips[pass][i] = int32(draws.Uint64(uint64(pass*size+i))&2) - 1
		}
	}
	return s
}

// Words returns the length of a sketch.
func (s *Sketcher) Words() int { return len(s.from) / 64 }

// rotate returns vector turned, and 64 times as long. It is valid until the next call.
func (s *Sketcher) rotate(vector []int16) []int32 {
	clear(s.from)
	apart := len(s.from) / len(vector) // side by side, a few coordinates would mix slowly
	for i, x := range vector {
		s.from[i*apart] = int32(x)
	}
	for _, flips := range s.flips {
		mix(s.to, s.from, flips)
		s.from, s.to = s.to, s.from
	}
	return s.from
}

// mix flips each eight neighbours, takes their Hadamard transform, and deals it over all of to.
func mix(to, from, flips []int32) {
	n := len(from) / 8
	for i := range n {
		x, flip := (*[8]int32)(from[8*i:]), (*[8]int32)(flips[8*i:])
		a, b, c, d := x[0]*flip[0], x[1]*flip[1], x[2]*flip[2], x[3]*flip[3]
		e, f, g, h := x[4]*flip[4], x[5]*flip[5], x[6]*flip[6], x[7]*flip[7]
		a, b, c, d, e, f, g, h = a+b, a-b, c+d, c-d, e+f, e-f, g+h, g-h
		a, b, c, d, e, f, g, h = a+c, b+d, a-c, b-d, e+g, f+h, e-g, f-h
		to[i], to[n+i], to[2*n+i], to[3*n+i] = a+e, b+f, c+g, d+h
		to[4*n+i], to[5*n+i], to[6*n+i], to[7*n+i] = a-e, b-f, c-g, d-h
	}
}

// Sketch fills dst, which has room for Words.
func (s *Sketcher) Sketch(dst []uint64, vector []int16) { signs(dst, s.rotate(vector)) }

func signs(dst []uint64, turned []int32) {
	for w := range dst {
		var word uint64
		for i, x := range (*[64]int32)(turned[64*w:]) {
			word |= uint64(uint32(x)>>31) << i
		}
		dst[w] = word
	}
}

// Query is a sketch that also marks which coordinates are large. Counting only
// those takes a fifth off the error, and costs no more counting.
type Query struct {
	signs, large []uint64
	count        int     // of the large
	scale        float32 // from agreements less disagreements, to a cosine
}

// Query prepares a vector that is not zero.
func (s *Sketcher) Query(vector []int16) Query {
	turned := s.rotate(vector)
	q := Query{signs: make([]uint64, s.Words()), large: make([]uint64, s.Words())}
	signs(q.signs, turned)
	var squares, sum int64
	for _, x := range turned {
		squares += int64(x) * int64(x)
	}
	for i, x := range turned {
		// The best cut of a normal variable into three lies at 0.61 deviations.
		if size := int64(max(x, -x)); 8*size*size >= 3*squares/int64(len(turned)) {
			q.large[i/64] |= 1 << (i % 64)
			q.count++
			sum += size
		}
	}
	// At a small cosine c, a sign agrees with a unit query's coordinate x by c·|x|·√(2n/π) more than it differs.
	q.scale = float32(math.Sqrt(float64(squares)*math.Pi/float64(2*len(turned))) / float64(sum))
	return q
}

// Estimate fills cosines from as many sketches, laid end to end.
func (q *Query) Estimate(cosines []float32, sketches []uint64) {
	words := len(q.signs)
	for w := 0; w < words; w += group {
		signs, large := *(*[group]uint64)(q.signs[w:]), *(*[group]uint64)(q.large[w:])
		for i := range cosines {
			x := (*[group]uint64)(sketches[i*words+w:])
			differ := float32(bits.OnesCount64((x[0]^signs[0])&large[0]) + bits.OnesCount64((x[1]^signs[1])&large[1]) +
				bits.OnesCount64((x[2]^signs[2])&large[2]) + bits.OnesCount64((x[3]^signs[3])&large[3]) +
				bits.OnesCount64((x[4]^signs[4])&large[4]) + bits.OnesCount64((x[5]^signs[5])&large[5]))
			if w > 0 {
				differ += cosines[i]
			}
			cosines[i] = differ
		}
	}
	for i, differ := range cosines {
		cosines[i] = (float32(q.count) - float32(2*differ)) * q.scale
	}
}
