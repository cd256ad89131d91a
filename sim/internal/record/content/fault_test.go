package content

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/logfile"
	"github.com/orrery/orrery/internal/logfile/faultfs"
)

const secret = "4-8-1-5"

// textOf gives every third item the secret.
func textOf(handle uint64) string {
	if handle%3 == 0 {
		return fmt.Sprint(handle, " has ", secret)
	}
	return fmt.Sprint(handle, strings.Repeat(" is plain", 70))
}

func isSecret(handle uint64) bool { return handle%3 == 0 }

func indexIn(dir string) string { return filepath.Join(dir, "index") }

// fill adds items, syncing and indexing after every other one. It takes no notice of
// an error, and returns the number of items of which a sync said that they are durable.
func fill(s *Store, dir string, items int) (durable uint64, failed error) {
	for i := range items {
		_, err := s.add(Word, Payload{Text: textOf(s.Len() + 1)})
		if failed = errors.Join(failed, err); i%2 == 1 {
			if err = s.Sync(); err == nil {
				durable, err = s.Len(), s.WriteIndex(indexIn(dir))
			}
			failed = errors.Join(failed, err)
		}
	}
	return durable, failed
}

// check opens a store with and without its index, and returns how many items are erased.
func check(dir string, least uint64) (erased int, err error) {
	plain, found, err := Open(dir)
	if err != nil {
		return 0, err
	}
	defer plain.Close()
	indexed, err := OpenIndexed(dir, indexIn(dir), false)
	if err != nil {
		return 0, err
	}
	defer indexed.Close()
	if plain.Len() < least || indexed.Len() != plain.Len() {
		return 0, fmt.Errorf("%d items, and %d by the index, of %d durable", plain.Len(), indexed.Len(), least)
	}
	for _, s := range []*Store{plain, indexed} {
		for handle := uint64(1); handle <= s.Len(); handle++ {
			item, err := s.Get(handle)
			want, known := textOf(handle), handle
			if item.Erased && isSecret(handle) {
				want, known = "", 0
			}
			if err != nil || item.Text != want || s.Known(textOf(handle)) != known {
				return 0, errors.Join(err, fmt.Errorf("item %d is %q, and is known as %d", handle, item.Text, s.Known(textOf(handle))))
			}
		}
	}
	return found.Erased, nil
}

// carryOn cuts a store back as a restart does, and adds four items.
func carryOn(fs logfile.FS, dir string, keep uint64) (durable uint64, err error) {
	s, err := openIndexed(fs, dir, indexIn(dir), true)
	if err != nil {
		return keep, err
	}
	defer s.Close()
	if err := s.Cut(keep); err != nil {
		return keep, err
	}
	durable, err = fill(s, dir, 4)
	return max(keep, durable), err
}

func TestContentOutlivesAFaultInEachChange(t *testing.T) {
	faultfs.Each(t, func(fs *faultfs.FS, loss faultfs.Loss) error {
		s, err := create(fs, filepath.Join(fs.Dir, File))
		if err != nil {
			return nil //nolint:nilerr // there is no store to check
		}
		durable, err := fill(s, fs.Dir, 5)
		if s.Close(); err == nil {
			durable, err = carryOn(fs, fs.Dir, 3)
		}
		if err != nil && !errors.Is(err, faultfs.ErrFault) {
			return err
		}
		if err := fs.LosePower(loss); err != nil {
			return err
		}
		if _, err := check(fs.Dir, durable); err != nil && durable == 0 && loss != faultfs.Nothing && !errors.Is(err, logfile.ErrDamaged) {
			return nil // not even the file was promised
		} else if err != nil {
			return err
		}
		more, err := carryOn(fs, fs.Dir, durable)
		if err := errors.Join(err, fs.LosePower(loss)); err != nil {
			return err
		}
		_, err = check(fs.Dir, max(more, durable+4))
		return err
	})
}

func erase(fs *faultfs.FS) error {
	s, _, err := open(fs, fs.Dir, "")
	if err != nil {
		return err
	}
	defer s.Close()
	return s.Erase(isSecret)
}

func TestAnErasureIsWholeOrNotAtAllAndCanBeRepeated(t *testing.T) {
	faultfs.Each(t, func(fs *faultfs.FS, loss faultfs.Loss) error {
		s, err := create(fs, filepath.Join(fs.Dir, File))
		if err == nil {
			_, err = fill(s, fs.Dir, 6)
			s.Close()
		}
		if err != nil {
			return nil //nolint:nilerr // the fault came before the erasure
		}
		failed := erase(fs)
		if err := fs.LosePower(loss); err != nil {
			return err
		}
		if erased, err := check(fs.Dir, 6); err != nil || erased != 2 && (erased != 0 || failed == nil) {
			return errors.Join(err, fmt.Errorf("%d of 2 items are erased after %w", erased, failed))
		}
		if failed != nil {
			if err := errors.Join(erase(fs), fs.LosePower(loss)); err != nil {
				return err
			}
		}
		files, _ := os.ReadDir(fs.Dir)
		for _, file := range files {
			if data, _ := os.ReadFile(filepath.Join(fs.Dir, file.Name())); bytes.Contains(data, []byte(secret)) || strings.HasSuffix(file.Name(), ".new") {
				return fmt.Errorf("%s is left, or still has the secret", file.Name())
			}
		}
		if _, err := carryOn(fs, fs.Dir, 6); err != nil {
			return err
		}
		_, err = check(fs.Dir, 10)
		return err
	})
}

func TestAnItemThatTheIndexListsIsStillCheckedWhenRead(t *testing.T) {
	dir := t.TempDir()
	s, err := Create(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if _, err := fill(s, dir, 4); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, File)
	data, _ := os.ReadFile(path)
	if err := os.WriteFile(path, bytes.Replace(data, []byte(secret), []byte("4-8-1-6"), 1), 0o600); err != nil {
		t.Fatal(err)
	}
	again, err := OpenIndexed(dir, indexIn(dir), false)
	if err != nil {
		t.Fatal(err)
	}
	defer again.Close()
	if item, err := again.Get(3); !errors.Is(err, logfile.ErrDamaged) {
		t.Errorf("%q, %v", item.Text, err)
	}
}
