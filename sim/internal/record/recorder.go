package record

import (
	"errors"
	"path/filepath"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/actor/beliefs"
	"github.com/orrery/orrery/actor/inner"
	"github.com/orrery/orrery/actor/manifold"
	"github.com/orrery/orrery/actor/mechanism"
	"github.com/orrery/orrery/actor/pulse"
	"github.com/orrery/orrery/internal/models/chat"
	"github.com/orrery/orrery/sim/event"
	"github.com/orrery/orrery/sim/internal/host"
	"github.com/orrery/orrery/sim/internal/record/content"
	"github.com/orrery/orrery/sim/internal/record/journal"
	"github.com/orrery/orrery/sim/world"
)

// Subject is the running actor that a [Recorder] watches.
type Subject struct {
	Runtime     *world.Runtime[mechanism.State]
	Contents    *content.Store
	Event       journal.Event // this tick's
	Events      uint64        // so far
	HandlerName func(kind string) string
	Arrow       bool // each table is written as Arrow IPC too

	// Past, if set, is a run whose journal and tables up to its open checkpoint are copied as the subject's own.
	Past *Archive
}

// State returns the actor, for reading until the next action.
func (s *Subject) State() *mechanism.State { return s.Runtime.State() }

// Recorder keeps count of what an actor does, and may write that to a journal and to tables.
type Recorder struct {
	Journal   *journal.Writer // nil when nothing is written there
	Summary   *Summary
	Outline   Outline
	Chronicle Chronicle
	Asked     []chat.Tally // as the effects have noted, for a summary that a crash has lost
	Written   uint64       // ticks
	Ending    string       // the status of a run that ends well, if not Finished

	subject *Subject
	tracer  *tracer // nil when the tables are left for later
	step    journal.Step
	chained uint64 // the highest handle whose digest is in the journal
	pulses  uint64 // that this recorder has seen
	phase   inner.Phase
	seen    *seenIDs // nil unless the run has been taken up again
	index   string   // the path of the content's index, if one is kept
}

// NewRecorder starts the journal and the tables of a run's folder.
func NewRecorder(dir string, subject *Subject, summary *Summary, equations, segment int) (*Recorder, error) {
	r := &Recorder{subject: subject, Summary: summary, index: filepath.Join(dir, IndexFile)}
	if subject.Past != nil {
		return r.branch(dir, segment)
	}
	r.count()
	first, err := r.Checkpoint()
	if err != nil {
		return nil, err
	}
	first.Tally = nil // nothing has come before
	if r.Journal, err = journal.Create(filepath.Join(dir, JournalDir), equations, commonNames(), segment, first); err != nil {
		return nil, err
	}
	if r.tracer, err = newTracer(filepath.Join(dir, TraceDir), subject); err != nil {
		return nil, errors.Join(err, r.Journal.Abandon())
	}
	return r, nil
}

// NewTableWriter returns a recorder that writes only tables, into a folder of their own.
func NewTableWriter(dir string, subject *Subject) (r *Recorder, err error) {
	r = &Recorder{subject: subject, Summary: &Summary{}}
	r.tracer, err = newTracer(dir, subject)
	return r, err
}

// Continue has a recorder from [NewCounter] append to an archive that has been repeated to
// its end. That journal names the content up to the handle chained.
func (r *Recorder) Continue(a *Archive, chained uint64, segment int) error {
	r.Summary, r.chained, r.Written, r.index = &a.Manifest.Summary, chained, a.Manifest.Ticks, filepath.Join(a.Dir, IndexFile)
	latest, err := r.Checkpoint()
	if err == nil {
		r.Journal, err = a.Journal.Continue(commonNames(), segment, latest)
	}
	if err == nil {
		r.Journal.CountPulses(r.pulses)
	}
	return err
}

func commonNames() []string {
	names := []string{string(event.Stimulus), string(event.Sensor), string(event.Message)}
	for _, action := range actor.Domain().Actions {
		names = append(names, action.Name)
	}
	return names
}

// Checkpoint describes the latest tick whole.
func (r *Recorder) Checkpoint() (*journal.Checkpoint, error) {
	tally, err := r.tally()
	if err != nil {
		return nil, err
	}
	s := r.subject
	state, columns, err := actor.Save(s.State())
	return &journal.Checkpoint{
		Tick: s.State().Clock.Tick, World: s.Runtime.Head(), System: s.Runtime.System(), Contents: s.Contents.Len(), State: state, Columns: columns, Tally: tally,
	}, err
}

