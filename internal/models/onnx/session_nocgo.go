//go:build !cgo

package onnx

// A Session cannot be made without cgo.
type Session struct{}

// NewSession fails without cgo.
func (Runtime) NewSession([]byte, []string, []string) (*Session, error) { return nil, errNoCgo }

// Run fails without cgo.
func (*Session) Run(...Tensor) ([]Tensor, error) { return nil, errNoCgo }

// Close has nothing to free.
func (*Session) Close() error { return nil }
