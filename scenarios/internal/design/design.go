// Package design chooses the points of an experiment in the unit cube, and works
// out from the results how much each axis matters.
package design

import (
	"math/bits"

	"github.com/orrery/orrery/kernels/exact"
)

// LatinHypercube returns n points, one in each of n equal slices of every axis.
func LatinHypercube(n, dims int, seed uint64) [][]float64 {
	draws, drawn := exact.NewStream(seed, "design.lhs"), uint64(0)
	points := make([][]float64, n)
	for i := range points {
		points[i] = make([]float64, dims)
	}
	for d := range dims {
		for i := range points {
			// Shuffled as it is filled (Fisher and Yates).
			j := int(draws.Uint64(drawn) % uint64(i+1))
			points[i][d] = points[j][d]
			points[j][d] = (float64(i) + draws.Float64(drawn+1)) / float64(n)
			drawn += 2
		}
	}
	return points
}

// MaxAxes is the most that Saltelli takes.
const MaxAxes = (len(generators) + 1) / 2

// Saltelli returns the points from which Sensitivity works: for each of n points
// of Sobol's sequence in twice the dimensions, its halves A and B, and then A with
// each axis in turn taken from B.
func Saltelli(n, dims int, seed uint64) (points [][]float64) {
	// A random digital shift keeps the sequence's balance, and moves its first point off the corner.
	shifts := make([]uint32, 2*dims)
	for d := range shifts {
		shifts[d] = uint32(exact.NewStream(seed, "design.sobol").Uint64(uint64(d)))
	}
	for _, point := range sobol(n, shifts) {
		a, b := point[:dims], point[dims:]
		points = append(points, a, b)
		for d := range dims {
			mixed := append([]float64{}, a...)
			mixed[d] = b[d]
			points = append(points, mixed)
		}
	}
	return points
}

func sobol(n int, shifts []uint32) [][]float64 {
	points := make([][]float64, n)
	for i := range points {
		points[i] = make([]float64, len(shifts))
	}
	for d, x := range shifts {
		v := directions(d)
		for i := range points {
			points[i][d] = float64(x) / (1 << 32)
			x ^= v[bits.TrailingZeros(uint(i+1))]
		}
	}
	return points
}

func directions(axis int) (v [32]uint32) {
	for i := range v {
		if axis == 0 {
			v[i] = 1 << (31 - i)
			continue
		}
		g := generators[axis-1]
		degree := len(g.first)
		if i < degree {
			v[i] = g.first[i] << (31 - i)
			continue
		}
		v[i] = v[i-degree] >> degree
		for k := 1; k <= degree; k++ {
			v[i] ^= (g.polynomial >> (degree - k) & 1) * v[i-k]
		}
	}
	return v
}

// generators are Joe and Kuo's (2008) primitive polynomials and first direction numbers, from the second axis on.
var generators = [...]struct {
	polynomial uint32
	first      []uint32
}{
	{3, []uint32{1}}, {7, []uint32{1, 3}}, {11, []uint32{1, 3, 1}}, {13, []uint32{1, 1, 1}},
	{19, []uint32{1, 1, 3, 3}}, {25, []uint32{1, 3, 5, 13}}, {37, []uint32{1, 1, 5, 5, 17}}, {41, []uint32{1, 1, 5, 5, 5}},
	{47, []uint32{1, 1, 7, 11, 19}}, {55, []uint32{1, 1, 5, 1, 1}}, {59, []uint32{1, 1, 1, 3, 11}}, {61, []uint32{1, 3, 5, 5, 31}},
	{67, []uint32{1, 3, 3, 9, 7, 49}}, {91, []uint32{1, 1, 1, 15, 21, 21}}, {97, []uint32{1, 3, 1, 13, 27, 49}},
	{103, []uint32{1, 1, 1, 15, 7, 5}}, {109, []uint32{1, 3, 1, 15, 13, 25}}, {115, []uint32{1, 1, 5, 5, 19, 61}},
	{131, []uint32{1, 3, 7, 11, 23, 15, 103}}, {137, []uint32{1, 3, 7, 13, 13, 15, 69}}, {143, []uint32{1, 1, 3, 13, 7, 35, 63}},
	{145, []uint32{1, 3, 5, 9, 1, 25, 53}}, {157, []uint32{1, 3, 1, 13, 9, 35, 107}}, {167, []uint32{1, 3, 1, 5, 27, 61, 31}},
	{171, []uint32{1, 1, 5, 11, 19, 41, 61}}, {185, []uint32{1, 3, 5, 3, 3, 13, 69}}, {191, []uint32{1, 1, 7, 13, 1, 19, 1}},
	{193, []uint32{1, 3, 7, 5, 13, 19, 59}}, {203, []uint32{1, 1, 3, 9, 25, 29, 41}}, {211, []uint32{1, 3, 5, 13, 23, 1, 55}},
	{213, []uint32{1, 3, 7, 3, 13, 59, 17}},
}
