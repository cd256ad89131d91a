package dashboard

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/sim/view"
)

const token = "open-sesame-0123456789"

// stage is a run that counts what is done to it.
type stage struct {
	tick, acts atomic.Uint64
	text       string
	changed    chan struct{}
}

func (s *stage) source() Source {
	now := func(context.Context) (*view.View, error) {
		tick := s.tick.Load()
		return &view.View{Now: view.Now{Tick: tick}, Chat: []view.Line{{Tick: tick, Text: s.text}}}, nil
	}
	return Source{
		Dir: "run", Now: now, Changed: s.changed, Frame: func() []byte { return []byte("picture") },
		At:     func(ctx context.Context, _ string, _ *uint64) (*view.View, error) { return now(ctx) },
		Chat:   func(_ context.Context, m Message) (any, error) { s.acts.Add(1); return m, nil },
		Review: func(context.Context, Verdict) error { s.acts.Add(1); return nil },
		Fork: func(context.Context, string, uint64, []string) (Fork, error) {
			s.acts.Add(1)
			return Fork{Number: 1}, nil
		},
		Forks: func(context.Context) ([]Fork, error) { return nil, nil },
	}
}

// ask calls the handler itself, so no address but loopback is ever listened on.
func ask(s *Server, route, body string, change func(*http.Request)) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(route, " ")
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	if path == "/api/stream" {
		cancel() // or it would never end
	}
	r := httptest.NewRequestWithContext(ctx, method, "http://127.0.0.1:5050"+path, strings.NewReader(body))
	r.RemoteAddr = "127.0.0.1:40000"
	change(r)
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w
}

func with(pairs ...string) func(*http.Request) {
	return func(r *http.Request) {
		for i := 0; i < len(pairs); i += 2 {
			switch name, value := pairs[i], pairs[i+1]; name {
			case "Host":
				r.Host = value
			case "From":
				r.RemoteAddr = value
			default:
				r.Header.Set(name, value)
			}
		}
	}
}

func TestEveryRouteNeedsTheToken(t *testing.T) {
	routes := map[string]string{
		"GET /": "", "GET /api/view": "", "GET /api/view?tick=1": "", "GET /api/compare?tick=1&fork=0": "", "GET /api/stream": "", "GET /api/camera.jpg": "",
		"POST /api/chat": `{"text":"hi"}`, "POST /api/review": `{"id":1,"decision":"approve"}`, "POST /api/fork": `{"tick":0}`,
	}
	const auth, bearer, local, open = "Authorization", "Bearer " + token, DefaultAddress, "0.0.0.0:5050"
	for _, c := range []struct {
		address string
		request []string
		want    int
	}{
		{local, nil, 401},
		{local, []string{auth, bearer}, 200},
		{local, []string{auth, bearer + "x"}, 401},
		{":5050", []string{"Host", "localhost:9000"}, 401},
		{"[::1]:5050", []string{"Host", "[::1]:5050", "From", "[::1]:40000", auth, bearer, "Origin", "http://[::1]:5050"}, 200},
		{local, []string{auth, bearer, "Host", "rebound.example:5050"}, 403},
		{local, []string{auth, bearer, "Host", "127.0.0.1.example"}, 403},
		{local, []string{auth, bearer, "Host", ""}, 403},
		{local, []string{auth, bearer, "Origin", "http://other.example"}, 403},
		{local, []string{auth, bearer, "Origin", "http://127.0.0.1:8000"}, 403},
		{local, []string{auth, bearer, "Origin", "null"}, 403},
		{local, []string{"From", "192.0.2.9:40000"}, 401},
		{open, nil, 401},
		{"192.0.2.1:5050", []string{"Host", "192.0.2.1:5050", "From", "192.0.2.9:40000"}, 401},
		{open, []string{auth, bearer, "Host", "192.0.2.1:5050", "From", "192.0.2.9:40000"}, 200},
		{open, []string{auth, bearer, "Host", "rebound.example"}, 403},
		{"lab.example:5050", []string{auth, bearer, "Host", "lab.example:5050"}, 200},
	} {
		run := &stage{}
		server := New(run.source(), c.address, token)
		for route, body := range routes {
			if got := ask(server, route, body, with(c.request...)).Code; got != c.want {
				t.Errorf("on %s, %s with %q got %d, want %d", c.address, route, c.request, got, c.want)
			}
		}
		if acted := run.acts.Load() > 0; acted != (c.want == 200) {
			t.Errorf("on %s with %q, %d actions reached the run", c.address, c.request, run.acts.Load())
		}
	}
	if w := ask(New(new(stage).source(), open, token), "GET /?token="+token, "", with()); w.Code != 200 {
		t.Errorf("the printed address got %d", w.Code)
	}
	if w := ask(New(new(stage).source(), local, ""), "POST /api/chat", `{"text":"hi"}`, with()); w.Code != 401 {
		t.Errorf("with no token set, chat got %d", w.Code)
	}
}

