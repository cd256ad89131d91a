package tipping

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/orrery/orrery/internal/trace/study"
	"github.com/orrery/orrery/scenarios/internal/ews"
	"github.com/orrery/orrery/scenarios/internal/series"
)

// level is the p-value up to which a rise counts as a warning.
const level = 0.05

// Warnings analyses a user's series, and tries other windows and bandwidths on it.
func Warnings(ctx context.Context, s *series.Series, o ews.Options) (*study.Warnings, error) {
	signals, err := ews.Analyze(ctx, s.Times, s.Values, o)
	if err != nil {
		return nil, err
	}
	w := summarize(s.Clock(), s.Values, signals, o)
	w.Source = study.Source{Column: s.Name, Time: s.TimeName, Dated: s.Dated, Notes: slices.Concat(s.Notes, sampling(s, signals.Sampling))}

	n := float64(len(s.Values))
	grid := func(shares []float64, least, most float64) []float64 {
		for i, share := range shares {
			shares[i] = min(max(math.Floor(share*n), least), most)
		}
		return slices.Compact(shares)
	}
	for _, bandwidth := range grid([]float64{0.025, 0.05, 0.1, 0.2, 0.4, 0.8}, 2, n) {
		for _, window := range grid(floats.Span(make([]float64, 7), 0.125, 0.875), 5, n-3) {
			other, err := ews.Analyze(ctx, s.Times, s.Values, ews.Options{Bandwidth: bandwidth, Window: window})
			if err != nil {
				return nil, err
			}
			w.Choices = append(w.Choices, study.Choice{
				Window: window, Bandwidth: bandwidth, Variance: other.Variance.Tau, Autocorrelation: other.Autocorrelation.Tau,
			})
		}
	}
	return w, nil
}

// sampling says how the series' spacing was dealt with.
func sampling(s *series.Series, spacing ews.Sampling) []string {
	if spacing.Even {
		return []string{fmt.Sprintf("Sampling is even, every %s.", s.Span(spacing.Step))}
	}
	notes := []string{fmt.Sprintf("Sampling is uneven: the median step is %s and the longest %s. Nothing was interpolated; windows and lags count samples.",
		s.Span(spacing.Step), s.Span(spacing.Longest))}
	if spacing.Gaps > 0 {
		notes = append(notes, fmt.Sprintf("Gaps of more than %d median steps: %d. No lag-1 pair spans one.", ews.GapSteps, spacing.Gaps))
	}
	if ratio := spacing.Late / spacing.Early; ratio < 0.8 || ratio > 1.25 {
		notes = append(notes, fmt.Sprintf("The mean step goes from %s in the first half to %s in the second, which by itself moves the autocorrelation. The p-value allows for that, and τ does not.",
			s.Span(spacing.Early), s.Span(spacing.Late)))
	}
	return notes
}

func summarize(times, values []float64, s ews.Signals, o ews.Options) *study.Warnings {
	w := &study.Warnings{
		Verdict: verdict(s), Samples: len(values), Window: s.Window, Bandwidth: s.Bandwidth, Gaps: s.Sampling.Gaps,
		Variance:        study.Indicator{Tau: study.Number(s.Variance.Tau), P: study.Number(s.Variance.P)},
		Autocorrelation: study.Indicator{Tau: study.Number(s.Autocorrelation.Tau), P: study.Number(s.Autocorrelation.P)},
		Surrogates:      len(s.Variance.Surrogates), Null: s.Null, Seed: o.Seed,
	}
	for i, v := range values {
		w.Signals = append(w.Signals, study.Signal{
			Time: times[i], Value: v, Trend: s.Trend[i], Residual: s.Residuals[i],
			Variance: s.Variance.Values[i], Autocorrelation: s.Autocorrelation.Values[i],
		})
	}
	for _, tau := range s.Variance.Surrogates {
		w.Draws = append(w.Draws, study.Surrogate{Indicator: "variance", Tau: tau})
	}
	for _, tau := range s.Autocorrelation.Surrogates {
		w.Draws = append(w.Draws, study.Surrogate{Indicator: "autocorrelation", Tau: tau})
	}
	return w
}

