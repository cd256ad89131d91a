package app

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/draft"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/models"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/reports"
	"github.com/orrery/orrery/scenarios"
	"github.com/orrery/orrery/sim"
)

// LadderRequest holds a ladder's own flags.
type LadderRequest struct {
	Plan             map[string][]string // keys of the scenario's ladder section, to replace
	Resume, NoReport bool
}

// LadderResult is what ladder gives.
type LadderResult struct {
	*scenarios.LadderResult
	Out     string  `json:"out"`
	Report  string  `json:"report,omitempty"`
	Seconds float64 `json:"seconds"` // without the report
}

// ladder loads a scenario, of which --set reaches the ladder's own keys too.
func (o Options) ladder(path string, request LadderRequest) (*scenarios.Scenario, error) {
	if holds(path, "ladder.json") {
		return nil, fault.At(path, 0, 0, "this is a ladder's results; add --cell N to record one cell, or give its scenario with --resume --out %s", path)
	}
	var own []string
	all := o.Set
	o.Set = nil
	for _, assignment := range all {
		if strings.HasPrefix(assignment, "ladder.") || strings.HasPrefix(assignment, "retrieval.") || strings.HasPrefix(assignment, "recall.") {
			own = append(own, assignment)
		} else {
			o.Set = append(o.Set, assignment)
		}
	}
	s, err := o.scenario(path)
	if err != nil {
		return nil, err
	}
	if _, asks := request.Plan["questions"]; asks || slices.ContainsFunc(own, func(a string) bool { return strings.HasPrefix(a, "ladder.questions=") }) {
		s.Ladder.Tasks = nil // the file takes the place of the scenario's tasks
	}
	for _, assignment := range own {
		key, value, _ := strings.Cut(strings.TrimPrefix(assignment, "ladder."), "=")
		values := []string{value}
		if key == "measure" {
			values = splitMeasures(value)
		} else if key != "questions" {
			values = strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("[], ", r) })
		}
		if err := s.Ladder.Set(key, values...); err != nil {
			return nil, fault.Errorf("--set: %w", err)
		}
	}
	for key, values := range request.Plan {
		if key == "measure" {
			values = splitMeasures(values...)
		}
		if err := s.Ladder.Set(key, values...); err != nil {
			return nil, err
		}
	}
	return s, nil
}

var listOfNames = regexp.MustCompile(`^\[?\s*\w+(\s*[, ]\s*\w+)*\s*\]?$`)

// splitMeasures takes apart each value that is a list of plain names, and leaves an expression whole.
func splitMeasures(values ...string) (measures []string) {
	for _, value := range values {
		if listOfNames.MatchString(value) {
			measures = append(measures, strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("[], ", r) })...)
		} else {
			measures = append(measures, value)
		}
	}
	return measures
}

func (o Options) ladderOptions() scenarios.LadderOptions {
	return scenarios.LadderOptions{Backend: kernels.Backend(o.Backend), Threads: o.Threads, Cluster: o.cluster(), AllowOutside: o.AllowOutside, TrustScenario: o.TrustScenario, Log: o.Log}
}

// Ladder runs a scenario's rungs and reports on them. It returns both a result and an error if some cells
// failed, or if a rung did not really have its mind.
func Ladder(ctx context.Context, path string, request LadderRequest, o Options) (*LadderResult, error) {
	s, err := o.ladder(path, request)
	if err != nil {
		return nil, err
	}
	r := &LadderResult{}
	r.Out, r.Seconds, err = o.job(s.Name, request.Resume, func(dir string) (err error) {
		r.LadderResult, err = scenarios.Ladder(ctx, s, dir, o.ladderOptions())
		return err
	})
	if err != nil {
		return nil, err
	}

	err = draft.Publish(r.Out, func(dir string) error { return reports.WriteLadderTables(dir, r.LadderResult) })
	if err == nil && !request.NoReport {
		var echarts []byte
		if echarts, err = models.ECharts(ctx, o.Log); err == nil {
			err = draft.Publish(r.Out, func(dir string) error { return reports.WriteLadder(dir, r.LadderResult, echarts) })
		}
		if err == nil {
			r.Report = filepath.Join(r.Out, sim.ReportFile)
		}
	}
	switch {
	case err != nil:
		return r, fmt.Errorf("the results are in %s, but their report could not be made; --resume tries again: %w", r.Out, err)
	case r.Failed > 0:
		return r, fmt.Errorf("%d cells failed; the column error of results.parquet says why, and --resume tries them again", r.Failed)
	}
	for i := range r.Rungs {
		if r.Rungs[i].Silent {
			return r, fmt.Errorf("the mind of the rung %q replied to no probe; if that is meant, set mind.expect_replies=false", r.Rungs[i].Name)
		}
	}
	return r, nil
}

// EstimateLadder checks a ladder and says what it would cost.
func EstimateLadder(ctx context.Context, path string, request LadderRequest, o Options) (*scenarios.LadderEstimate, error) {
	s, err := o.ladder(path, request)
	if err != nil {
		return nil, err
	}
	return scenarios.EstimateLadder(ctx, s, o.ladderOptions())
}

// ReplayLadderCell checks one cell of a ladder, and records it as a full run. A cell of LoCoMo has none, so its result is nil.
func ReplayLadderCell(ctx context.Context, ladder string, cell, item int, report bool, o Options) (*RunResult, error) {
	return o.record(ctx, fmt.Sprint("cell-", cell), time.Now(), report, func(dir string) (*sim.Summary, error) {
		return scenarios.ReplayLadderCell(ctx, ladder, cell, item, dir, o.ladderOptions())
	})
}
