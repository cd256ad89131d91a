package journal

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/orrery/orrery/internal/logfile"
)

// tail is what a Reader knows of the latest segment that has a whole checkpoint.
type tail struct {
	path       string
	header     header
	start, end int64 // of its steps
	steps      int   // their size before compression
	sealEnd    int64 // zero if it has no seal
}

// Continue appends to a journal that r has read to its end. The checkpoint is of
// the last tick, and the other arguments are as for [Create]. Whatever a crash left
// after the last whole tick is cut off.
func (r *Reader) Continue(names []string, segment int, latest *Checkpoint) (*Writer, error) {
	return r.continueOn(logfile.Disk, names, segment, latest)
}

func (r *Reader) continueOn(fs logfile.FS, names []string, segment int, latest *Checkpoint) (*Writer, error) {
	if r.records != nil {
		return nil, errors.New("the journal has not been read to its end")
	}
	t := &r.tail
	w := &Writer{fs: fs, dir: filepath.Dir(t.path), header: t.header, minimum: cmp.Or(segment, segmentSize)}
	if t.sealEnd > 0 && t.end > t.start {
		// The seal may have been written and never synced, and the next segment must not outlast it.
		sealed, err := logfile.Continue(fs, t.path, t.sealEnd)
		if err != nil {
			return nil, err
		}
		// A segment of the next name can only be one that was cut short before its checkpoint.
		if err := errors.Join(sealed.Sync(), sealed.Close(), fs.Remove(filepath.Join(w.dir, segmentName(latest.Tick)))); err != nil {
			return nil, err
		}
		w.Names, w.header.Names, w.header.Previous = newNames(names), names, r.previous
		return w, w.begin(latest)
	}

	kept, err := os.Open(t.path)
	if err != nil {
		return nil, err
	}
	defer kept.Close()
	w.segment = newSegment(nil)
	if _, err := io.CopyN(w.segment.sum, kept, t.end); err != nil {
		return nil, err
	}
	w.Names, w.room = newNames(t.header.Names), max(w.minimum, 2*latest.size())-t.steps
	w.segment.file, err = logfile.Continue(fs, t.path, t.end)
	return w, err
}
