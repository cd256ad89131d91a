package tipping

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/orrery/orrery/internal/trace/study"
	"github.com/orrery/orrery/scenarios/internal/stats"
)

// trialLength is an hour at the default time constant.
const trialLength = 180

// tryNoise measures how likely noise is to tip the actor short of its fold, and
// how long support takes to bring it back.
func (l *experimenter) tryNoise(ctx context.Context) error {
	r := l.result
	up := r.Fold(study.Up)
	if up == nil {
		return nil
	}
	// The two ends of the unstable branch: between them the outcome is still open.
	r.Noise = &study.Noise{Seconds: trialLength * l.tau, Calm: up.Anxiety, Rescue: study.Undefined()}
	for _, e := range r.Branches {
		if !e.Stable {
			r.Noise.Crisis = max(r.Noise.Crisis, e.Anxiety)
		}
	}
	bySupport, err := anxietySystem(l.Params, l.Support, "held_support", "held_stress")
	if err != nil {
		return err
	}
	overSupport, err := bySupport.Diagram(ctx, unit, l.middle())
	if err != nil {
		return err
	}
	supports := floats.Span(make([]float64, 6), 0, 1)
	if folds := overSupport.Folds; len(folds) > 0 && folds[len(folds)-1].P > l.Support {
		rescue := folds[len(folds)-1].P
		r.Noise.Rescue, supports = study.Number(rescue), around(rescue, rescue, -0.5, -0.25, -0.1, 0.03, 0.1, 0.25, 0.5, 1, 2)
	}
	stresses := around(up.Stress, up.Stress, -0.5, -0.4, -0.3, -0.22, -0.16, -0.11, -0.07, -0.04, -0.02, -0.01, 0, 0.01, 0.04)

	noises := []float64{l.Params.Inner.Noise, 0.02, 0.05}
	slices.Sort(noises)
	// Without noise all seeds are the same run, and an interval would be a fiction.
	for _, noise := range slices.DeleteFunc(slices.Compact(noises), func(n float64) bool { return n == 0 }) {
		if err := l.tryAt(ctx, noise, stresses, supports); err != nil {
			return err
		}
	}
	return nil
}

// tryAt makes the trials of one strength of noise.
func (l *experimenter) tryAt(ctx context.Context, noise float64, stresses, supports []float64) error {
	r, p := l.result, l.Params
	p.Inner.Noise = noise
	actors, err := l.replicates(p)
	if err != nil {
		return err
	}
	defer actors.kernel.Close()
	for _, stress := range stresses {
		times, err := actors.measure(ctx, func(c *crowd) []float64 {
			c.stimulate(0, stress, l.Support)
			return c.reach(func(anxiety float64) bool { return anxiety >= r.Noise.Crisis }, r.Noise.Crisis, longestTick, trialLength)
		})
		if err != nil {
			return err
		}
		c := study.Chance{Noise: noise, Stress: stress}
		c.Probability, c.Low, c.High = stats.Wilson(finite(times), len(times))
		r.Chances = append(r.Chances, c)
	}
	for _, support := range supports {
		times, err := actors.measure(ctx, func(c *crowd) []float64 {
			c.stimulate(0, 1, l.Support)
			c.until(r.Noise.Crisis, longestTick, 100*settling)
			c.pass(2 * longestTick)
			c.stimulate(0, l.middle(), support)
			return c.reach(func(anxiety float64) bool { return anxiety <= r.Noise.Calm }, r.Noise.Calm, 2, trialLength)
		})
		if err != nil {
			return err
		}
		floats.Scale(l.tau, times)
		v := study.Recovery{Noise: noise, Support: support, Recovered: finite(times)}
		v.Median, v.Low, v.High = median(times)
		r.Recoveries = append(r.Recoveries, v)
	}
	return nil
}

// around returns centre + scale·offset for each offset, where that lies in [0, 1].
func around(centre, scale float64, offsets ...float64) (levels []float64) {
	for _, offset := range offsets {
		if level := centre + scale*offset; level >= 0 && level <= 1 {
			levels = append(levels, level)
		}
	}
	return levels
}

func finite(times []float64) int {
	return floats.Count(func(t float64) bool { return !math.IsInf(t, 0) }, times)
}

// median returns the median and the two order statistics that hold it with at
// least 95% confidence. Unlike a mean, it needs no time for trials that never ended.
func median(times []float64) (middle, low, high float64) {
	slices.Sort(times)
	below, k := distuv.Binomial{N: float64(len(times)), P: 0.5}, 0
	for below.CDF(float64(k+1)) <= 0.025 {
		k++
	}
	return stat.Quantile(0.5, stat.Empirical, times, nil), times[k], times[len(times)-1-k]
}
