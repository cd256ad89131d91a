package jobs

import (
	"crypto/sha256"
	"debug/elf"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"sync"
)

// Build names this very program: any change of its code gives another name.
var Build = sync.OnceValues(func() (string, error) {
	// Where there is one, this link leads to the running program even after a newer one has taken its path.
	file, err := os.Open("/proc/self/exe")
	if err != nil {
		path, _ := os.Executable() // Open says so if there is none
		if file, err = os.Open(path); err != nil {
			return "", fmt.Errorf("cannot tell which build this is: %w", err)
		}
	}
	defer file.Close()
	sum, content := sha256.New(), io.Reader(file)
	// The linker's id is a digest of the program already, and spares reading all of it.
	if program, err := elf.NewFile(file); err == nil {
		const wholeID = 80
		if note := program.Section(".note.go.buildid"); note != nil && note.Size >= wholeID {
			content = note.Open()
		}
	}
	if info, err := file.Stat(); err == nil {
		fmt.Fprintln(sum, info.Size())
	}
	_, err = io.Copy(sum, content)
	return hex.EncodeToString(sum.Sum(nil)[:6]), err
})
