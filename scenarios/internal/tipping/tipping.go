// Package tipping studies an actor's tipping points twice over: by continuation
// of its equation, and by experiments on the real runtime, each a check on the other.
//
// [Study] does both for a [Plan]. [Bifurcate] does the continuation alone, and [Warnings] looks
// for early-warning signals in a series.
package tipping

import (
	"context"
	"fmt"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/internal/trace/study"
	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/scenarios/internal/continuation"
)

// Plan is what to study.
type Plan struct {
	Params  actor.Params
	Seed    uint64
	Seeds   int     // for each interval
	Support float64 // held throughout, but for the trials of recovery
	Backend kernels.Backend
	Threads int // zero for all cores
}

// experimenter runs the experiments. Its durations are in units of anxiety's time
// constant, so that they suit an actor of any speed.
type experimenter struct {
	Plan
	result  *study.Tipping
	field   field
	diagram continuation.Diagram
	tau     float64 // in seconds
	ticks   atomic.Int64
}

func newLab(plan Plan) *experimenter {
	in := plan.Params.Inner
	l := &experimenter{Plan: plan, tau: in.AnxietyTime, result: &study.Tipping{
		Seed: plan.Seed, Seeds: plan.Seeds, Support: plan.Support,
		Parameters: map[string]float64{
			"inner.bias": in.Bias, "inner.stress_gain": in.StressGain, "inner.support_gain": in.SupportGain,
			"inner.feedback_gain": in.FeedbackGain, "inner.anxiety_time": in.AnxietyTime, "inner.noise": in.Noise,
			"inner.rebound_damping": in.ReboundDamping, "inner.rebound_time": in.ReboundTime,
		},
	}}
	l.note("Sleep and the mind's pulses are off, and the scenario's events and rules are left out, so that only the stimulus moves anxiety.")
	l.note("The experiments with many seeds ran in lanes on %s, and the others in the runtime.", plan.Backend.OnProcessor())
	if l.tau > slowest {
		l.note("The experiments would outlast the runtime's clock, so they ran with every time constant shortened %.4g times. Times are given at their true length.", l.tau/slowest)
	}
	return l
}

// Study runs every experiment.
func Study(ctx context.Context, plan Plan) (*study.Tipping, error) {
	if err := plan.Backend.Check(); err != nil {
		return nil, err
	}
	l := newLab(plan)
	for _, experiment := range []func(context.Context) error{
		l.bifurcate, l.sweep, l.mapCusp, l.drawPotential, l.hold, l.respond, l.tryNoise, l.forewarn, l.encounter,
	} {
		if err := experiment(ctx); err != nil {
			return nil, err
		}
	}
	l.result.Ticks = l.ticks.Load()
	return l.result, nil
}

func (l *experimenter) note(format string, args ...any) {
	l.result.Notes = append(l.result.Notes, fmt.Sprintf(format, args...))
}

// each calls do for 0 ≤ i < n, on all threads.
func (l *experimenter) each(ctx context.Context, n int, do func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	if l.Threads > 0 {
		group.SetLimit(l.Threads)
	} else {
		group.SetLimit(runtime.GOMAXPROCS(0))
	}
	for i := range n {
		group.Go(func() error { return do(ctx, i) })
	}
	return group.Wait()
}

// params returns those of one of the actors that package study names.
func (l *experimenter) params(name string) actor.Params {
	p := l.Params
	if name != study.Configured {
		p.Inner.Noise, p.Inner.ReboundDamping = 0, 0
	}
	if name == study.NoFeedback {
		p.Inner.FeedbackGain = 0
	}
	return p
}
