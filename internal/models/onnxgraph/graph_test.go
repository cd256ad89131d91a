package onnxgraph

import (
	"encoding/binary"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/models/onnx"
)

// A layer with the weights [[1 2] [3 4]] and the bias [10 20].
func layerFile() []byte {
	header := `{"__metadata__":{"format":"pt"},"l.weight":{"dtype":"F32","shape":[2,2],"data_offsets":[0,16]},` +
		`"l.bias":{"dtype":"F32","shape":[2],"data_offsets":[16,24]}}`
	file := append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
	file, _ = binary.Append(file, binary.LittleEndian, []float32{1, 2, 3, 4, 10, 20})
	return file
}

func TestAWrittenModelRuns(t *testing.T) {
	weights, err := parse(layerFile())
	if err != nil {
		t.Fatal(err)
	}
	g := New(weights)
	g.Output("y", g.Linear(g.Input("x", Float32, Any, 2), "l"))
	model, err := g.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	runtime, err := onnx.Load(t.Context(), io.Discard)
	if err != nil {
		t.Skipf("missing: ONNX Runtime: %v", err)
	}
	session, err := runtime.NewSession(model, []string{"x"}, []string{"y"})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	got, err := session.Run(onnx.Tensor{Shape: []int64{2, 2}, Floats: []float32{1, 0, 1, 1}})
	if want := []float32{11, 23, 13, 27}; err != nil || !slices.Equal(got[0].Floats, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestACutFileIsRefused(t *testing.T) {
	file := layerFile()
	for n := range file {
		if _, err := parse(file[:n]); err == nil {
			t.Fatalf("the first %d bytes passed for the whole", n)
		}
	}
}

func TestAMissingWeightIsNamed(t *testing.T) {
	g := New(nil)
	g.Output("y", g.Linear(g.Input("x", Float32, 2), "head"))
	if _, err := g.Bytes(); err == nil || !strings.Contains(err.Error(), "head.weight") {
		t.Errorf("got %v", err)
	}
}
