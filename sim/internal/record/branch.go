package record

import (
	"errors"
	"path/filepath"

	"github.com/orrery/orrery/actor/mechanism"
	"github.com/orrery/orrery/internal/trace"
)

// CanShare reports whether a fork can copy the archive's past, given the actor of its open
// checkpoint. It cannot if the tables are missing, as a live run's are, or lack a column of this build's.
func (a *Archive) CanShare(s *mechanism.State) bool {
	return a.Manifest.Journal != "" && trace.CanShare(filepath.Join(a.Dir, TraceDir), s.Variables())
}

// branch starts the journal and the tables as copies of those of the subject's past.
func (r *Recorder) branch(dir string, segment int) (*Recorder, error) {
	past := r.subject.Past
	counted, err := NewCounter(r.subject, past.Journal.First.Tally)
	if err != nil {
		return nil, past.Journal.Damage("%v", err)
	}
	was, sum := counted.Summary, r.Summary
	sum.World, sum.Ticks, sum.Events, sum.End = was.World, was.Ticks, was.Events, was.End
	sum.Pulses, sum.Monologues, sum.Crises, sum.Sleeps, sum.TurnCounts = was.Pulses, was.Monologues, was.Crises, was.Sleeps, was.TurnCounts
	sum.PeakAnxiety, sum.Rejections, sum.Failures = was.PeakAnxiety, was.Rejections, was.Failures
	r.Outline, r.Chronicle, r.Asked, r.phase = counted.Outline, counted.Chronicle, counted.Asked, counted.phase
	r.Written, r.chained = past.Tick, r.subject.Contents.Len()

	first, err := r.Checkpoint()
	if err != nil {
		return nil, err
	}
	if r.Journal, err = past.Journal.Branch(filepath.Join(dir, JournalDir), commonNames(), segment, first); err != nil {
		return nil, err
	}
	if r.tracer, err = newTracer(filepath.Join(dir, TraceDir), r.subject); err != nil {
		return nil, errors.Join(err, r.Journal.Abandon())
	}
	if err := errors.Join(r.tracer.tables.Share(filepath.Join(past.Dir, TraceDir), int64(past.Tick)), past.EachEvent(func(ev *PastEvent) {
		if ev.Content != 0 {
			r.tracer.saidTick[uint64(ev.Content)] = ev.Tick
		}
	})); err != nil {
		return nil, errors.Join(err, r.Abandon())
	}
	return r, nil
}

// PastEvent is the part of an event's row that a fork has to know.
type PastEvent struct {
	Tick    int64  `parquet:"tick"`
	Time    int64  `parquet:"time_ns"`
	Kind    string `parquet:"kind"`
	Content int64  `parquet:"content"`
}

// EachEvent visits the events that the tables have up to the latest tick read.
func (a *Archive) EachEvent(visit func(*PastEvent)) error {
	for ev, err := range trace.Rows[PastEvent](filepath.Join(a.Dir, TraceDir, trace.EventsFile)) {
		if err != nil || ev.Tick > int64(a.Tick) {
			return err
		}
		visit(&ev)
	}
	return nil
}
