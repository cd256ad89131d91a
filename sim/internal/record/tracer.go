package record

import (
	"context"
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/orrery/orrery/actor/beliefs"
	"github.com/orrery/orrery/actor/contextwindow"
	"github.com/orrery/orrery/actor/dynamics"
	"github.com/orrery/orrery/actor/feeling"
	"github.com/orrery/orrery/actor/inner"
	"github.com/orrery/orrery/actor/manifold"
	"github.com/orrery/orrery/actor/mechanism"
	"github.com/orrery/orrery/actor/monologue"
	"github.com/orrery/orrery/actor/pulse"
	"github.com/orrery/orrery/actor/schedule"
	"github.com/orrery/orrery/actor/senses"
	"github.com/orrery/orrery/actor/sleep"
	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/sim/event"
	"github.com/orrery/orrery/sim/internal/host"
	"github.com/orrery/orrery/sim/world"
)

// tracer derives a run's tables. While the run goes on it reads only what the
// journal also holds, so a replay can derive them again.
type tracer struct {
	*Subject
	dir    string
	tables *trace.Run

	row      trace.Tick
	chosen   bool             // the mind has named this tick's action
	news     []beliefs.News   // delivered in this tick
	saidTick map[uint64]int64 // by handle
}

func newTracer(dir string, subject *Subject) (*tracer, error) {
	tables, err := trace.CreateRun(dir, subject.State().Variables(), subject.Arrow)
	return &tracer{Subject: subject, dir: dir, tables: tables, saidTick: map[uint64]int64{}}, err
}

func (t *tracer) now() (tick, time int64) {
	s := t.State()
	return int64(s.Clock.Tick), s.Clock.Time
}

func (t *tracer) entry(entry *world.Entry, ended *contextwindow.Turn) error {
	if entry.Kind == world.Delivered {
		return errors.Join(t.effect(entry), t.turn(ended))
	}
	if err := t.rule(entry); err != nil {
		return err
	}
	p := &entry.Proposal
	if p.Status == world.Completed || p.Status == world.Executing {
		t.nameAction(p)
	}
	// A proposal gets a row once it has a fate; the routine of a tick gets one only if it goes wrong.
	if p.Status == world.Executing || p.Status == world.Approved || p.Status == world.Completed && routine(p) {
		return nil
	}
	tick, time := t.now()
	return t.tables.Decisions.Write(trace.Decision{
		Tick: tick, Time: time, Proposal: int64(p.ID), Proposer: p.By.String(), Action: p.Action,
		State: p.Status.String(), Policy: p.Policy, Reason: p.Reason,
	})
}

func routine(p *world.Proposal) bool {
	switch p.Action {
	case string(mechanism.BeginTick), string(mechanism.SetZone), dynamics.ApplyDrift, dynamics.ApplyResonance, string(senses.ReceiveStimulus), string(senses.ReadSensor), string(dynamics.ReadInput):
		return true
	case schedule.RestTick, sleep.Tick:
		return p.By == world.ByClock
	}
	return false
}

// nameAction picks the tick's action: the mind's first, or else what the clock did about rest and sleep.
func (t *tracer) nameAction(p *world.Proposal) {
	switch {
	case t.chosen:
	case p.By == world.ByMind:
		t.row.Action, t.chosen = p.Action, p.Action != schedule.RestTick
	case p.By == world.ByClock:
		switch p.Action {
		case string(mechanism.BeginTick):
			t.row.Action = schedule.RestTick
		case sleep.Tick, sleep.Enter, sleep.Exit, pulse.GoIdle:
			t.row.Action = p.Action
		}
	}
}

func (t *tracer) effect(entry *world.Entry) error {
	e, result := &entry.Effect, &entry.Result
	row := trace.Effect{Proposal: int64(e.Proposal), Kind: e.Kind, Handler: t.HandlerName(e.Kind), OK: result.Error == "", Error: result.Error}
	row.Tick, row.Time = t.now()
	if err := t.tables.Effects.Write(withModels(row, result.Note)); err != nil || !row.OK {
		return err
	}
	switch {
	case contextwindow.Shorten.Succeeded(entry):
		return t.compression(entry)
	case monologue.Speak.Succeeded(entry):
		m, err := monologue.Speak.Result(entry)
		said, unread := t.Contents.Get(m.Content)
		return errors.Join(err, unread, t.tables.Monologues.Write(trace.Monologue{Tick: row.Tick, Time: row.Time, Kind: m.Kind, Text: said.Text, Content: int64(m.Content)}))
	}
	return t.keepNews(entry)
}

// withModels adds to an effect's row the accounts that its result has noted.
func withModels(row trace.Effect, note string) trace.Effect {
	var names, troubles []string
	for _, use := range host.UsesIn(note) {
		if !slices.Contains(names, use.Model) {
			names = append(names, use.Model)
		}
		if troubles = append(troubles, use.Setbacks...); use.Error != "" {
			troubles = append(troubles, use.Model+": "+use.Error)
		}
		if row.ModelCalls++; use.Cached {
			row.CachedCalls++
		} else {
			row.InputTokens, row.OutputTokens, row.Cost = row.InputTokens+use.Input, row.OutputTokens+use.Output, row.Cost+use.Cost
		}
		row.Handler, row.ModelErrors = strings.Join(names, ", "), strings.Join(troubles, "; ")
	}
	return row
}

