package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/models"
	"github.com/orrery/orrery/internal/models/chat"
	"github.com/orrery/orrery/nexus"
)

// MemoryAccess is what a command means to do with a store.
type MemoryAccess int

// A store is made only by MemoryWrite and MemoryServe. A run's memory can be read and erased, never added to.
const (
	MemoryRead MemoryAccess = iota
	MemoryWrite
	MemoryErase
	MemoryServe    // write, or in a run's folder read
	MemoryMaintain // write to one that exists
)

// Memory is an open store with its models.
type Memory struct {
	*nexus.Nexus
	Run      string // the run's folder, if the store is a run's
	embedder *storeEmbedder
}

// storeEmbedder is filled in once the store has said which embedder made its vectors.
type storeEmbedder struct{ *models.Embedder }

// Forget lets every purge reach the cache of vectors.
func (storeEmbedder) Forget(texts ...string) error { return models.Forget(texts...) }

// memorySettings are the parameters that the memory commands take.
type memorySettings struct {
	embedder, device string
	chat             chat.Config
}

func parseMemorySettings(assignments []string) (memorySettings, error) {
	var s memorySettings
	paths := []string{"models.embedder", "models.device", "models.main.provider", "models.main.url", "models.main.name"}
	fields := []*string{&s.embedder, &s.device, &s.chat.Provider, &s.chat.URL, &s.chat.Name}
next:
	for _, assignment := range assignments {
		path, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return s, fault.Errorf("--set %s: write it as path=value", assignment)
		}
		for i := range paths {
			if paths[i] == path {
				*fields[i] = value
				continue next
			}
		}
		return s, fault.Errorf("--set: unknown parameter %q (the memory takes %s)%s", path, strings.Join(paths, ", "), fault.Suggest(path, paths))
	}
	return s, nil
}

// OpenMemory opens the store in dir, which may also be a finished run's folder.
// A new store takes the given Schema Package files in place of Orrery's own.
func OpenMemory(ctx context.Context, dir string, access MemoryAccess, opts Options, packages ...string) (*Memory, error) {
	settings, err := parseMemorySettings(opts.Set)
	if err != nil {
		return nil, err
	}
	m := &Memory{embedder: &storeEmbedder{}}
	open := nexus.Options{Embedder: m.embedder, Threads: opts.Threads, Packages: packages}
	if open.Dir, m.Run, err = locateStore(dir, access); err != nil {
		return nil, err
	}
	open.ReadOnly = access == MemoryRead || access == MemoryServe && m.Run != ""
	if settings.chat != (chat.Config{}) {
		if open.Model, err = chat.New(settings.chat); err != nil {
			return nil, err
		}
	}
	// Made before the store, so that a bad name leaves no folder behind.
	embedding := models.Options{Threads: opts.Threads, Device: settings.device, Log: opts.Log}
	if m.embedder.Embedder, err = models.NewEmbedder(settings.embedder, embedding); err != nil {
		return nil, err
	}
	if m.Nexus, err = nexus.Open(ctx, open); err != nil {
		return nil, err
	}
	used, err := m.EmbedderName(ctx)
	if err == nil && used != "" && settings.embedder == "" {
		m.embedder.Embedder, err = models.NewEmbedder(used, embedding)
	}
	if err != nil {
		return nil, errors.Join(err, m.Nexus.Close())
	}
	return m, nil
}

// locateStore returns the store's folder and, if that lies in a run, the run's.
func locateStore(dir string, access MemoryAccess) (store, run string, err error) {
	if dir == "" {
		return "", "", fault.Errorf("--store is empty; name the memory's folder")
	}
	isRun := func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "manifest.json"))
		return err == nil
	}
	store = filepath.Clean(dir)
	if isRun(store) {
		store, run = filepath.Join(store, "memory"), store
	} else if parent := filepath.Dir(store); filepath.Base(store) == "memory" && isRun(parent) && isDir(filepath.Join(parent, "journal")) {
		run = parent
	}
	info, err := os.Stat(store)
	switch {
	case run != "" && (access == MemoryWrite || access == MemoryMaintain):
		return "", "", fault.At(dir, 0, 0, "this is a run's memory, which only the run may add to; recall from it, or choose another --store")
	case err == nil && !info.IsDir():
		return "", "", fault.At(store, 0, 0, "this is a file; --store takes a folder")
	case !errors.Is(err, fs.ErrNotExist):
		return store, run, err
	case run != "" && access == MemoryErase:
		return "", run, nil // an empty store in RAM; the run's other files may still hold text
	case run != "":
		return "", "", fault.At(dir, 0, 0, "this run has no folder named memory")
	case access == MemoryRead || access == MemoryErase || access == MemoryMaintain:
		return "", "", fault.At(dir, 0, 0, "there is no memory here; check --store, or make one with `orrery memory observe`")
	}
	return store, run, nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Close closes the store and its models.
func (m *Memory) Close() error { return errors.Join(m.Nexus.Close(), m.embedder.Close()) }
