package gravity

import (
	"context"
	"math"

	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/kernels/exact"
)

// drawnQueries is enough that the index cannot keep what they read in a cache.
const drawnQueries = 4096

// cloud draws positions, the same on every machine: from a unit Gaussian, or with
// a spread of 0.2 about 64 centres that are.
type cloud struct {
	centres []float64
	spread  float64
}

func newCloud(kind string, dims int, seed uint64) cloud {
	if kind == "gaussian" {
		return cloud{make([]float64, dims), 1}
	}
	c, stream := cloud{make([]float64, 64*dims), 0.2}, exact.NewStream(seed, "centres")
	for i := range c.centres {
		c.centres[i] = stream.Normal(uint64(i))
	}
	return c
}

func (c cloud) draw(position []float32, choice, noise exact.Stream, i int) {
	dims := len(position)
	centre := c.centres[int(choice.Uint64(uint64(i))%uint64(len(c.centres)/dims))*dims:]
	for d := range position {
		position[d] = float32(centre[d] + float64(c.spread*noise.Normal(uint64(i*dims+d))))
	}
}

// drawPoints appends n points with log-normal weights.
func drawPoints(ctx context.Context, points *kernels.Points, n int, kind string, seed uint64) error {
	dims := points.Dims()
	c, position := newCloud(kind, dims, seed), make([]float32, dims)
	choice, noise, weights := exact.NewStream(seed, "clusters"), exact.NewStream(seed, "points"), exact.NewStream(seed, "weights")
	points.Grow(n)
	for i := range n {
		if i%4096 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		c.draw(position, choice, noise, i)
		if err := points.Append(position, float32(exact.Exp(weights.Normal(uint64(i))))); err != nil {
			return err
		}
	}
	return nil
}

func drawQueries(dims int, kind string, seed uint64) []float32 {
	c := newCloud(kind, dims, seed)
	choice, noise := exact.NewStream(seed, "query clusters"), exact.NewStream(seed, "queries")
	queries := make([]float32, drawnQueries*dims)
	for i := range drawnQueries {
		c.draw(queries[i*dims:][:dims], choice, noise, i)
	}
	return queries
}

// drawVector fills a stand-in for an embedding, of about unit length. A flat
// search takes the same time whatever the numbers are.
func drawVector(vector []float32, stream exact.Stream, i int) {
	scale := float32(math.Sqrt(3.0/vectorDims) / (1 << 15))
	for d := 0; d < len(vector); d += 4 {
		bits := stream.Uint64(uint64(i*len(vector) + d))
		for j := range 4 {
			vector[d+j] = float32(int16(bits>>(16*j))) * scale
		}
	}
}
