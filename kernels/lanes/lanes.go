// Package lanes compiles a [formula.Program] and runs it on many cells at once, with one cell
// in each SIMD lane or GPU thread. Every backend gives the same bits, and none needs a
// compiler on the user's machine beyond what a GPU's driver holds.
//
// A [Kernel] runs an ensemble. A [Single] runs one cell, a step at a time.
package lanes

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sync/errgroup"

	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/kernels/formula"
	"github.com/orrery/orrery/kernels/internal/gpu"
	"github.com/orrery/orrery/kernels/internal/jit"
	"github.com/orrery/orrery/kernels/internal/plan"
)

// Stretch is some steps during which the inputs stay the same.
type Stretch struct {
	Steps  int
	Inputs []float64
}

// code is a program for this processor. A frame has Lanes words for each slot.
type code interface {
	Lanes() int
	Slots() int
	Operations() int
	Run(frame []float64, steps int)
}

// Kernel is a program compiled for ensembles. It is safe for concurrent use, and must be closed.
type Kernel struct {
	// Backend is the one that runs it, and is never Auto.
	Backend kernels.Backend
	// Notice says why Auto passed over a GPU that it found, if it did.
	Notice string

	cell, inputs int
	operations   int
	code         code
	device       *gpu.Program
}

// gpuWork is the number of operations from which a GPU repays the second that it takes to start.
const gpuWork = 1e11

// Compile prepares a program. The backend Auto takes a GPU if steps, the number of steps of
// all cells together, makes the work large enough.
func Compile(program *formula.Program, backend kernels.Backend, steps float64) (*Kernel, error) {
	if err := backend.Check(); err != nil {
		return nil, err
	}
	k := &Kernel{Backend: backend, cell: program.Cell, inputs: program.Inputs}
	if backend.GPU() {
		return k, k.moveTo(backend, program)
	}
	var err error
	k.Backend = backend.OnProcessor()
	if k.code, err = compile(program, k.Backend, false); err != nil {
		return nil, err
	}
	k.operations = max(1, k.code.Operations())
	if (backend == kernels.Auto || backend == "") && steps*float64(k.operations) >= gpuWork {
		if device := gpu.Best(); device == nil {
			return k, nil
		} else if k.device, err = device.Compile(devicePlan(program)); err == nil {
			k.Backend = kernels.Backend(device.API)
		} else {
			k.Notice = fmt.Sprintf("the GPU could not compile the equations, so the processor ran them: %v", err)
		}
	}
	return k, nil
}

func compile(program *formula.Program, backend kernels.Backend, single bool) (code, error) {
	if backend == kernels.Scalar {
		return plan.NewInterpreter(plan.New(program, plan.Target{Has: formula.Op.Applicable, Once: single})), nil
	}
	return jit.Compile(program, string(backend), single)
}

// Close frees what a device holds.
func (k *Kernel) Close() error {
	if k.device == nil {
		return nil
	}
	return k.device.Close()
}

// operationsPerCall keeps one call of machine code near a millisecond, if the program has no long loop.
const operationsPerCall = 1 << 19

// Run takes cells through a schedule, on the calling goroutine. The cells lie one after
// another, each with the program's Cell slots, and are changed in place.
func (k *Kernel) Run(ctx context.Context, cells []float64, schedule []Stretch) error {
	return k.NewSession().Run(ctx, cells, schedule)
}

// Session is a [Kernel] with working memory of its own, for a caller that makes many short runs.
// It is not safe for concurrent use.
type Session struct {
	kernel *Kernel
	frame  []float64
}

// NewSession returns a session.
func (k *Kernel) NewSession() *Session {
	if k.device != nil {
		return &Session{kernel: k}
	}
	return &Session{k, aligned(k.code.Lanes() * k.code.Slots())}
}

// Run is [Kernel.Run].
func (s *Session) Run(ctx context.Context, cells []float64, schedule []Stretch) error {
	k, frame := s.kernel, s.frame
	if k.device != nil {
		return k.device.Run(ctx, cells, k.tables(len(cells)/k.cell, schedule))
	}
	lanes, most := k.code.Lanes(), max(1, operationsPerCall/k.operations)
	for len(cells) > 0 {
		count := min(lanes, len(cells)/k.cell)
		for lane := range lanes {
			for slot, x := range cells[min(lane, count-1)*k.cell:][:k.cell] { // spare lanes repeat the last cell
				frame[slot*lanes+lane] = x
			}
		}
		for _, stretch := range schedule {
			if stretch.Steps == 0 {
				continue
			}
			for i, x := range stretch.Inputs[:k.inputs] {
				input := frame[(k.cell+i)*lanes:][:lanes]
				for lane := range input {
					input[lane] = x
				}
			}
			for left := stretch.Steps; left > 0; left -= most {
				if err := ctx.Err(); err != nil {
					return err
				}
				k.code.Run(frame, min(left, most))
			}
		}
		for lane := range count {
			for slot := range k.cell {
				cells[lane*k.cell+slot] = frame[slot*lanes+lane]
			}
		}
		cells = cells[count*k.cell:]
	}
	return nil
}

// Batch is the number of cells worth giving to one call of [Kernel.Run].
func (k *Kernel) Batch() int {
	if k.device != nil {
		return 1 << 17
	}
	return 384 // a multiple of every processor's lanes
}

// RunOnThreads is [Kernel.Run] on several threads, or on all cores for zero.
func (k *Kernel) RunOnThreads(ctx context.Context, cells []float64, schedule []Stretch, threads int) error {
	var group errgroup.Group
	group.SetLimit(cmp.Or(threads, runtime.GOMAXPROCS(0)))
	for batch := range slices.Chunk(cells, k.Batch()*k.cell) {
		group.Go(func() error { return k.Run(ctx, batch, schedule) })
	}
	return group.Wait()
}

// aligned returns words that start on a cache line.
func aligned(words int) []float64 {
	buffer := make([]float64, words+7)
	return buffer[-uintptr(unsafe.Pointer(&buffer[0]))%64/8:][:words]
}
