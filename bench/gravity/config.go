// Package gravity is the benchmark behind 'orrery bench gravity'. It times every
// backend of package kernels, and optionally their Python peers, in turns on the
// same data, and checks that the backends' answers have the same bits.
package gravity

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/kernels"
)

// Config says what to measure. Start from [Defaults].
type Config struct {
	Sizes   []string // numbers of points, such as 1000, 1e6 or 10M
	Data    string   // clustered or gaussian
	Seed    uint64
	Points  string // a Parquet file to use instead, with Queries
	Queries string
	Dims    int // zero for eight, or for all that the files have

	K         int
	Softening float64
	Ops       []string // empty for all but dot, which Peers adds
	Backend   string   // auto for every one that can run here
	Threads   int      // zero for both one and all cores
	Peers     bool

	Repeats int
	Limit   time.Duration // a call that would take longer is left out, with a note
	Log     io.Writer     // progress; may be nil
}

// Defaults returns the usual benchmark.
func Defaults() Config {
	return Config{
		Sizes: []string{"1k", "10k", "100k", "1M"}, Data: "clustered",
		K: 10, Softening: 0.001, Backend: "auto", Repeats: 7, Limit: 20 * time.Second,
	}
}

func (c *Config) check() error {
	switch {
	case c.Data != "clustered" && c.Data != "gaussian":
		return fault.Errorf("--data is %q; choose clustered or gaussian, or give --points and --queries", c.Data)
	case c.Dims < 0 || c.Dims > kernels.MaxDims:
		return fault.Errorf("--dims is %d; give 1 to %d", c.Dims, kernels.MaxDims)
	case c.K < 1:
		return fault.Errorf("--k is %d; give 1 or more", c.K)
	case !(c.Softening >= kernels.MinSoftening && c.Softening <= kernels.MaxSoftening):
		return fault.Errorf("--softening is %v; give a number from 1e-12 to 1e18", c.Softening)
	case c.Repeats < 1:
		return fault.Errorf("--repeats is %d; give 1 or more", c.Repeats)
	case c.Limit <= 0:
		return fault.Errorf("--limit is %v; give a time such as 60s", c.Limit)
	case c.Threads < 0:
		return fault.Errorf("--threads is %d; give 1 or more", c.Threads)
	case (c.Points == "") != (c.Queries == ""):
		return fault.Errorf("--points and --queries go together; give both")
	}
	return kernels.Backend(c.Backend).Check()
}

// sizes returns the numbers of points, ascending.
func (c *Config) sizes() (sizes []int, err error) {
	for _, text := range c.Sizes {
		digits, scale := text, 1.0
		for suffix, factor := range map[string]float64{"k": 1e3, "K": 1e3, "M": 1e6} {
			if rest, ok := strings.CutSuffix(text, suffix); ok {
				digits, scale = rest, factor
			}
		}
		n, err := strconv.ParseFloat(digits, 64)
		if n *= scale; err != nil || !(n >= 1) || math.Abs(n-math.Round(n)) > 1e-6 {
			return nil, fault.Errorf("--n has %q; give whole numbers from 1, such as 1000, 1e6 or 10M, and commas only between sizes", text)
		}
		if n > kernels.MaxID/2 {
			return nil, fault.Errorf("--n %s cannot fit: the most is %d points, memory allowing", text, kernels.MaxID/2)
		}
		sizes = append(sizes, int(math.Round(n)))
	}
	if len(sizes) == 0 {
		return nil, fault.Errorf("--n is empty; give a number of points, such as 1M")
	}
	slices.Sort(sizes)
	return slices.Compact(sizes), nil
}

// ops returns the chosen operations in their usual order, after the bare read.
func (c *Config) ops() (chosen []op, err error) {
	var names []string
	for _, o := range ops[1:] {
		names = append(names, o.name)
	}
	for _, name := range c.Ops {
		if !slices.Contains(names, name) {
			return nil, fault.Errorf("--ops has %q; choose among %s", name, strings.Join(names, ", "))
		}
	}
	for _, o := range ops {
		if o == opRead || slices.Contains(c.Ops, o.name) || len(c.Ops) == 0 && (o != opDot || c.Peers && c.Points == "") {
			chosen = append(chosen, o)
		}
	}
	return chosen, nil
}

func (c *Config) backends() []kernels.Backend {
	if backend := cmp.Or(kernels.Backend(c.Backend), kernels.Auto); backend != kernels.Auto {
		return []kernels.Backend{backend}
	}
	return kernels.Available()
}
