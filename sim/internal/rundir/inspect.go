package rundir

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/actor/inner"
	"github.com/orrery/orrery/actor/manifold"
	"github.com/orrery/orrery/actor/monologue"
	"github.com/orrery/orrery/actor/pulse"
	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/sim/internal/engine"
	"github.com/orrery/orrery/sim/internal/host"
	"github.com/orrery/orrery/sim/internal/record"
	"github.com/orrery/orrery/sim/internal/record/journal"
	"github.com/orrery/orrery/sim/world"
)

// Inspection explains one tick.
type Inspection struct {
	Tick  uint64    `json:"tick"`
	Time  time.Time `json:"time"`
	World world.ID  `json:"world"`
	Mode  string    `json:"mode"`
	Phase string    `json:"phase"`
	Mind  string    `json:"mind"`

	PulseState string       `json:"pulse_state,omitempty"`
	Turn       *record.Turn `json:"turn"` // nil unless one of the language mind's ended in this tick

	Event     *SeenEvent `json:"event"` // nil if the tick had none
	Decisions []Decision `json:"decisions"`
	Effects   []Effect   `json:"effects"`
	Recalls   []Recall   `json:"recalls"`
	Monologue string     `json:"monologue,omitempty"` // if there was one in this tick

	// As the tick left them:
	State    map[string]float64 `json:"state"`
	Facts    map[string]bool    `json:"facts"`
	Readings map[string]string  `json:"readings"`
	Catalog  []world.Offer      `json:"catalog"`
	Errors   []world.Failure    `json:"errors"` // the latest few

	Notices []string      `json:"notices"`
	Config  *actor.Config `json:"-"` // nil if the run could not be recomputed
}

// SeenEvent is a tick's event.
type SeenEvent struct {
	Kind    string  `json:"kind"`
	ID      string  `json:"id,omitempty"`
	From    string  `json:"from,omitempty"`
	Text    string  `json:"text,omitempty"`
	Name    string  `json:"name,omitempty"`
	Value   float64 `json:"value"`
	Stress  float64 `json:"stress"` // as given, or as read from the text
	Support float64 `json:"support"`
	Erased  bool    `json:"erased"`
}

// Decision is a proposal and its fate.
type Decision struct {
	Proposal uint64 `json:"proposal"`
	Proposer string `json:"proposer"`
	Action   string `json:"action"`
	State    string `json:"state"`
	Policy   string `json:"policy,omitempty"`
	Reason   string `json:"reason"`
}

// Effect is a call that the Host made.
type Effect struct {
	Proposal uint64 `json:"proposal"`
	Kind     string `json:"kind"`
	Error    string `json:"error,omitempty"`
}

// Recall is a belief or memory that came to mind.
type Recall struct {
	Via         string  `json:"via"`
	Field       string  `json:"field"`
	Point       uint32  `json:"point"`
	Text        string  `json:"text"`
	Score       float64 `json:"score"`
	Distance    float64 `json:"distance"`
	Mass        float64 `json:"mass"`
	Temperature float64 `json:"temperature"`
}

// Inspect rebuilds a tick from the checkpoint before it. Tick 0 is genesis.
func Inspect(ctx context.Context, dir string, tick uint64, options engine.Options) (*Inspection, error) {
	a, err := record.OpenRecent(dir, max(tick, 1)-1, false)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	in := &Inspection{
		Tick: tick, World: a.Journal.First.World.ID, Mind: a.Manifest.Mind, Decisions: []Decision{}, Effects: []Effect{}, Recalls: []Recall{},
		State: map[string]float64{}, Facts: map[string]bool{}, Catalog: []world.Offer{}, Errors: []world.Failure{}, Notices: []string{},
	}
	var e *engine.Engine
	if a.Recomputable() {
		if e, err = engine.AtCheckpoint(a, options); err != nil {
			return nil, err
		}
	}
	if err := a.Reach(ctx, tick, func(step *journal.Step) (err error) {
		if step.Tick == tick {
			err = in.readStep(a, step)
		}
		if e != nil {
			err = errors.Join(err, e.Repeat(step))
		}
		return err
	}); err != nil {
		return nil, err
	}
	if e == nil {
		return in, in.readTables(a)
	}
	return in, in.readState(a, e)
}

