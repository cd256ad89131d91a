//go:build !linux

package simd

func preferHugePages([]float32) {}

// OwnedFloats is Floats for memory that is valid only while owner is reachable.
func OwnedFloats[T any](_ *T, n int) []float32 { return Floats(n) }
