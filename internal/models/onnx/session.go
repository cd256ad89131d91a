//go:build cgo

package onnx

import (
	"errors"
	"fmt"
	"slices"

	ort "github.com/yalue/onnxruntime_go"
)

// A Session runs any model whose outputs are float32. Run is safe for concurrent use.
type Session struct {
	session *ort.DynamicAdvancedSession
	outputs int
}

// NewSession loads a model from its bytes. As with an Encoder, each Run uses only its caller's thread.
func (Runtime) NewSession(model []byte, inputs, outputs []string) (_ *Session, err error) {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, options.Destroy()) }()
	if err := errors.Join(options.SetIntraOpNumThreads(1), options.SetInterOpNumThreads(1), options.SetMemPattern(false)); err != nil {
		return nil, err
	}
	session, err := ort.NewDynamicAdvancedSessionWithONNXData(model, inputs, outputs, options)
	if err != nil {
		return nil, err
	}
	return &Session{session, len(outputs)}, nil
}

// Run takes the inputs, and returns the outputs, in the order given to NewSession.
func (s *Session) Run(inputs ...Tensor) (outputs []Tensor, err error) {
	values := make([]ort.Value, len(inputs)+s.outputs)
	defer func() {
		for _, value := range values {
			if value != nil {
				err = errors.Join(err, value.Destroy())
			}
		}
	}()
	for i, input := range inputs {
		var value ort.Value
		if input.Ints != nil {
			value, err = ort.NewTensor(input.Shape, input.Ints)
		} else {
			value, err = ort.NewTensor(input.Shape, input.Floats)
		}
		if err != nil {
			return nil, err
		}
		values[i] = value
	}
	results := values[len(inputs):]
	if err := s.session.Run(values[:len(inputs)], results); err != nil {
		return nil, err
	}
	for i, result := range results {
		tensor, ok := result.(*ort.Tensor[float32])
		if !ok {
			return nil, fmt.Errorf("output %d is not of float32s", i)
		}
		outputs = append(outputs, Tensor{Shape: tensor.GetShape(), Floats: slices.Clone(tensor.GetData())})
	}
	return outputs, nil
}

// Close frees the model. No Run may be under way.
func (s *Session) Close() error { return s.session.Destroy() }
