package kernels_test

import (
	"fmt"

	"github.com/orrery/orrery/kernels"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// A heavy point far away outranks a light one close by.
func ExamplePoints() {
	points, err := kernels.NewPoints(2, kernels.Options{})
	check(err)
	check(points.Append([]float32{1, 0}, 1))
	check(points.Append([]float32{0, 3}, 20))
	check(points.Append([]float32{-2, 0}, 1))

	origin := []float32{0, 0}
	hits, err := points.TopK(nil, origin, 2, 1)
	check(err)
	force, err := points.Force(nil, origin, 1)
	check(err)
	field, err := points.Field(nil, origin, 1)
	check(err)
	fmt.Printf("%v %.3f %.3f\n", hits, force, field)
	// Output: [{1 2} {0 0.5}] [0.175 1.897] [7.479]
}

func ExampleIndex() {
	index, err := kernels.NewIndex(2, kernels.Options{})
	check(err)
	check(index.Insert(7, []float32{1, 0}, 1))
	check(index.Insert(8, []float32{0, 3}, 20))
	check(index.SetWeight(8, 2))

	hits, err := index.TopK(nil, []float32{0, 0}, 10, 1)
	check(err)
	fmt.Println(hits)
	// Output: [{7 0.5} {8 0.2}]
}

func ExampleVectors() {
	vectors, err := kernels.NewVectors(3, kernels.Options{})
	check(err)
	check(vectors.Set(0, []float32{1, 0, 0}))
	check(vectors.Set(1, []float32{0, 1, 0}))
	check(vectors.Set(2, []float32{0, 0, -1}))
	vectors.Remove(0)

	hits, err := vectors.TopK(nil, []float32{3, 2, 1}, 2, nil)
	check(err)
	fmt.Println(hits)
	// Output: [{1 2} {2 -1}]
}

func ExampleProjection() {
	projection, err := kernels.NewProjection(384, 8, 42, kernels.Options{})
	check(err)
	position, err := projection.Apply(nil, make([]float32, 384))
	check(err)
	fmt.Println(position)
	// Output: [0 0 0 0 0 0 0 0]
}
