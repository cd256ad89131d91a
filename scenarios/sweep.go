package scenarios

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/internal/params"
	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/scenarios/internal/design"
	"github.com/orrery/orrery/scenarios/internal/meter"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/event"
)

// SweepOptions say how a sweep is carried out. None changes a result.
type SweepOptions struct {
	Backend kernels.Backend
	Threads int // zero for all cores
	// Progress, if set, is told at the start and after each cell how many are done. Calls do not overlap.
	Progress func(done, cells int)
}

// SweepResult is what came of a sweep. The table is results.parquet in its folder.
type SweepResult struct {
	Cells    int    `json:"cells"`
	Reused   int    `json:"reused"` // from before an interruption
	Failed   int    `json:"failed"`
	Design   string `json:"design"`
	Mind     string `json:"mind"`
	Embedder string `json:"embedder"` // "none" if there was no text
	Fiction  bool   `json:"fiction"`
	Digest   string `json:"digest"` // of all results
	Summary  []Span `json:"summary"`

	Sensitivity []trace.Sensitivity `json:"sensitivity,omitempty"`
	Notices     []string            `json:"notices"`
	Table       *trace.Sweep        `json:"-"`
}

// Span is a metric over the cells that did not fail.
type Span struct {
	Metric string  `json:"metric"`
	Min    float64 `json:"min"`
	Mean   float64 `json:"mean"`
	Max    float64 `json:"max"`
}

// Sweep runs a scenario once for each cell of its plan, and saves the results in
// dir. If dir holds part of the very same sweep, those cells are not run again.
func Sweep(ctx context.Context, s *Scenario, dir string, options SweepOptions) (*SweepResult, error) {
	if err := options.Backend.Check(); err != nil {
		return nil, err
	}
	w, err := openSweep(s)
	if err != nil {
		return nil, err
	}
	defer w.events.Close()
	done, err := w.claim(dir)
	if err != nil {
		return nil, err
	}
	cells := make([]cell, w.cells())
	for _, c := range done {
		cells[c.Cell] = c
	}
	var todo []int
	for n := range cells {
		if cells[n].Digest == "" {
			todo = append(todo, n)
		}
	}
	if err := w.runAll(ctx, dir, cells, todo, options); err != nil {
		return nil, err
	}

	r := &SweepResult{Cells: len(cells), Reused: len(cells) - len(todo), Design: w.Scenario.Sweep.Design, Notices: append([]string{}, w.events.Notices...)}
	r.Mind, r.Embedder, r.Fiction = actor.RuleMind{}.Name(), s.Settings.Models.Embedder, s.Fiction
	if kinds := w.events.Kinds; kinds[event.Stimulus]+kinds[event.Sensor] == w.events.Count && len(s.Premises) == 0 &&
		!slices.ContainsFunc(s.Sensors, func(sensor sim.Sensor) bool { return sensor.To == "scene" }) {
		r.Embedder = "none"
	}
	r.tabulate(w, cells)
	if err = r.Table.Save(filepath.Join(dir, "results.parquet")); err == nil && r.Sensitivity != nil {
		err = trace.WriteAll(filepath.Join(dir, "sensitivity.parquet"), r.Sensitivity)
	}
	return r, err
}