func verdict(s ews.Signals) string {
	variance, autocorrelation := s.Variance, s.Autocorrelation
	switch {
	case math.IsNaN(variance.Tau):
		return "The trends are undefined: the series does not vary about its trend."
	case len(variance.Surrogates) < 1/level-1:
		return "The trends were not tested: that takes at least 19 surrogates."
	case variance.P <= level && autocorrelation.P <= level:
		return "Variance and autocorrelation both rise more steadily than chance allows (p ≤ 0.05). That fits critical slowing down, but does not prove that a tipping point is near."
	}
	head := "No early warning"
	if variance.P <= level || autocorrelation.P <= level {
		head = "Mixed evidence, since critical slowing down would raise both indicators"
	}
	var findings []string
	for i, in := range []ews.Indicator{variance, autocorrelation} {
		finding := "rises, but within chance"
		switch {
		case math.IsNaN(in.Tau):
			finding = "is undefined"
		case in.P <= level:
			finding = "rises beyond chance"
		case in.Tau < 0:
			finding = "falls"
		case in.Tau == 0:
			finding = "has no trend"
		}
		findings = append(findings, [...]string{"variance ", "autocorrelation "}[i]+finding)
	}
	return head + ": " + strings.Join(findings, "; ") + "."
}

// forewarn ramps stress almost to the fold, and looks for early warnings in each
// seed. The actor without feedback takes the same ramp, as a control.
func (l *experimenter) forewarn(ctx context.Context) error {
	const samples, step, fallbackNoise = 1000, 2, 0.004
	r, noise, top, tipped := l.result, l.Params.Inner.Noise, 1.0, math.Inf(1)
	if noise == 0 {
		noise = fallbackNoise
		l.note("Early warnings are made of noise and inner.noise is 0, so their runs use %g.", noise)
	}
	if up := r.Fold(study.Up); up != nil {
		top, tipped = 0.97*up.Stress, up.Anxiety
	}
	for _, name := range []string{study.Configured, study.NoFeedback} {
		p, found := l.params(name), make([]*study.Warnings, l.Seeds)
		p.Inner.Noise = noise
		actors, err := l.replicates(p)
		if err != nil {
			return err
		}
		err = actors.inCrowds(ctx, func(c *crowd, first int) error {
			c.stimulate(0, 0, l.Support)
			c.pass(settling)
			var readings [samples][]float64
			for k := range readings {
				c.stimulate(step, top*float64(k+1)/samples, l.Support)
				readings[k] = c.anxieties()
			}
			return l.each(ctx, len(readings[0]), func(ctx context.Context, actor int) error {
				var times, values []float64
				for k, each := range readings {
					// A warning must come before the jump, which would swamp any window that held it.
					if name == study.Configured && each[actor] > tipped && k >= samples/20 {
						break
					}
					times, values = append(times, float64(k+1)*step*l.tau), append(values, each[actor])
				}
				// A wider kernel would leave the branch's own curve in the residuals.
				i := first + actor
				o := ews.Options{Bandwidth: 40, Window: 0.25, Surrogates: 39, Seed: l.Seed + uint64(i), Threads: 1}
				if i == 0 && name == study.Configured {
					o.Surrogates = 999
				}
				signals, err := ews.Analyze(ctx, times, values, o)
				if err == nil {
					found[i] = summarize(times, values, signals, o)
				}
				return err
			})
		})
		if err := errors.Join(err, actors.kernel.Close()); err != nil {
			return err
		}
		alarms := study.Alarms{Actor: name, Runs: l.Seeds}
		for _, w := range found {
			if w.Variance.P <= level {
				alarms.Variance++
			}
			if w.Autocorrelation.P <= level {
				alarms.Autocorrelation++
			}
		}
		if r.Alarms = append(r.Alarms, alarms); name == study.Configured {
			r.Warnings = found[0]
			r.Warnings.Source = study.Source{Column: "anxiety", Time: "time (s)", Notes: []string{
				fmt.Sprintf("Stress rises evenly from 0 to %.3f, under noise of %g. A run ends early if anxiety passes that of the fold.", top, noise),
			}}
		}
	}
	return nil
}
