// Package asset finds the large files that Orrery needs and does not ship. It
// looks in a setting, the user's cache and the system, and then gets the file
// from its makers, checked against a pinned SHA-256.
package asset

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// An Asset is one file, and every way to come by it.
type Asset struct {
	Name    string          // for people
	File    string          // its place under the cache, with slashes
	Setting string          // environment variable that names the user's own copy, or its folder
	AnyCopy bool            // the user's own copy need not match a pinned checksum
	System  func() []string // copies installed on this machine, best first; may be nil
	Sources []Source        // tried in order
	HowTo   string          // how to get it by hand
}

// A Source is one way to get an asset from its makers.
type Source struct {
	Name   string // "pip", "npm", or a host
	SHA256 string // of the asset, once out of its archive
	Member string // the asset's path in the archive; empty where the download is the asset
	// Download leaves a file in dir and returns its path. What an interrupted
	// call left in dir is still there.
	Download func(ctx context.Context, dir string, progress *Progress) (string, error)
}

// Where a copy was found.
const (
	FromSetting = "setting"
	FromCache   = "cache"
	FromSystem  = "system"
)

// Found is a usable copy of an asset.
type Found struct {
	Path   string
	From   string // FromSetting, FromCache, FromSystem, or the Name of the Source just used
	SHA256 string
}

var (
	// ErrMissing is returned by Find when there is no usable copy on this machine.
	ErrMissing = errors.New("not on this machine")
	// ErrDamaged comes with ErrMissing when the cache's copy fails its checksum.
	ErrDamaged = errors.New("the copy in the cache is damaged")
)

// CacheDir returns the user's cache: $ORRERY_CACHE, or orrery in the system's
// place for caches. It need not exist.
func CacheDir() (string, error) {
	if dir := os.Getenv("ORRERY_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no folder for the cache (%w); set ORRERY_CACHE to one", err)
	}
	return filepath.Join(dir, "orrery"), nil
}

// Find returns a copy that is already on this machine. It fetches nothing.
func (a Asset) Find() (Found, error) {
	if path := os.Getenv(a.Setting); path != "" {
		return a.fromSetting(path)
	}
	found, err := a.fromCache()
	if err == nil || a.System == nil {
		return found, err
	}
	for _, path := range a.System() {
		if sum, err := digest(path); err == nil {
			return Found{path, FromSystem, sum}, nil
		}
	}
	return Found{}, err
}

// Verify is Find, but reads the cache's copy through even if it seems unchanged.
func (a Asset) Verify() (Found, error) {
	if path, err := a.cachePath(); err == nil {
		_, _ = digestAndNote(path) // Find meets the same error, and explains it
	}
	return a.Find()
}

// Get returns a copy, fetching it into the cache if Find finds none. Progress
// goes to log, which may be nil.
func (a Asset) Get(ctx context.Context, log io.Writer) (Found, error) {
	found, err := a.Find()
	if !errors.Is(err, ErrMissing) {
		return found, err
	}
	if log == nil {
		log = io.Discard
	}
	if errors.Is(err, ErrDamaged) {
		fmt.Fprintf(log, "%s: %v\n", a.Name, err)
	}
	return a.fetch(ctx, log)
}

// A setting that does not work is an error: whoever made it does not want another copy.
func (a Asset) fromSetting(path string) (Found, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, filepath.Base(a.File))
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return Found{}, err
	}
	sum, err := digest(path)
	if err == nil && !a.AnyCopy && !a.pinned(sum) {
		err = fmt.Errorf("%s has SHA-256 %s, not %s", path, sum, a.Sources[0].SHA256)
	}
	if err != nil {
		return Found{}, &SettingError{a.Setting, fmt.Errorf("%w; point it at %s, or unset it", err, a.Name)}
	}
	return Found{path, FromSetting, sum}, nil
}

func (a Asset) fromCache() (Found, error) {
	path, err := a.cachePath()
	if err != nil {
		return Found{}, err
	}
	sum, err := rememberedDigest(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return Found{}, ErrMissing
	case err != nil:
		return Found{}, fmt.Errorf("%w; set ORRERY_CACHE to a folder that you can read and write", err)
	case !a.pinned(sum):
		return Found{}, damagedError(path)
	}
	return Found{path, FromCache, sum}, nil
}

func (a Asset) cachePath() (string, error) {
	dir, err := CacheDir()
	return filepath.Join(dir, "assets", filepath.FromSlash(a.File)), err
}

func (a Asset) pinned(sum string) bool {
	return slices.ContainsFunc(a.Sources, func(s Source) bool { return s.SHA256 == sum })
}

// A damaged copy is as good as none.
type damagedError string

func (path damagedError) Error() string { return fmt.Sprintf("%v (%s)", ErrDamaged, string(path)) }
func (damagedError) Is(err error) bool  { return err == ErrMissing || err == ErrDamaged }

// SettingError reports an environment variable that does not name a usable file.
type SettingError struct {
	Setting string
	Err     error
}

func (e *SettingError) Error() string { return e.Setting + ": " + e.Err.Error() }
func (e *SettingError) Unwrap() error { return e.Err }

// BadInput marks the error as the user's to mend.
func (e *SettingError) BadInput() bool { return true }
