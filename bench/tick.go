package bench

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/orrery/orrery/bench/internal/python"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/scenarios"
	"github.com/orrery/orrery/sim"
)

// TickOptions set up the runtime's benchmark.
type TickOptions struct {
	Ops      []string // of "run", "quiet" and "sweep"
	Ticks    int      // of the recorded run
	Memories int      // of the large actor
	Steps    int      // along each side of the sweep's grid
	Rounds   int      // the best counts
	Threads  int      // of the sweep; zero for all cores
	Peers    bool
	Log      io.Writer
}

// TickRow times one thing, per tick, beside another.
type TickRow struct {
	Op           string   `json:"op"`
	N            int      `json:"n"` // ticks, memories or cells
	Seconds      float64  `json:"seconds"`
	Against      string   `json:"against,omitempty"`
	OtherSeconds float64  `json:"other_seconds,omitempty"`
	Ratio        float64  `json:"ratio,omitempty"`      // the other's time over this one's
	Difference   *float64 `json:"difference,omitempty"` // the largest between the peer's outputs and ours
}

// Tick times the governed runtime: a recorded run from a file of events, a quiet
// tick with few and with many memories, and a sweep.
func Tick(ctx context.Context, opts TickOptions) (rows []TickRow, err error) {
	if min(opts.Ticks, opts.Memories, opts.Rounds) < 1 || opts.Steps < 2 {
		return nil, fault.Errorf("--ticks, --memories and --rounds need 1 or more, and --steps 2 or more")
	}
	parts := map[string]func(context.Context, *TickOptions, string) (TickRow, error){"run": tickRun, "quiet": tickQuiet, "sweep": tickSweep}
	for _, op := range opts.Ops {
		if parts[op] == nil {
			return nil, fault.Errorf("--ops has %q; choose among run, quiet, sweep", op)
		}
	}
	dir, err := os.MkdirTemp("", "orrery-bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	for _, op := range opts.Ops {
		fmt.Fprintln(opts.Log, "Timing", op)
		row, err := parts[op](ctx, &opts, dir)
		if err != nil {
			return rows, err
		}
		if row.Op = op; row.Against != "" {
			row.Ratio = row.OtherSeconds / row.Seconds
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// tickRun includes reading the events, hashing every World, the journal and Parquet.
func tickRun(ctx context.Context, opts *TickOptions, dir string) (TickRow, error) {
	row := TickRow{N: opts.Ticks, Seconds: math.Inf(1)}
	s, err := scenarios.Load("shock-map")
	if err != nil {
		return row, err
	}
	s.Settings.Data, s.Settings.Run.Tail = filepath.Join(dir, "events.jsonl"), 0
	stresses, err := writeStimuli(s.Settings.Data, opts.Ticks)
	if err != nil {
		return row, err
	}
	for round := range opts.Rounds {
		out, began := filepath.Join(dir, fmt.Sprint("run-", round)), time.Now()
		events, err := s.Open()
		if err != nil {
			return row, err
		}
		_, err = sim.Run(ctx, out, s.Setup, events.Source(), sim.Options{})
		if err := errors.Join(err, events.Close(), ctx.Err()); err != nil {
			return row, err
		}
		row.Seconds = min(row.Seconds, time.Since(began).Seconds()/float64(opts.Ticks))
		if opts.Peers {
			request := map[string]any{"op": "run", "stresses": stresses, "ticks": filepath.Join(out, sim.TraceDir, trace.TicksFile)}
			if err := row.askMesa(ctx, request, opts.Ticks); err != nil {
				return row, err
			}
		}
		if err := os.RemoveAll(out); err != nil {
			return row, err
		}
	}
	return row, nil
}

// writeStimuli writes a stimulus every two seconds, on a wave that crosses both folds.
func writeStimuli(path string, n int) (stresses []float64, err error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	w, at := bufio.NewWriter(file), time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for i := range n {
		stress := math.Round(4500+4000*math.Sin(float64(i)/1500)) / 10000
		fmt.Fprintf(w, "{\"time\":%q,\"kind\":\"stimulus\",\"stress\":%v,\"support\":0}\n", at.Format(time.RFC3339), stress)
		stresses, at = append(stresses, stress), at.Add(2*time.Second)
	}
	return stresses, errors.Join(w.Flush(), file.Close())
}

// tickSweep runs the shipped map whole, and has Mesa run a sample of its cells.
func tickSweep(ctx context.Context, opts *TickOptions, dir string) (TickRow, error) {
	row := TickRow{N: opts.Steps * opts.Steps}
	s, err := scenarios.Load("shock-map")
	if err != nil {
		return row, err
	}
	for i := range s.Sweep.Axes {
		s.Sweep.Axes[i].Steps = opts.Steps
	}
	threads, began := cmp.Or(opts.Threads, runtime.GOMAXPROCS(0)), time.Now()
	result, err := scenarios.Sweep(ctx, s, filepath.Join(dir, "sweep"), scenarios.SweepOptions{Threads: threads})
	if err != nil {
		return row, err
	}
	stresses := slices.Concat(slices.Repeat([]float64{0.3}, 300), slices.Repeat([]float64{0.9}, 300), slices.Repeat([]float64{0.3}, 1400))
	if row.Seconds = time.Since(began).Seconds() / float64(row.N*len(stresses)); !opts.Peers {
		return row, nil
	}
	var cells [][3]float64
	t, sample := result.Table, min(row.N, 64*threads)
	for i := range sample {
		n := i * (row.N - 1) / (sample - 1)
		cells = append(cells, [3]float64{t.Axes[0].Values[n], t.Axes[1].Values[n], t.Metrics[0].Values[n]})
	}
	err = row.askMesa(ctx, map[string]any{"op": "sweep", "stresses": stresses, "cells": cells, "threads": threads}, sample*len(stresses))
	return row, err
}

// askMesa has the peer do the same work, and keeps its best time. Outputs that differ are an error.
func (r *TickRow) askMesa(ctx context.Context, request map[string]any, ticks int) error {
	var reply struct {
		Seconds, Difference float64
		Version             string
	}
	if err := python.Once(ctx, python.Script{Files: peers, Path: "peers/tick_mesa.py", Needs: "mesa, networkx and pyarrow"}, request, &reply); err != nil {
		return err
	}
	if !(reply.Difference < 1e-9) {
		return fmt.Errorf("%s's outputs differ from ours by %g, so the times do not compare", reply.Version, reply.Difference)
	}
	r.Against, r.Difference = reply.Version, &reply.Difference
	r.OtherSeconds = min(cmp.Or(r.OtherSeconds, math.Inf(1)), reply.Seconds/float64(ticks))
	return nil
}
