package journal

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
)

// tail is what a Reader knows of the latest segment that has a whole checkpoint.
type tail struct {
	path       string
	header     header
	start, end int64 // of its steps
	sealed     bool
}

// Continue appends to a journal that r has read to its end. The checkpoint is of
// the last tick, and the other arguments are as for [Create]. Whatever a crash left
// after the last whole tick is cut off.
func (r *Reader) Continue(names []string, segment int, latest *Checkpoint) (*Writer, error) {
	if r.records != nil {
		return nil, errors.New("the journal has not been read to its end")
	}
	t := &r.tail
	w := &Writer{dir: filepath.Dir(t.path), header: t.header, digest: newDigester(), minimum: cmp.Or(segment, segmentSize)}
	if t.sealed && t.end > t.start {
		// A segment of this name can only be one that was cut short before its checkpoint.
		if err := os.RemoveAll(filepath.Join(w.dir, segmentName(latest.Tick))); err != nil {
			return nil, err
		}
		w.Names, w.header.Names, w.header.Previous = newNames(names), names, r.previous
		return w, w.begin(latest)
	}

	file, err := os.OpenFile(t.path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	w.Names, w.file, w.room = newNames(t.header.Names), file, max(w.minimum, 4*int(t.start))-int(t.end-t.start)
	if err = file.Truncate(t.end); err == nil {
		_, err = io.Copy(w.digest.sum, file)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return w, nil
}

// Sync makes every tick written so far durable.
func (w *Writer) Sync() error {
	if err := w.Flush(); err != nil {
		return err
	}
	if !w.listed {
		if err := SyncFolder(w.dir); err != nil {
			return err
		}
		w.listed = true
	}
	return w.file.Sync()
}

// SyncFolder makes the names of a folder's files durable.
func SyncFolder(dir string) error {
	if runtime.GOOS == "windows" {
		return nil // it has no such call, and NTFS journals names
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
