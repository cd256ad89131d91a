package sweep

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/orrery/orrery/actor/dynamics"
	"github.com/orrery/orrery/internal/params"
	"github.com/orrery/orrery/kernels/formula"
	"github.com/orrery/orrery/kernels/lanes"
	"github.com/orrery/orrery/scenarios/internal/jobs"
)

// laneRunner runs a sweep's cells in batches. A cell that fails or breaks an invariant there is run again under governance, which says why.
type laneRunner struct {
	*runner
	*Ensemble
	kernel  *lanes.Kernel
	buffers sync.Pool    // of *[]float64
	rerun   atomic.Int64 // counts the cells that were run again
}

func newLaneRunner(ctx context.Context, governed *runner, e *Ensemble) (r *laneRunner, err error) {
	r = &laneRunner{runner: governed, Ensemble: e}
	r.buffers.New = func() any { return new([]float64) }
	_, step, tick := e.Model.Source.Times()
	steps := float64(e.Ticks()) * float64(e.Cells)
	if len(e.Model.Source.Variables) > 0 {
		steps *= max(1, tick/step/4) // a step is a small part of a tick's code
	}
	if r.kernel, err = lanes.Compile(formula.Specialize(e.Stages, e.Frame, e.Cell, e.Inputs), governed.backend, steps); err != nil {
		return nil, err
	}
	// No result is taken from a backend that does not repeat the pilot.
	records, err := r.RunBatch(ctx, []int{e.pilotCell})
	if want := encodeCell(nil, e.pilotMeter.Metrics(nil, 0), e.pilot.Digest()); err == nil && !slices.Equal(records[0].Value, want) {
		err = fmt.Errorf("cell %d comes out differently on %s and under governance, which is a fault in Orrery or in the device; try --backend scalar", e.pilotCell, r.kernel.Backend)
	}
	if err != nil {
		return nil, errors.Join(err, r.kernel.Close())
	}
	return r, nil
}

// notices says what did not run as planned.
func (r *laneRunner) notices() (notices []string) {
	if r.kernel.Notice != "" {
		notices = append(notices, r.kernel.Notice)
	}
	if n := r.rerun.Load(); n > 0 {
		notices = append(notices, fmt.Sprintf("%d of the cells failed or broke an invariant in lanes, and were run again under governance", n))
	}
	return notices
}

// BatchSize is the most cells that RunBatch is given.
func (r *laneRunner) BatchSize() int { return r.kernel.Batch() }

// RunBatch runs some cells side by side.
func (r *laneRunner) RunBatch(ctx context.Context, indexes []int) ([]jobs.Record, error) {
	buffer := r.buffers.Get().(*[]float64)
	defer r.buffers.Put(buffer)
	*buffer = r.Fill((*buffer)[:0], indexes)
	if err := r.kernel.Run(ctx, *buffer, r.Schedule); err != nil {
		return nil, err
	}

	setup, frame, m, digest := r.Scenario.Setup, slices.Clone(r.end), r.pilotMeter.Clone(), r.pilot.Digester()
	records, width := make([]jobs.Record, len(indexes)), len(r.Ensemble.Cell)
	computed, set := r.Ensemble.Cell[:width-len(r.varied)], params.Setter(&setup.Settings, r.axes)
	var metrics []float64
	var values []byte
	for i, n := range indexes {
		slots := (*buffer)[i*width:][:width]
		for k, slot := range computed {
			frame[slot] = slots[k]
		}
		if frame[r.flag] != 0 || frame[dynamics.Stiffness] != 0 || slices.ContainsFunc(slots[:len(computed)], isNotFinite) {
			r.rerun.Add(1)
			var err error
			if records[i], err = jobs.RunCell(ctx, r.runner, n, nil); err != nil {
				return nil, err
			}
			continue
		}
		set(r.point(n))
		m.Load(frame[r.firstReading:r.flag])
		if metrics = m.Metrics(metrics[:0], 0); values == nil {
			values = make([]byte, 0, len(indexes)*encodedSize(len(metrics)))
		}
		from := len(values)
		values = encodeCell(values, metrics, digest(r.seed(n), &setup.Settings.Params, frame))
		records[i] = jobs.Record{Cell: n, Value: values[from:]}
	}
	return records, nil
}

func isNotFinite(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64) }

// Cell runs one cell under governance.
func (r *laneRunner) Cell(ctx context.Context, n int) ([]byte, error) { return r.runner.Cell(ctx, n) }
