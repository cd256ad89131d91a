package asset

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// fetch fills the cache from the first source that works. One process fetches
// while others wait, and the file appears under its name only once it is whole
// and checked, so that a kill at any moment leaves nothing wrong behind.
func (a Asset) fetch(ctx context.Context, log io.Writer) (Found, error) {
	if len(a.Sources) == 0 {
		return Found{}, fmt.Errorf("%s was not found, and there is no download for this platform.\n%s", a.Name, a.HowTo)
	}
	path, err := a.cachePath()
	if err != nil {
		return Found{}, err
	}
	lock, err := a.lock(ctx, path, log)
	if err != nil {
		return Found{}, err
	}
	defer lock.Close()
	if found, err := a.fromCache(); err == nil {
		return found, nil // the other process got it
	}

	work := path + ".partial"
	var failures strings.Builder
	for i, source := range a.Sources {
		progress := &Progress{log: log, title: fmt.Sprintf("Fetching %s (%s)", a.Name, source.Name)}
		err := source.install(ctx, filepath.Join(work, fmt.Sprint(i)), path, progress)
		progress.end(err)
		if ctx.Err() != nil {
			return Found{}, ctx.Err()
		}
		if err == nil {
			return Found{path, source.Name, source.SHA256}, os.RemoveAll(work)
		}
		fmt.Fprintf(&failures, "  %s: %v\n", source.Name, err)
	}
	return Found{}, fmt.Errorf("%s could not be fetched:\n%s%s", a.Name, &failures, a.HowTo)
}

// The system drops a file lock when its process dies, so none goes stale.
func (a Asset) lock(ctx context.Context, path string, log io.Writer) (*flock.Flock, error) {
	lock := flock.New(path + ".lock")
	held := false
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		held, err = lock.TryLock()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot keep %s in the cache: %w; set ORRERY_CACHE to a folder that you can write", a.Name, err)
	}
	if !held {
		fmt.Fprintf(log, "Waiting for another process that is fetching %s\n", a.Name)
		if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
			return nil, err
		}
	}
	return lock, nil
}

func (s Source) install(ctx context.Context, dir, path string, progress *Progress) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	file, err := s.Download(ctx, dir, progress)
	if err != nil {
		return err
	}
	// A whole download is either installed or wrong: there is nothing to resume.
	defer os.RemoveAll(dir)
	if s.Member != "" {
		archive := file
		file = filepath.Join(dir, "member")
		if err := extract(archive, s.Member, file); err != nil {
			return fmt.Errorf("%s: %w", filepath.Base(archive), err)
		}
	}
	sum, err := digest(file)
	if err != nil {
		return err
	}
	if sum != s.SHA256 {
		return fmt.Errorf("the download has SHA-256 %s, not the pinned %s, and was discarded", sum, s.SHA256)
	}
	if err := flush(file); err != nil {
		return err
	}
	// The note on a damaged copy could fit its successor's size and time.
	if err := os.RemoveAll(path + noteSuffix); err != nil {
		return err
	}
	return os.Rename(file, path)
}

func flush(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	return file.Sync()
}
