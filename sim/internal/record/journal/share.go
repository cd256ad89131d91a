package journal

import (
	"cmp"
	"errors"
	"io"
	"path/filepath"

	"github.com/orrery/orrery/internal/logfile"
)

// HasEarlier reports whether segments come before the one at which the reader was opened.
func (r *Reader) HasEarlier() bool { return len(r.earlier) > 0 }

// Branch starts a journal, in an empty folder, with a copy of the segments before the one at which r was
// opened. r must not have been read yet. The checkpoint is of its first tick, and the rest is as for [Create].
func (r *Reader) Branch(dir string, names []string, segment int, first *Checkpoint) (*Writer, error) {
	for _, path := range r.earlier {
		if err := copySegment(filepath.Join(dir, filepath.Base(path)), path); err != nil {
			return nil, err
		}
	}
	w := &Writer{Names: newNames(names), fs: logfile.Disk, dir: dir, header: r.tail.header, minimum: cmp.Or(segment, segmentSize)}
	w.header.Names = names
	return w, w.begin(first)
}

// copySegment checks each record on the way.
func copySegment(to, from string) error {
	records, err := logfile.Open(from)
	if err != nil {
		return err
	}
	defer records.Close()
	file, err := logfile.Create(logfile.Disk, to)
	if err != nil {
		return err
	}
	var held []byte
	for err == nil {
		if _, err = records.Next(); err == nil {
			held = append(held, records.Raw...)
		}
		if len(held) >= flushSize {
			err, held = file.Write(held), held[:0]
		}
	}
	if errors.Is(err, io.EOF) {
		err = cmp.Or(file.Write(held), file.Sync())
	}
	return errors.Join(err, file.Close())
}