func (in *Inspection) readStep(a *record.Archive, step *journal.Step) error {
	in.World, in.Time = step.World, host.Time(step.Time)
	if ev := &step.Event; ev.Kind != "" {
		said, err := a.Contents.Get(ev.Content)
		if err != nil {
			return err
		}
		reading, err := a.Contents.Get(a.Contents.ReadingOf(ev.Content))
		if err != nil {
			return err
		}
		in.Event = &SeenEvent{
			Kind: string(ev.Kind), ID: ev.ID, From: said.From, Text: said.Text, Name: ev.Name, Value: ev.Value,
			Stress: max(ev.Stress, reading.Stress), Support: max(ev.Support, reading.Support), Erased: said.Erased,
		}
	}

	entries, err := a.Journal.Names.Entries(nil, step.Entries)
	for _, entry := range entries {
		if entry.Kind == world.Delivered {
			if turn, err := record.TurnOf(a.Contents, &entry); err != nil {
				return err
			} else if turn != nil {
				in.Turn = turn
			}
			in.Effects = append(in.Effects, Effect{entry.Effect.Proposal, entry.Effect.Kind, entry.Result.Error})
			continue
		}
		p := entry.Proposal
		if p.Reason == "" {
			p.Reason = "available, open to the " + p.By.String() + ", and no policy objects"
		}
		decision := Decision{p.ID, p.By.String(), p.Action, p.Status.String(), p.Policy, p.Reason}
		if at := slices.IndexFunc(in.Decisions, func(d Decision) bool { return d.Proposal == p.ID }); at >= 0 {
			in.Decisions[at] = decision
		} else {
			in.Decisions = append(in.Decisions, decision)
		}
	}
	return err
}

func (in *Inspection) readState(a *record.Archive, e *engine.Engine) error {
	s := e.State()
	in.Time, in.Mode, in.Phase, in.Config = s.Time(), s.Clock.Mode.String(), inner.Slot.State(s).Phase.String(), new(actor.ConfigOf(s))
	in.Facts, in.Readings, in.Catalog = s.Facts(), (*actor.State)(s).Readings(), e.Runtime.Catalog()
	in.PulseState = pulse.Name(s)
	in.Errors = append(in.Errors, e.Runtime.System().Errors...)
	values := s.Values(nil)
	for i, name := range s.Variables() {
		in.State[name] = values[i]
	}
	for _, r := range manifold.Recalls(s) {
		item, err := a.Contents.Get(r.Content)
		if err != nil {
			return err
		}
		in.Recalls = append(in.Recalls, Recall{r.Via, r.Field, r.Point, item.Text, r.Score, r.Distance, r.Mass, r.Temperature})
	}
	if slices.ContainsFunc(in.Decisions, func(d Decision) bool { return d.Action == string(monologue.Record) }) {
		item, err := a.Contents.Get(monologue.Slot.State(s).Last.Content)
		in.Monologue = item.Text
		return err
	}
	return nil
}

// readTables stands in for readState when the run cannot be recomputed.
func (in *Inspection) readTables(a *record.Archive) error {
	in.Notices = append(in.Notices, fmt.Sprintf("the run was made under equations %d and this build has %d, so the state comes from its tables, without facts or catalog",
		a.Journal.Equations, actor.Equations))
	dir := filepath.Join(a.Dir, record.TraceDir)
	ticks, err := trace.Open(filepath.Join(dir, trace.TicksFile))
	if err != nil {
		return err
	}
	defer ticks.Close()
	row, err := ticks.Tick(int64(in.Tick))
	if err != nil {
		return err
	}
	in.Mode, in.Phase = row.Mode, row.Phase
	for i, name := range ticks.StateColumns() {
		in.State[name] = row.State[i]
	}

	for r, err := range trace.Rows[trace.Recall](filepath.Join(dir, trace.RecallsFile)) {
		if err != nil {
			return err
		}
		if r.Tick == row.Tick {
			in.Recalls = append(in.Recalls, Recall{r.Via, r.Field, uint32(r.Point), "", r.Score, r.Distance, r.Mass, r.Temperature})
		}
	}
	for p, err := range trace.Rows[trace.Point](filepath.Join(dir, trace.PointsFile)) {
		if err != nil {
			return err
		}
		for i := range in.Recalls {
			if r := &in.Recalls[i]; r.Field == p.Field && int64(r.Point) == p.Point {
				r.Text = p.Text
			}
		}
	}
	return nil
}
