package lanes

import (
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/kernels/formula"
	"github.com/orrery/orrery/kernels/internal/jit"
	"github.com/orrery/orrery/kernels/internal/plan"
)

// Single is a program compiled for one cell. It is safe for concurrent use.
type Single struct {
	// One of these is set. They are not behind an interface, so that a frame can stay on the caller's stack.
	machineCode *jit.Code
	interpreter *plan.Interpreter
}

// CompileSingle prepares a program. It runs on the processor, even if the backend is a GPU.
func CompileSingle(program *formula.Program, backend kernels.Backend) (*Single, error) {
	if backend = backend.OnProcessor(); backend.Check() != nil {
		return nil, backend.Check()
	}
	code, err := compile(program, backend, true)
	s := &Single{}
	s.machineCode, _ = code.(*jit.Code)
	s.interpreter, _ = code.(*plan.Interpreter)
	return s, err
}

// Slots is the length of a frame, which has the program's slots and then room for the compiler's own.
func (s *Single) Slots() int {
	if s.interpreter != nil {
		return s.interpreter.Slots()
	}
	return s.machineCode.Slots()
}

// Step takes one step on a frame.
func (s *Single) Step(frame []float64) {
	if s.interpreter != nil {
		s.interpreter.Run(frame, 1)
	} else {
		s.machineCode.Run(frame, 1)
	}
}
