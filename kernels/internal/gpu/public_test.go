package gpu_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/kernels/internal/gpu"
)

func check[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func numbers(seed, n int) []float32 {
	random, values := rand.New(rand.NewPCG(uint64(seed), 0)), make([]float32, n)
	for i := range values {
		values[i] = random.Float32()
	}
	return values
}

func pointsOn(t *testing.T, backend kernels.Backend, n int) *kernels.Points {
	p := check(kernels.NewPoints(8, kernels.Options{Backend: backend}))
	t.Cleanup(p.Close)
	for point := range slices.Chunk(numbers(1, 9*n), 9) {
		if err := p.Append(point[:8], point[8]); err != nil {
			t.Fatal(err)
		}
	}
	return p
}

func TestPublicAPI(t *testing.T) {
	gpu.EachDevice(t, func(t *testing.T, d *gpu.Device) {
		backend, queries := kernels.Backend(d.API), numbers(2, 8*3)
		p, scalar := pointsOn(t, backend, 2500), pointsOn(t, kernels.Scalar, 2500)
		for round := range 2 {
			if !slices.Equal(check(p.TopK(nil, queries, 5, 0.01)), check(scalar.TopK(nil, queries, 5, 0.01))) ||
				!slices.Equal(check(p.Force(nil, queries, 0.01)), check(scalar.Force(nil, queries, 0.01))) ||
				!slices.Equal(check(p.Field(nil, queries, 0.01)), check(scalar.Field(nil, queries, 0.01))) {
				t.Errorf("after %d changes the results differ from scalar's", round)
			}
			if p.Set(7, queries[:8], 9) != nil || scalar.Set(7, queries[:8], 9) != nil {
				t.Fatal("cannot change a point")
			}
		}
		name, _, err := backend.Device()
		if p.Backend() != backend || err != nil || strings.Contains(name, "not a GPU") == d.GPU {
			t.Errorf("ran on %s, named %q (%v)", p.Backend(), name, err)
		}
	})
}

func TestAutoTakesOnlyARealGPUForLargeWork(t *testing.T) {
	p := pointsOn(t, kernels.Auto, 1<<19)
	check(p.TopK(nil, numbers(2, 8<<12), 1, 0.01))
	best := gpu.Best()
	if best != nil && (!best.GPU || p.Backend() != kernels.Backend(best.API)) || best == nil && p.Backend().GPU() {
		t.Errorf("ran on %s, where the best device is %+v", p.Backend(), best)
	}
}

func TestAutoLoadsNoDriverForSmallWork(t *testing.T) {
	const marker = "ORRERY_TEST_FRESH_PROCESS"
	if os.Getenv(marker) == "" {
		cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), marker+"=1")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	p := pointsOn(t, kernels.Auto, 20000)
	check(p.Field(nil, numbers(2, 8*512), 0.01))
	if p.Backend().GPU() {
		t.Errorf("ran on %s", p.Backend())
	}
	if runtime.GOOS == "linux" {
		maps := string(check(os.ReadFile("/proc/self/maps")))
		if strings.Contains(maps, "libOpenCL") || strings.Contains(maps, "libcuda") {
			t.Error("a driver was loaded")
		}
	}
}
