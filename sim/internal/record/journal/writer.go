package journal

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"path/filepath"

	"github.com/orrery/orrery/internal/logfile"
)

const (
	flushSize = 256 << 10
	// A segment ends when its steps come to this size before compression, or to twice its
	// checkpoint's if that is more. So checkpoints take a bounded share of a run's time.
	segmentSize = 8 << 20
	// A pulse takes long to repeat for its size, so it counts as this share of a segment besides.
	pulsesInSegment = 2048
)

// Writer appends to a journal. After an error, read the journal again and use [Reader.Continue].
type Writer struct {
	Names *Names
	// BeforeFlush, if set, makes durable what the records refer to.
	BeforeFlush func() error

	dir     string
	header  header
	fs      logfile.FS
	segment *segment
	steps   []byte // not yet given to the segment, each after its length
	count   int    // of those
	room    int    // left in this segment
	minimum int

	columns map[string][]byte // of the latest checkpoint, if this writer wrote it
	written int               // checkpoints
}

// Create starts a journal, in an empty folder, at a checkpoint. Zero for
// segment gives segments of the usual size.
func Create(dir string, equations int, names []string, segment int, first *Checkpoint) (*Writer, error) {
	return create(logfile.Disk, dir, equations, names, segment, first)
}

func create(fs logfile.FS, dir string, equations int, names []string, segment int, first *Checkpoint) (*Writer, error) {
	w := &Writer{
		Names: newNames(names), fs: fs, dir: dir, minimum: cmp.Or(segment, segmentSize),
		header: header{Equations: equations, Names: names},
	}
	return w, w.begin(first)
}

// begin starts a segment. After an error no file is left open.
func (w *Writer) begin(c *Checkpoint) error {
	file, err := logfile.Create(w.fs, filepath.Join(w.dir, segmentName(c.Tick)))
	if err != nil {
		return err
	}
	w.segment, w.header.Journal = newSegment(file), Version
	if w.written%wholeEvery == 0 {
		w.columns = nil
	}
	if err := w.checkpoint(jsonRecord(headerRecord, w.header), c); err != nil {
		return errors.Join(err, file.Close())
	}
	return nil
}

// checkpoint writes one, after some other records.
func (w *Writer) checkpoint(records []byte, c *Checkpoint) error {
	records, err := appendCheckpoint(records, c, w.columns)
	if err = cmp.Or(err, w.Flush()); err != nil {
		return err
	}
	w.columns, w.written, w.room = c.Columns, w.written+1, max(w.minimum, 2*c.size())
	return w.segment.write(records)
}

func jsonRecord[T header | seal](kind byte, record T) []byte {
	body, _ := json.Marshal(record) // plain values, which always encode
	return logfile.Append(nil, append([]byte{kind}, body...))
}

// Write appends a tick.
func (w *Writer) Write(s *Step) error {
	start := len(w.steps)
	w.steps = w.Names.appendStep(append(w.steps, 0, 0, 0, 0), s)
	binary.LittleEndian.PutUint32(w.steps[start:], uint32(len(w.steps)-start-4))
	w.room, w.count = w.room-(len(w.steps)-start), w.count+1
	if len(w.steps) >= flushSize {
		return w.startFlush()
	}
	return nil
}

// CountPulses notes that so many of the segment's ticks had a pulse.
func (w *Writer) CountPulses(pulses uint64) { w.room -= int(pulses) * (w.minimum / pulsesInSegment) }

func (w *Writer) startFlush() (err error) {
	if w.BeforeFlush != nil {
		if err := w.BeforeFlush(); err != nil {
			return err
		}
	}
	w.steps, err = w.segment.startSteps(w.steps, w.count)
	w.count = 0
	return err
}

// Flush hands what has been written to the operating system.
func (w *Writer) Flush() error { return cmp.Or(w.startFlush(), w.segment.wait()) }

// Sync makes every tick written so far durable.
func (w *Writer) Sync() error {
	if err := w.Flush(); err != nil {
		return err
	}
	return w.segment.file.Sync()
}

// SyncFolder makes the names of a folder's files durable.
func SyncFolder(dir string) error { return logfile.Disk.SyncFolder(dir) }

// Full reports whether it is time to call Roll.
func (w *Writer) Full() bool { return w.room <= 0 }

// Roll seals the segment, and starts another at a checkpoint of the latest tick.
func (w *Writer) Roll(c *Checkpoint) error {
	if err := w.seal(false); err != nil {
		return err
	}
	return w.begin(c)
}

// Close ends the journal with a checkpoint of the latest tick, and returns the
// digest of all of it.
func (w *Writer) Close(c *Checkpoint) (digest string, err error) {
	if err := w.checkpoint(nil, c); err != nil {
		return "", errors.Join(err, w.segment.close())
	}
	err = w.seal(true)
	return w.header.Previous, err
}

// Abandon closes the journal without a seal, as a crash would leave it.
func (w *Writer) Abandon() error { return errors.Join(w.Flush(), w.segment.close()) }

func (w *Writer) seal(last bool) error {
	err := w.Flush()
	if err == nil {
		w.header.Previous = w.segment.digest()
		err = cmp.Or(w.segment.write(jsonRecord(sealRecord, seal{w.header.Previous, last})), w.segment.file.Sync())
	}
	return errors.Join(err, w.segment.close())
}
