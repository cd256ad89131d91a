package rundir

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/actor/beliefs"
	"github.com/orrery/orrery/actor/mechanism"
	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/input/cell"
	"github.com/orrery/orrery/internal/trust"
	"github.com/orrery/orrery/nexus"
	"github.com/orrery/orrery/sim/event"
	"github.com/orrery/orrery/sim/internal/engine"
	"github.com/orrery/orrery/sim/internal/host"
	"github.com/orrery/orrery/sim/internal/record"
	"github.com/orrery/orrery/sim/internal/record/content"
	"github.com/orrery/orrery/sim/internal/record/journal"
	"github.com/orrery/orrery/sim/internal/setup"
	"github.com/orrery/orrery/sim/world"
)

// Branch says where a fork leaves its parent, and how it differs.
type Branch struct {
	At   uint64   // the last tick that the two share
	Set  []string // "path=value", in force from the next tick
	Seed *uint64  // nil keeps the parent's
}

func (b *Branch) apply(forked *setup.Setup) error {
	if b.Seed != nil {
		forked.Seed = *b.Seed
	}
	return forked.Set(b.Set...)
}

// Fork records in dir a run that shares a parent's history up to a tick, and then
// lives through the parent's remaining events in its own way. It reads those from
// the parent's journal, and asks a model only about texts that the parent never saw.
//
// A parent made under other equations cannot be recomputed. Its actor is carried
// on from the last checkpoint that is not after the tick, in a new lineage.
func Fork(ctx context.Context, parent, dir string, branch Branch, options engine.Options) (*record.Summary, error) {
	a, err := record.Open(parent, branch.At)
	if err != nil {
		return nil, err
	}
	defer a.Close()

	forked := a.Manifest.Setup
	if err := branch.apply(&forked); err != nil {
		return nil, err
	}
	if err := trust.Check(trust.Folder(parent), trust.Untyped(forked.Requests(), branch.Set), options.TrustScenario); err != nil {
		return nil, err
	}
	if now, was := &forked.Settings, &a.Manifest.Setup.Settings; now.Data != was.Data || now.Conversation != was.Conversation || now.Models.Embedder != was.Models.Embedder {
		return nil, fault.Errorf("a fork keeps its parent's events and embedder; to change data, conversation or models.embedder, start a new run")
	}
	if now, was := &forked.Settings.Gravity, &a.Manifest.Setup.Settings.Gravity; branch.At > 0 && (now.Projection != was.Projection || now.Scale != was.Scale) {
		return nil, fault.Errorf("memories keep their places, so gravity.projection and gravity.scale can change only from the start; fork at tick 0")
	}
	if _, name, custom := strings.Cut(a.Manifest.Mind, engine.ReflexMark); custom && options.Reflexes == nil {
		options.Notices = append(options.Notices, fmt.Sprintf("the parent's reflexes were %q; the fork goes on with the built-in ones", name))
	}
	if parent := a.Manifest; parent.Status != record.Finished && !parent.Live {
		options.Notices = append(options.Notices, fmt.Sprintf("the parent's status is %q, so the fork goes only as far as its journal does; run the scenario again for the rest", parent.Status))
	}
	options.Experiment = true
	if !a.Recomputable() {
		if branch.At >= a.Manifest.Ticks && a.Manifest.Journal != "" {
			if err := a.SkipToEnd(ctx); err != nil {
				return nil, err
			}
		}
		branch.At = a.Tick
		options.Notices = append(options.Notices, fmt.Sprintf("the parent was made under equations %d; its actor is carried on under equations %d from the checkpoint of tick %d",
			a.Journal.Equations, actor.Equations, a.Tick))
	}
	m := record.NewManifest(forked)
	m.Parent = &record.Parent{Run: parent, Tick: branch.At, Equations: a.Journal.Equations, Changes: slices.Concat([]string{}, branch.Set)}
	if branch.Seed != nil {
		m.Parent.Changes = append(m.Parent.Changes, fmt.Sprint("seed=", *branch.Seed))
	}

	f := &fork{parent: a, branch: branch, manifest: m}
	if a.Manifest.Live && a.Recomputable() {
		notice := "the parent was live and kept ticking while its models and tools worked; the fork waits for each, so its ticks may fall otherwise"
		if f.repeats = len(m.Parent.Changes) == 0 && options.Mind == nil; f.repeats {
			notice = "nothing is changed, so the fork repeats its live parent tick for tick, with the results that it recorded"
		}
		options.Notices = append(options.Notices, notice)
	}
	return Record(ctx, dir, m, func(contents *content.Store) (*engine.Engine, error) {
		if f.engine, err = engine.Assemble(forked, options, contents, filepath.Join(dir, record.NexusDir)); err != nil {
			return nil, err
		}
		if err := errors.Join(f.engine.Effects.Models.Ready(), f.start()); err != nil {
			return nil, err
		}
		f.engine.Effects.Tools.Known = a.Manifest.Tools
		_, err = f.engine.Effects.Tools.Open(ctx)
		return f.engine, err
	}, func(e *engine.Engine) error {
		if err := f.share(ctx); err != nil {
			e.Recorder.Written = 0 // half of a shared history is no run
			return err
		}
		return f.diverge(ctx)
	})
}

