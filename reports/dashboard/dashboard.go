// Package dashboard serves a run to a browser. It shows the views that it is given, and
// passes on what a person submits; it decides nothing. docs/reference/live.md lists the routes.
//
// [New] makes a [Server] over a [Source], [Listen] opens its port, and [Server.Serve] answers
// until its context ends.
package dashboard

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/orrery/orrery/sim/view"
)

// Source is a run as the dashboard needs it. Errors for which fault.Is holds are the browser's.
type Source struct {
	// Dir is the run's folder.
	Dir string
	// Now gives the latest tick.
	Now func(context.Context) (*view.View, error)
	// At gives a tick of the run in a folder, or its last for nil.
	At func(ctx context.Context, dir string, tick *uint64) (*view.View, error)
	// Review decides a proposal, and returns once that is durable.
	Review func(context.Context, Verdict) error
	// Fork records a fork of the run in a folder, and describes it.
	Fork func(ctx context.Context, dir string, tick uint64, set []string) (Fork, error)
	// Forks lists the forks that have been recorded so far, by number.
	Forks func(context.Context) ([]Fork, error)
	// Changed receives when Now has something new.
	Changed <-chan struct{}

	// The rest are nil unless the run is live.

	// Chat gives the actor a message, and returns its receipt once that is durable.
	Chat func(context.Context, Message) (any, error)
	// Frame gives the camera's latest picture as a JPEG, or nil.
	Frame func() []byte
	// Senses says how the camera and the other sources are doing.
	Senses func() any
}

// Message is a line of chat.
type Message struct {
	ID   string `json:"id"` // optional; a message sent again under it is dropped
	From string `json:"from"`
	Text string `json:"text"`
}

// Verdict is a person's decision on a proposal.
type Verdict struct {
	ID       uint64 `json:"id"`
	Decision string `json:"decision"` // "approve", "reject" or "modify"
	Meaning  string `json:"meaning"`  // for "modify"
}

// Server is the dashboard of one run.
type Server struct {
	source Source
	guard  guard
	routes *http.ServeMux
	feed   *feed

	// Going back in time and forking cost the processor much, so each is done one at a time.
	travelling, forking chan struct{}

	forks atomic.Pointer[[]Fork] // as last listed
}

// New returns a dashboard that is reached at an address, as given to [Listen].
func New(source Source, address, token string) *Server {
	s := &Server{
		source: source, guard: newGuard(address, token), routes: http.NewServeMux(), feed: newFeed(source),
		travelling: make(chan struct{}, 1), forking: make(chan struct{}, 1),
	}
	s.forks.Store(new([]Fork))
	s.routes.HandleFunc("GET /{$}", s.servePage)
	s.routes.HandleFunc("GET /api/view", answer(s.view))
	s.routes.HandleFunc("GET /api/compare", answer(s.compare))
	s.routes.HandleFunc("GET /api/stream", s.feed.serve)
	s.routes.HandleFunc("GET /api/camera.jpg", s.camera)
	s.routes.HandleFunc("GET /api/forks", answer(func(r *http.Request) (any, error) { return s.listForks(r.Context()) }))
	s.routes.HandleFunc("POST /api/chat", answer(s.chat))
	s.routes.HandleFunc("POST /api/review", answer(s.review))
	s.routes.HandleFunc("POST /api/fork", answer(s.fork))
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	switch err := s.guard.admit(r); {
	case err == nil:
		s.routes.ServeHTTP(w, r)
	case errors.Is(err, errNoToken) && r.URL.Path == "/":
		writePage(w, http.StatusUnauthorized, []byte(`{"locked":true}`)) // it asks for the token, and holds nothing of the run
	default:
		refuse(w, err)
	}
}

// Serve answers browsers until ctx ends, and then waits a moment for the requests under way.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	ctx, cancel := context.WithCancel(ctx)
	var work sync.WaitGroup
	defer work.Wait()
	defer cancel()
	server := &http.Server{
		Handler: s, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute,
		BaseContext: func(net.Listener) context.Context { return ctx }, ErrorLog: log.New(io.Discard, "", 0),
	}
	work.Go(func() { s.feed.run(ctx) })
	work.Go(func() {
		<-ctx.Done()
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		if server.Shutdown(grace) != nil {
			_ = server.Close() // it fails only for the listener, which is closed already
		}
	})
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