func (w *sweep) runAll(ctx context.Context, dir string, cells []cell, todo []int, options SweepOptions) error {
	log, err := os.OpenFile(filepath.Join(dir, cellsFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	defer log.Close()
	if len(todo) < len(cells) {
		fmt.Fprintln(log) // ends a line that a kill cut short
	}
	var mutex sync.Mutex
	done, lines := len(cells)-len(todo), json.NewEncoder(log)
	progress := options.Progress
	if progress == nil {
		progress = func(int, int) {}
	}
	progress(done, len(cells))

	run := func(ctx context.Context, n, threads int, fatal bool) error {
		c, err := w.runCell(ctx, n, sim.Options{Backend: options.Backend, Threads: threads})
		if ctx.Err() != nil || fatal && err != nil {
			return cmp.Or(ctx.Err(), err)
		} else if err != nil {
			c = cell{Cell: n, Error: err.Error()}
		}
		mutex.Lock()
		defer mutex.Unlock()
		cells[n], done = c, done+1
		progress(done, len(cells))
		return lines.Encode(c)
	}
	if len(todo) == 0 {
		return nil
	}
	// The first runs alone. It embeds the texts for all, and stops the sweep if no cell could run.
	if err := run(ctx, todo[0], options.Threads, true); err != nil {
		return err
	}
	var taken atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range cmp.Or(options.Threads, runtime.GOMAXPROCS(0)) {
		group.Go(func() error {
			for i := int(taken.Add(1)); i < len(todo); i = int(taken.Add(1)) {
				if err := run(ctx, todo[i], 1, false); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return errors.Join(group.Wait(), log.Close())
}

func (r *SweepResult) tabulate(w *sweep, cells []cell) {
	plan, t, sum := &w.Scenario.Sweep, &trace.Sweep{Design: r.Design}, sha256.New()
	r.Table = t
	for n, c := range cells {
		t.Seeds, t.Digests, t.Errors = append(t.Seeds, w.Scenario.Seed+uint64(n%plan.Seeds)), append(t.Digests, c.Digest), append(t.Errors, c.Error)
		fmt.Fprintln(sum, n, c.Digest, c.Metrics)
		if c.Error != "" {
			if r.Failed++; r.Failed == 1 {
				r.Notices = append(r.Notices, fmt.Sprintf("cell %d failed: %s", n, c.Error))
			}
		}
	}
	r.Digest = fmt.Sprintf("%x", sum.Sum(nil))

	for d, axis := range plan.Axes {
		param, _ := params.Find[sim.Settings](axis.Path) // settle has found it
		column := trace.Axis{Path: axis.Path, Unit: param.Unit, Switch: param.Kind == reflect.Bool, Log: axis.Log}
		for n := range cells {
			column.Values = append(column.Values, w.points[n/plan.Seeds][d])
		}
		t.Axes = append(t.Axes, column)
	}
	for m, name := range meter.Names(plan.Measure) {
		values := slices.Repeat([]float64{math.NaN()}, len(cells))
		for n, c := range cells {
			if c.Error == "" {
				values[n] = c.Metrics[m]
			}
		}
		t.Metrics = append(t.Metrics, trace.Metric{Name: name, Values: values})
		if good := slices.DeleteFunc(slices.Clone(values), math.IsNaN); len(good) > 0 {
			r.Summary = append(r.Summary, Span{name, slices.Min(good), stat.Mean(good, nil), slices.Max(good)})
		}
	}
	if r.Design == "sobol" && r.Failed > 0 {
		r.Notices = append(r.Notices, "Sobol indices need every cell, so there are none; --resume tries the failed ones again")
	} else if r.Design == "sobol" {
		r.weigh(plan, w.Scenario.Seed)
	}
}

// weigh works out the Sobol indices of each metric's mean over the seeds.
func (r *SweepResult) weigh(plan *SweepPlan, seed uint64) {
	for _, metric := range r.Table.Metrics {
		var means []float64
		for replicates := range slices.Chunk(metric.Values, plan.Seeds) {
			means = append(means, stat.Mean(replicates, nil))
		}
		for d, index := range design.Sensitivity(means, len(plan.Axes), seed) {
			for i, e := range []design.Estimate{index.First, index.Total} {
				r.Sensitivity = append(r.Sensitivity, trace.Sensitivity{
					Metric: metric.Name, Parameter: plan.Axes[d].Path, Order: [...]string{"first", "total"}[i], Index: e.Value, Low: e.Low, High: e.High,
				})
			}
		}
	}
	r.Table.Indices = r.Sensitivity
}
