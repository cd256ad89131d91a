package scenarios

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/internal/params"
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

// meter summarises a run tick by tick. Ticks are unevenly spaced, so means are over time.
type meter struct {
	indexes []int // of the measured variables
	values  []float64
	gather  bool // they are more than anxiety, the usual one, which is read directly

	last, highest, area            []float64
	time                           int64
	ticks, crises, seconds, crisis float64
	inCrisis                       bool
}

func metricNames(measure []string) (names []string) {
	for _, name := range measure {
		names = append(names, name+"_final", name+"_mean", name+"_max")
	}
	return append(names, "crisis_share", "crises", "ticks", "failures")
}

func newMeter(measure []string) *meter {
	m := &meter{last: make([]float64, len(measure)), highest: make([]float64, len(measure)), area: make([]float64, len(measure))}
	m.gather = !slices.Equal(measure, []string{"anxiety"})
	variables := actor.Variables()
	for _, name := range measure {
		m.indexes = append(m.indexes, slices.Index(variables, name))
	}
	return m
}

func (m *meter) tick(s *actor.State) {
	if m.gather {
		m.values = s.Values(m.values[:0])
	}
	now, dt := s.Time().UnixNano(), 0.0
	if m.ticks > 0 {
		dt = float64(uint64(now-m.time)) / 1e9
	}
	for i, index := range m.indexes {
		x := s.Anxiety()
		if m.gather {
			x = m.values[index]
		}
		if m.ticks == 0 || x > m.highest[i] {
			m.highest[i] = x
		}
		m.area[i] += float64(m.last[i] * dt)
		m.last[i] = x
	}
	inCrisis := s.Phase() == "crisis"
	if m.inCrisis {
		m.crisis += dt
	} else if inCrisis {
		m.crises++
	}
	m.time, m.ticks, m.seconds, m.inCrisis = now, m.ticks+1, m.seconds+dt, inCrisis
}

func (m *meter) metrics(failures uint64) (metrics []float64) {
	share := 0.0
	for i, last := range m.last {
		mean := last
		if m.seconds > 0 {
			mean, share = m.area[i]/m.seconds, m.crisis/m.seconds
		}
		metrics = append(metrics, last, mean, m.highest[i])
	}
	return append(metrics, share, m.crises, m.ticks, float64(failures))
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
	m := newMeter(w.Scenario.Sweep.Measure)
	options.OnTick = m.tick
	engine, err := sim.New(setup, w.events.First, options)
	if err != nil {
		return cell{}, err
	}
	err = errors.Join(engine.Play(ctx, w.events.Source()), engine.Close())
	return cell{Cell: n, Metrics: m.metrics(engine.Failures()), Digest: engine.Digest().String()}, err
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
