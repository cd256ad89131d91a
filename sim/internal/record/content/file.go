package content

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/orrery/orrery/internal/logfile"
)

// File is the store's name within a journal's folder.
const File = "content.log"

const (
	header = "orrery content 3"
	// A file of version 2 does not pack its items. One that is carried on stays so.
	unpackedHeader = "orrery content 2"
)

var errReadOnly = errors.New("the run's content is open only for reading")

// Create starts a store in a journal's folder.
func Create(dir string) (*Store, error) { return create(logfile.Disk, filepath.Join(dir, File)) }

func create(fs logfile.FS, path string) (s *Store, err error) {
	s = InMemory()
	if s.log, err = logfile.Create(fs, path); err != nil {
		return nil, err
	}
	if err = s.log.Write(logfile.Append(nil, []byte(header))); err == nil {
		s.file, err = os.Open(path)
	}
	if err != nil {
		return nil, errors.Join(err, s.log.Close())
	}
	s.fs, s.ends[0], s.packed = fs, s.log.End(), true
	return s, nil
}

// Survey is what Open found.
type Survey struct {
	Erased int
	Torn   bool
}

// Open checks every item of a store against its digest, and opens it for reading.
func Open(dir string) (*Store, Survey, error) { return open(logfile.Disk, dir, "") }

func open(fs logfile.FS, dir, index string) (s *Store, found Survey, err error) {
	path := filepath.Join(dir, File)
	records, err := logfile.Open(path)
	if err != nil {
		return nil, found, err
	}
	defer records.Close()
	body, err := records.Next()
	if err != nil {
		return nil, found, fmt.Errorf("reading %s: %w", path, err)
	} else if string(body) != header && string(body) != unpackedHeader {
		return nil, found, fmt.Errorf("%s starts with %q, and this build reads %q; upgrade Orrery", path, body[:min(len(body), 40)], header)
	}

	s = InMemory()
	s.fs, s.ends[0], s.packed = fs, records.End, string(body) == header
	if s.file, err = os.Open(path); err != nil {
		return nil, found, err
	}
	if index != "" {
		s.readIndex(index)
		// A live run may have added to the index since the file was opened.
		if found.Torn = s.ends[s.Len()] > records.Size(); found.Torn {
			return s, found, nil
		}
		records.Skip(s.ends[s.Len()], len(s.ends))
	}
	if err := s.scan(records, &found); err != nil {
		return nil, found, errors.Join(err, s.Close())
	}
	return s, found, nil
}

func (s *Store) scan(records *logfile.Reader, found *Survey) error {
	for {
		body, err := records.Next()
		if found.Torn = errors.Is(err, logfile.ErrTorn); found.Torn || errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		item, err := s.decode(body)
		switch {
		case err != nil:
			return records.Damage("%v", err)
		case item.Erased:
			found.Erased++
		case s.digest(&item) != item.Digest:
			return records.Damage("it does not match its digest")
		}
		s.note(&item, records.End)
	}
}

// Sync makes what has been added durable.
func (s *Store) Sync() error {
	if s.log == nil {
		return nil
	}
	return s.log.Sync()
}

// Close closes the file, if there is one.
func (s *Store) Close() (err error) {
	if s.log != nil {
		err = s.log.Close()
	}
	if s.file != nil {
		err = errors.Join(err, s.file.Close())
	}
	return err
}

// Erase durably rewrites an opened store without the matter of some items. After an error,
// either all of them have been erased or none. The store is then stale, and good only for closing.
func (s *Store) Erase(gone func(handle uint64) bool) error {
	path := s.file.Name()
	draft := path + ".new"
	if err := s.fs.Remove(draft); err != nil {
		return err
	}
	next, err := create(s.fs, draft)
	if err == nil {
		// Windows renames no file that is open.
		err = errors.Join(s.copyWithout(next, gone), next.Sync(), next.Close(), s.Close())
	}
	if err == nil {
		err = s.fs.Rename(draft, path)
	}
	if err != nil {
		return errors.Join(err, s.fs.Remove(draft))
	}
	return s.fs.SyncFolder(filepath.Dir(path))
}

// Without returns a copy in memory, without the payload of the items that [Store.Doomed] gives.
func (s *Store) Without(doomed func(handle uint64, item *Item) bool) (*Store, error) {
	gone, err := s.Doomed(doomed)
	if err != nil {
		return nil, err
	}
	next := InMemory()
	return next, s.copyWithout(next, func(handle uint64) bool { return gone[handle].Kind != 0 })
}

// Doomed returns, by handle, the items that are doomed or already erased, and all
// that were made from them, words aside.
func (s *Store) Doomed(doomed func(handle uint64, item *Item) bool) (map[uint64]Item, error) {
	gone := map[uint64]Item{}
	for handle := uint64(1); handle <= s.Len(); handle++ {
		item, err := s.Get(handle)
		if err != nil {
			return nil, err
		}
		orphan := item.Kind != Word && slices.ContainsFunc(item.Sources, func(source uint64) bool { _, ok := gone[source]; return ok })
		if item.Erased || orphan || doomed(handle, &item) {
			gone[handle] = item
		}
	}
	return gone, nil
}

func (s *Store) copyWithout(next *Store, gone func(handle uint64) bool) error {
	for handle := uint64(1); handle <= s.Len(); handle++ {
		item, err := s.Get(handle)
		if err != nil {
			return err
		}
		if gone(handle) {
			item = Item{Kind: item.Kind, Sources: item.Sources, Erased: true, Digest: item.Digest}
		}
		if _, err := next.Copy(&item); err != nil {
			return err
		}
	}
	return nil
}
