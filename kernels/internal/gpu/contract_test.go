package gpu

import (
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/orrery/orrery/internal/testenv"
	"github.com/orrery/orrery/kernels/internal/gpu/source"
	"github.com/orrery/orrery/kernels/internal/rank"
	"github.com/orrery/orrery/kernels/internal/simd"
)

// with returns the trial with every point changed.
func (t trial) with(change func(i int, position []float32, weight float32) float32) trial {
	position := make([]float32, t.dims)
	for i := range t.n {
		weight := change(i, position, simd.Load(t.tiles, i, position))
		simd.Store(t.tiles, i, position, weight)
	}
	return t
}

// matchesScalar runs the awkward cases, and then some drawn at random.
func matchesScalar(t *testing.T, d *Device, draws int) {
	coincide := func(_ int, position []float32, _ float32) float32 { clear(position); return 1 }
	extreme := newTrial(8, 100, 2, 100, 1e18).with(func(i int, position []float32, weight float32) float32 {
		position[0] = float32(i%3-1) * 1e9
		return weight
	})
	extreme.eps = 1e-12
	trials := map[string]trial{
		"one point":            newTrial(8, 1, 1, 1, 1),
		"every point ranked":   newTrial(8, 300, 2, 300, 1),
		"all weights zero":     newTrial(8, 1030, 1, 10, 0),
		"denormal weights":     newTrial(8, 200, 8, 10, 1e-42),
		"all tied":             newTrial(8, 4100, 1, 130, 1).with(coincide),
		"rising scores":        newTrial(8, 5000, 1, 9, 1).with(func(i int, x []float32, _ float32) float32 { clear(x); return float32(i) }),
		"at the input limits":  extreme,
		"a second query group": newTrial(8, 1025, 33, 1, 1),
		"1 dimension":          newTrial(1, 100, 9, 4, 1),
		"16 dimensions":        newTrial(16, 1100, 3, 4, 1),
		"64 dimensions":        newTrial(64, 70, 9, 4, 1),
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range draws {
		dims, n, queries := 8, 1+random.IntN(3*simd.Block), 1+random.IntN(min(2*draws, 70))
		if random.IntN(3) == 0 {
			dims = 1 + random.IntN(simd.MaxDims)
		}
		k := 1 + random.IntN(min(n, 10<<random.IntN(6)))
		trials[fmt.Sprintf("dims %d n %d queries %d k %d", dims, n, queries, k)] = newTrial(dims, n, queries, k, 1)
	}
	for name, trial := range trials {
		t.Run(name, func(t *testing.T) { must(t, trial.compare(loaded(t, d, trial))) })
	}
}

func inPieces(t *testing.T, d *Device, trial trial) {
	t.Helper()
	p := loaded(t, d, trial)
	sent := slices.IndexFunc(p.pieces, func(piece piece) bool { return piece.home.bytes == 0 })
	if sent < 1 {
		t.Errorf("of %d pieces, the first that is not resident is %d; want some of each kind", len(p.pieces), sent)
	}
	must(t, trial.compare(p))
	must(t, p.Close())
}

func allocatesNothing(t *testing.T, d *Device) {
	if build, ok := debug.ReadBuildInfo(); ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector makes the foreign calls' sync.Pool drop what it is given")
	}
	trial := newTrial(8, 30, 1, 5, 1)
	p, keys, sums := loaded(t, d, trial), make([]rank.Key, 5), make([]float64, 8)
	if n := testing.AllocsPerRun(10, func() {
		must(t, p.TopK(keys, trial.queries, 5, trial.eps))
		must(t, p.Force(sums, trial.queries, trial.eps))
	}); n != 0 {
		t.Errorf("%v allocations for two queries", n)
	}
}

