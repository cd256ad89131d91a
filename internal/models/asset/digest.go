package asset

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"strings"
)

func digest(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// noteSuffix names the file that holds a cached asset's size, time and digest.
const noteSuffix = ".sha256"

// rememberedDigest is digest, skipped while the file keeps the size and time
// that it had when last read. Hashing the model takes as long as loading it.
func rememberedDigest(path string) (string, error) {
	prefix, err := stamp(path)
	if err != nil {
		return "", err
	}
	if note, err := os.ReadFile(path + noteSuffix); err == nil {
		if sum, ok := strings.CutPrefix(string(note), prefix); ok && len(sum) == 2*sha256.Size {
			return sum, nil
		}
	}
	return digestAndNote(path)
}

func digestAndNote(path string) (string, error) {
	prefix, err := stamp(path)
	if err != nil {
		return "", err
	}
	sum, err := digest(path)
	if err == nil {
		// A cache that cannot be written still serves, only slower.
		_ = os.WriteFile(path+noteSuffix, []byte(prefix+sum), 0o644)
	}
	return sum, err
}

func stamp(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%d %d ", info.Size(), info.ModTime().UnixNano()), nil
}
