//go:build linux

package gpu

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/orrery/orrery/kernels/internal/rank"
	"github.com/orrery/orrery/kernels/internal/simd"
)

func TestStandInRunsThePTX(t *testing.T) {
	s := newStandIn(t)
	d := s.open(t)
	if d.Bandwidth != 16e9 || d.Driver != "CUDA 12.0" {
		t.Errorf("a 64-bit bus at 1 GHz under CUDA 12.0 is described as %+v", d.Info)
	}
	t.Run("matches scalar", func(t *testing.T) { matchesScalar(t, d, 6) })
	t.Run("allocates nothing", func(t *testing.T) { allocatesNothing(t, d) })
	t.Run("serves many goroutines", func(t *testing.T) { servesManyGoroutines(t, d) })

	t.Run("points stay on the device", func(t *testing.T) {
		trial := newTrial(8, 5000, 1, 10, 1)
		p := loaded(t, d, trial)
		sent, received, launches := s.count("sent"), s.count("received"), s.count("cuLaunchKernel")
		must(t, p.TopK(make([]rank.Key, 10), trial.queries, 10, trial.eps))
		got := [...]int{s.count("sent") - sent, s.count("received") - received, s.count("cuLaunchKernel") - launches}
		if want := [...]int{4*8 + 8, 8 * 10, 2}; got != want {
			t.Errorf("bytes sent, bytes received and launches are %v; want %v", got, want)
		}
		must(t, p.Read())
	})
}

func TestStandInSmallerThanTheData(t *testing.T) {
	s := newStandIn(t)
	s.set("memory", 1200<<10)
	d := s.open(t)
	inPieces(t, d, newTrial(8, 40*simd.Block+5, 2, 10, 1))
	inPieces(t, d, newTrial(64, 4*simd.Block+5, 1, 10, 1))
}

func TestStandInMemoryLimit(t *testing.T) {
	s := newStandIn(t)
	t.Setenv(memoryVariable, "1")
	s.open(t) // the self-check alone has more than 1 MiB of points
	if peak := s.count("peak"); peak > 1<<20 {
		t.Errorf("%d bytes were in use", peak)
	}
}

func TestStandInUnfitDevicesAreRefused(t *testing.T) {
	for _, c := range []struct {
		setting string
		value   int
		want    string
	}{
		{"devices", 0, "CUDA_ERROR_NO_DEVICE; check that nvidia-smi"},
		{"version", 11080, "for CUDA 11.8; install"},
		{"capability", 70, "capability 7.0, below 7.5"},
		{"memory", 4096, "only 4096 bytes"},
		{"garble", 1, "CUDA_ERROR_INVALID_PTX line 1"},
		{"flaw", 1, "self-check failed"}, // flushes denormals
		{"flaw", 2, "self-check failed"}, // divides by a reciprocal
		{"flaw", 3, "self-check failed"}, // rounds roots down
	} {
		t.Run(c.setting+strconv.Itoa(c.value), func(t *testing.T) {
			s := newStandIn(t)
			s.set(c.setting, c.value)
			_, err := start(openCUDA(s.path))
			wantError(t, err, c.want)
			s.wantClean(t)
		})
	}
	s := newStandIn(t)
	t.Setenv(memoryVariable, "2GB")
	_, err := start(openCUDA(s.path))
	wantError(t, err, `ORRERY_GPU_MEMORY is "2GB"`)
	s.wantClean(t)
	_, _, err = openCUDA(filepath.Join(t.TempDir(), "libcuda.so.1"))
	wantError(t, err, "driver is not installed")
	_, _, err = openCUDA("libc.so.6")
	wantError(t, err, "has no function cuInit")
}

func TestStandInFailureWhileOpeningLeaksNothing(t *testing.T) {
	for _, function := range []string{
		"cuInit", "cuDriverGetVersion", "cuDeviceGet", "cuDeviceGetName", "cuDeviceGetAttribute", "cuDevicePrimaryCtxRetain",
		"cuCtxPushCurrent_v2", "cuMemGetInfo_v2", "cuModuleLoadDataEx", "cuModuleGetFunction", "cuMemAlloc_v2", "cuLaunchKernel",
	} {
		s := newStandIn(t)
		s.fail(function, 1)
		_, err := start(openCUDA(s.path))
		wantError(t, err, function+": CUDA_ERROR_UNKNOWN")
		s.wantClean(t)
	}
}

// Each call of a load and three queries fails in turn. The error must name it,
// and the same points must work afterwards.
func TestStandInFailureAtEveryCall(t *testing.T) {
	s := newStandIn(t)
	d := s.open(t)
	trial, p := newTrial(8, 20, 1, 3, 1), d.points(8)
	for _, function := range []string{
		"cuCtxPushCurrent_v2", "cuMemGetInfo_v2", "cuMemAlloc_v2", "cuMemcpyHtoD_v2", "cuMemcpyDtoH_v2", "cuLaunchKernel",
	} {
		for nth := 1; ; nth++ {
			must(t, errors.Join(p.Close(), d.do(d.releaseScratch)))
			before := s.count(function)
			s.fail(function, nth)
			err := trial.run(p)
			s.fail("", 0)
			if nth > 1 && s.count(function)-before < nth {
				must(t, err)
				break
			}
			wantError(t, err, function+": CUDA_ERROR_UNKNOWN")
		}
	}
	must(t, p.Close())
	if d.resident != 0 {
		t.Errorf("%d bytes are still counted as resident", d.resident)
	}
}

// The stand-in, found by the driver's name, takes the place of a GPU in the
// command that is meant for one.
func TestStandInPassesTheHardwareCommand(t *testing.T) {
	s := newStandIn(t)
	cmd := exec.Command(os.Args[0], "-hardware", "-points=1000", "-test.timeout=2m", "-test.benchtime=1x",
		"-test.run=^(TestPublicAPI|TestLarge)$", "-test.bench=/cuda/^(read|top10)$")
	cmd.Env = append(os.Environ(), "LD_LIBRARY_PATH="+filepath.Dir(s.path), deviceVariable+"=none")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, want := range []string{"cuda: Stand-in driver", "--- PASS: TestPublicAPI/cuda", "%peak"} {
		wantError(t, errors.New(string(out)), want)
	}
}
