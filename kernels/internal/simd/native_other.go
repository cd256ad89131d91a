//go:build !amd64 && !arm64

package simd

func native() []*ISA { return nil }

// Prefetch does nothing on this processor.
func Prefetch([]float32) {}
