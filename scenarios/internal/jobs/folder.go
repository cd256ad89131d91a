package jobs

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
)

// DigestFolder sums the names and contents of a folder's files, for the Input of a job that reads them.
func DigestFolder(dir string) (string, error) {
	sum, files := sha256.New(), os.DirFS(dir)
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, path)
		fmt.Fprintf(sum, "%q %x\n", path, sha256.Sum256(data))
		return err
	})
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}
