//go:build !cgo

package onnx

import (
	"context"
	"errors"
	"io"

	"github.com/orrery/orrery/internal/models/asset"
)

var errNoCgo = errors.New("this orrery was built without cgo, so it cannot load ONNX Runtime; " +
	"install a C compiler and build again with CGO_ENABLED=1, or ask for the hashing embedder")

// Supported returns why this build cannot run models.
func Supported() error { return errNoCgo }

// Load fails without cgo, and fetches nothing.
func Load(context.Context, io.Writer) (Runtime, error) { return Runtime{}, errNoCgo }

// Open fails without cgo.
func Open(asset.Found) (Runtime, error) { return Runtime{}, errNoCgo }

// CUDA fails without cgo.
func (Runtime) CUDA() error { return errNoCgo }

// An Encoder cannot be made without cgo.
type Encoder struct{}

// NewEncoder fails without cgo.
func (Runtime) NewEncoder(string, bool) (*Encoder, error) { return nil, errNoCgo }

// Run fails without cgo.
func (*Encoder) Run([]int64, int, []float32) error { return errNoCgo }

// Close has nothing to free.
func (*Encoder) Close() error { return nil }
