package lanes

import (
	"sync"

	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/kernels/formula"
)

// Elementwise returns a function that applies a unary operation to many numbers in place. It runs
// on the processor, even if the backend is a GPU, and is safe for concurrent use.
func Elementwise(op formula.Op, backend kernels.Backend) (func(x []float64), error) {
	if backend = backend.OnProcessor(); backend.Check() != nil {
		return nil, backend.Check()
	}
	stage := formula.Stage{Set: []formula.Assignment{{Slot: 0, Value: new(formula.Graph).Slot(0).Unary(op)}}}
	code, err := compile(&formula.Program{Cell: 1, Stages: []formula.Stage{stage}}, backend, false)
	if err != nil {
		return nil, err
	}
	frames := sync.Pool{New: func() any { return new(aligned(code.Lanes() * code.Slots())) }}
	return func(x []float64) {
		frame := frames.Get().(*[]float64)
		for lanes := (*frame)[:code.Lanes()]; len(x) > 0; x = x[copy(x, lanes):] {
			copy(lanes, x)
			code.Run(*frame, 1)
		}
		frames.Put(frame)
	}, nil
}
