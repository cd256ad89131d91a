package app

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/orrery/orrery/internal/fault"
)

// claimOut makes the folder for a command's results and returns its path. It
// never hands out a folder that has anything in it: without Out, it takes the
// first free one of runs/NAME-001, runs/NAME-002, …
func (o Options) claimOut(name string) (string, error) {
	if o.Out != "" {
		entries, err := os.ReadDir(o.Out)
		if len(entries) > 0 {
			return "", fault.At(o.Out, 0, 0, "the folder is not empty, and results are never overwritten; choose another --out")
		}
		if errors.Is(err, fs.ErrNotExist) {
			err = os.MkdirAll(o.Out, 0o755)
		}
		if err != nil {
			return "", fault.Errorf("cannot use --out: %w", err)
		}
		return o.Out, nil
	}
	if err := os.MkdirAll("runs", 0o755); err != nil {
		return "", fmt.Errorf("%w; choose a folder with --out", err)
	}
	for n := 1; ; n++ {
		dir := filepath.Join("runs", fmt.Sprintf("%s-%03d", name, n))
		if err := os.Mkdir(dir, 0o755); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
}

// unclaim gives back a folder from claimOut that stayed empty, unless the user made it.
func (o Options) unclaim(dir string, ours bool) {
	// Remove takes only empty folders, and one that stays does no harm.
	if ours {
		_ = os.Remove(dir)
	}
	if o.Out == "" {
		_ = os.Remove(filepath.Dir(dir))
	}
}
