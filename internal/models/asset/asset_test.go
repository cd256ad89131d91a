package asset

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/testenv"
)

var content = func() []byte {
	data := make([]byte, 100_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}()

var pin = fmt.Sprintf("%x", sha256.Sum256(content))

func thing(sources ...Source) Asset {
	return Asset{Name: "the thing", File: "thing-1/thing.bin", Setting: "ORRERY_THING", Sources: sources, HowTo: "Ask nicely."}
}

// With FETCH_FROM set, the test program is a second process that fetches the thing.
func TestMain(m *testing.M) {
	retryPause = time.Millisecond
	if address := os.Getenv("FETCH_FROM"); address != "" {
		if _, err := thing(URL(address, "", pin)).Get(context.Background(), os.Stdout); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		return
	}
	os.Exit(m.Run())
}

func fetcher(t *testing.T, address string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), "FETCH_FROM="+address)
	return cmd
}

// serve starts a server on loopback, and an empty cache. The handler is told which request this is, from 1.
func serve(t *testing.T, handler func(n int32, w http.ResponseWriter, r *http.Request)) (string, *atomic.Int32) {
	t.Setenv("ORRERY_CACHE", t.TempDir())
	requests := new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler(requests.Add(1), w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/thing.bin", requests
}

func whole(_ int32, w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}

// partly promises the whole file and sends n bytes.
func partly(w http.ResponseWriter, n int) {
	w.Header().Set("Content-Length", fmt.Sprint(len(content)))
	_, _ = w.Write(content[:n])
	w.(http.Flusher).Flush()
}

func mustGet(t *testing.T, a Asset) (Found, string) {
	t.Helper()
	var log bytes.Buffer
	found, err := a.Get(t.Context(), &log)
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(found.Path); !bytes.Equal(got, content) || found.SHA256 != pin {
		t.Fatalf("%+v is not the thing", found)
	}
	if left, _ := filepath.Glob(filepath.Join(filepath.Dir(found.Path), "*.partial")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	return found, log.String()
}

func mustFail(t *testing.T, a Asset, words ...string) {
	t.Helper()
	_, err := a.Get(t.Context(), nil)
	for _, want := range words {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
	if found, err := a.Find(); err == nil {
		t.Errorf("after a failure, found %+v", found)
	}
}

func write(t *testing.T, path string, data []byte) string {
	t.Helper()
	if err := os.WriteFile(path, data, 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSettingThenCacheThenSystemThenMakers(t *testing.T) {
	address, requests := serve(t, whole)
	a := thing(URL(address, "", pin))
	if _, err := a.Find(); !errors.Is(err, ErrMissing) {
		t.Fatalf("in an empty cache: %v", err)
	}
	own := write(t, filepath.Join(t.TempDir(), "thing.bin"), content)
	withSystem := a
	withSystem.System = func() []string { return []string{own + ".gone", own} }
	expect := func(a Asset, from string, fetched int32) {
		t.Helper()
		if found, _ := mustGet(t, a); found.From != from || requests.Load() != fetched {
			t.Errorf("from %s after %d requests, want %s after %d", found.From, requests.Load(), from, fetched)
		}
	}
	expect(withSystem, FromSystem, 0)
	expect(a, a.Sources[0].Name, 1)
	expect(withSystem, FromCache, 1)
	for _, setting := range []string{own, filepath.Dir(own)} {
		t.Setenv(a.Setting, setting)
		expect(withSystem, FromSetting, 1)
	}
}

func TestABadSettingIsNeverPassedOver(t *testing.T) {
	address, _ := serve(t, whole)
	a := thing(URL(address, "", pin))
	mustGet(t, a)
	other := write(t, filepath.Join(t.TempDir(), "other"), []byte("other"))
	for setting, want := range map[string]string{other + ".gone": "other.gone", other: "not " + pin} {
		t.Setenv(a.Setting, setting)
		mustFail(t, a, a.Setting, want)
		if _, err := a.Find(); !fault.Is(err) {
			t.Errorf("%v is not marked as bad input", err)
		}
	}
	t.Setenv(a.Setting, other)
	a.AnyCopy = true
	if found, err := a.Find(); err != nil || found.Path != other {
		t.Errorf("where any copy will do: %+v, %v", found, err)
	}
}

func TestWrongContentIsDiscarded(t *testing.T) {
	address, _ := serve(t, func(n int32, w http.ResponseWriter, r *http.Request) {
		if n == 1 {
			fmt.Fprint(w, "<html>Sign in to use this network</html>")
			return
		}
		whole(n, w, r)
	})
	a := thing(URL(address, "", pin))
	mustFail(t, a, "not the pinned "+pin, "Ask nicely.")
	mustGet(t, a)
}

func TestADamagedCacheIsFetchedAgain(t *testing.T) {
	address, _ := serve(t, whole)
	a := thing(URL(address, "", pin))
	mustGet(t, a)
	found, _ := mustGet(t, a)
	write(t, found.Path, content[:10])
	if _, log := mustGet(t, a); !strings.Contains(log, "damaged") {
		t.Errorf("log: %q", log)
	}

	// Damage that keeps the size and the time is left to Verify.
	mustGet(t, a)
	info, err := os.Stat(found.Path)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(write(t, found.Path, make([]byte, len(content))), time.Time{}, info.ModTime()); err != nil {
		t.Fatal(err)
	}
	if _, err := a.Verify(); !errors.Is(err, ErrDamaged) {
		t.Errorf("Verify: %v", err)
	}
	mustGet(t, a)
}

func TestADownloadOutlastsTrouble(t *testing.T) {
	defer func(limit time.Duration) { stallLimit = limit }(stallLimit)
	for name, first := range map[string]http.HandlerFunc{
		"cut off": func(w http.ResponseWriter, _ *http.Request) { partly(w, 40_000) },
		"stalled": func(w http.ResponseWriter, r *http.Request) { partly(w, 40_000); <-r.Context().Done() },
		"busy":    func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
	} {
		for _, ranges := range []bool{true, false} {
			t.Run(fmt.Sprint(name, "/ranges=", ranges), func(t *testing.T) {
				stallLimit = time.Second
				address, _ := serve(t, func(n int32, w http.ResponseWriter, r *http.Request) {
					switch {
					case n == 1:
						first(w, r)
					case !ranges:
						_, _ = w.Write(content)
					case name != "busy" && r.Header.Get("Range") != "bytes=40000-":
						t.Errorf("asked for %q", r.Header.Get("Range"))
					default:
						whole(n, w, r)
					}
				})
				mustGet(t, thing(URL(address, "", pin)))
			})
		}
	}
}

func TestADownloadThatNeverGainsGivesUp(t *testing.T) {
	address, requests := serve(t, func(_ int32, w http.ResponseWriter, _ *http.Request) { partly(w, 10) })
	mustFail(t, thing(URL(address, "", pin)), "broke off after 10 bytes", "Ask nicely.")
	if requests.Load() != attempts {
		t.Errorf("%d requests", requests.Load())
	}
}

func awaitPartial(t *testing.T, size int) {
	t.Helper()
	path, _ := thing().cachePath()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if info, err := os.Stat(filepath.Join(path+".partial", "0", "thing.bin")); err == nil && info.Size() >= int64(size) {
			return
		}
	}
	t.Error("the download never got that far")
}

func TestAKilledProcessLeavesADownloadToResume(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range testenv.Size(3, 50) {
		sent := 1 + random.IntN(len(content)-1)
		address, _ := serve(t, func(n int32, w http.ResponseWriter, r *http.Request) {
			if n == 1 {
				partly(w, sent)
				<-r.Context().Done()
			} else if whole(n, w, r); r.Header.Get("Range") != fmt.Sprintf("bytes=%d-", sent) {
				t.Errorf("had %d bytes and asked for %q", sent, r.Header.Get("Range"))
			}
		})
		cmd := fetcher(t, address)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		awaitPartial(t, sent)
		if err := cmd.Process.Kill(); err != nil || cmd.Wait() == nil {
			t.Fatalf("the process was not killed: %v", err)
		}
		a := thing(URL(address, "", pin))
		if _, err := a.Find(); !errors.Is(err, ErrMissing) {
			t.Errorf("half a download: %v", err)
		}
		mustGet(t, a)
	}
}

// onWrite is a log that reacts to what it is told.
type onWrite func(string)

func (f onWrite) Write(p []byte) (int, error) { f(string(p)); return len(p), nil }

func TestASecondProcessWaitsForTheFirst(t *testing.T) {
	waiting := make(chan struct{})
	address, requests := serve(t, func(_ int32, w http.ResponseWriter, r *http.Request) {
		partly(w, 10)
		select {
		case <-waiting:
			_, _ = w.Write(content[10:])
		case <-r.Context().Done():
		}
	})
	first := fetcher(t, address)
	if err := first.Start(); err != nil {
		t.Fatal(err)
	}
	awaitPartial(t, 10)
	a := thing(URL(address, "", pin))

	ctx, cancel := context.WithCancel(t.Context())
	if _, err := a.Get(ctx, onWrite(func(string) { cancel() })); !errors.Is(err, context.Canceled) {
		t.Errorf("interrupted while waiting: %v", err)
	}
	found, err := a.Get(t.Context(), onWrite(func(line string) {
		if strings.HasPrefix(line, "Waiting") {
			close(waiting)
		}
	}))
	if err := errors.Join(err, first.Wait()); err != nil || found.From != FromCache || requests.Load() != 1 {
		t.Errorf("%+v after %d requests: %v", found, requests.Load(), err)
	}
}

func TestACacheThatIsNoFolderNamesTheSetting(t *testing.T) {
	address, _ := serve(t, whole)
	t.Setenv("ORRERY_CACHE", write(t, filepath.Join(t.TempDir(), "file"), nil))
	mustFail(t, thing(URL(address, "", pin)), "ORRERY_CACHE")
}
