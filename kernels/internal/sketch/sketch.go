// Package sketch estimates cosines from one bit a coordinate: the signs of a vector
// after a fixed, random rotation, which spreads even a sparse vector over them all.
// A sketch depends on its own vector alone, so nothing is trained or rebuilt.
package sketch

import (
	"math"

	"github.com/orrery/orrery/kernels/exact"
	"github.com/orrery/orrery/kernels/internal/simd"
)

const (
	// A sketch is whole groups of bits, so even a short vector has 384.
	group = 8 * simd.SketchGroup

	// More bits than this could overflow a sum of 16 bits.
	mostBits = 16 * group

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
	size := (dims + group - 1) / group * group
	s, draws := &Sketcher{from: make([]int32, size), to: make([]int32, size)}, exact.NewStream(1, "kernels.sketch")
	for pass := range s.flips {
		s.flips[pass] = make([]int32, size)
		for i := range size {
			s.flips[pass][i] = int32(draws.Uint64(uint64(pass*size+i))&2) - 1
		}
	}
	return s
}

// Bytes returns the length of a sketch.
func (s *Sketcher) Bytes() int { return min(len(s.from), mostBits) / 8 }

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

// Put stores a vector's sketch as the ith of some tiles.
func (s *Sketcher) Put(tiles []byte, i int, vector []int16) {
	turned, column := s.rotate(vector), s.column(tiles, i)
	for b := range s.Bytes() {
		x := (*[8]int32)(turned[8*b:])
		column[b*simd.SketchTile] = byte(x[0]>>31&1 | x[1]>>31&2 | x[2]>>31&4 | x[3]>>31&8 | x[4]>>31&16 | x[5]>>31&32 | x[6]>>31&64 | x[7]>>31&128)
	}
}

// Clear zeroes the ith sketch of some tiles.
func (s *Sketcher) Clear(tiles []byte, i int) {
	for b := range s.Bytes() {
		s.column(tiles, i)[b*simd.SketchTile] = 0
	}
}

func (s *Sketcher) column(tiles []byte, i int) []byte {
	return tiles[i/simd.SketchTile*simd.SketchTile*s.Bytes()+i%simd.SketchTile:]
}

// Query weighs each sign of a sketch by the query's own coordinate there. Its
// fields are the arguments of simd's Lookup.
type Query struct {
	Tables        []byte // for each four signs, the weight of those that agree
	Middle, Scale float32
}

// Query prepares a vector that is not zero.
func (s *Sketcher) Query(vector []int16) Query {
	turned := s.rotate(vector)
	var squares, greatest, total, gain int64
	for _, x := range turned {
		squares += int64(x) * int64(x)
	}
	size := func(x int32) int64 { return int64(max(x, -x)) }
	q := Query{Tables: make([]byte, 2*16*s.Bytes())}
	for i := 0; i < 8*s.Bytes(); i += 4 {
		greatest = max(greatest, 1, size(turned[i])+size(turned[i+1])+size(turned[i+2])+size(turned[i+3]))
	}
	for i, x := range turned[:8*s.Bytes()] {
		weight := (size(x)*(simd.MaxLookup-2) + greatest/2) / greatest // four roundings add 2 at most
		total, gain = total+weight, gain+weight*size(x)
		table, negative := q.Tables[i/4*16:][:16], int(uint32(x)>>31)
		for signs := range table {
			table[signs] += byte(weight) * byte((signs>>(i%4)^negative^1)&1)
		}
	}
	// At a small cosine c, a sign agrees with a unit query's coordinate x by c·|x|·√(2n/π) more than it differs.
	q.Middle = float32(total) / 2
	q.Scale = float32(2 * math.Sqrt(float64(squares)*math.Pi/float64(2*len(turned))) / float64(max(1, gain)))
	return q
}
