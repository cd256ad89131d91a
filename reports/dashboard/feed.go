package dashboard

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/orrery/orrery/sim/view"
)

// feed keeps browsers up to date. One goroutine asks the run for a view, however many
// are watching. Each browser then takes the latest when it can, so a slow one skips
// views and holds up nobody.
type feed struct {
	source  Source
	viewers atomic.Int64
	joined  chan struct{}

	mu     sync.Mutex
	latest *sectionedView
}

// sectionedView is a view, section by section.
type sectionedView struct {
	sections map[string][]byte
	stale    chan struct{} // closed when there is a newer one
}

const (
	// In the long run, the actor is asked for a view no more often than a screen can show one.
	// A few may follow each other at once, so that a lone event never waits behind the one before.
	viewGap     = 15 * time.Millisecond
	viewsAtOnce = 4
	sensesEvery = time.Second
	// A browser that takes nothing for this long is let go; it connects again by itself.
	patience = 30 * time.Second
)

func newFeed(source Source) *feed {
	return &feed{source: source, joined: make(chan struct{}, 1), latest: &sectionedView{stale: make(chan struct{})}}
}

func (f *feed) current() *sectionedView {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.latest
}

func (f *feed) publish(sections map[string][]byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	close(f.latest.stale)
	f.latest = &sectionedView{sections, make(chan struct{})}
}

func (f *feed) run(ctx context.Context) {
	shown, stale := encodedView{}, true
	pace := rate.NewLimiter(rate.Every(viewGap), viewsAtOnce)
	for {
		var senses <-chan time.Time
		if f.viewers.Load() > 0 && f.source.Senses != nil {
			senses = time.After(sensesEvery)
		}
		select {
		case <-ctx.Done():
			return
		case <-f.source.Changed:
			stale = true
		case <-f.joined:
		case <-senses:
		}
		if f.viewers.Load() == 0 {
			f.publish(nil)
			continue
		}
		if stale {
			if pace.Wait(ctx) != nil {
				return
			}
			shown, stale = f.look(ctx, shown), false
		}
		f.publish(f.beside(shown.sections))
	}
}

// beside returns a view's sections with those that are no part of a World.
func (f *feed) beside(shown map[string][]byte) map[string][]byte {
	rest := map[string]any{"live": f.source.Chat != nil, "folder": f.source.Dir}
	if f.source.Senses != nil {
		rest["senses"] = f.source.Senses()
	}
	sections := encode(rest)
	maps.Copy(sections, shown)
	return sections
}

// encodedView is a view with its sections encoded.
type encodedView struct {
	view     *view.View // nil if there is an error instead
	sections map[string][]byte
}

// look takes over from an earlier sight the long lists that have not changed, as most ticks change none.
func (f *feed) look(ctx context.Context, earlier encodedView) encodedView {
	v, err := f.source.Now(ctx)
	if err != nil {
		return encodedView{nil, encode(map[string]any{"error": err.Error()})}
	}
	values := map[string]any{
		"error": nil, "trouble": v.Trouble, "run": v.Run, "now": v.Now, "outline": v.Outline, "stream": v.Stream, "chat": v.Chat, "scene": v.Scene,
		"decisions": v.Decisions, "points": v.Points, "trail": v.Trail, "beliefs": v.Beliefs, "review": v.Review,
	}
	sections := map[string][]byte{}
	if was := earlier.view; was != nil {
		for name, same := range map[string]bool{
			"outline": slices.Equal(v.Outline, was.Outline), "stream": slices.Equal(v.Stream, was.Stream), "chat": slices.Equal(v.Chat, was.Chat),
			"points": slices.Equal(v.Points, was.Points), "trail": slices.Equal(v.Trail, was.Trail), "beliefs": reflect.DeepEqual(v.Beliefs, was.Beliefs),
		} {
			if section := earlier.sections[name]; same && section != nil {
				sections[name] = section
				delete(values, name)
			}
		}
	}
	maps.Copy(sections, encode(values))
	return encodedView{v, sections}
}

func encode(values map[string]any) map[string][]byte {
	sections := make(map[string][]byte, len(values))
	for name, value := range values {
		section, err := json.Marshal(value)
		if err != nil {
			return encode(map[string]any{"error": err.Error()})
		}
		sections[name] = section
	}
	return sections
}

// serve sends server-sent events, each with the sections that have changed since the one before.
func (f *feed) serve(w http.ResponseWriter, r *http.Request) {
	f.viewers.Add(1)
	defer f.viewers.Add(-1)
	select {
	case f.joined <- struct{}{}:
	default:
	}
	w.Header().Set("Content-Type", "text/event-stream")
	control, sent := http.NewResponseController(w), map[string][]byte{}
	message := []byte("retry: 1000\n\n")
	for {
		e := f.current()
		if news := changes(sent, e.sections); news != nil {
			message = append(append(append(message, "data: "...), news...), "\n\n"...)
		}
		if len(message) > 0 {
			_ = control.SetWriteDeadline(time.Now().Add(patience)) // a writer without deadlines is no network's
			if _, err := w.Write(message); err != nil || control.Flush() != nil {
				return
			}
			message = message[:0]
		}
		select {
		case <-e.stale:
		case <-r.Context().Done():
			return
		}
	}
}

// changes returns, as one JSON object, the sections that differ from those sent, or nil if none does.
func changes(sent, sections map[string][]byte) (object []byte) {
	separator := "{"
	for name, section := range sections {
		if !bytes.Equal(sent[name], section) {
			object = append(append(object, separator+`"`+name+`":`...), section...)
			sent[name], separator = section, ","
		}
	}
	if object == nil {
		return nil
	}
	return append(object, '}')
}
