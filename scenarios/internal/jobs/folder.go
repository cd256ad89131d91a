package jobs

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/orrery/orrery/internal/fault"
)

// ErrBootstrap is what a worker says if its digest is not the job's.
var ErrBootstrap = errors.New("bootstrap.from must be the same folder, under the same path, on every machine")

// DigestBootstrap sums the names and contents of the files that an actor starts from, for a job's Input. No folder has no digest.
func DigestBootstrap(dir string) (string, error) {
	if dir == "" {
		return "", nil
	}
	sum, files := sha256.New(), os.DirFS(dir)
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, path)
		fmt.Fprintf(sum, "%q %x\n", path, sha256.Sum256(data))
		return err
	})
	if err != nil {
		return "", fault.At(dir, 0, 0, "cannot read bootstrap.from: %w; give the folder of a Helix instance or of an export", err)
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}
