package sensors

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/testenv"
	"github.com/orrery/orrery/sim/event"
)

func recordings(t *testing.T, dir string, args ...string) []byte {
	t.Helper()
	script := exec.Command(testenv.Python(t), append([]string{filepath.Join(testenv.Root(t), "sensors", "testdata", "recordings.py")}, args...)...)
	script.Dir, script.Stderr = dir, os.Stderr
	out, err := script.Output()
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestRecordingsAsTheirOwnLibraryWritesThem(t *testing.T) {
	dir := t.TempDir()
	recordings(t, dir)
	content := func(name string) string {
		data, err := os.ReadFile(filepath.Join(dir, name+".mcap"))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	// The chunks overlap in time, and the tie at 30 ms keeps the file's order.
	const want = `
2024-03-14T08:00:00.01 /door.open=1
2024-03-14T08:00:00.02 /lux=1
2024-03-14T08:00:00.03 /door.open=0
2024-03-14T08:00:00.03 /lux=2
2024-03-14T08:00:00.04 /lux=3
2024-03-14T08:00:00.05 /door.open=1
2024-03-14T08:00:00.06 Bo: Hi
2024-03-14T08:00:00.07 stimulus 0.5 0
2024-03-14T08:00:00.07 /talk.hr.bpm=61`
	for _, name := range []string{"NONE", "ZSTD", "LZ4", "loose"} {
		wantEvents(t, content(name), Options{}, want, `skipped messages on "/pose", since they are "protobuf"`)
	}
	wantEvents(t, content("ros"), Options{}, `
2024-03-14T08:00:00 /s.tilt=-3
2024-03-14T08:00:00 /s.temperature=21.3
2024-03-14T08:00:00 /s.pairs[0].on=1
2024-03-14T08:00:00 /s.pairs[0].level=-300
2024-03-14T08:00:00 /s.pairs[1].on=0
2024-03-14T08:00:00 /s.pairs[1].level=7
2024-03-14T08:00:00 /s.count=-1.099511627776e+12`, `fields on "/s" that were not read (labels, lists of over 12, NaN): 2`)

	plain := content("NONE")
	start, _, _ := strings.Cut(plain, `{"value": 2}`)
	wantEvents(t, start, Options{},
		"2024-03-14T08:00:00.01 /door.open=1\n2024-03-14T08:00:00.03 /door.open=0\n2024-03-14T08:00:00.05 /door.open=1", "cut short; the 3 messages")
	wantFault(t, strings.Replace(plain, `{"value": 2}`, `{"value": 7}`, 1), Options{}, "t: the recording is damaged after message 6: a chunk fails its checksum")
	wantFault(t, strings.Replace(plain, "MCAP0", "MCAP1", 1), Options{}, "t: the recording has MCAP version '1'")
}

func TestPublicRecordingsMatchTheReferenceDecoder(t *testing.T) {
	for name, messages := range map[string]int{"talker": 20, "cdr_test_0": 7, "topics_and_services": 13} {
		trace, events := openPublic(t, "mcap/"+name+".mcap")
		at := map[int64][]event.Event{}
		for _, e := range events {
			at[e.Time.UnixNano()] = append(at[e.Time.UnixNano()], e)
		}
		if len(at) != messages || trace.Skipped != 0 {
			t.Errorf("%s: %d of %d messages; %q", name, len(at), messages, trace.Notices)
		}
		for line := range bytes.Lines(recordings(t, "", testenv.Data(t, "mcap/"+name+".mcap"))) {
			var m struct {
				Time   int64
				Fields map[string]any
			}
			if err := json.Unmarshal(line, &m); err != nil || at[m.Time] == nil {
				t.Fatalf("%s: nothing for %s: %v", name, line, err)
			}
			for _, e := range at[m.Time] {
				if e.Kind == event.Sensor && m.Fields[e.Name] != e.Value ||
					e.Kind == event.Message && m.Fields["/topic.data"] != e.Text && m.Fields["/rosout.msg"] != e.Text {
					t.Errorf("%s: %+v, but the reference has %v", name, e, m.Fields[e.Name])
				}
			}
		}
	}
}
