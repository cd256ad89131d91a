package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/testenv"
)

func TestACamerasPasswordIsInNoCommandLine(t *testing.T) {
	testenv.Program(t, "ffmpeg")
	if runtime.GOOS != "linux" {
		t.Skip("the process list is read from /proc")
	}
	for typed, variable := range map[string]string{"ila:s3'cret": "", "ila": "s3'cret", "ila:{password}": "s3'cret"} {
		started, seen := make(chan int, 1), make(chan string, 1)
		camera := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if _, password, _ := r.BasicAuth(); password != "s3'cret" {
				w.Header().Set("WWW-Authenticate", `Basic realm="camera"`)
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			seen <- commandLines(<-started)
			http.NotFound(w, r)
		}))
		cmd := exec.Command("orrery", "live", "--camera", strings.Replace(camera.URL, "//", "//"+typed+"@", 1)+"/video", "--listen", "127.0.0.1:0",
			"--set", "models.vision.provider=openai", "--set", "models.vision.name=any", "--set", "models.vision.url="+camera.URL)
		var printed strings.Builder
		cmd.Dir, cmd.Stderr, cmd.Env = t.TempDir(), &printed, append(os.Environ(), "ORRERY_CAMERA_PASSWORD="+variable)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		started <- cmd.Process.Pid
		err := cmd.Wait()
		camera.Close()
		if len(seen) == 0 || !strings.Contains(printed.String(), "has no stream at that path") {
			t.Fatalf("as %s, the camera did not get the password: %v, %s", typed, err, &printed)
		}
		if lines := <-seen; !strings.Contains(lines, "--camera") || !strings.Contains(lines, "ffmpeg") || strings.Contains(lines+printed.String(), "cret") {
			t.Errorf("as %s, the processes were %q, and the error %q", typed, lines, &printed)
		}
	}
}

// commandLines returns those of a process and of its children.
func commandLines(pid int) (lines string) {
	statuses, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, path := range statuses {
		if status, _ := os.ReadFile(path); strings.Contains(string(status), fmt.Sprintf("Pid:\t%d\n", pid)) {
			line, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline"))
			lines += string(line) + "\n"
		}
	}
	return lines
}
