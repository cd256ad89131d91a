package scenarios

import (
	"cmp"
	"context"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/trace/study"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/scenarios/internal/ews"
	"github.com/orrery/orrery/scenarios/internal/series"
	"github.com/orrery/orrery/scenarios/internal/tipping"
)

// The results of Tipping and Warnings. Each has a method Save(dir), which writes
// summary.json and its Parquet tables; package reports draws them.
type (
	TippingResult  = study.Tipping
	WarningsResult = study.Warnings
)

// Series names a column of a CSV, TSV or Parquet file, and says how to read it.
type Series = series.Query

// TippingOptions may all be left at zero.
type TippingOptions struct {
	Support float64 // held while stress varies
	Seeds   int     // behind each interval; zero for 30
	Backend kernels.Backend
	Threads int // zero for all cores
}

// Tipping finds the tipping points of a scenario's actor by continuation, and
// puts them to the test in the runtime.
func Tipping(ctx context.Context, s *Scenario, o TippingOptions) (*TippingResult, error) {
	// Fewer seeds than this give no 95% interval for a median.
	const fewest, most = 6, 100_000
	if o.Seeds = cmp.Or(o.Seeds, 30); o.Seeds < fewest || o.Seeds > most {
		return nil, fault.Errorf("--seeds is %d; give from %d to %d", o.Seeds, fewest, most)
	}
	if !(o.Support >= 0 && o.Support <= 1) {
		return nil, fault.Errorf("--support is %g, outside its range of 0 to 1", o.Support)
	}
	if !s.Settings.Equations.IsZero() {
		return nil, fault.Errorf("the scenario has equations of its own; say which parameter to vary, as in --vary %s", s.exampleAxis())
	}
	result, err := tipping.Study(ctx, tipping.Plan{Params: s.Settings.Params, Seed: s.Seed, Seeds: o.Seeds, Support: o.Support, Backend: o.Backend, Threads: o.Threads})
	if err != nil {
		return nil, err
	}
	result.Scenario = s.Name
	return result, nil
}

// WarningsOptions choose the window, the bandwidth and the surrogates.
type WarningsOptions = ews.Options

// Warnings looks for early-warning signals in a series.
func Warnings(ctx context.Context, q Series, o WarningsOptions) (*WarningsResult, error) {
	s, err := series.Read(q)
	if err != nil {
		return nil, err
	}
	result, err := tipping.Warnings(ctx, s, o)
	if err != nil {
		return nil, err
	}
	result.File = q.Path
	return result, nil
}

// GroupWarningsResult is what [GroupWarnings] gives.
type GroupWarningsResult = study.GroupWarnings

// IsGroup reports whether a query names several people or columns, and so is for [GroupWarnings].
func IsGroup(q Series) bool { return q.By != "" || len(series.Columns(q)) > 1 }

// GroupWarnings looks for early-warning signals in each column of each person.
func GroupWarnings(ctx context.Context, q Series, o WarningsOptions) (*GroupWarningsResult, error) {
	return tipping.GroupWarnings(ctx, q, o)
}
