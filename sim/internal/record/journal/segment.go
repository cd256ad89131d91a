package journal

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"sync"

	"github.com/orrery/orrery/internal/compress"
	"github.com/orrery/orrery/internal/logfile"
)

// segment is the file being written. It compresses, hashes and writes steps on another
// core, while the next ticks run. An error there is returned by every later call.
type segment struct {
	file   *logfile.Writer
	sum    hash.Hash
	busy   sync.WaitGroup
	steps  []byte // that are being written
	record []byte
	err    error
}

func newSegment(file *logfile.Writer) *segment { return &segment{file: file, sum: sha256.New()} }

// wait returns once the operating system has all that was given.
func (s *segment) wait() error {
	s.busy.Wait()
	return s.err
}

// write adds whole records.
func (s *segment) write(records []byte) error {
	if s.wait() == nil {
		s.put(records)
	}
	return s.err
}

func (s *segment) put(records []byte) {
	s.sum.Write(records)
	s.err = s.file.Write(records)
}

// Much of a step that is shorter than this is its World's id. Compressing it would take longer than the tick did.
const shortStep = 192

// startSteps begins to add some steps as one record. It keeps them, and returns an empty buffer.
func (s *segment) startSteps(steps []byte, count int) ([]byte, error) {
	if err := s.wait(); err != nil || len(steps) == 0 {
		return steps[:0], err
	}
	spent := s.steps
	s.steps = steps
	s.busy.Go(func() {
		if s.record = logfile.Begin(s.record[:0]); len(steps) < count*shortStep {
			s.record = append(append(s.record, plainRecord), steps...)
		} else {
			s.record = compress.Append(append(s.record, stepsRecord), steps)
		}
		logfile.End(s.record, 0)
		s.put(s.record)
	})
	return spent[:0], nil
}

// digest is that of all that has been written.
func (s *segment) digest() string {
	s.busy.Wait()
	return hex.EncodeToString(s.sum.Sum(nil))
}

func (s *segment) close() error {
	s.busy.Wait()
	return s.file.Close()
}
