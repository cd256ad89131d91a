package tipping

import (
	"context"
	"math"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/scenarios/internal/subject"
)

const (
	// slowest is the longest time constant, in seconds, that is run as it is.
	slowest = 3600
	// longestTick is the longest that the runtime integrates in its finest substeps.
	longestTick = 4
	// settling is long enough to come to rest anywhere but close to a fold.
	settling = 100
)

// A trial is one actor in the runtime, with time in the experimenter's units.
type trial struct {
	*subject.Subject
	unit float64 // in the runtime's seconds
}

// runnable shortens the time constants of an actor whose experiments would outlast the runtime's clock.
func runnable(p actor.Params) actor.Params {
	if in := &p.Inner; in.AnxietyTime > slowest {
		shrink := slowest / in.AnxietyTime
		in.AnxietyTime, in.ReboundTime = slowest, max(1, in.ReboundTime*shrink)
		in.FastTime, in.SlowTime = max(0.1, in.FastTime*shrink), max(0.1, in.SlowTime*shrink)
	}
	return p
}

// try starts an actor and gives it to do.
func (l *experimenter) try(ctx context.Context, p actor.Params, seed uint64, do func(*trial)) error {
	p = runnable(p)
	s, err := subject.Start(ctx, p, seed)
	if err != nil {
		return err
	}
	do(&trial{s, p.Inner.AnxietyTime})
	l.ticks.Add(int64(s.State().Tick()))
	return s.Close()
}

// pass lets a time go by under the stimulus in force.
func (t *trial) pass(duration float64) {
	n := math.Ceil(duration / longestTick)
	for range int(n) {
		t.Wait(duration / n * t.unit)
	}
}

// hold sets the stimulus, lets a time go by, and returns the anxiety then.
func (t *trial) hold(stress, support, duration float64) float64 {
	t.Tick(0, stress, support)
	t.pass(duration)
	return t.Anxiety()
}

// until returns how long anxiety takes to cross a level, or +Inf if it has not
// done so within the limit. The crossing is interpolated within its tick.
func (t *trial) until(level, tick, limit float64) float64 {
	for elapsed := 0.0; elapsed < limit; elapsed += tick {
		before := t.Anxiety()
		t.pass(tick)
		if after := t.Anxiety(); before < level != (after < level) {
			return elapsed + tick*(level-before)/(after-before)
		}
	}
	return math.Inf(1)
}
