package sensors

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/sensors/internal/spool"
	"github.com/orrery/orrery/sim/event"
)

// The formats that Open tells apart by a file's content.
const (
	JSONLines = "jsonl"
	LoCoMo    = "locomo"
)

// Options choose what to read of a file.
type Options struct {
	// Conversation picks one from a LoCoMo file, by its number from 1 or by its
	// sample_id. Empty means the first.
	Conversation string
	// Captions adds the caption of a LoCoMo turn's photo to the turn's text.
	Captions bool
}

// Trace is a checked and sorted file of events. It has at least one.
type Trace struct {
	Format      string
	Count       int64
	Kinds       map[event.Kind]int64 // how many there are of each
	First, Last time.Time
	Sensors     []string // the names in its sensor events, sorted
	Notices     []string // what was ignored or reordered, for the user

	Conversation  string   // for LoCoMo, the sample_id that was read
	Conversations []string // and all those in the file

	events *spool.Spool
}

// Open reads a trace file. Close it when done.
func Open(path string, options Options) (*Trace, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadable(path, 0, err)
	}
	defer file.Close()
	return Read(file, path, options)
}

// Read is Open for bytes from elsewhere, such as an embedded file. The name is
// for messages.
func Read(r io.Reader, name string, options Options) (*Trace, error) {
	b := &builder{
		Trace: &Trace{Kinds: map[event.Kind]int64{}, events: spool.New(spool.ChunkBytes)},
		name:  name, sensors: map[string]bool{},
	}
	if err := b.read(r, options); err != nil {
		_ = b.Close() // the first error is the one that helps
		return nil, err
	}
	return b.Trace, nil
}

// Source starts a pass over the events, in order of time. Passes are
// independent, and may run at the same time.
func (t *Trace) Source() event.Source { return t.events.Source() }

// Close frees the temporary file of a large trace. Its sources end with it.
func (t *Trace) Close() error { return t.events.Close() }

func unreadable(name string, line int, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	advice := "check the path"
	if line > 0 || errors.Is(err, io.ErrUnexpectedEOF) {
		advice = "it may be damaged or cut short"
	}
	return fault.At(name, line, 0, "cannot read the trace: %w; %s", err, advice)
}

// builder gathers the events of any format into a Trace.
type builder struct {
	*Trace
	name     string
	sensors  map[string]bool
	late     int // events that came after a later one
	lateLine int // the first of them
}

func (b *builder) read(r io.Reader, options Options) error {
	text, err := decodeText(r)
	if err != nil {
		return unreadable(b.name, 0, err)
	}
	if b.Format, err = detect(text, b.name); err != nil {
		return err
	}
	switch {
	case b.Format == LoCoMo:
		err = b.readLoCoMo(text, options)
	case options.Conversation != "":
		err = fault.At(b.name, 0, 0, "conversation %q was asked for, but only a LoCoMo file has conversations; leave that setting out", options.Conversation)
	default:
		err = b.readLines(text)
	}
	if err != nil {
		return err
	}
	if b.Count == 0 {
		return fault.At(b.name, 0, 0, "there are no events in it; %s", lineExample)
	}
	if b.late > 0 {
		b.notice(b.lateLine, "%s out of order, the first here; events were sorted by time, and ties keep the file's order", count(b.late, "event is", "events are"))
	}
	b.Sensors = slices.Sorted(maps.Keys(b.sensors))
	return b.events.Seal()
}

func (b *builder) add(e *event.Event, line int) error {
	if b.Count == 0 {
		b.First, b.Last = e.Time, e.Time
	}
	if !e.Time.Before(b.Last) {
		b.Last = e.Time
	} else {
		if b.late++; b.late == 1 {
			b.lateLine = line
		}
		if e.Time.Before(b.First) {
			b.First = e.Time
		}
	}
	b.Count++
	b.Kinds[e.Kind]++
	if e.Kind == event.Sensor {
		b.sensors[e.Name] = true
	}
	return b.events.Add(e)
}

func (b *builder) notice(line int, format string, args ...any) {
	b.Notices = append(b.Notices, fault.At(b.name, line, 0, format, args...).Error())
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}