type fork struct {
	parent   *record.Archive
	branch   Branch
	manifest *record.Manifest
	engine   *engine.Engine

	decisions decisions
	entries   []world.Entry
	lastTime  int64 // of the latest of the parent's ticks that has been read
	zone      int32 // its offset from UTC at that tick
	erased    int
	repeats   bool // all of the parent's history is shared
}

func (f *fork) start() error {
	a, e := f.parent, f.engine
	var err error
	if a.Recomputable() {
		err = f.restore()
	} else {
		var state mechanism.State
		if state, err = e.LoadState(&a.Journal.First); err == nil {
			e.Begin(state, true)
		}
	}
	if err != nil {
		return err
	}
	f.manifest.Parent.World = a.Journal.First.World.ID
	return f.copyContent(a.Journal.First.Contents)
}

// restore starts at the parent's last checkpoint before the fork if what came before can be copied, and else at its first.
func (f *fork) restore() error {
	a, e := f.parent, f.engine
	if err := e.Restore(a); err != nil || !a.Journal.HasEarlier() {
		return err
	}
	if a.CanShare(e.State()) {
		return e.Share(a)
	}
	if err := a.Rewind(); err != nil {
		return err
	}
	return e.Restore(a)
}

// copyContent copies the parent's items, up to a handle.
func (f *fork) copyContent(last uint64) error {
	for copied := f.engine.Contents; copied.Len() < last; {
		item, err := f.parent.Contents.Get(copied.Len() + 1)
		if err != nil {
			return err
		}
		if _, err := copied.Copy(&item); err != nil {
			return err
		}
		f.engine.Effects.Texts.Reader.Used = true
	}
	return nil
}

// share repeats the common history since that checkpoint, and takes the parent's memory as it then was.
func (f *fork) share(ctx context.Context) error {
	a, e := f.parent, f.engine
	repeat := func(step *journal.Step) error {
		if err := f.copyContent(e.Contents.Len() + uint64(len(step.Digests))); err != nil {
			return err
		}
		return e.Repeat(step)
	}
	err := a.Reach(ctx, f.branch.At, repeat)
	if a.Tick > a.Journal.First.Tick {
		f.manifest.Parent.World = e.Runtime.Head().ID
	}
	if err == nil && f.repeats {
		err = a.Each(ctx, math.MaxUint64, repeat)
	}
	if err != nil {
		return err
	}
	e.TakeOver()
	f.lastTime, f.zone = e.State().Clock.Time, e.State().Clock.Zone
	mindName, _, _ := strings.Cut(a.Manifest.Mind, engine.ReflexMark)
	return errors.Join(
		e.Effects.Texts.Reader.Inherit(a.Contents),
		e.Effects.Texts.Reader.Answers.Inherit(filepath.Join(a.Dir, record.NexusDir)),
		e.Effects.Thinker.Inherit(mindName, a.Contents),
		e.Effects.Tools.Inherit(a.Contents),
		f.decisions.start(e),
		e.Effects.Models.Inherit(a.Contents, e.Setup.Settings.Models == a.Manifest.Setup.Settings.Models),
		f.branchMemory(ctx),
		f.schedule(f.branch.At+1, actor.ConfigOf(e.State())))
}

