// Package schedule is the Mind Protocol's scheduler (§7.2). It says when the next tick
// falls, and which action the clock proposes next within a tick.
//
// A tick goes: mechanism.BeginTick, dynamics.ApplyDrift, dynamics.ApplyResonance, the event's
// action if there is one, and then whatever [Due] names until it names nothing. A tick in
// which nothing was due takes the action that [Resting] names.
package schedule

import (
	"math"
	"time"

	"github.com/orrery/orrery/actor/contextwindow"
	"github.com/orrery/orrery/actor/dynamics"
	"github.com/orrery/orrery/actor/inner"
	"github.com/orrery/orrery/actor/manifold"
	"github.com/orrery/orrery/actor/mechanism"
	"github.com/orrery/orrery/actor/memory"
	"github.com/orrery/orrery/actor/num"
	"github.com/orrery/orrery/actor/preconscious"
	"github.com/orrery/orrery/actor/pulse"
	"github.com/orrery/orrery/actor/sleep"
	"github.com/orrery/orrery/actor/think"
	"github.com/orrery/orrery/actor/tools"
	"github.com/orrery/orrery/actor/turn"
	"github.com/orrery/orrery/sim/world"
)

// Params say how ticks thin out in a silence.
type Params struct {
	ShortestRest float64 `yaml:"shortest_rest" default:"60" range:"0.001,2592000" unit:"s" doc:"time between ticks soon after an event, when not ACTIVE"`
	LongestRest  float64 `yaml:"longest_rest" default:"1800" range:"0.001,2592000" unit:"s" doc:"time between ticks in a long silence"`
	DeepSilence  float64 `yaml:"deep_silence" default:"2592000" was:"0" range:"0,4000000000" unit:"s" doc:"silence after which each sleep lasts whole days longer, by an eighth of the silence so far; 0 for never"`
}

var slot = mechanism.NewSlot[Params]("schedule", struct{}{})

// RestTick is the action of a waking actor that does nothing.
const RestTick = "restTick"

// Mechanism describes the scheduler.
func (Params) Mechanism() mechanism.Definition {
	return mechanism.Definition{Slot: slot, Actions: []mechanism.Action{
		mechanism.Does(RestTick, world.ByClock|world.ByMind, "do nothing", nil).When(mechanism.WhenAwake),
	}}
}

// NextTick is when the next tick falls if no event comes first. In silence ticks
// thin out, each an eighth of the silence so far after the last.
func NextTick(s *mechanism.State) time.Time {
	p, c := slot.Params(s), &s.Clock
	seconds := max(p.ShortestRest, min(p.LongestRest, math.Floor(c.Since(c.LastEvent)/8)))
	seconds += num.Mul(daysSleptThrough(s), day)
	if c.Mode == mechanism.Active {
		seconds = untilPulse(s, cadence(s))
	}
	if awaited(s) && c.Mode != mechanism.Asleep && !pulse.UnderWay(s) {
		seconds = untilPulse(s, resultsCadence(s))
	}
	seconds = min(seconds, dynamics.LongestRest(s))
	if at, ok := turn.NextReminder(s); ok && at > c.Time && float64(at-c.Time)/1e9 < seconds {
		return time.Unix(0, at).UTC()
	}
	return s.Time().Add(time.Duration(math.Ceil(num.Mul(seconds, 1e9))))
}

const day = 24 * 3600

// daysSleptThrough lets years of silence pass in a few thousand ticks. The days are whole and
// come after the night's work, so the actor wakes at its usual hour and lives the next day in full.
func daysSleptThrough(s *mechanism.State) float64 {
	deep, c, night := slot.Params(s).DeepSilence, &s.Clock, sleep.Slot.State(s)
	if c.Mode != mechanism.Asleep || !night.Consolidated || deep == 0 || c.Since(c.LastEvent) < deep || c.Since(night.Start) >= day {
		return 0
	}
	return math.Floor(min(c.Since(c.LastEvent)/8, float64(math.MaxInt64-max(c.Time, 0))/2e9) / day)
}

// untilPulse is the time left of a cadence. If none is, the pulse that was due has failed, and the cadence starts again.
func untilPulse(s *mechanism.State, cadence float64) float64 {
	if left := cadence - s.Clock.Since(pulse.Slot.State(s).Last); left >= 0.001 {
		return left
	}
	return cadence
}

// Due names the action that the clock should propose next in this tick, or "" if there is
// none. Before pulse.End, the reflexes are consulted. For tools.CallTool, see tools.Waiting.
func Due(s *mechanism.State) string {
	switch pulse.Slot.State(s).Stage {
	case pulse.Between:
		return dueBetweenPulses(s)
	case pulse.Recalled:
		return memory.ApplyResonance
	case pulse.Grounded:
		return manifold.Attend
	case pulse.Surfaced:
		return manifold.NoteRecall
	case pulse.Thinking:
		if turn.Due(s) {
			return turn.Begin
		}
		return pulse.End
	case pulse.Acting:
		if tools.CallIsWaiting(s) {
			return string(tools.CallTool)
		}
		return preconscious.NoteUse
	case pulse.Acted:
		return think.EndTurn
	case pulse.Crowded:
		return contextwindow.Compress
	}
	return "" // the pulse waits for an effect's result
}

func dueBetweenPulses(s *mechanism.State) string {
	switch {
	case s.Clock.Mode == mechanism.Asleep:
		if sleep.MustWake(s) {
			return sleep.Exit
		}
	case pulseDue(s):
		return pulse.Begin
	case idleDue(s):
		return pulse.GoIdle
	case sleep.Due(s):
		return sleep.Enter
	}
	return ""
}

// Resting names the action of a tick in which nothing was due.
func Resting(s *mechanism.State) string {
	if s.Clock.Mode == mechanism.Asleep {
		return sleep.Tick
	}
	return RestTick
}

// awaited reports whether something waits for the next pulse.
func awaited(s *mechanism.State) bool { return len(pulse.Slot.State(s).Inbox) > 0 || turn.Awaited(s) }

func cadence(s *mechanism.State) float64 {
	last, p := pulse.Slot.State(s), pulse.Slot.Params(s)
	if float64(last.Last-last.Roused)/1e9 >= p.Lull {
		return p.SlowCadence
	}
	return p.Cadence
}

// resultsCadence is the time to a pulse that has only the results of the actor's own calls to show.
func resultsCadence(s *mechanism.State) float64 {
	p := pulse.Slot.Params(s)
	return min(p.Cadence, p.Results)
}

func pulseDue(s *mechanism.State) bool {
	last, p, c := pulse.Slot.State(s), pulse.Slot.Params(s), &s.Clock
	switch {
	case pulse.InThisTick(s):
		return false
	case last.FromOutside():
		return true
	case awaited(s):
		return c.Since(last.Last) >= resultsCadence(s)
	case !p.Enabled:
		return false
	case inner.Slot.State(s).Alarmed || turn.ReminderDue(s):
		return true
	case c.Mode == mechanism.Active:
		return c.Since(last.Last) >= cadence(s) && !idleDue(s)
	}
	return !last.Emerged && c.Since(last.Roused) >= p.Emergence
}

func idleDue(s *mechanism.State) bool {
	p := pulse.Slot.Params(s)
	return s.Clock.Mode == mechanism.Active && !awaited(s) && (!p.Enabled || s.Clock.Since(pulse.Slot.State(s).Roused) >= p.Timeout)
}
