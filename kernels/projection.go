package kernels

import (
	"cmp"
	"math"

	"github.com/orrery/orrery/kernels/exact"
)

// Projection maps vectors onto a few random orthonormal axes. It keeps angles
// and, up to a factor of √(to/from), distances on average.
type Projection struct{ axes *Vectors }

// NewProjection returns the projection from one number of dimensions to another
// that a seed selects. A wider one of the same seed starts with the same axes.
func NewProjection(from, to int, seed uint64, opts Options) (*Projection, error) {
	axes, err := NewVectors(from, Options{Backend: opts.Backend, Threads: 1})
	if err = cmp.Or(err, checkDims(to, from)); err != nil {
		return nil, err
	}
	normals := exact.NewStream(seed, "projection")
	basis := make([][]float64, to)
	narrow := make([]float32, from)
	for i := range basis {
		axis := make([]float64, from)
		for j := range axis {
			axis[j] = normals.Normal(uint64(i*from + j))
		}
		orthonormalise(axis, basis[:i])
		for j, x := range axis {
			narrow[j] = float32(x)
		}
		if err := axes.Set(i, narrow); err != nil {
			return nil, err
		}
		basis[i] = axis
	}
	return &Projection{axes}, nil
}

// orthonormalise is a step of Gram and Schmidt's method. Every product is rounded
// by a conversion, so no processor fuses it.
func orthonormalise(axis []float64, basis [][]float64) {
	for _, earlier := range basis {
		overlap := dot64(axis, earlier)
		for j := range axis {
			axis[j] -= float64(overlap * earlier[j])
		}
	}
	length := math.Sqrt(dot64(axis, axis))
	for j := range axis {
		axis[j] /= length
	}
}

func dot64(a, b []float64) (sum float64) {
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}

// Apply returns the projection of a vector. It writes over dst.
func (p *Projection) Apply(dst, vector []float32) ([]float32, error) {
	return p.axes.Dots(dst, vector)
}
