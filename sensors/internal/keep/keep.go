// Package keep stores frames and audio, for a user who has asked for them.
package keep

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/orrery/orrery/internal/fault"
)

// Prepare makes a folder that only this user can read. An empty name makes none.
func Prepare(dir string) error {
	if dir == "" {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fault.Errorf("nothing can be kept in %s: %w; name a folder that you can write", dir, err)
	}
	return nil
}

// File stores data under the time at which it was captured.
func File(dir string, at time.Time, extension string, data []byte) error {
	path := filepath.Join(dir, at.UTC().Format("20060102T150405.000Z")+extension)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		return fmt.Errorf("%w; make room there, or keep nothing", err)
	}
	return nil
}
