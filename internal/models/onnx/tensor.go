package onnx

// A Tensor is a Session's input or output, in row-major order. It has Floats or Ints.
type Tensor struct {
	Shape  []int64
	Floats []float32
	Ints   []int64
}
