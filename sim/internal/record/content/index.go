package content

import (
	"crypto/sha256"
	"errors"

	"github.com/orrery/orrery/internal/logfile"
	"github.com/orrery/orrery/sim/world"
)

// An index spares a long run the reading of its whole store when it is opened. It
// holds no payload, and can be deleted. One that does not fit the store, as after
// an erasure, is ignored and written again.

const indexVersion = 1

// chunk is one record of an index: the items that follow those of the record before.
type chunk struct {
	Version uint8
	Items   []listed
	Last    [sha256.Size]byte // the digest of the last of them
}

type listed struct {
	End    int64
	Kind   Kind // zero once erased
	Source uint64
}

func listing(item *Item, end int64) listed {
	entry := listed{End: end}
	if !item.Erased {
		entry.Kind = item.Kind
	}
	if len(item.Sources) > 0 {
		entry.Source = item.Sources[0]
	}
	return entry
}

var chunkCodec = world.NewCodec[chunk]()

// OpenIndexed is [Open], but takes the items that an index lists on trust. With
// write, a torn last item is cut off and more can be added.
func OpenIndexed(dir, index string, write bool) (*Store, error) {
	return openIndexed(logfile.Disk, dir, index, write)
}

func openIndexed(fs logfile.FS, dir, index string, write bool) (*Store, error) {
	s, _, err := open(fs, dir, index)
	if err != nil || !write {
		return s, err
	}
	if err = s.readWords(); err == nil {
		s.log, err = logfile.Continue(fs, s.file.Name(), s.ends[s.Len()])
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// readIndex fills an empty store from its index, or leaves it empty.
func (s *Store) readIndex(path string) {
	records, err := logfile.Open(path)
	if err != nil {
		return
	}
	defer records.Close()
	loaded := InMemory()
	loaded.fs, loaded.file, loaded.ends[0], loaded.packed = s.fs, s.file, s.ends[0], s.packed
	var last [sha256.Size]byte
	for {
		body, err := records.Next()
		if err != nil {
			break
		}
		c, err := chunkCodec.Decode(body)
		if err != nil || c.Version != indexVersion {
			return
		}
		for _, item := range c.Items {
			loaded.ends = append(loaded.ends, item.End)
			switch item.Kind {
			case Read:
				loaded.readings[item.Source] = loaded.Len()
			case Word:
				loaded.unread = append(loaded.unread, loaded.Len())
			}
		}
		last, loaded.indexEnd = c.Last, records.End
	}
	if item, err := loaded.Get(loaded.Len()); err == nil && item.Digest == last {
		*s = *loaded
	}
}

// WriteIndex brings an index up to date. Every item must be durable, and in the journal.
func (s *Store) WriteIndex(path string) error {
	if len(s.unindexed) == 0 {
		return nil
	}
	last, err := s.Get(s.Len())
	if err != nil {
		return err
	}
	c := chunk{indexVersion, s.unindexed, last.Digest}
	file, err := logfile.Continue(s.fs, path, s.indexEnd)
	if err != nil {
		return err
	}
	if err = errors.Join(file.Write(logfile.Append(nil, chunkCodec.Append(nil, &c))), file.Close()); err == nil {
		s.unindexed, s.indexEnd = s.unindexed[:0], file.End()
	}
	return err
}

// Cut removes what follows an item: those that a crash kept out of the journal, and any part of one.
func (s *Store) Cut(last uint64) error {
	if s.log == nil {
		return errReadOnly
	}
	if last < s.Len() {
		if err := s.unlist(last); err != nil {
			return err
		}
		s.ends, s.recent = s.ends[:last+1], nil
		for word, handle := range s.words {
			if handle > last {
				delete(s.words, word)
			}
		}
		for source, handle := range s.readings {
			if handle > last {
				delete(s.readings, source)
			}
		}
	}
	return s.log.Cut(s.ends[last])
}

// unlist takes what follows an item out of the index. If that has some of it already, it is written afresh.
func (s *Store) unlist(last uint64) error {
	if cut := s.Len() - last; cut <= uint64(len(s.unindexed)) {
		s.unindexed = s.unindexed[:uint64(len(s.unindexed))-cut]
		return nil
	}
	s.unindexed, s.indexEnd = nil, 0
	for handle := uint64(1); handle <= last; handle++ {
		item, err := s.Get(handle)
		if err != nil {
			return err
		}
		s.unindexed = append(s.unindexed, listing(&item, s.ends[handle]))
	}
	return nil
}
