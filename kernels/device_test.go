package kernels

import (
	"errors"
	"testing"

	"github.com/orrery/orrery/kernels/internal/rank"
)

// spy is a device that computes nothing, and counts what it is sent.
type spy struct {
	loads int
	err   error
}

func (s *spy) Load([]float32, int) error                      { s.loads++; return nil }
func (s *spy) TopK([]rank.Key, []float32, int, float32) error { return s.err }
func (s *spy) Force([]float64, []float32, float32) error      { return s.err }
func (s *spy) Field([]float64, []float32, float32) error      { return s.err }
func (s *spy) Read() error                                    { return s.err }
func (s *spy) Close()                                         {}

func TestAutoTakesADeviceOnlyWhereItGains(t *testing.T) {
	points, _ := NewPoints(1, Options{})
	for range pairsToLaunch {
		_ = points.Append([]float32{0}, 1)
	}
	gpu, cpu := new(spy), points.Backend()
	points.mirror.backend, points.mirror.device = CUDA, gpu
	expect := func(when string, queries int, backend Backend, loads int) {
		t.Helper()
		if _, err := points.Field(nil, make([]float32, queries), 1); err != nil || points.Backend() != backend || gpu.loads != loads {
			t.Fatalf("%s: ran on %s after %d loads (%v); want %s after %d", when, points.Backend(), gpu.loads, err, backend, loads)
		}
	}
	expect("too little to repay the driver", queriesToLoad, cpu, 0)
	expect("a large batch", pairsToOpen/pairsToLaunch, CUDA, 1)
	expect("points already there", 1, CUDA, 1)
	_ = points.Set(0, []float32{1}, 1)
	expect("one query does not repay sending changed points", 1, cpu, 1)
	expect("many do", queriesToLoad, CUDA, 2)

	gpu.err = errors.New("device lost")
	if _, err := points.TopK(nil, []float32{0}, 1, 1); !errors.Is(err, gpu.err) {
		t.Errorf("a device's failure came back as %v", err)
	}
}
