// Package sweep runs a scenario over a design of parameters and seeds.
//
// A [Plan] says what to vary, and [Run] runs one cell for each point and seed. The
// folder gets sweep.json before any cell runs, then a log of the cells as they end,
// and the tables last. [Load] opens such a folder, to tabulate its stored cells or
// to replay one. Cells run in any order, and results are always in the cells' order.
package sweep

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/orrery/orrery/internal/draft"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/params"
	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/internal/trust"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/scenarios/internal/design"
	"github.com/orrery/orrery/scenarios/internal/jobs"
	"github.com/orrery/orrery/scenarios/internal/meter"
	"github.com/orrery/orrery/sim"
)

// Options say how a sweep is carried out. None changes a result.
type Options struct {
	Backend kernels.Backend
	Threads int          // zero for all cores
	Cluster jobs.Cluster // nil for this machine
	Log     io.Writer    // progress; may be nil
	// AllowOutside lets each cell start the scenario's tool servers. No worker of a cluster ever does.
	AllowOutside bool
}

// Result is what came of a sweep. The table is results.parquet in its folder.
type Result struct {
	Name        string   `json:"-"`
	Description string   `json:"-"`
	Pinned      []string `json:"-"` // the numbers and switches that every cell has away from their defaults, as path=value

	Cells    int    `json:"cells"`
	Reused   int    `json:"reused"` // from before an interruption
	Failed   int    `json:"failed"`
	Design   string `json:"design"`
	Mind     string `json:"mind"`
	Embedder string `json:"embedder"` // "none" if there was no text
	Fiction  bool   `json:"fiction"`
	// Lanes is the backend on which the cells ran side by side. If it is empty, each was a governed run, for the reason in Governed.
	Lanes    string `json:"lanes,omitempty"`
	Governed string `json:"governed,omitempty"`
	Digest   string `json:"digest"` // of all results
	Summary  []Span `json:"summary"`
	// Roles has what each language model was asked, by failed cells and earlier starts too.
	Roles []sim.ModelUse `json:"roles,omitempty"`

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

// Run runs a scenario once for each cell of its plan, and saves the results in
// dir. If dir holds part of the very same sweep, those cells are not run again.
func Run(ctx context.Context, s *Source, dir string, options Options) (*Result, error) {
	if err := cmp.Or(options.Backend.Check(), s.Settings.Models.CheckPrices()); err != nil {
		return nil, err
	}
	if options.AllowOutside && options.Cluster != nil {
		return nil, fault.Errorf("a cluster's workers never touch the outside; leave out --allow-outside or --temporal")
	}
	w, err := openSweep(s)
	if err != nil {
		return nil, err
	}
	defer w.events.Close()
	local := &runner{definition: w, first: w.events.First, source: w.events.Source, backend: options.Backend, log: options.Log, outside: options.AllowOutside}
	defer local.Close()
	var ensemble *Ensemble
	governed := "they ran on a cluster"
	if options.Cluster == nil {
		if err := local.try(ctx); err != nil {
			return nil, err
		}
		if ensemble, governed, err = local.ensemble(ctx); err != nil {
			return nil, err
		}
	}
	chosen, backend, notices := jobs.Runner(local), kernels.Backend(""), slices.Clone(w.events.Notices)
	var batched *laneRunner
	if ensemble != nil {
		if batched, err = newLaneRunner(ctx, local, ensemble); err != nil {
			return nil, err
		}
		defer batched.kernel.Close()
		chosen, backend = batched, batched.kernel.Backend
	}
	encoded, err := w.claim(dir)
	if err != nil {
		return nil, err
	}
	trust.Remember(options.Log, s.Requests(), trust.Folder(dir), trust.Job(encoded))
	results, err := jobs.Run(ctx, jobs.Job{Kind: kind, Input: encoded, Cells: w.cells(), Attach: w.writeEvents, Runner: chosen},
		jobs.Options{Dir: dir, Resume: true, Threads: options.Threads, Cluster: options.Cluster, Log: options.Log, Budget: jobs.BudgetOf(&s.Settings.Models.Settings)})
	if err != nil {
		return nil, err
	}

	if batched != nil {
		notices = append(notices, batched.notices()...)
	}
	if len(s.Servers) > 0 && !options.AllowOutside {
		notices = append(notices, "the scenario's tool servers were not started, as a sweep touches the outside only with --allow-outside")
	}
	r, err := w.result(results, notices)
	if err != nil {
		return nil, err
	}
	if r.Lanes, r.Governed = string(backend), governed; w.text == "" {
		r.Embedder = "none"
	}
	return r, draft.Publish(dir, r.save)
}

// result tabulates what came of the cells.
func (w *definition) result(results *jobs.Results, notices []string) (*Result, error) {
	s := &w.Scenario
	r := &Result{
		Name: s.Name, Description: s.Description, Fiction: s.Fiction, Embedder: s.Settings.Models.Embedder,
		Cells: w.cells(), Reused: results.Reused, Design: s.Sweep.Design, Notices: append([]string{}, notices...),
	}
	usual := params.Defaults[sim.Settings]()
	for _, p := range params.List[sim.Settings]() {
		swept := slices.ContainsFunc(w.axes, func(axis params.Param) bool { return axis.Path == p.Path })
		if value := params.Get(&s.Settings, p); (p.Numeric() || p.Kind == reflect.Bool) && !swept && value != params.Get(&usual, p) {
			r.Pinned = append(r.Pinned, fmt.Sprint(p.Path, "=", value))
		}
	}
	r.Mind, r.Roles = s.MindName(), results.Spent.Tallies
	r.Notices = append(r.Notices, results.Spent.Notices()...)
	for _, use := range r.Roles {
		if use.Failed > 0 {
			r.Notices = append(r.Notices, fmt.Sprintf("%d of the %d calls of %s failed; the last: %s", use.Failed, use.Calls, use.Model, use.LastError))
		}
	}
	return r, r.tabulate(w, results)
}

func (r *Result) save(dir string) error {
	if err := r.Table.Save(filepath.Join(dir, "results.parquet")); err != nil || r.Sensitivity == nil {
		return err
	}
	return trace.WriteAll(filepath.Join(dir, "sensitivity.parquet"), r.Sensitivity)
}

// tabulate empties the results into the table.
func (r *Result) tabulate(w *definition, results *jobs.Results) error {
	plan, cells := &w.Scenario.Sweep, w.cells()
	t := &trace.Sweep{Design: r.Design, Seeds: make([]uint64, cells), Digests: make([][32]byte, cells), Errors: results.Errors}
	r.Table = t
	for _, name := range meter.Names(plan.Measure) {
		t.Metrics = append(t.Metrics, trace.Metric{Name: name, Values: make([]float64, cells)})
	}
	var metrics []float64
	var line []byte
	sum := sha256.New()
	for n, value := range results.Values {
		t.Seeds[n], results.Values[n] = w.seed(n), nil
		line = append(strconv.AppendInt(line[:0], int64(n), 10), ' ')
		if value == nil {
			if r.Failed++; r.Failed == 1 {
				r.Notices = append(r.Notices, fmt.Sprintf("cell %d failed: %s", n, results.Errors[n]))
			}
			for _, metric := range t.Metrics {
				metric.Values[n] = math.NaN()
			}
			sum.Write(append(line, " []\n"...))
			continue
		}
		var err error
		if metrics, t.Digests[n], err = decodeCell(metrics[:0], value); err != nil {
			return fmt.Errorf("the result of cell %d cannot be read: %w", n, err)
		} else if len(metrics) != len(t.Metrics) {
			return fmt.Errorf("cell %d has %d metrics where the sweep measures %d", n, len(metrics), len(t.Metrics))
		}
		line = append(hex.AppendEncode(line, t.Digests[n][:]), " ["...)
		for m, x := range metrics {
			t.Metrics[m].Values[n], line = x, append(strconv.AppendFloat(line, x, 'g', -1, 64), ' ')
		}
		sum.Write(append(line[:len(line)-1], "]\n"...))
	}
	r.Digest = fmt.Sprintf("%x", sum.Sum(nil))

	for d, axis := range plan.Axes {
		column := trace.Axis{Path: axis.Path, Unit: w.axes[d].Unit, Switch: w.axes[d].Kind == reflect.Bool, Log: axis.Log, Values: make([]float64, cells)}
		for n := range cells {
			column.Values[n] = w.point(n)[d]
		}
		t.Axes = append(t.Axes, column)
	}
	var good []float64
	for _, metric := range t.Metrics {
		if good = slices.DeleteFunc(append(good[:0], metric.Values...), math.IsNaN); len(good) > 0 {
			r.Summary = append(r.Summary, Span{metric.Name, slices.Min(good), stat.Mean(good, nil), slices.Max(good)})
		}
	}
	if r.Design == "sobol" && r.Failed > 0 {
		r.Notices = append(r.Notices, "Sobol indices need every cell, so there are none; --resume tries the failed ones again")
	} else if r.Design == "sobol" {
		r.weigh(plan, w.Scenario.Seed)
	}
	return nil
}

// weigh works out the Sobol indices of each metric's mean over the seeds.
func (r *Result) weigh(plan *Plan, seed uint64) {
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
