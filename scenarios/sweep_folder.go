package scenarios

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/scenarios/internal/meter"
	"github.com/orrery/orrery/sensors"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/event"
)

// A sweep's folder has its definition, and a line for each finished cell.
const (
	sweepFile    = "sweep.json"
	cellsFile    = "cells.jsonl"
	sweepVersion = 1
)

// sweep is a settled plan with its events. Its exported fields are sweep.json.
type sweep struct {
	Format      int
	Equations   int
	Scenario    Scenario
	ShippedData string
	Events      string // their digest

	points [][]float64
	events *sensors.Trace
}

func openSweep(s *Scenario) (w *sweep, err error) {
	w = &sweep{Format: sweepVersion, Equations: actor.Equations, Scenario: *s, ShippedData: s.shippedData}
	if w.points, err = w.Scenario.Sweep.settle(s.Seed); err != nil {
		return nil, err
	}
	if w.events, err = s.Open(); err != nil {
		return nil, err
	}
	if data := &w.Scenario.Settings.Data; *data != s.shippedData {
		*data, err = filepath.Abs(*data) // so that a cell opens from any folder
	}
	sum := sha256.New()
	if err := errors.Join(err, drain(w.events.Source(), func(ev *event.Event) { fmt.Fprintf(sum, "%#v\n", *ev) })); err != nil {
		return nil, errors.Join(err, w.events.Close())
	}
	w.Events = fmt.Sprintf("%x", sum.Sum(nil))
	return w, nil
}

func (w *sweep) cells() int { return len(w.points) * w.Scenario.Sweep.Seeds }

// claim makes dir this sweep's, and returns the cells that it already holds.
func (w *sweep) claim(dir string) (done []cell, err error) {
	definition, err := json.MarshalIndent(w, "", "  ")
	if err != nil {
		return nil, err
	}
	switch was, err := os.ReadFile(filepath.Join(dir, sweepFile)); {
	case errors.Is(err, fs.ErrNotExist):
		if entries, _ := os.ReadDir(dir); len(entries) > 0 {
			return nil, fault.At(dir, 0, 0, "the folder holds something other than a sweep; choose another")
		}
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return nil, err
		}
		return nil, os.WriteFile(filepath.Join(dir, sweepFile), definition, 0o644)
	case err != nil:
		return nil, err
	case !bytes.Equal(was, definition):
		return nil, fault.At(dir, 0, 0, "this sweep had another scenario, trace, plan or build, so its cells cannot be reused; choose another folder")
	}
	return w.finished(dir)
}

// finished reads the cells in a folder. A line that a kill cut short is passed over.
func (w *sweep) finished(dir string) (done []cell, err error) {
	lines, err := os.ReadFile(filepath.Join(dir, cellsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	metrics := len(meter.Names(w.Scenario.Sweep.Measure))
	for line := range bytes.Lines(lines) {
		var c cell
		if json.Unmarshal(line, &c) == nil && c.Cell >= 0 && c.Cell < w.cells() && len(c.Metrics) == metrics && c.Error == "" {
			done = append(done, c)
		}
	}
	return done, err
}

// OpenCell runs one cell of the sweep in a folder again, recording it in runDir,
// and fails if it does not give the numbers that the sweep has for it.
func OpenCell(ctx context.Context, dir string, n int, runDir string, options sim.Options) (*sim.Summary, error) {
	var saved sweep
	path := filepath.Join(dir, sweepFile)
	definition, err := os.ReadFile(path)
	if err != nil {
		return nil, fault.At(dir, 0, 0, "not a sweep's folder, as it has no %s; give the folder that 'orrery sweep' made", sweepFile)
	}
	if err := json.Unmarshal(definition, &saved); saved.Format > sweepVersion {
		return nil, fault.At(path, 0, 0, "the sweep has format version %d, and this build reads up to %d; upgrade Orrery", saved.Format, sweepVersion)
	} else if err != nil {
		return nil, fault.At(path, 0, 0, "not a sweep's definition: %v", err)
	}
	saved.Scenario.source, saved.Scenario.shippedData = path, saved.ShippedData
	w, err := openSweep(&saved.Scenario)
	if err != nil {
		return nil, err
	}
	defer w.events.Close()
	if n < 0 || n >= w.cells() {
		return nil, fault.At(dir, 0, 0, "there is no cell %d; they run from 0 to %d", n, w.cells()-1)
	} else if w.Events != saved.Events {
		return nil, fault.At(saved.Scenario.Settings.Data, 0, 0, "the events have changed since the sweep; restore them, or sweep again")
	}
	done, err := w.finished(dir)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(done, func(c cell) bool { return c.Cell == n })
	if saved.Equations != actor.Equations || at < 0 {
		at, options.Notices = -1, append(options.Notices, "the sweep has no result for this cell under this build's equations, so none was compared")
	}

	setup, err := w.setup(n)
	if err != nil {
		return nil, err
	}
	setup.Name += fmt.Sprint("-cell-", n)
	m := meter.New(w.Scenario.Sweep.Measure)
	options.OnTick = m.Tick
	summary, err := sim.Run(ctx, runDir, setup, w.events.Source(), options)
	if err == nil && at >= 0 && summary.Status == sim.Finished &&
		(summary.Digest.String() != done[at].Digest || !slices.Equal(m.Metrics(summary.Failures), done[at].Metrics)) {
		err = fmt.Errorf("the run ends in the digest %s, and the sweep's cell in %s; embeddings can differ between machines", summary.Digest, done[at].Digest)
	}
	return summary, err
}
