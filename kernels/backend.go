package kernels

import (
	"runtime"
	"slices"
	"strings"

	"github.com/orrery/orrery/kernels/internal/simd"
)

// Backend names the code that does the arithmetic. All give the same bits.
type Backend string

// The backends. Auto, like the empty name, takes the processor's widest SIMD,
// and a GPU for work that is large enough to gain.
const (
	Auto   Backend = "auto"
	Scalar Backend = "scalar"
	AVX2   Backend = "avx2"
	AVX512 Backend = "avx512"
	NEON   Backend = "neon"
	CUDA   Backend = "cuda"
	OpenCL Backend = "opencl"
)

var backends = []Backend{Scalar, AVX2, AVX512, NEON, CUDA, OpenCL}

// Backends lists every backend but Auto, whether or not it can run here.
func Backends() []Backend { return slices.Clone(backends) }

// Available lists the backends that can run on this machine. It loads and tests
// the GPU drivers, which can take a second.
func Available() []Backend {
	return slices.DeleteFunc(Backends(), func(b Backend) bool { return b.Check() != nil })
}

// GPU reports whether b runs on a device.
func (b Backend) GPU() bool { return b == CUDA || b == OpenCL }

// Check returns nil if b can run on this machine, and otherwise says why not.
func (b Backend) Check() error {
	_, err := b.isa()
	return err
}

// isa returns the instruction set for the work that b leaves to the processor.
func (b Backend) isa() (*simd.ISA, error) {
	widest := simd.ISAs[len(simd.ISAs)-1]
	switch {
	case b == Auto || b == "":
		return widest, nil
	case b.GPU():
		if err := probeDevice(b); err != nil {
			return nil, badInput("the backend %s cannot run here: %v", b, err)
		}
		return widest, nil
	case !slices.Contains(backends, b):
		return nil, badInput("unknown backend %q; choose auto, scalar, avx2, avx512, neon, cuda or opencl", string(b))
	}
	var names []string
	for _, isa := range simd.ISAs {
		if isa.Name == string(b) {
			return isa, nil
		}
		names = append(names, isa.Name)
	}
	return nil, badInput("the backend %s cannot run here: this processor lacks it; choose auto, %s", b, strings.Join(names, ", "))
}

// Options say where the work runs. They never change a result.
type Options struct {
	Backend Backend // one that cannot run here is an error
	Threads int     // the most that a query uses; zero for all cores
}

func (o Options) resolve() (isa *simd.ISA, threads int, err error) {
	if o.Threads < 0 {
		return nil, 0, badInput("%d threads; give 1 or more, or 0 for all cores", o.Threads)
	}
	if threads = o.Threads; threads == 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	isa, err = o.Backend.isa()
	return isa, threads, err
}

// OnProcessor returns the backend for the work that b leaves to the processor.
func (b Backend) OnProcessor() Backend {
	if b == Auto || b == "" || b.GPU() {
		return Backend(simd.ISAs[len(simd.ISAs)-1].Name)
	}
	return b
}
