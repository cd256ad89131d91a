package scenarios

import (
	"context"
	"errors"
	"io"
	"strconv"

	"github.com/orrery/orrery/internal/params"
	"github.com/orrery/orrery/scenarios/internal/meter"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/event"
)

// cell is one run of a sweep.
type cell struct {
	Cell    int       `json:"cell"`
	Metrics []float64 `json:"metrics"`
	Digest  string    `json:"digest"`
	Error   string    `json:"error,omitempty"`
}

// setup returns the setup of a cell. Replicates are neighbours, and every point meets the same seeds.
func (w *sweep) setup(n int) (sim.Setup, error) {
	setup := w.Scenario.Setup
	plan := &w.Scenario.Sweep
	setup.Seed += uint64(n % plan.Seeds)
	for d, x := range w.points[n/plan.Seeds] {
		if err := params.Set(&setup.Settings, plan.Axes[d].Path, strconv.FormatFloat(x, 'g', -1, 64)); err != nil {
			return setup, err
		}
	}
	return setup, nil
}

func (w *sweep) runCell(ctx context.Context, n int, options sim.Options) (cell, error) {
	setup, err := w.setup(n)
	if err != nil {
		return cell{}, err
	}
	m := meter.New(w.Scenario.Sweep.Measure)
	options.OnTick = m.Tick
	engine, err := sim.New(setup, w.events.First, options)
	if err != nil {
		return cell{}, err
	}
	err = errors.Join(engine.Play(ctx, w.events.Source()), engine.Close())
	return cell{Cell: n, Metrics: m.Metrics(engine.Failures()), Digest: engine.Digest().String()}, err
}

// drain visits every event of a source.
func drain(source event.Source, visit func(*event.Event)) error {
	for {
		ev, err := source.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		visit(&ev)
	}
}
