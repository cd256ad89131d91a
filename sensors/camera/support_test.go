package camera

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/testenv"
	"github.com/orrery/orrery/sim/event"
)

// film has ffmpeg make a file.
func film(t *testing.T, name string, args ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	args = slices.Concat([]string{"-v", "error"}, args, []string{"file:" + path})
	if out, err := exec.Command(testenv.Program(t, "ffmpeg"), args...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return path
}

func model(ask func(prompt string, jpeg []byte) (string, error)) *Vision {
	return &Vision{Name: "test", URL: "http://127.0.0.1:1", Ask: func(_ context.Context, _, prompt string, jpeg []byte) (string, error) {
		return ask(prompt, jpeg)
	}}
}

func says(text string) *Vision {
	return model(func(string, []byte) (string, error) { return text, nil })
}

type record struct {
	mu     sync.Mutex
	events []event.Event
}

func (r *record) emit(e event.Event) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.events = append(r.events, e)
	return nil
}

func (r *record) scenes() (texts []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, e := range r.events {
		if e.Kind == event.Scene {
			texts = append(texts, e.Text)
		}
	}
	return texts
}

func (r *record) readings(name string) (values []float64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, e := range r.events {
		if e.Name == name {
			values = append(values, e.Value)
		}
	}
	return values
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for limit := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatalf("never: %s", what)
		}
	}
}

// watching runs a camera until the test ends.
func watching(t *testing.T, options Options) (*Camera, *record) {
	t.Helper()
	testenv.Program(t, "ffmpeg")
	c, err := Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	r, done := &record{}, make(chan error)
	go func() { done <- c.Run(t.Context(), r.emit) }()
	t.Cleanup(func() {
		if err := <-done; err != nil {
			t.Error(err)
		}
		if err := c.Close(); err != nil {
			t.Error(err)
		}
	})
	return c, r
}
