package sensors

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/input"
)

func TestLimitsAreRefusedByName(t *testing.T) {
	// Gzip files may be joined, so a bomb is cheap to make.
	var part bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&part, gzip.BestCompression)
	_, _ = packer.Write(bytes.Repeat([]byte(strings.Repeat(" ", 1<<20-1)+"\n"), 4))
	_ = packer.Close()
	const good = `{"time":"2025-03-01T09:00:00Z","kind":"scene","text":""}` + "\n"
	if _, err := Read(strings.NewReader(zipped(good)+strings.Repeat(part.String(), 2000)), "t", Options{}); err == nil || !strings.Contains(err.Error(), "unpacks to over 500 times its size") {
		t.Errorf("a gzip bomb: %v", err)
	}
	chunk := binary.LittleEndian.AppendUint64(append([]byte("\x89MCAP0\r\n\x06\x28\x00\x00\x00\x00\x00\x00\x00"), make([]byte, 16)...), 1<<40)
	for text, want := range map[string]string{
		string(chunk) + strings.Repeat("\x00", 16):                                      "t: its chunks unpack to over 1000 times its size",
		good + strings.Replace(good, "2025", "1970", 1):                                 "t:2: a trace may span 50 years, and 1970-03-01 is further than that from another event (t:1: 2025-03-01)",
		"time,text\n2025-03-01," + strings.Repeat("a", input.MaxLine):                   "t:2: the line is longer than 16 MiB",
		"time,text\n2025-03-01,\"" + strings.Repeat(strings.Repeat("a", 1e5)+"\n", 200): "t:2: a quote opens here",
		"time" + strings.Repeat(",a", 20_000):                                           "t: it has over 10000 columns",
		"time" + strings.Repeat(",a", 9000) + strings.Repeat("\n1700000000,1", 3000):    "t:2355: rows lack over 500 of the 9001 columns",
		"[" + strings.Repeat(`{"a":`, 100_000):                                          "t:1: this is nested over 64 levels deep",
		strings.Repeat("[", 100_000):                                                    "t:1: malformed JSON: exceeded max depth",
		good + `{"kind":"tool","args":` + strings.Repeat("[", 100_000):                  "t:2:",
		archived(map[string]string{"a.csv": archived(map[string]string{"b.csv": ""})}):  "t/a.csv: this is an archive within another",
	} {
		wantFault(t, text, Options{}, want)
	}
}

// What a reader allocates stands for its time and memory, and does not depend on the machine.
func TestWorkGrowsNoFasterThanTheInput(t *testing.T) {
	for name, form := range map[string]struct{ head, entry, between, tail string }{
		"jsonl":       {"", `{"time":%d,"kind":"scene","text":"a"}`, "\n", ""},
		"csv":         {"time;a;b\n", "%d;0,234;2,5", "\n", ""},
		"records":     {"[", `{"ts":%d,"a":1}`, ",\n", "]"},
		"whatsapp":    {"", "14/03/2024, 15:05 - Bo: %d", "\n", ""},
		"one message": {"14/03/2024, 15:05 - Bo: ", "line %d", "\n", ""},
		"one cell":    {"time,text\n2024-03-14,\"", "line %d", "\n", `"`},
		"telegram":    {`{"messages":[`, `{"date_unixtime":"%d","from":"Bo","text":"a"}`, ",", "]}"},
		"discord":     {`{"guild":{},"messages":[`, `{"timestamp":%d,"author":{"name":"Bo"},"content":"a"}`, ",\n", "]}"},
		"slack":       {"[", `{"type":"message","ts":"%d","user":"U1","text":"<@U1>"}`, ",\n", "]"},
		"openai":      {`{"messages":[`, `{"role":"user","content":"%d"}`, ",", "]}"},
		"chatgpt":     {`{"mapping":{`, `"%d":{"parent":"%d","message":{"author":{"role":"user"},"create_time":%[1]d,"content":{"parts":["a"]}}}`, ",", "}}"},
	} {
		allocated := func(n int) float64 {
			entries := make([]string, n)
			for i := range entries {
				at := time.Date(2024, 3, 14, 0, 0, i, 0, time.UTC).Unix()
				entries[i] = fmt.Sprintf(form.entry+"%[3]s", at, at-1, "")
			}
			text := form.head + strings.Join(entries, form.between) + form.tail
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			trace, err := Read(strings.NewReader(text), name, Options{})
			runtime.ReadMemStats(&after)
			if err != nil || trace.Count < int64(n) && !strings.HasPrefix(name, "one ") {
				t.Fatalf("%s: %+v, %v", name, trace, err)
			}
			defer trace.Close()
			return float64(after.TotalAlloc - before.TotalAlloc)
		}
		if small, large := allocated(1000), allocated(10_000); large > 15*small {
			t.Errorf("%s: ten times the input allocates %.1f times as much", name, large/small)
		}
	}
}
