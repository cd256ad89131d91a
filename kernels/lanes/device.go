package lanes

import (
	"math"

	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/kernels/formula"
	"github.com/orrery/orrery/kernels/internal/devicecode"
	"github.com/orrery/orrery/kernels/internal/gpu"
	"github.com/orrery/orrery/kernels/internal/plan"
)

func devicePlan(program *formula.Program) *plan.Plan { return plan.New(program, devicecode.Target) }

// moveTo compiles a program for a GPU that the user has named.
func (k *Kernel) moveTo(backend kernels.Backend, program *formula.Program) error {
	open := gpu.OpenCL
	if backend == kernels.CUDA {
		open = gpu.CUDA
	}
	device, err := open()
	if err != nil {
		return err
	}
	p := devicePlan(program)
	k.operations = max(1, p.Operations())
	k.device, err = device.Compile(p)
	return err
}

// A launch is kept short, since a system resets a display's card that stays busy for seconds.
const (
	operationsPerLaunch = 1 << 33
	stepsPerLaunch      = 1 << 12
)

// tables cuts a schedule into the tables of a device's launches.
func (k *Kernel) tables(cells int, schedule []Stretch) (tables [][]uint64) {
	most := int(max(1, min(stepsPerLaunch, operationsPerLaunch/float64(cells)/float64(k.operations))))
	room := 0
	for _, stretch := range schedule {
		for left := stretch.Steps; left > 0; {
			if room == 0 {
				tables, room = append(tables, nil), most
			}
			steps, table := min(left, room), &tables[len(tables)-1]
			*table = append(*table, uint64(steps))
			for _, x := range stretch.Inputs[:k.inputs] {
				*table = append(*table, math.Float64bits(x))
			}
			left, room = left-steps, room-steps
		}
	}
	return tables
}