// branchMemory starts the fork's Nexus as a copy of its parent's, as that was at the present tick.
func (f *fork) branchMemory(ctx context.Context) error {
	memory, sequence := f.engine.Effects.Memory, beliefs.Sequence(f.engine.State())
	if sequence == 0 {
		return nil
	}
	from, err := nexus.Open(ctx, nexus.Options{Dir: filepath.Join(f.parent.Dir, record.NexusDir), ReadOnly: true})
	if err != nil {
		return fmt.Errorf("opening the parent's memory: %w", err)
	}
	memory.Nexus, err = from.Fork(ctx, int64(sequence), memory.Options)
	return errors.Join(err, from.Close())
}

// schedule queues one of the parent's configurations, with the fork's changes on top.
func (f *fork) schedule(tick uint64, config actor.Config) error {
	forked := f.engine.Setup
	forked.Seed, forked.Settings.Params, forked.Rules = config.Seed, config.Params, config.Rules
	forked.Grants, forked.Dropped = config.Permissions.Grants, config.Permissions.Dropped
	if err := f.branch.apply(&forked); err != nil {
		return err
	}
	f.engine.Reconfigure(tick, setup.Config(&forked))
	return nil
}

func (f *fork) diverge(ctx context.Context) error {
	e, m := f.engine, f.manifest
	if err := e.PlayEvents(ctx, f); err != nil {
		return err
	}
	// It ends where its parent did, unless it was given a tail of its own.
	end, was := e.TailEnd(), f.parent.Manifest
	if last := time.Unix(0, f.lastTime); e.Setup.Settings.Run.Tail == was.Setup.Settings.Run.Tail && (was.Status != record.Finished || last.After(end)) {
		end = last
	}
	err := e.IdleThrough(ctx, end)
	if err == nil {
		err = f.closeReviews(ctx, end)
	}
	if f.parent.Survey.Erased > 0 && f.erased == 0 && e.State().Clock.Tick > f.branch.At {
		m.Notices = append(m.Notices, "some of the parent's past has been erased, and the fork's actor cannot recall it, so it may go on otherwise than its parent did")
	} else if f.erased > 0 {
		m.Notices = append(m.Notices, fmt.Sprintf("%d of the parent's later events had been erased, and were left out", f.erased))
	}
	if e.State().Clock.Tick == f.branch.At && len(m.Parent.Changes) > 0 {
		m.Notices = append(m.Notices, fmt.Sprintf("no tick follows tick %d, so %s never took effect", f.branch.At, strings.Join(m.Parent.Changes, ", ")))
	}
	return err
}

// Next makes the rest of the parent's journal a source of events. What people
// changed and decided on the way is changed and decided here too.
func (f *fork) Next() (event.Event, error) {
	for {
		step, err := f.parent.Journal.Next()
		if err != nil {
			return event.Event{}, err
		}
		f.lastTime = step.Time
		if err := f.noteChanges(step); err != nil {
			return event.Event{}, err
		}
		was := &step.Event
		if was.Kind == "" {
			continue
		}
		said, err := f.parent.Contents.Get(was.Content)
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF // not the end of the events
		}
		if said.Erased && was.Kind != event.Sensor {
			f.erased++
			continue
		}
		return event.Event{
			Time: cell.AtOffset(host.Time(step.Time), int(f.zone)), Kind: was.Kind, ID: was.ID, From: said.From, Text: said.Text,
			Stress: was.Stress, Support: was.Support, Name: was.Name, Value: was.Value, Args: said.Step().Args, OK: was.OK,
		}, err
	}
}

func (f *fork) noteChanges(step *journal.Step) (err error) {
	if !f.parent.Recomputable() {
		return nil
	}
	if f.entries, err = f.parent.Journal.Names.Entries(f.entries, step.Entries); err != nil {
		return err
	}
	for i := range f.entries {
		p := &f.entries[i].Proposal
		config, configured, err := actor.Configured(p)
		if configured && err == nil {
			err = f.schedule(step.Tick, config)
		} else if mechanism.SetZone.Is(p) {
			f.zone, err = mechanism.SetZone.Input(p)
		}
		if err != nil {
			return err
		}
	}
	return f.decisions.note(step, f.entries, f.parent.Contents)
}