// Entry records one entry of the audit trail.
func (r *Recorder) Entry(entry *world.Entry) error {
	if r.Journal != nil {
		r.step.Entries = r.Journal.Names.Append(r.step.Entries, entry)
	}
	ended, err := endedTurn(entry)
	if err != nil {
		return err
	}
	r.Summary.count(entry, ended)
	if entry.Kind == world.Delivered {
		for _, use := range host.UsesIn(entry.Result.Note) {
			rowOf(&r.Asked, string(use.Role), use.Model).Add(&use)
		}
	}
	if err := r.Chronicle.entry(r.subject.State(), entry, ended); err != nil || r.tracer == nil {
		return err
	}
	return r.tracer.entry(entry, ended)
}

// Tick records the tick that has just been sealed.
func (r *Recorder) Tick() error {
	if r.Journal != nil {
		if err := r.writeStep(); err != nil {
			return err
		}
	}
	r.Written++
	r.count()
	if pulse.InThisTick(r.subject.State()) {
		if r.pulses++; r.Journal != nil {
			r.Journal.CountPulses(1)
		}
	}
	r.Outline.note(r.subject.State())
	r.Chronicle.tick(r.subject)
	if id := r.subject.Event.ID; r.seen != nil && id != "" {
		r.seen.add(keyOfID(id))
	}
	if r.Journal != nil && r.Journal.Full() {
		if err := r.roll(); err != nil {
			return err
		}
	}
	if r.tracer == nil {
		return nil
	}
	return r.tracer.tick()
}

// Seen reports whether an event with an id is among the latest of a run that has been taken up again.
func (r *Recorder) Seen(id string) bool { return id != "" && r.seen.has[keyOfID(id)] }

func (r *Recorder) writeStep() error {
	s, step := r.subject, &r.step
	step.Tick, step.Time, step.World, step.Event = s.State().Clock.Tick, s.State().Clock.Time, s.Runtime.Head().ID, s.Event
	for r.chained < s.Contents.Len() {
		r.chained++
		item, err := s.Contents.Get(r.chained)
		if err != nil {
			return err
		}
		step.Digests = append(step.Digests, item.Digest)
	}
	if err := r.Journal.Write(step); err != nil {
		return err
	}
	step.Digests, step.Entries = step.Digests[:0], step.Entries[:0]
	return nil
}

func (r *Recorder) roll() error {
	checkpoint, err := r.Checkpoint()
	if err := errors.Join(err, r.subject.Contents.Sync()); err != nil {
		return err
	}
	if err := r.Journal.Roll(checkpoint); err != nil {
		return err
	}
	return r.writeIndex()
}

func (r *Recorder) writeIndex() error {
	if r.index == "" {
		return nil
	}
	return r.subject.Contents.WriteIndex(r.index)
}

func (r *Recorder) count() {
	s, sum := r.subject.State(), r.Summary
	sum.World, sum.Ticks, sum.Events, sum.End = r.subject.Runtime.Head().ID, s.Clock.Tick, r.subject.Events, s.Time()
	in := inner.Slot.State(s)
	sum.PeakAnxiety = max(sum.PeakAnxiety, in.Levels[inner.Anxiety])
	if pulse.InThisTick(s) {
		sum.Pulses++
	}
	if in.Phase == inner.Crisis && r.phase != inner.Crisis {
		sum.Crises++
	}
	r.phase = in.Phase
}

// Close seals the journal and finishes the tables. It returns the journal's digest. A journal
// whose last tick was cut short is left as a crash would leave it, and has none.
func (r *Recorder) Close() (digest string, err error) {
	if r.Journal == nil {
		return "", r.tracer.close()
	}
	s := r.subject.State()
	r.Summary.Beliefs, r.Summary.Memories = 0, uint64(len(manifold.Memories.Of(s).Points()))
	for range beliefs.Standing(s) {
		r.Summary.Beliefs++
	}
	checkpoint, err := r.Checkpoint()
	if err = errors.Join(err, r.subject.Contents.Sync()); err != nil || checkpoint.Tick != r.Summary.Ticks {
		return "", errors.Join(err, r.Abandon())
	}
	if digest, err = r.Journal.Close(checkpoint); err == nil {
		err = r.writeIndex()
	}
	if r.tracer == nil {
		return digest, err
	}
	return digest, errors.Join(err, r.tracer.close())
}

// Abandon leaves the journal as a crash would, and drops the tables.
func (r *Recorder) Abandon() error {
	if r.tracer != nil {
		r.tracer.tables.Discard()
	}
	if r.Journal == nil {
		return nil
	}
	return r.Journal.Abandon()
}
