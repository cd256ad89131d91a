// Package simtest has what the tests of sim and its mechanisms share: a short story, a diary of
// several days, a scripted conversation, and a live actor on a clock that is moved by hand.
package simtest

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/compress"
	"github.com/orrery/orrery/internal/logfile"
	"github.com/orrery/orrery/internal/testenv"
	"github.com/orrery/orrery/internal/trace"
	"github.com/orrery/orrery/nexus"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/event"
	"github.com/orrery/orrery/sim/internal/engine"
	"github.com/orrery/orrery/sim/internal/record"
	"github.com/orrery/orrery/sim/internal/record/content"
)

func Forgetting(handles ...int64) nexus.Forgetting {
	f := nexus.Forgetting{Time: Start.AddDate(1, 0, 0)}
	for _, handle := range handles {
		f.Keys = append(f.Keys, content.Key(uint64(handle)))
	}
	return f
}

func Forget(t *testing.T, dir string, handles ...int64) nexus.Erasure {
	t.Setenv("ORRERY_CACHE", t.TempDir())
	return Must(sim.Erase(t.Context(), dir, Forgetting(handles...)))
}

// FilesOf gives a digest of each file under a folder.
func FilesOf(dir string) map[string]string {
	files := map[string]string{}
	Must(0, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		// SQLite leaves an empty log and its index behind a reader.
		if err == nil && !entry.IsDir() && Must(entry.Info()).Size() > 0 && !strings.HasSuffix(path, "-shm") {
			files[filepath.ToSlash(path[len(dir)+1:])] = fmt.Sprintf("%x", sha256.Sum256(Must(os.ReadFile(path))))
		}
		return err
	}))
	return files
}

// Traces lists the files that hold the confidence, or its bare SHA-256.
func Traces(dir string) []string {
	sum := sha256.Sum256([]byte(Confidence))
	return slices.Concat(Holders(dir, "zanzibar"), Holders(dir, string(sum[:8])), Holders(dir, fmt.Sprintf("%x", sum[:8])))
}

func Forked(t *testing.T, parent string, at uint64, set ...string) (string, *sim.Summary) {
	t.Helper()
	dir := t.TempDir()
	summary := Must(sim.Fork(t.Context(), parent, dir, sim.Branch{At: at, Set: set}, With(sim.Options{}, engine.Internals{Audit: true})))
	Verify(t, dir, summary)
	return dir, summary
}

func Holders(dir, text string) (files []string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && bytes.Contains(plainly(path), []byte(text)) {
			files = append(files, path)
		}
		return nil
	})
	return files
}

// plainly returns a file's bytes, followed by what is compressed in it if it is a segment of a journal.
func plainly(path string) []byte {
	data := Must(os.ReadFile(path))
	if !strings.HasPrefix(filepath.Base(path), "ticks-") {
		return data
	}
	records := logfile.NewReader(path, bytes.NewReader(data), int64(len(data)))
	for body, err := records.Next(); err == nil; body, err = records.Next() {
		if at := bytes.Index(body, []byte("\x28\xb5\x2f\xfd")); at >= 0 {
			data = Must(compress.AppendPlain(data, body[at:]))
		}
	}
	return data
}

var NewSample = flag.Bool("new-sample", false, "record the sample of this build's equations, which must not exist")

// Sample copies the committed run of a version of the equations, which every later build must open.
func Sample(t *testing.T, equations int) (string, *sim.Manifest) {
	source := filepath.Join(testenv.Root(t), "sim", "testdata", fmt.Sprint("run-", equations))
	if _, err := os.Stat(source); err != nil && *NewSample {
		Must(sim.Run(t.Context(), source, SetupWith(t, "run.tail=24h", "pulse.timeout=60", "schedule.shortest_rest=1800"), Story(), sim.Options{}))
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(source)); err != nil {
		t.Fatal(err)
	}
	return dir, Must(sim.ReadManifest(dir))
}

func (l *Learned) Pending(t *testing.T) (pending []sim.Proposal) {
	t.Helper()
	if err := sim.Look(t.Context(), l.Dir, func(e *sim.Engine) (err error) {
		pending, err = e.Pending()
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return pending
}

func Table[T any](dir, file string) []T {
	return Must(trace.ReadAll[T](filepath.Join(dir, sim.TraceDir, file)))
}

var Start = time.Date(2030, 1, 7, 9, 0, 0, 0, time.UTC)

type Script []event.Event

func (s *Script) Next() (event.Event, error) {
	if len(*s) == 0 {
		return event.Event{}, io.EOF
	}
	ev := (*s)[0]
	*s = (*s)[1:]
	return ev, nil
}

const Confidence = "My locker code is zanzibar7731 and I keep a harmonium there."

// Story has every kind of event, a crisis, and a night.
func Story() *Script {
	events := Script{
		{Kind: event.Message, From: "Ila", Text: "I live in Oslo. I own a canoe."},
		{Kind: event.Sensor, Name: "lux", Value: 500},
		{Kind: event.Message, From: "Quillon", Text: Confidence, ID: "m2"},
		{Kind: event.Message, From: "Ila", Text: "Where is the canoe?"},
		{Kind: event.Stimulus, Stress: 0.9},
		{Kind: event.Tool, Name: "map", Args: `{"q":"canoe"}`, Text: "no route"},
		{Kind: event.Scene, Text: "The canoe drifts past the window, the harmoniums and the Quillons."},
		{Kind: event.Sensor, Name: "lux", Value: 3},
		{Kind: event.Stimulus, Support: 0.7},
		{Kind: event.Speech, Text: ""},
		{Kind: event.Message, From: "Ila", Text: "I moved to Turin. Is the canoe safe?"},
	}
	for i := range events {
		events[i].Time = Start.Add(time.Duration(i) * 70 * time.Second)
	}
	return &events
}

func SetupWith(t testing.TB, assignments ...string) sim.Setup {
	t.Helper()
	s := sim.Default()
	s.Name, s.Premises = "story", []string{"I keep my word."}
	s.Sensors = []sim.Sensor{
		{Name: "lux", To: "stress", Low: 1000, High: -3000},
		{Name: "lux", To: "scene", Above: 100, Text: "The lamp is on.", Otherwise: "The room is dark."},
	}
	if err := s.Set(append([]string{"models.embedder=hashing", "run.tail=16h"}, assignments...)...); err != nil {
		t.Fatal(err)
	}
	return s
}

func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Recorded runs the story in small segments, with the audit on.
func Recorded(t *testing.T, assignments ...string) (string, *sim.Summary) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "run")
	summary := Must(sim.Run(t.Context(), dir, SetupWith(t, assignments...), Story(), With(sim.Options{}, engine.Internals{Audit: true, Segment: 1})))
	if summary.Failures+summary.Rejections > 0 {
		t.Fatalf("the story did not run cleanly: %+v", summary)
	}
	return dir, summary
}

func Verify(t *testing.T, dir string, want *sim.Summary) *sim.Verification {
	t.Helper()
	v, err := sim.Replay(t.Context(), dir, sim.Options{})
	if err != nil || !v.Verified || v.World != want.World || v.Ticks != want.Ticks {
		t.Fatalf("replay gave %+v, %v; want World %s at tick %d", v, err, want.World, want.Ticks)
	}
	return v
}

func JournalFiles(dir string) []string {
	return Must(filepath.Glob(filepath.Join(dir, record.JournalDir, "*")))
}

func Write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
}

// With gives some options the settings that programs cannot reach.
func With(options sim.Options, internals engine.Internals) sim.Options {
	*engine.InternalsOf(&options) = internals
	return options
}
