package kernels

import "errors"

// probeDevice says why a GPU backend cannot run here, or returns nil.
func probeDevice(Backend) error { return errors.New("this build has no GPU code") }

// openDevice returns an empty point set on the device of a GPU backend.
func openDevice(b Backend, _ int) (device, error) { return nil, probeDevice(b) }

// autoDevice returns the GPU backend that Auto should take for large work, if
// this machine has a real GPU.
func autoDevice() (Backend, bool) { return "", false }
