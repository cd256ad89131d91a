package onnxgraph

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
)

// Weights are a model's named tensors.
type Weights map[string]Tensor

// A Tensor holds little-endian float32s in row-major order.
type Tensor struct {
	Shape []int64
	Data  []byte
}

// ReadWeights reads the float32 tensors of a safetensors file. Those of other types are left out.
func ReadWeights(path string) (Weights, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	weights, err := parse(file)
	if err != nil {
		return nil, fmt.Errorf("%s is not a whole safetensors file: %w", path, err)
	}
	return weights, nil
}

func parse(file []byte) (Weights, error) {
	if len(file) < 8 || binary.LittleEndian.Uint64(file) > uint64(len(file)-8) {
		return nil, errors.New("its header is cut short")
	}
	end := 8 + binary.LittleEndian.Uint64(file)
	var header map[string]struct {
		Type    string   `json:"dtype"`
		Shape   []int64  `json:"shape"`
		Offsets [2]int64 `json:"data_offsets"`
	}
	if err := json.Unmarshal(file[8:end], &header); err != nil {
		return nil, err
	}
	data, weights := file[end:], Weights{}
	for name, entry := range header {
		if entry.Type != "F32" {
			continue
		}
		size := int64(4)
		for _, n := range entry.Shape {
			size *= n
		}
		from, to := entry.Offsets[0], entry.Offsets[1]
		if from < 0 || to < from || to > int64(len(data)) || to-from != size {
			return nil, fmt.Errorf("the bytes of %s do not match its shape", name)
		}
		weights[name] = Tensor{entry.Shape, data[from:to]}
	}
	return weights, nil
}
