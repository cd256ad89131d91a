package kernels

import (
	"runtime"

	"github.com/orrery/orrery/kernels/internal/gpu"
)

func (b Backend) gpuDevice() (*gpu.Device, error) {
	if b == CUDA {
		return gpu.CUDA()
	}
	return gpu.OpenCL()
}

// probeDevice says why a GPU backend cannot run here, or returns nil.
func probeDevice(b Backend) error {
	_, err := b.gpuDevice()
	return err
}

// autoDevice returns the GPU backend that Auto should take for large work, if
// this machine has a real GPU.
func autoDevice() (Backend, bool) {
	if d := gpu.Best(); d != nil {
		return Backend(d.API), true
	}
	return "", false
}

// Device returns the name of the device behind a GPU backend, and the bytes of
// its memory that may be used. The name says so if the device is not a GPU.
func (b Backend) Device() (name string, memory int64, err error) {
	if err := b.Check(); err != nil {
		return "", 0, err
	}
	if !b.GPU() {
		return "", 0, badInput("the backend %s has no device; choose cuda or opencl", b)
	}
	d, err := b.gpuDevice()
	if err != nil {
		return "", 0, err
	}
	if !d.GPU {
		return d.Name + " (not a GPU)", int64(d.Memory), nil
	}
	return d.Name, int64(d.Memory), nil
}

// devicePoints frees its device memory when closed, or else when collected.
type devicePoints struct {
	*gpu.Points
	cleanup runtime.Cleanup
}

// openDevice returns an empty point set on the device of a GPU backend.
func openDevice(b Backend, dims int) (device, error) {
	d, err := b.gpuDevice()
	if err != nil {
		return nil, err
	}
	points, err := d.NewPoints(dims)
	if err != nil {
		return nil, err
	}
	p := &devicePoints{Points: points}
	p.cleanup = runtime.AddCleanup(p, closePoints, points)
	return p, nil
}

func (p *devicePoints) Close() {
	p.cleanup.Stop()
	closePoints(p.Points)
}

// Freeing fails only on a device that is lost, which its next use reports.
func closePoints(p *gpu.Points) { _ = p.Close() }
