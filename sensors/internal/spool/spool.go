// Package spool holds any number of events in bounded memory, and gives them
// back in order of time, with ties in the order in which they came.
//
// It is an external merge sort: a chunk that fills is sorted and written to a
// temporary file as a run, and a pass merges the runs.
package spool

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/orrery/orrery/sim/event"
)

// ChunkBytes is the usual size of a chunk: some 150,000 stimulus events.
const ChunkBytes = 4 << 20

// Spool takes events until Seal, and gives passes over them after it.
type Spool struct {
	limit    int
	chunk    []byte
	entries  []entry
	unsorted bool
	sorted   []byte // scratch for a chunk that came out of order

	file  *os.File // nil while everything fits in one chunk
	named bool     // the file is still in its folder
	store io.ReaderAt
	runs  []run
}

// entry is where a record lies in the chunk.
type entry struct {
	time       int64
	start, end int32
}

// run is a sorted stretch of the store.
type run struct{ start, end, lastTime int64 }

// New returns a spool that keeps about chunkBytes in memory.
func New(chunkBytes int) *Spool { return &Spool{limit: chunkBytes} }

// Add copies an event in.
func (s *Spool) Add(e *event.Event) error {
	start := len(s.chunk)
	s.chunk = appendRecord(s.chunk, e)
	at := recordTime(s.chunk[start:])
	s.unsorted = s.unsorted || start > 0 && at < s.entries[len(s.entries)-1].time
	s.entries = append(s.entries, entry{at, int32(start), int32(len(s.chunk))})
	if len(s.chunk) < s.limit {
		return nil
	}
	return s.spill()
}

// endRun returns the chunk's records in order, notes them as a run, and starts
// the chunk again.
func (s *Spool) endRun() []byte {
	records := s.chunk
	if len(records) == 0 {
		return nil
	}
	if s.unsorted {
		slices.SortFunc(s.entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.start, b.start)) })
		s.sorted = slices.Grow(s.sorted[:0], len(records))
		for _, e := range s.entries {
			s.sorted = append(s.sorted, records[e.start:e.end]...)
		}
		records = s.sorted
	}
	// A chunk that follows on from the last run extends it, so that a file in
	// order needs no merging.
	if n := len(s.runs); n == 0 {
		s.runs = append(s.runs, run{})
	} else if last := s.runs[n-1]; s.entries[0].time < last.lastTime {
		s.runs = append(s.runs, run{start: last.end, end: last.end})
	}
	current := &s.runs[len(s.runs)-1]
	current.end += int64(len(records))
	current.lastTime = s.entries[len(s.entries)-1].time
	s.chunk, s.entries, s.unsorted = s.chunk[:0], s.entries[:0], false
	return records
}

func (s *Spool) spill() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "orrery-trace-"); err == nil {
			// Where an open file can be removed, not even a crash leaves it behind.
			s.store, s.named = s.file, os.Remove(s.file.Name()) != nil
		}
	}
	if err == nil {
		_, err = s.file.Write(s.endRun())
	}
	if err != nil {
		return fmt.Errorf("a large trace needs a temporary file: %w; point TMPDIR at a folder with room", err)
	}
	return nil
}

// Seal ends the adding.
func (s *Spool) Seal() (err error) {
	if s.file == nil {
		s.store = bytes.NewReader(s.endRun())
	} else {
		err = s.spill()
	}
	s.chunk, s.entries, s.sorted = nil, nil, nil
	return err
}

// Close frees the temporary file, if there is one. Closing again does nothing.
func (s *Spool) Close() error {
	file := s.file
	if s.file = nil; file == nil {
		return nil
	}
	err := file.Close()
	if s.named {
		err = errors.Join(err, os.Remove(file.Name()))
	}
	return err
}
