package journal

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"testing"

	"github.com/orrery/orrery/internal/logfile/faultfs"
)

// smallSegment holds about four of the test's ticks.
const smallSegment = 1

func entriesOf(tick uint64) []byte { return bytes.Repeat([]byte{byte(tick)}, 300+int(tick)) }

func checkpointOf(tick uint64) *Checkpoint {
	return &Checkpoint{Tick: tick, State: []byte("{}"), Columns: map[string][]byte{"grows": entriesOf(tick), "shrinks": make([]byte, 200-tick), fmt.Sprint(tick % 3): {1}}}
}

// script writes a journal as a run does, and knows what it has been told is durable.
type script struct {
	*faultfs.FS
	begun            bool // the first checkpoint is durable
	written, durable uint64
	digest           string
}

// write adds ticks and then closes the journal. It takes no notice of an error, as
// a careless caller would, and believes each later sync that succeeds.
func (s *script) write(w *Writer, ticks int) (failed error) {
	acknowledge := func(err error) {
		if failed = errors.Join(failed, err); err == nil {
			s.begun, s.durable = true, s.written
		}
	}
	for range ticks {
		s.written++
		failed = errors.Join(failed, w.Write(&Step{Tick: s.written, Entries: entriesOf(s.written)}))
		switch {
		case w.Full():
			failed = errors.Join(failed, w.Roll(checkpointOf(s.written)))
		case s.written%3 == 0:
			acknowledge(w.Sync())
		default:
			failed = errors.Join(failed, w.Flush())
		}
	}
	digest, err := w.Close(checkpointOf(s.written))
	if acknowledge(err); err == nil {
		s.digest = digest
	}
	return failed
}

func check(c *Checkpoint) error {
	if !reflect.DeepEqual(c, checkpointOf(c.Tick)) {
		return fmt.Errorf("the checkpoint of tick %d is not as it was written", c.Tick)
	}
	return nil
}

func TestEveryTickIsReachedFromTheCheckpointBeforeIt(t *testing.T) {
	const ticks = 190 // so that several whole checkpoints lie among the others
	dir, s := t.TempDir(), &script{}
	w, err := Create(dir, 1, nil, smallSegment, checkpointOf(0))
	if err == nil {
		err = s.write(w, ticks)
	}
	if segments, _ := segmentsIn(dir); err != nil || len(segments) < 2*wholeEvery {
		t.Fatal(len(segments), err)
	}
	for tick := range uint64(ticks + 1) {
		r, err := Open(dir, tick)
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(check(&r.First), r.Close()); err != nil || r.First.Tick > tick || r.First.Tick+4 < tick {
			t.Errorf("tick %d is reached from tick %d: %v", tick, r.First.Tick, err)
		}
	}
}

// read checks that the journal is a whole prefix of what was written, with all that is durable.
func (s *script) read() (*Reader, error) {
	r, err := Open(s.Dir, 0)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	r.OnCheckpoint = check
	for tick := uint64(0); ; tick++ {
		step, err := r.Next()
		switch {
		case errors.Is(err, io.EOF) && (tick < s.durable || tick > s.written):
			return nil, fmt.Errorf("%d ticks are there, of %d durable and %d written", tick, s.durable, s.written)
		case errors.Is(err, io.EOF):
			if s.written = tick; s.digest != "" {
				return r, CheckWhole(s.Dir, s.digest)
			}
			return r, nil
		case err != nil:
			return nil, err
		case step.Tick != tick+1 || !bytes.Equal(step.Entries, entriesOf(tick+1)):
			return nil, fmt.Errorf("tick %d is not as it was written", tick+1)
		}
	}
}

// carryOn reads the journal, and adds ticks to it.
func (s *script) carryOn(ticks int) error {
	r, err := s.read()
	if err != nil {
		return err
	}
	s.digest = ""
	w, err := r.continueOn(s.FS, nil, smallSegment, checkpointOf(s.written))
	if err != nil {
		return err
	}
	return s.write(w, ticks)
}

func TestAJournalOutlivesAFaultInEachChange(t *testing.T) {
	for name, powerGoesFirst := range map[string]bool{"power lost at once": true, "power lost after a restart": false} {
		t.Run(name, func(t *testing.T) {
			faultfs.Each(t, func(fs *faultfs.FS, loss faultfs.Loss) error {
				s := &script{FS: fs}
				w, err := create(fs, fs.Dir, 1, nil, smallSegment, checkpointOf(0))
				if err != nil {
					return nil //nolint:nilerr // there is no journal to check
				}
				err = s.write(w, 8)
				if err == nil {
					// A tear gives the next start something to cut off, so that cutting can fail too.
					err = s.tearAndCarryOn()
				}
				if err != nil && !errors.Is(err, faultfs.ErrFault) {
					return err
				}
				if fs.Restart(); powerGoesFirst {
					if err := fs.LosePower(loss); err != nil {
						return err
					}
				}
				if _, err := s.read(); err != nil && !s.begun && powerGoesFirst && loss != faultfs.Nothing {
					return nil // not even the first checkpoint was promised
				}
				if err := errors.Join(s.carryOn(3), fs.LosePower(loss)); err != nil {
					return err
				}
				_, err = s.read()
				return err
			})
		})
	}
}

// tearAndCarryOn goes on with a closed journal, leaves half a record at its end, and goes on again.
func (s *script) tearAndCarryOn() error {
	r, err := s.read()
	if err != nil {
		return err
	}
	s.digest = ""
	w, err := r.continueOn(s.FS, nil, smallSegment, checkpointOf(s.written))
	if err != nil {
		return err
	}
	if err := errors.Join(w.segment.file.Write([]byte{1, 2, 3}), w.Abandon()); err != nil {
		return err
	}
	return s.carryOn(2)
}
