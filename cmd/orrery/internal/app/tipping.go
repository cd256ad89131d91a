package app

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/orrery/orrery/internal/models"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/reports"
	"github.com/orrery/orrery/scenarios"
	"github.com/orrery/orrery/sim"
)

// Output is where a study was saved.
type Output struct {
	Out    string `json:"out"`
	Report string `json:"report,omitempty"` // empty if none was made
}

// TippingResult is what tipping gives for an actor.
type TippingResult struct {
	*scenarios.TippingResult
	Output
}

// Tipping studies a scenario's actor, or the default one for "".
func Tipping(ctx context.Context, path string, support float64, seeds int, report bool, o Options) (*TippingResult, error) {
	s, err := o.scenario(path)
	if err != nil {
		return nil, err
	}
	var r TippingResult
	r.Output, err = o.study(ctx, "tipping", report, func(dir string) (err error) {
		r.TippingResult, err = scenarios.Tipping(ctx, s, scenarios.TippingOptions{Support: support, Seeds: seeds, Backend: kernels.Backend(o.Backend), Threads: o.Threads})
		if err != nil {
			return err
		}
		return r.Save(dir)
	}, func(dir string, echarts []byte) error { return reports.WriteTipping(dir, r.TippingResult, echarts) })
	return &r, err
}

// BifurcationResult is what tipping gives with --vary.
type BifurcationResult struct {
	*scenarios.BifurcationResult
	Output
}

// Bifurcation studies a scenario's equations, or the default actor's for "".
func Bifurcation(ctx context.Context, path string, options scenarios.BifurcationOptions, report bool, o Options) (*BifurcationResult, error) {
	s, err := o.scenario(path)
	if err != nil {
		return nil, err
	}
	options.Backend, options.Threads = kernels.Backend(o.Backend), o.Threads
	var r BifurcationResult
	r.Output, err = o.study(ctx, "tipping", report, func(dir string) (err error) {
		if r.BifurcationResult, err = scenarios.Bifurcation(ctx, s, options); err != nil {
			return err
		}
		return r.Save(dir)
	}, func(dir string, echarts []byte) error {
		return reports.WriteBifurcation(dir, r.BifurcationResult, echarts)
	})
	return &r, err
}

// GroupWarningsResult is what tipping gives for several columns or people.
type GroupWarningsResult struct {
	*scenarios.GroupWarningsResult
	Output
}

// GroupWarnings looks for early-warning signals in each column of each person.
func GroupWarnings(ctx context.Context, series scenarios.Series, options scenarios.WarningsOptions, report bool, o Options) (*GroupWarningsResult, error) {
	var r GroupWarningsResult
	var err error
	r.Output, err = o.study(ctx, "warnings", report, func(dir string) (err error) {
		if r.GroupWarningsResult, err = scenarios.GroupWarnings(ctx, series, o.seeded(options)); err != nil {
			return err
		}
		return r.Save(dir)
	}, func(dir string, echarts []byte) error {
		return reports.WriteGroupWarnings(dir, r.GroupWarningsResult, echarts)
	})
	return &r, err
}

func (o Options) seeded(options scenarios.WarningsOptions) scenarios.WarningsOptions {
	options.Seed, options.Threads = 1, o.Threads
	if o.Seed != nil {
		options.Seed = *o.Seed
	}
	return options
}

// WarningsResult is what tipping gives for a series.
type WarningsResult struct {
	*scenarios.WarningsResult
	Output
}

// Warnings looks for early-warning signals in a series.
func Warnings(ctx context.Context, series scenarios.Series, options scenarios.WarningsOptions, report bool, o Options) (*WarningsResult, error) {
	var r WarningsResult
	var err error
	r.Output, err = o.study(ctx, "warnings", report, func(dir string) (err error) {
		if r.WarningsResult, err = scenarios.Warnings(ctx, series, o.seeded(options)); err != nil {
			return err
		}
		return r.Save(dir)
	}, func(dir string, echarts []byte) error { return reports.WriteWarnings(dir, r.WarningsResult, echarts) })
	return &r, err
}

// FitResult is what fit gives.
type FitResult struct {
	*scenarios.FitResult
	Output
	Scenario string `json:"scenario"`
}

// GroupFitResult is what fit gives for anything but the actor's anxiety in a single series.
type GroupFitResult struct {
	*scenarios.GroupFitResult
	Output
	Scenario string `json:"scenario"`
}

// Fit calibrates a scenario, or the default actor for "", to some series. One of its two results is nil.
func Fit(ctx context.Context, path string, options scenarios.FitOptions, report bool, o Options) (single *FitResult, group *GroupFitResult, err error) {
	s, err := o.scenario(path)
	if err != nil {
		return nil, nil, err
	}
	if options.Threads = o.Threads; scenarios.FitsOnlyAnxiety(s, options) {
		single, err = o.fitAnxiety(ctx, s, options, report)
	} else {
		group, err = o.fitGroup(ctx, s, options, report)
	}
	return single, group, err
}

func (o Options) fitGroup(ctx context.Context, s *scenarios.Scenario, options scenarios.FitOptions, report bool) (_ *GroupFitResult, err error) {
	var r GroupFitResult
	r.Output, err = o.study(ctx, "fit", report, func(dir string) (err error) {
		if r.GroupFitResult, err = scenarios.FitGroup(ctx, s, options); err != nil {
			return err
		}
		if r.Scenario, err = r.WriteScenario(dir); err != nil {
			return err
		}
		return r.Save(dir)
	}, func(dir string, echarts []byte) error { return reports.WriteGroupFit(dir, r.GroupFit, echarts) })
	return &r, err
}

func (o Options) fitAnxiety(ctx context.Context, s *scenarios.Scenario, options scenarios.FitOptions, report bool) (_ *FitResult, err error) {
	var r FitResult
	r.Output, err = o.study(ctx, "fit", report, func(dir string) (err error) {
		if r.FitResult, err = scenarios.Fit(ctx, s, options); err != nil {
			return err
		}
		if r.Scenario, err = r.WriteScenario(dir); err != nil {
			return err
		}
		return r.Save(dir)
	}, func(dir string, echarts []byte) error { return reports.WriteFit(dir, r.Fit, echarts) })
	return &r, err
}

// study claims a folder, has compute fill it, and then has draw report on it.
// Input that is refused leaves no folder behind.
func (o Options) study(ctx context.Context, name string, report bool, compute func(dir string) error, draw func(dir string, echarts []byte) error) (Output, error) {
	out, err := o.claimOut(name)
	if err != nil {
		return Output{}, err
	}
	dir := out.path
	if err := compute(dir); err != nil {
		out.release()
		return Output{}, err
	}
	if !report {
		return Output{Out: dir}, nil
	}
	echarts, err := models.ECharts(ctx, o.Log)
	if err == nil {
		err = draw(dir, echarts)
	}
	if err != nil {
		return Output{}, fmt.Errorf("the summary and tables are in %s, but the charts could not be drawn (--no-report does without them): %w", dir, err)
	}
	return Output{Out: dir, Report: filepath.Join(dir, sim.ReportFile)}, nil
}
