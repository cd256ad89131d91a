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

// rememberedDigest is digest, skipped while the file keeps the size and time
// that it had when last read. Hashing the model takes longer than loading it.
func rememberedDigest(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	stamp := fmt.Sprintf("%d %d ", info.Size(), info.ModTime().UnixNano())
	if note, err := os.ReadFile(path + ".sha256"); err == nil {
		if sum, ok := strings.CutPrefix(string(note), stamp); ok && len(sum) == 2*sha256.Size {
			return sum, nil
		}
	}
	sum, err := digest(path)
	if err == nil {
		// A cache that cannot be written still serves, only slower.
		_ = os.WriteFile(path+".sha256", []byte(stamp+sum), 0o644)
	}
	return sum, err
}
