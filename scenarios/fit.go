package scenarios

import (
	"context"
	"path/filepath"

	"github.com/orrery/orrery/internal/trace/study"
	"github.com/orrery/orrery/scenarios/internal/fitting"
	"github.com/orrery/orrery/sim"
)

// FitOptions name the series, and say how it maps to the actor.
type FitOptions = fitting.Plan

// FitResult is a calibration, and how it fares on held-out time.
type FitResult struct {
	*study.Fit
	Setup sim.Setup `json:"-"` // the fitted actor
}

// Fit calibrates anxiety's equation to a series, starting from a scenario's actor.
func Fit(ctx context.Context, s *Scenario, o FitOptions) (*FitResult, error) {
	fit, fitted, err := fitting.Fit(ctx, s.Settings.Params, o)
	if err != nil {
		return nil, err
	}
	result := &FitResult{Fit: fit, Setup: sim.Setup{Name: "fitted", Seed: s.Seed, Settings: s.Settings}}
	result.Setup.Settings.Params = fitted
	return result, nil
}

// WriteScenario writes the fitted actor into a folder as a scenario, with the
// series' stress and support as its trace, and returns the scenario's path.
func (r *FitResult) WriteScenario(dir string) (string, error) {
	return filepath.Join(dir, fitting.ScenarioFile), fitting.WriteScenario(dir, r.Setup, r.Fit)
}
