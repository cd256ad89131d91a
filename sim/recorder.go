package sim

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"

	"github.com/orrery/orrery/actor"
	"github.com/orrery/orrery/sim/event"
	"github.com/orrery/orrery/sim/internal/journal"
	"github.com/orrery/orrery/sim/world"
)

// recorder writes what an engine does to the journal and the tables, and keeps count.
type recorder struct {
	journal *journal.Writer // nil when only the tables are being rebuilt
	tracer  *tracer         // nil when they are left for later
	summary *Summary

	step      journal.Step
	chained   uint64 // the highest handle whose digest is in the journal
	written   uint64 // ticks
	phase     string
	outline   outline
	chronicle chronicle
	asked     []ModelUse // as the effects have noted, for a summary that a crash has lost
	ending    string     // the status of a play that ends well, if not Finished
	seen      *seenIDs   // nil unless the run has been taken up again
	index     string     // the path of the content's index, if one is kept
}

func newRecorder(dir string, e *Engine, summary *Summary) (*recorder, error) {
	r := &recorder{summary: summary}
	r.count(e)
	first, err := e.checkpoint()
	if err != nil {
		return nil, err
	}
	if r.journal, err = journal.Create(filepath.Join(dir, journalDir), cmp.Or(e.options.equations, actor.Equations), commonNames(), e.options.segment, first); err != nil {
		return nil, err
	}
	if r.tracer, err = newTracer(filepath.Join(dir, TraceDir), e); err != nil {
		return nil, errors.Join(err, r.journal.Abandon())
	}
	return r, nil
}

func commonNames() []string {
	names := []string{string(event.Stimulus), string(event.Sensor), string(event.Message)}
	for _, action := range actor.Domain().Actions {
		names = append(names, action.Name)
	}
	return names
}

func (e *Engine) checkpoint() (*journal.Checkpoint, error) {
	tally, err := e.recorder.tally()
	if err != nil {
		return nil, err
	}
	state, err := e.State().Save(json.Marshal)
	return &journal.Checkpoint{
		Tick: e.State().Tick(), World: e.runtime.Head(), System: e.runtime.System(),
		Contents: e.host.contents.Len(), State: state, Tally: tally,
	}, err
}

func (r *recorder) entry(e *Engine, entry *world.Entry) error {
	if r.journal != nil {
		r.step.Entries = r.journal.Names.Append(r.step.Entries, entry)
	}
	if p := &entry.Proposal; entry.Kind != world.Delivered {
		switch {
		case p.Status == world.Rejected:
			r.summary.Rejections++
		case p.Status == world.Failed:
			r.summary.Failures++
		case p.Action == actor.EnterSleep:
			r.summary.Sleeps++
		case p.Action == actor.RecordMonolog:
			r.summary.Monologues++
		}
	} else if note := entry.Result.Note; note != "" {
		for _, use := range usesIn(note) {
			rowOf(&r.asked, string(use.Role), use.Model).Add(&use)
		}
	}
	if err := cmp.Or(r.summary.count(entry), r.chronicle.entry(e, entry)); err != nil || r.tracer == nil {
		return err
	}
	return r.tracer.entry(entry)
}

// tick records the tick that the engine has just sealed.
func (r *recorder) tick(e *Engine) error {
	if r.journal != nil {
		if err := r.writeStep(e); err != nil {
			return err
		}
	}
	r.written++
	r.count(e)
	r.outline.note(e.State())
	r.chronicle.tick(e)
	if r.seen != nil && e.event.ID != "" {
		r.seen.add(keyOfID(e.event.ID))
	}
	if r.journal != nil && r.journal.Full() {
		if err := r.roll(e); err != nil {
			return err
		}
	}
	if r.tracer == nil {
		return nil
	}
	return r.tracer.tick()
}

func (r *recorder) writeStep(e *Engine) error {
	s, step := e.State(), &r.step
	step.Tick, step.Time, step.World, step.Event = s.Tick(), s.Time().UnixNano(), e.runtime.Head().ID, e.event
	for r.chained < e.host.contents.Len() {
		r.chained++
		item, err := e.host.contents.Get(r.chained)
		if err != nil {
			return err
		}
		step.Digests = append(step.Digests, item.Digest)
	}
	if err := r.journal.Write(step); err != nil {
		return err
	}
	step.Digests, step.Entries = step.Digests[:0], step.Entries[:0]
	return nil
}

func (r *recorder) roll(e *Engine) error {
	checkpoint, err := e.checkpoint()
	if err := errors.Join(err, e.host.contents.Sync()); err != nil {
		return err
	}
	if err := r.journal.Roll(checkpoint); err != nil {
		return err
	}
	return r.writeIndex(e)
}

func (r *recorder) writeIndex(e *Engine) error {
	if r.index == "" {
		return nil
	}
	return e.host.contents.WriteIndex(r.index)
}

func (r *recorder) count(e *Engine) {
	s, sum := e.State(), r.summary
	sum.World, sum.Ticks, sum.Events, sum.End = e.runtime.Head().ID, s.Tick(), e.events, s.Time()
	sum.PeakAnxiety = max(sum.PeakAnxiety, s.Anxiety())
	if s.Pulsed() {
		sum.Pulses++
	}
	if phase := s.Phase(); phase != r.phase {
		if r.phase = phase; phase == "crisis" {
			sum.Crises++
		}
	}
}

// close finishes the tables, and seals the journal. A journal whose last tick
// was cut short is left as a crash would leave it.
func (r *recorder) close(e *Engine) (digest string, err error) {
	memories, _ := e.State().Value("memories")
	r.summary.Beliefs, r.summary.Memories = 0, uint64(memories)
	for number := range e.State().BeliefPoints() {
		if held, ok := e.State().Held(number); ok && !held.Archived {
			r.summary.Beliefs++
		}
	}

	checkpoint, err := e.checkpoint()
	if err = errors.Join(err, e.host.contents.Sync()); err != nil || checkpoint.Tick != r.summary.Ticks {
		return "", errors.Join(err, r.abandon())
	}
	if digest, err = r.journal.Close(checkpoint); r.tracer == nil {
		return digest, errors.Join(err, r.writeIndex(e))
	}
	return digest, errors.Join(err, r.tracer.close())
}

func (r *recorder) abandon() error {
	if r.tracer != nil {
		r.tracer.tables.Discard()
	}
	return r.journal.Abandon()
}
