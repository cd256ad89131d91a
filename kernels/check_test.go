package kernels_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/kernels"
)

func errOf[T any](_ T, err error) error { return err }

func TestBadInputIsRefusedAndChangesNothing(t *testing.T) {
	nan, inf, here := float32(math.NaN()), float32(math.Inf(1)), []float32{1, 2}
	c := cloud{2, [][]float32{here}, []float32{3}}
	points, index, vectors := c.points(t), c.index(), must(kernels.NewVectors(2, kernels.Options{}))
	foreign := kernels.NEON
	if foreign.Check() == nil {
		foreign = kernels.AVX2
	}
	for want, err := range map[string]error{
		"coordinate 1 is NaN":            points.Append([]float32{0, nan}, 1),
		"coordinate 0 is +Inf":           index.Move(0, []float32{inf, 0}),
		"coordinate 0 is -2e+09":         vectors.Set(0, []float32{-2e9, 0}),
		"1 coordinates where 2":          index.Insert(1, here[:1], 1),
		"the weight is -1":               points.Set(0, here, -1),
		"the weight is NaN":              index.SetWeight(0, nan),
		"the weight is 1e+19":            index.Insert(1, here, 1e19),
		"already a point with id 0":      index.Insert(0, here, 1),
		"the id is -1":                   index.Insert(-1, here, 1),
		"no point with id 1":             points.Set(1, here, 1),
		"no point with id 2":             index.Remove(2),
		"no point with id -3":            index.Move(-3, here),
		"no point with id 99999":         index.SetWeight(99999, 1),
		"the softening is 0":             errOf(points.TopK(nil, here, 1, 0)),
		"the softening is NaN":           errOf(index.TopK(nil, here, 1, nan)),
		"the softening is -1":            errOf(points.Field(nil, here, -1)),
		"k is -1":                        errOf(vectors.TopK(nil, here, -1, nil)),
		"query 1: coordinate 0 is NaN":   errOf(points.Force(nil, []float32{0, 0, nan, 0}, 1)),
		"3 numbers do not make whole":    errOf(points.TopK(nil, []float32{0, 0, 0}, 1, 1)),
		"65 dimensions; give 1 to 64":    errOf(kernels.NewIndex(65, kernels.Options{})),
		"0 dimensions":                   errOf(kernels.NewPoints(0, kernels.Options{})),
		"9 dimensions; give 1 to 8":      errOf(kernels.NewProjection(8, 9, 0, kernels.Options{})),
		"-1 threads":                     points.Use(kernels.Options{Threads: -1}),
		`unknown backend "avx"`:          errOf(kernels.NewPoints(2, kernels.Options{Backend: "avx"})),
		string(foreign) + " cannot run ": index.Use(kernels.Options{Backend: foreign}),
	} {
		if bad, ok := errors.AsType[*kernels.InputError](err); !ok || !bad.BadInput() || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want bad input saying %q", err, want)
		}
	}
	want := []kernels.Hit{{ID: 0, Score: 3}}
	if !slices.Equal(must(points.TopK(nil, here, 9, 1)), want) || !slices.Equal(must(index.TopK(nil, here, 9, 1)), want) || vectors.Len() != 0 {
		t.Error("a refused call changed something")
	}
}

func TestNegativeZeroWeightIsZero(t *testing.T) {
	c := cloud{1, [][]float32{{0}, {0}}, []float32{float32(math.Copysign(0, -1)), 0}}
	if got := must(c.points(t).TopK(nil, []float32{0}, 2, 1)); !sameHits(got, []kernels.Hit{{ID: 0}, {ID: 1}}) {
		t.Error(got)
	}
}