func servesManyGoroutines(t *testing.T, d *Device) {
	var group sync.WaitGroup
	for i := range 6 {
		trial := newTrial(8, 100+i, 1+i%2, 3, 1)
		p := loaded(t, d, trial)
		group.Go(func() {
			if err := trial.compare(p); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
}

func TestMatchesScalar(t *testing.T) {
	draws := testenv.Size(20, 200)
	if *hardware {
		draws = 400
	}
	eachDevice(t, func(t *testing.T, d *Device) { matchesScalar(t, d, draws) })
}

func TestEveryTailAndDimension(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *Device) {
		p := loaded(t, d, newTrial(8, 1, 1, 1, 1))
		for n := 1; n <= simd.Block+65; n++ {
			if n == 130 && !*hardware {
				n = testenv.Size(simd.Block-65, n)
			}
			if err := newTrial(8, n, 1, min(n, 3), 1).run(p); err != nil {
				t.Fatalf("%d points: %v", n, err)
			}
		}
		for dims := 1; dims <= simd.MaxDims; dims++ {
			trial := newTrial(dims, 100, 7+dims%3, 3, 1)
			if err := trial.compare(loaded(t, d, trial)); err != nil {
				t.Fatalf("%d dimensions: %v", dims, err)
			}
		}
	})
}

// Sums over blocks of very different sizes round in float64 too, so they show
// the order in which blocks and pieces are added.
func uneven(n, queries, k int) trial {
	return newTrial(8, n, queries, k, 1).with(func(i int, _ []float32, weight float32) float32 {
		return weight * float32(uint64(1)<<(i/simd.Block*37%50))
	})
}

func TestDataLargerThanTheDevice(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *Device) {
		defer func(memory int) { d.Memory = memory }(d.Memory)
		d.Memory = minMemory
		inPieces(t, d, uneven(75*simd.Block+5, 9, 10))
		inPieces(t, d, newTrial(8, 40*simd.Block, 2, 2500, 1)) // k is more than a piece
		inPieces(t, d, newTrial(64, 4*simd.Block+5, 130, 10, 1))
	})
}

func TestLarge(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *Device) {
		// Over 2,048 blocks reach select_top's second lap and a third level of combine.
		n := 2100 * simd.Block
		if *hardware {
			n = *points
		}
		trial := uneven(n, 1, 10)
		must(t, trial.compare(loaded(t, d, trial)))
		trial = uneven(max(n/100, 200), 33, 150)
		must(t, trial.compare(loaded(t, d, trial)))
	})
}

func TestQueriesAllocateNothing(t *testing.T) { eachDevice(t, allocatesNothing) }

func TestManyGoroutines(t *testing.T) { eachDevice(t, servesManyGoroutines) }

func TestPTXIsFromThisSource(t *testing.T) {
	for v := range source.Variants {
		ptx, err := ptxFiles.ReadFile("ptx/" + v.String() + ".ptx")
		must(t, err)
		if !strings.HasPrefix(string(ptx), v.Stamp()) {
			t.Errorf("ptx/%s.ptx is stale; run go generate ./kernels/internal/gpu", v)
		}
	}
}

func TestChoiceOfOpenCLDevice(t *testing.T) {
	device := func(name string, gpu bool, memory uint64) clDevice {
		return clDevice{Info: Info{Name: name, GPU: gpu}, memory: memory, single: clFPDenorm | clFPCorrectlyRounded, double: 1, groupLimit: 256}
	}
	cpu, small, large, sloppy := device("CPU", false, 99), device("Small", true, 1), device("Large", true, 2), device("Sloppy", true, 50)
	sloppy.single = clFPDenorm
	for _, c := range []struct {
		devices []clDevice
		name    string
		onlyGPU bool
		want    string
	}{
		{[]clDevice{cpu, small, large, sloppy}, "", false, "Large"},
		{[]clDevice{large, small, cpu}, "", false, "Large"},
		{[]clDevice{cpu, small, large}, "sma", false, "Small"},
		{[]clDevice{sloppy, cpu}, "", false, "CPU"},
		{[]clDevice{sloppy, cpu}, "", true, "Sloppy does not round division and square roots correctly; CPU is not a GPU"},
		{[]clDevice{cpu}, "radeon", false, "CPU does not match ORRERY_OPENCL_DEVICE=radeon"},
		{nil, "", false, "OpenCL lists no device; install your GPU's OpenCL driver"},
	} {
		chosen, err := chooseDevice(c.devices, c.name, c.onlyGPU)
		got := chosen.Name
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("got %q; want %q", got, c.want)
		}
	}
}
