package gpu

import (
	"errors"
	"fmt"
	"math/bits"
	"os"
	"runtime"
	"strconv"
	"sync"

	"github.com/orrery/orrery/kernels/internal/gpu/source"
)

// Settings in the environment.
const (
	memoryVariable = "ORRERY_GPU_MEMORY"    // the most device memory to use, in MiB
	deviceVariable = "ORRERY_OPENCL_DEVICE" // part of the name of the device to use
)

const (
	minMemory       = 1 << 20
	maxPieceBytes   = 1<<31 - 1 // the kernels index with 32 bits
	maxScratchBytes = 128 << 20
	maxStagingBytes = 256 << 20
)

// Device is a GPU that has passed its self-check. It runs one call at a time.
type Device struct {
	Info
	mu       sync.Mutex
	driver   driver
	checks   [source.Variants]func() error
	resident int // bytes of points

	// Scratch, shared by all points. Only staging may outgrow scratchBytes.
	queries, ceilings, partial, spare, result, staging scratch
	args                                               [maxArguments]argument
}

var (
	sharedCUDA   = sync.OnceValues(func() (*Device, error) { return start(openCUDA(cudaLibraries()...)) })
	sharedOpenCL = sync.OnceValues(func() (*Device, error) { return start(openOpenCL(false)) })
	hasOpenCLGPU = sync.OnceValue(func() bool {
		driver, _, err := openOpenCL(true)
		return err == nil && driver.close() == nil
	})
)

// CUDA returns the process's CUDA device, or says why there is none.
func CUDA() (*Device, error) { return sharedCUDA() }

// OpenCL returns the process's OpenCL device, or says why there is none. It is
// a CPU only where no GPU is fit.
func OpenCL() (*Device, error) { return sharedOpenCL() }

// Best returns a real GPU, through CUDA if it can, or nil. It compiles nothing
// for an OpenCL device that is a CPU.
func Best() *Device {
	d, err := CUDA()
	if err != nil && hasOpenCLGPU() {
		d, _ = OpenCL()
	}
	return d
}

// absentError says that there is no fit device, as against one that failed in use.
type absentError struct{ error }

// start takes a driver that has just been opened through its self-check.
func start(driver driver, info Info, err error) (*Device, error) {
	if err != nil {
		return nil, absentError{err}
	}
	d := &Device{Info: info, driver: driver}
	for v := range source.Variants {
		d.checks[v] = sync.OnceValue(func() error { return d.selfCheck(v) })
	}
	if err = d.do(d.measure); err == nil {
		err = d.checks[source.Eight]()
	}
	if err != nil {
		return nil, errors.Join(err, d.close())
	}
	return d, nil
}

// measure sets how much memory to use, leaving some for the display and the driver.
func (d *Device) measure() error {
	free, err := d.driver.available()
	if err != nil {
		return err
	}
	d.Memory = free - free/8
	if text := os.Getenv(memoryVariable); text != "" {
		mebibytes, err := strconv.Atoi(text)
		if err != nil || mebibytes < 1 {
			return fmt.Errorf("%s is %q; give a whole number of MiB, 1 or more", memoryVariable, text)
		}
		if mebibytes <= d.Memory>>20 {
			d.Memory = mebibytes << 20
		}
	}
	if d.Memory < minMemory {
		return fmt.Errorf("only %d bytes of its memory are free; end other programs that use it", free)
	}
	return nil
}

// do runs work with the device to itself, on one thread of the system, where
// CUDA keeps the current context.
func (d *Device) do(work func() error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := d.driver.enter()
	if err == nil {
		err = work()
		err = errors.Join(err, d.driver.leave())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", d.Name, err)
	}
	return nil
}

// close frees the device, whose points must have been closed.
func (d *Device) close() error { return errors.Join(d.do(d.releaseScratch), d.driver.close()) }

func (d *Device) releaseScratch() (err error) {
	for _, s := range []*scratch{&d.queries, &d.ceilings, &d.partial, &d.spare, &d.result, &d.staging} {
		err = errors.Join(err, s.release(d.driver))
	}
	return err
}

func (d *Device) scratchBytes() int {
	return floorPower(min(d.Memory/32, maxScratchBytes, d.maxBuffer))
}

func (d *Device) stagingBytes() int { return floorPower(min(d.Memory/8, maxStagingBytes, d.maxBuffer)) }

// room returns how many more bytes of points may stay on the device, leaving
// enough for the scratch at its largest.
func (d *Device) room(blockBytes int) (int, error) {
	free, err := d.driver.available()
	reserve := 5*d.scratchBytes() + max(d.stagingBytes(), blockBytes)
	return min(d.Memory-d.resident, free) - reserve, err
}

// scratch is a buffer that grows on demand and forgets its contents when it does.
type scratch struct {
	buffer
	bytes int
}

func (s *scratch) fit(driver driver, bytes int) error {
	if bytes <= s.bytes {
		return nil
	}
	if err := s.release(driver); err != nil {
		return err
	}
	b, err := driver.alloc(bytes)
	if err == nil {
		*s = scratch{b, bytes}
	}
	return err
}

func (s *scratch) send(driver driver, data []byte) error {
	if err := s.fit(driver, len(data)); err != nil {
		return err
	}
	return driver.write(s.buffer, data)
}

func (s *scratch) release(driver driver) error {
	old := *s
	if *s = (scratch{}); old.bytes == 0 {
		return nil
	}
	return driver.free(old.buffer)
}

// floorPower returns the largest power of two up to n, and at least 1.
func floorPower(n int) int { return 1 << (bits.Len(uint(max(n, 1))) - 1) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
