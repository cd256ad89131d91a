//go:build cgo

package onnx

import (
	"errors"
	"fmt"

	ort "github.com/yalue/onnxruntime_go"
)

// An Encoder maps rows of token ids to a vector per token. Run is safe for
// concurrent use.
type Encoder struct {
	session *ort.DynamicAdvancedSession
}

// NewEncoder loads a model file. Each Run uses only its caller's thread: a
// product split among threads is summed in an order that depends on their number.
func (r Runtime) NewEncoder(path string, cuda bool) (encoder *Encoder, err error) {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, options.Destroy()) }()
	// A memory pattern is planned and kept for each shape, and ours seldom repeat.
	if err := errors.Join(options.SetIntraOpNumThreads(1), options.SetInterOpNumThreads(1), options.SetMemPattern(false)); err != nil {
		return nil, err
	}
	if cuda {
		if err := useCUDA(options); err != nil {
			return nil, &NoCUDAError{Library: r.Path, Err: err}
		}
	}
	inputs := []string{"input_ids", "attention_mask", "token_type_ids"}
	session, err := ort.NewDynamicAdvancedSession(path, inputs, []string{"last_hidden_state"}, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &Encoder{session}, nil
}

// Run encodes rows of one length, which need no padding, and fills states with
// a vector for each id.
func (e *Encoder) Run(ids []int64, length int, states []float32) (err error) {
	mask := make([]int64, len(ids))
	for i := range mask {
		mask[i] = 1
	}
	rows := int64(len(ids) / length)
	var values []ort.Value
	defer func() {
		for _, value := range values {
			err = errors.Join(err, value.Destroy())
		}
	}()
	for _, data := range [][]int64{ids, mask, make([]int64, len(ids))} {
		input, err := ort.NewTensor(ort.NewShape(rows, int64(length)), data)
		if err != nil {
			return err
		}
		values = append(values, input)
	}
	output, err := ort.NewTensor(ort.NewShape(rows, int64(length), int64(len(states)/len(ids))), states)
	if err != nil {
		return err
	}
	values = append(values, output)
	return e.session.Run(values[:3], values[3:])
}

// Close frees the model. No Run may be under way.
func (e *Encoder) Close() error { return e.session.Destroy() }