func (t *tracer) tick() error {
	s, row := t.State(), &t.row
	row.Tick, row.Time = t.now()
	row.World, row.Mode, row.Phase, row.Pulse = t.Runtime.Head().ID, s.Clock.Mode.String(), inner.Slot.State(s).Phase.String(), pulse.InThisTick(s)
	row.PulseState, row.Feeling = pulse.Name(s), feeling.Name(s)
	row.State, t.chosen = s.Values(row.State[:0]), false
	if err := t.tables.Ticks.Write(row); err != nil {
		return err
	}
	if t.Event.Kind != "" {
		if err := t.event(); err != nil {
			return err
		}
	}
	if err := t.learning(); err != nil {
		return err
	}
	if row.Pulse || len(t.news) > 0 {
		return errors.Join(t.recalls(), t.beliefs())
	}
	return nil
}

func (t *tracer) event() error {
	ev, contents := &t.Event, t.Contents
	row := trace.Event{
		Tick: t.row.Tick, Time: t.row.Time, Kind: string(ev.Kind), ID: ev.ID,
		Name: ev.Name, Value: ev.Value, OK: ev.OK, Content: int64(ev.Content), UTCOffset: t.State().Clock.Zone,
	}
	if ev.Kind == event.Stimulus {
		levels := [2]float64{ev.Stress, ev.Support}
		row.Stress, row.Support = &levels[0], &levels[1]
	}
	if ev.Content != 0 {
		t.saidTick[ev.Content] = row.Tick
		said, err := contents.Get(ev.Content)
		if err != nil {
			return err
		}
		row.From, row.Text, row.Args, row.Erased = said.From, said.Text, said.Step().Args, said.Erased
		if ev.Kind == event.Tool {
			row.From = "" // the item has the tool's name there
		}
		if reading, err := contents.Get(contents.ReadingOf(ev.Content)); err != nil {
			return err
		} else if reading.Vector != nil {
			row.Stress, row.Support, row.Vector = &reading.Stress, &reading.Support, reading.Vector
			row.SetEmotions(&reading.Emotions)
		}
	}
	return t.tables.Event(row)
}

func (t *tracer) recalls() error {
	ranks := map[[2]string]int32{}
	for _, r := range manifold.Recalls(t.State()) {
		list := [2]string{r.Via, r.Field}
		if err := t.tables.Recalls.Write(trace.Recall{
			Tick: t.row.Tick, Time: t.row.Time, Via: r.Via, Field: r.Field, Rank: ranks[list], Point: int64(r.Point),
			Score: r.Score, Distance: r.Distance, Mass: r.Mass, Temperature: r.Temperature,
		}); err != nil {
			return err
		}
		ranks[list]++
	}
	return nil
}

func (t *tracer) beliefs() error {
	s := t.State()
	for _, news := range t.news {
		for _, change := range news.Changes {
			point, held := change.Belief(s)
			if !held {
				continue
			}
			sentence, err := t.Contents.Get(point.Content)
			if err != nil {
				return err
			}
			source, err := t.Contents.Get(change.Source)
			if err != nil {
				return err
			}
			if change.Change == beliefs.Verified { // the news has only the least that a strength rises to
				change.Strength = math.Round(1e4*point.Strength) / 1e4
			}
			if err := t.tables.Beliefs.Write(trace.Belief{
				Tick: t.row.Tick, Time: t.row.Time, Point: int64(point.Number),
				Proposition: beliefs.ElementID("P", point.Proposition), Assertion: beliefs.ElementID("A", change.Assertion),
				Change: change.Change, Status: change.Status, Confidence: change.Confidence, Strength: change.Strength,
				Actor: source.Speaker(), Text: sentence.Text, Content: int64(point.Content),
				Evidence: beliefs.ElementID("E", change.Evidence), EvidenceTick: t.saidTick[change.Source],
			}); err != nil {
				return err
			}
		}
	}
	t.news = t.news[:0]
	return nil
}

// close adds the manifold as it stands, and finishes the files.
func (t *tracer) close() error {
	defer t.tables.Discard()
	s := t.State()
	for _, field := range []*manifold.Field{manifold.Beliefs.Of(s), manifold.Memories.Of(s)} {
		for number := range field.Points() {
			if err := t.point(number, &field.Points()[number]); err != nil {
				return err
			}
		}
	}
	gravity := manifold.Slot.Params(s)
	potentials, err := manifold.SpaceOf(s).Potential(gravity)
	if err != nil {
		return err
	}
	rows := make([]trace.Anchor, len(potentials))
	for n, potential := range potentials {
		position := manifold.Anchor(gravity, n).Narrow()
		rows[n] = trace.Anchor{Anchor: int32(n), Position: position[:], Potential: potential}
	}
	path := filepath.Join(t.dir, trace.AnchorsFile)
	if err = trace.WriteAll(path, rows); err == nil && t.Arrow {
		err = trace.ToArrow(path)
	}
	if err := errors.Join(err, t.tables.Close()); err != nil {
		return err
	}
	return CompleteBeliefs(context.Background(), t.dir) // an interrupted run gets whole tables too
}

func (t *tracer) point(number int, p *manifold.Point) error {
	item, err := t.Contents.Get(p.Content)
	if err != nil {
		return err
	}
	e := &p.Encoded
	row := trace.Point{
		Field: p.Field(), Point: int64(number), Layer: int32(beliefs.Layer(p)), Tick: int64(p.Tick), Content: int64(p.Content), Text: item.Text,
		Weight: p.Weight, Mass: p.Mass(), Accesses: int64(p.Accesses),
		Omega: e.Omega, Strain: e.Strain, Entropy: e.Entropy, Divergence: e.Divergence, Severity: e.Severity.String(), FiringMode: e.Firing.String(),
	}
	row.SetPosition(p.Position)
	return t.tables.Points.Write(row)
}