func TestThePageShowsNothingOfTheRunWithoutTheToken(t *testing.T) {
	server := New((&stage{text: "zanzibar"}).source(), DefaultAddress, token)
	for _, route := range []string{"GET /", "GET /?token=wrong", "HEAD /api/view", "GET /api/unknown"} {
		if w := ask(server, route, "", with()); w.Code != http.StatusUnauthorized || strings.Contains(w.Body.String(), "zanzibar") {
			t.Errorf("%s got %d, or the run's text", route, w.Code)
		}
	}
	if w := ask(server, "GET /?token="+token, "", with()); !strings.Contains(w.Body.String(), "zanzibar") || w.Header().Get("Set-Cookie") != "" {
		t.Errorf("the printed address lacks the run's text, or sets a cookie: %v", w.Header())
	}
}

func TestBadRequestsSayWhatIsWrong(t *testing.T) {
	run := &stage{}
	server := New(run.source(), DefaultAddress, token)
	for _, c := range [][3]string{
		{"POST /api/chat", `{"text":"  "}`, "400: no text"},
		{"POST /api/chat", `{"txet":"hi"}`, "400: txet"},
		{"POST /api/chat", `hello`, "400: one JSON object"},
		{"POST /api/chat", `{"text":"a"}{"text":"b"}`, "400: more follows"},
		{"POST /api/chat", "{\"text\":\"caf\xe9\"}", "400: UTF-8"},
		{"POST /api/chat", `{"text":"` + strings.Repeat("x", largestBody) + `"}`, "413: 65536 bytes"},
		{"POST /api/fork", `{}`, "400: give the tick"},
		{"GET /api/view?tick=-1", "", "400: whole number"},
		{"GET /api/view?fork=1", "", "404: no such fork"},
	} {
		w := ask(server, c[0], c[1], with("Authorization", "Bearer "+token))
		if status, words, _ := strings.Cut(c[2], ": "); fmt.Sprint(w.Code) != status || !strings.Contains(w.Body.String(), words) {
			t.Errorf("%s %.30q got %d %s", c[0], c[1], w.Code, w.Body)
		}
	}
	if run.acts.Load() > 0 {
		t.Error("a bad request reached the run")
	}
}

func TestNoTextCanLeaveThePagesData(t *testing.T) {
	page := ask(New((&stage{text: "</script><!--<script>"}).source(), DefaultAddress, token), "GET /?token="+token, "", with()).Body.String()
	if strings.Count(page, "</script>") != 2 || !strings.Contains(page, `\u003c/script\u003e`) {
		t.Error("the text is missing, or has ended its element")
	}
}

func TestABrowserThatReadsNothingHoldsUpNobody(t *testing.T) {
	run := &stage{text: strings.Repeat("x", 1<<20), changed: make(chan struct{}, 1)}
	listener, err := Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	served := make(chan error)
	go func() { served <- New(run.source(), DefaultAddress, token).Serve(ctx, listener) }()

	stalled, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer stalled.Close()
	fmt.Fprint(stalled, "GET /api/stream?token="+token+" HTTP/1.1\r\nHost: localhost\r\n\r\n")
	response, err := http.Get(URL(listener) + "api/stream?token=" + token)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	// Forty views of a megabyte are more than the stalled socket's buffers hold.
	lines := bufio.NewReader(response.Body)
	for run.tick.Load() < 40 {
		line, err := lines.ReadString('\n')
		if err != nil {
			t.Fatalf("the feed stopped at tick %d: %v", run.tick.Load(), err)
		}
		var news struct{ Now, Run *view.Now }
		if data, ok := strings.CutPrefix(line, "data: "); ok && json.Unmarshal([]byte(data), &news) == nil && news.Now.Tick == run.tick.Load() {
			if news.Now.Tick > 0 && news.Run != nil {
				t.Fatal("a section that has not changed was sent again")
			}
			run.tick.Add(1)
			run.changed <- struct{}{}
		}
	}
	if stop(); <-served != nil {
		t.Error("the server did not stop cleanly")
	}
}

func TestAPortInUseGetsACauseAndARemedy(t *testing.T) {
	first, err := Listen(":0")
	if err != nil || !strings.HasPrefix(URL(first), "http://127.0.0.1:") {
		t.Fatal(first, err)
	}
	defer first.Close()
	for address, want := range map[string]string{first.Addr().String(): "already in use", "localhost": "HOST:PORT", "127.0.0.1:70000": "HOST:PORT"} {
		if _, err := Listen(address); !fault.Is(err) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "--listen") {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestChatWithAnActorThatHasJustStoppedIsAConflict(t *testing.T) {
	source := new(stage).source()
	source.Chat = func(context.Context, Message) (any, error) { return nil, ErrStopped }
	if got := ask(New(source, DefaultAddress, token), "POST /api/chat?token="+token, `{"text":"hi"}`, with()); got.Code != http.StatusConflict {
		t.Errorf("%d %s", got.Code, got.Body)
	}
}
