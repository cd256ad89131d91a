package upkeep

import (
	"cmp"
	"math"
	"time"

	"github.com/orrery/orrery/kernels/exact"
	"github.com/orrery/orrery/nexus/internal/store"
)

const (
	// FirstStrength is the strength of a new belief.
	FirstStrength = 0.5

	dormantBelow = 0.2  // where Helix prunes
	noticeable   = 0.05 // a smaller move is neither stored nor reported
	halfLifeDays = 14   // of a memory that nothing has reinforced
	day          = 24 * time.Hour
)

// trace is one memory's strength, and what has reinforced it.
type trace struct {
	Strength      float64
	Verifications float64
	Stability     float64
	Shown         int
	Used          int
	HeldSince     time.Time
	ReinforcedAt  time.Time

	at       time.Time // when it had that strength
	salience float64
	halfLife float64 // in days; zero for the usual
}

func newTrace(at time.Time) trace {
	return trace{Strength: FirstStrength, Stability: 0.5, HeldSince: at, ReinforcedAt: at, at: at}
}

// read takes the members that an Attrition facet has.
func (t *trace) read(facet map[string]any) {
	for name, value := range facet {
		switch name {
		case "strength":
			t.Strength = number(value)
		case "verifications":
			t.Verifications = number(value)
		case "stability":
			t.Stability = number(value)
		case "shown":
			t.Shown = int(min(number(value), math.MaxInt32))
		case "used":
			t.Used = int(min(number(value), math.MaxInt32))
		case "held_since":
			t.HeldSince = moment(value)
		case "reinforced_at":
			t.ReinforcedAt = moment(value)
		}
	}
}

func (t *trace) write(e *store.Element) {
	for name, value := range map[string]any{
		"strength": t.Strength, "verifications": t.Verifications, "stability": t.Stability,
		"shown": t.Shown, "used": t.Used, "held_since": t.HeldSince, "reinforced_at": t.ReinforcedAt,
	} {
		e.SetFacet("Attrition", name, value)
	}
}

func days(from, to time.Time) float64 { return max(0, float64(to.Unix()-from.Unix())/day.Seconds()) }

// rate is the decay per day. Each verification or use adds four half-lives, and full salience stops it.
func (t *trace) rate() float64 {
	return (1 - t.salience) * math.Ln2 / (cmp.Or(t.halfLife, halfLifeDays) * (1 + float64(4*(t.Verifications+float64(t.Used)))))
}

// fade brings the trace to a time. It scales what was there. Helix recomputes it
// each night, which lifts every weak belief and flattens every strong one.
func (t *trace) fade(to time.Time) {
	if to.After(t.at) {
		t.Strength, t.at = rounded(t.Strength*exact.Exp(-t.rate()*days(t.at, to))), to
	}
}

// earned is Helix's attrition formula, save that the time held ends at the last
// reinforcement, so that mere age earns nothing.
func (t *trace) earned() float64 {
	held := min(1, exact.Log(days(t.HeldSince, t.ReinforcedAt)+1)/exact.Log(31))
	sum := 0.3 + float64(0.4*held) + float64(0.2*min(1, float64(t.Used)/5)) + float64(0.2*min(1, t.Verifications/10))
	return rounded(min(1, sum*(0.5+t.Stability)))
}

// reinforce counts a verification, or else a use.
func (t *trace) reinforce(at time.Time, verified bool) {
	t.fade(at)
	if verified {
		// The earlier ones have lost 0.05 a night.
		t.Verifications = rounded(max(0, t.Verifications-float64(0.05*days(t.ReinforcedAt, t.at))) + 1)
		t.Stability = rounded(min(1, t.Stability+0.05))
	} else {
		t.Used++
	}
	t.ReinforcedAt = t.at
	t.Strength = max(t.Strength, FirstStrength, t.earned())
}

// nextMove is when the strength will have fallen noticeably, or zero for never.
func (t *trace) nextMove() time.Time {
	if t.Strength < dormantBelow || t.rate() == 0 {
		return time.Time{}
	}
	wait := min(100*365, exact.Log(t.Strength/(t.Strength-noticeable))/t.rate())
	return t.at.Add((time.Duration(wait*24) + 1) * time.Hour)
}
