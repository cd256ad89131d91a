package actor

import (
	"math"
	"time"

	"github.com/orrery/orrery/actor/internal/num"
)

type scheduleParams struct {
	ShortestRest float64 `yaml:"shortest_rest" default:"60" range:"0.001,2592000" unit:"s" doc:"time between ticks soon after an event, when not ACTIVE"`
	LongestRest  float64 `yaml:"longest_rest" default:"1800" range:"0.001,2592000" unit:"s" doc:"time between ticks in a long silence"`
}

// NextTick is when the next tick falls if no event comes first. In silence ticks
// thin out, each an eighth of the silence so far after the last.
func (s *State) NextTick() time.Time {
	p, c := &s.params().Schedule, &s.clock
	seconds := max(p.ShortestRest, min(p.LongestRest, math.Floor(c.since(c.LastEvent)/8)))
	if c.Mode == active {
		if seconds = s.cadence() - c.since(s.pulse.Last); seconds < 0.001 {
			seconds = s.cadence() // the pulse that was due failed
		}
	}
	if s.awaited() && c.Mode != asleep && !s.Pulsing() {
		pulse := &s.params().Pulse
		if seconds = min(pulse.Cadence, pulse.Results) - c.since(s.pulse.Last); seconds < 0.001 {
			seconds = min(pulse.Cadence, pulse.Results)
		}
	}
	if at, ok := s.nextReminder(); ok && at > c.Time && float64(at-c.Time)/1e9 < seconds {
		return time.Unix(0, at).UTC()
	}
	return s.Time().Add(time.Duration(math.Ceil(num.Mul(seconds, 1e9))))
}

// Due names the action that the clock should propose next in this tick, or "" if
// there is none. When it names [EndPulse], a [Mind] is consulted first;
// when it names [CallTool], see [State.Waiting].
func (s *State) Due() string {
	switch s.pulse.Stage {
	case recalling, priming, briefing, asking, calling, keeping, compressing:
		return "" // until the result is delivered
	case recalled:
		return ApplyMemoryResonance
	case grounded:
		return Attend
	case surfaced:
		return NoteRecall
	case thinking:
		if s.turnDue() {
			return BeginTurn
		}
		return EndPulse
	case acting:
		if callIsWaiting(s) == "" {
			return CallTool
		}
		return NoteUse
	case acted:
		return EndTurn
	case crowded:
		return CompressContext
	}
	switch {
	case s.clock.Mode == asleep:
		if s.mustWake() {
			return ExitSleep
		}
	case s.pulseDue():
		return BeginPulse
	case s.idleDue():
		return GoIdle
	case s.cannotSleep() == "" && s.forbidden(EnterSleep) == "":
		return EnterSleep
	}
	return ""
}

// Resting names the action of a tick in which nothing was due.
func (s *State) Resting() string {
	if s.clock.Mode == asleep {
		return SleepTick
	}
	return RestTick
}
