package channels

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/orrery/orrery/sim/event"
	"github.com/orrery/orrery/sim/mind"
)

const secret = "4242:sEcReT-tOkEn"

func contactsFile(t *testing.T, text string) string {
	t.Helper()
	t.Setenv(telegramVariable, secret)
	t.Setenv(discordVariable, secret)
	path := filepath.Join(t.TempDir(), "contacts.yaml")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// list is a slice that goroutines share.
type list struct {
	mu    sync.Mutex
	items []string
}

func (l *list) add(item string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.items = append(l.items, item)
}

func (l *list) all() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.items)
}

func (l *list) Write(p []byte) (int, error) {
	l.add(string(p))
	return len(p), nil
}

func (l *list) String() string { return strings.Join(l.all(), "") }

func (l *list) await(t *testing.T, want ...string) {
	t.Helper()
	for limit := time.Now().Add(30 * time.Second); len(l.all()) < len(want) && time.Now().Before(limit); {
		time.Sleep(5 * time.Millisecond)
	}
	if got := l.all(); !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

var errCrash = errors.New("crashed")

// echo stands for the runtime: it answers each id once, over any number of starts.
type echo struct {
	ids, log list
	// crashOn is a text after whose answer it fails, once, before the service has been told.
	crashOn string
}

// start runs a router, and returns a function that waits for Run's error.
func (e *echo) start(t *testing.T, options Options) (*Router, func() error) {
	t.Helper()
	options.Log = &e.log
	r, err := Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() {
		done <- r.Run(ctx, func(ev event.Event) error {
			if slices.Contains(e.ids.all(), ev.ID) {
				return nil
			}
			e.ids.add(ev.ID)
			if err := r.Say(t.Context(), mind.Utterance{ID: ev.ID, To: ev.From, Text: ev.From + ": " + ev.Text}); err != nil || ev.Text != e.crashOn {
				return err
			}
			return errCrash
		})
	}()
	wait := sync.OnceValue(func() error { return <-done })
	t.Cleanup(func() {
		cancel()
		if err := wait(); err != nil && !errors.Is(err, errCrash) {
			t.Error(err)
		}
		if strings.Contains(e.log.String(), secret) {
			t.Errorf("the log holds the token: %s", &e.log)
		}
	})
	return r, wait
}
