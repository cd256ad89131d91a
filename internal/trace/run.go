package trace

import (
	"errors"
	"os"
	"path/filepath"
)

// Run holds the open tables of one run. It is not for concurrent use.
type Run struct {
	Ticks      *TickWriter
	Recalls    *Writer[Recall]
	Points     *Writer[Point]
	Beliefs    *Writer[Belief]
	Decisions  *Writer[Decision]
	Effects    *Writer[Effect]
	Monologues *Writer[Monologue]
	Learning   *Writer[Learning]

	Turns        *Writer[Turn]
	Calls        *Writer[Call]
	Shown        *Writer[Shown]
	Compressions *Writer[Compression]

	events *Writer[Event]
	dir    string
	arrow  bool
	open   []openTable
}

type openTable struct {
	path  string
	close func(cause error) error
	rows  groupWriter
}

// CreateRun starts every table of a run in dir, its trace/ folder. State names
// the ticks table's float64 columns. With arrow, Close also writes each table
// as an Arrow IPC file.
func CreateRun(dir string, state []string, arrow bool) (*Run, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	path := filepath.Join(dir, TicksFile)
	ticks, err := CreateTicks(path, state)
	if err != nil {
		return nil, err
	}
	r := &Run{Ticks: ticks, dir: dir, arrow: arrow, open: []openTable{{path, ticks.close, ticks.encoder.writer}}}
	if err := errors.Join(
		addTable(r, &r.events, EventsFile),
		addTable(r, &r.Recalls, RecallsFile),
		addTable(r, &r.Points, PointsFile),
		addTable(r, &r.Beliefs, BeliefsFile),
		addTable(r, &r.Decisions, DecisionsFile),
		addTable(r, &r.Effects, EffectsFile),
		addTable(r, &r.Monologues, MonologuesFile),
		addTable(r, &r.Learning, LearningFile),
		addTable(r, &r.Turns, TurnsFile),
		addTable(r, &r.Calls, CallsFile),
		addTable(r, &r.Shown, ShownFile),
		addTable(r, &r.Compressions, CompressionsFile),
	); err != nil {
		r.Discard()
		return nil, err
	}
	return r, nil
}

func addTable[T any](r *Run, w **Writer[T], name string) (err error) {
	path := filepath.Join(r.dir, name)
	if *w, err = Create[T](path); err == nil {
		r.open = append(r.open, openTable{path, (*w).close, (*w).encoder})
	}
	return err
}

// Event adds a row to the events table.
func (r *Run) Event(e Event) error {
	e.TimeNS = e.Time
	return r.events.Write(e)
}

// Close finishes every table, the empty ones too. Closing again does nothing.
func (r *Run) Close() error {
	var errs []error
	for _, table := range r.open {
		err := table.close(nil)
		if err == nil && r.arrow {
			err = ToArrow(table.path)
		}
		errs = append(errs, err)
	}
	r.open = nil
	return errors.Join(errs...)
}

// Discard drops the unfinished tables, and does nothing after Close.
func (r *Run) Discard() {
	for _, table := range r.open {
		_ = table.close(errDiscarded) // it returns its cause
	}
	r.open = nil
}
