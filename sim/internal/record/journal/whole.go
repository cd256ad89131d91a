package journal

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/orrery/orrery/internal/logfile"
)

// CheckWhole returns an error unless a closed journal has all of its segments, each ending in
// its seal, and the last seal is the given digest. It reads only the two ends of each segment.
func CheckWhole(dir, digest string) error {
	names, err := segmentsIn(dir)
	if err != nil {
		return err
	}
	for _, name := range slices.Backward(names) {
		path := filepath.Join(dir, name)
		if sealed, err := endsInSeal(path, digest); err != nil {
			return err
		} else if !sealed {
			return fmt.Errorf("%s is cut short, or the segment after it is missing", name)
		}
		if digest, err = previousSeal(path); err != nil {
			return err
		}
	}
	if digest != "" {
		return fmt.Errorf("the segment before %s is missing", names[0])
	}
	return nil
}

func endsInSeal(path, digest string) (bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return false, err
	}
	const longestSeal = 256
	end := make([]byte, min(info.Size(), longestSeal))
	if _, err := file.ReadAt(end, info.Size()-int64(len(end))); err != nil {
		return false, err
	}
	// A run that was stopped and taken up again has a "last" seal in its middle too.
	return slices.ContainsFunc([]bool{true, false}, func(last bool) bool {
		return bytes.HasSuffix(end, jsonRecord(sealRecord, seal{digest, last}))
	}), nil
}

func previousSeal(path string) (string, error) {
	records, err := logfile.Open(path)
	if err != nil {
		return "", err
	}
	r := Reader{records: records, sum: sha256.New()}
	h, err := r.readHeader()
	return h.Previous, errors.Join(err, r.Close())
}
