package hearing

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/testenv"
	"github.com/orrery/orrery/sim/event"
)

// sound has ffmpeg make a file by a filter graph, whose input is the speech.
func sound(t *testing.T, graph string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "sound.wav")
	cmd := exec.Command(testenv.Program(t, "ffmpeg"), "-v", "error", "-i", testenv.Data(t, "speech/jfk.wav"), "-filter_complex", graph, path)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return path
}

// transcriber follows OpenAI's API, and answers with how many seconds it was sent.
func transcriber(t *testing.T, fail func(call int32) int) (url string, calls *atomic.Int32) {
	calls = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		file, _, err := r.FormFile("file")
		if err != nil || r.URL.Path != "/v1/audio/transcriptions" || r.FormValue("model") != "whisper-1" {
			http.Error(w, "not the API", http.StatusBadRequest)
			return
		}
		if call := calls.Add(1); fail != nil && fail(call) != 0 {
			http.Error(w, "wrong key "+r.Header.Get("Authorization"), fail(call))
			return
		}
		data, _ := io.ReadAll(file)
		fmt.Fprintf(w, `{"text": " [MUSIC] %d seconds\n"}`, len(data)/32000)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/v1", calls
}

var epoch = time.Unix(1e9, 0)

func read(t *testing.T, options Options) (events []event.Event, err error) {
	_, err = ReadFile(t.Context(), options, epoch, nil, func(e event.Event) error {
		events = append(events, e)
		return nil
	})
	return events, err
}

func TestWhatIsNotSpeechIsNeverSent(t *testing.T) {
	url, calls := transcriber(t, nil)
	for name, graph := range map[string]string{
		"silence":           "anullsrc=d=8",
		"white noise":       "anoisesrc=d=8:c=white:a=0.3:seed=1",
		"brown noise":       "anoisesrc=d=8:c=brown:a=0.5:seed=1",
		"a fan that starts": "anoisesrc=d=8:c=pink:a=0.4:seed=1,adelay=3000",
		"mains hum":         "aevalsrc='0.2*sin(2*PI*50*t)+0.1*sin(2*PI*150*t)':d=8",
		"beeps":             "aevalsrc='0.3*sin(2*PI*440*t)*lt(mod(t,2),0.5)':d=8",
		"knocks":            "aevalsrc='(random(0)-0.5)*exp(-30*mod(t,0.7))':d=8",
	} {
		if events, err := read(t, Options{Source: sound(t, graph), URL: url}); err != nil || len(events) > 0 || calls.Swap(0) > 0 {
			t.Errorf("%s: %v, %v", name, events, err)
		}
	}
}

func TestSpeechIsCutOutWholeAndTimed(t *testing.T) {
	url, _ := transcriber(t, nil)
	const late = "adelay=5000:all=1,apad=pad_dur=5"
	for name, graph := range map[string]string{
		"between silences":  late,
		"quiet":             "volume=-24dB," + late,
		"in noise":          late + "[s];anoisesrc=d=21:c=pink:a=0.1:seed=1[n];[s][n]amix",
		"stereo at 44.1kHz": late + ",aformat=r=44100:cl=stereo",
	} {
		events, err := read(t, Options{Source: sound(t, graph), URL: url})
		if err != nil || len(events) == 0 {
			t.Fatalf("%s: %v, %v", name, events, err)
		}
		total := 0
		for _, e := range events {
			var seconds int
			if _, err := fmt.Sscanf(e.Text, "%d seconds", &seconds); err != nil || e.Kind != event.Speech {
				t.Fatalf("%s: %+v", name, e)
			}
			total += seconds
		}
		if at := events[0].Time.Sub(epoch).Seconds(); at < 4.5 || at > 5.4 || total < 9 || total > 12 {
			t.Errorf("%s: %d s of speech from %.1f s, want about 11 from 5", name, total, at)
		}
	}
}

func TestLongSpeechIsCutToWhatWhisperTakes(t *testing.T) {
	url, _ := transcriber(t, nil)
	events, err := read(t, Options{Source: sound(t, "aloop=loop=5:size=176000"), URL: url})
	if err != nil || len(events) < 3 || slices.ContainsFunc(events, func(e event.Event) bool { return len(e.Text) == 10 && e.Text > "26" }) {
		t.Errorf("66 s of speech gave %v, %v", events, err)
	}
}

func TestFailuresAreExplainedWithoutTheKey(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "sk-hidden")
	path := sound(t, "atrim=0:2.5")
	refusing, _ := transcriber(t, func(int32) int { return http.StatusUnauthorized })
	gone := httptest.NewServer(nil)
	gone.Close()
	for url, want := range map[string]string{refusing: "OPENAI_API_KEY", gone.URL: "whisper-server", refusing + "/x": "ends in /v1", "localhost": "not a URL"} {
		_, err := read(t, Options{Source: path, URL: url})
		if !fault.Is(err) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sk-hidden") {
			t.Errorf("%s: %v", url, err)
		}
	}
	limited, calls := transcriber(t, func(call int32) int { return map[int32]int{1: http.StatusTooManyRequests}[call] })
	if events, err := read(t, Options{Source: path, URL: limited}); err != nil || len(events) != 1 || calls.Load() != 2 {
		t.Errorf("after a rate limit: %v, %v", events, err)
	}
}

func TestARunRecordsDeafnessAndGoesOn(t *testing.T) {
	url, _ := transcriber(t, func(call int32) int { return map[int32]int{1: http.StatusBadRequest}[call] })
	var log bytes.Buffer
	kept := filepath.Join(t.TempDir(), "kept")
	m, err := Open(t.Context(), Options{Source: sound(t, "atrim=0:1.2,apad=pad_dur=1.4,aloop=loop=1:size=41600,atrim=0:3.8"), URL: url, Keep: kept, Log: &log})
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	var mu sync.Mutex
	var got []string
	err = m.Run(t.Context(), func(e event.Event) error {
		mu.Lock()
		defer mu.Unlock()
		got = append(got, fmt.Sprint(e.Kind, " ", e.Name, " ", e.Value))
		return nil
	})
	if want := []string{"sensor mic.deaf 1", "sensor mic.dropped 1", "speech  0", "sensor mic.deaf 0"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if files, _ := os.ReadDir(kept); len(files) != 1 || !strings.Contains(log.String(), "unheard") || m.Leaves() != nil {
		t.Errorf("kept %v; log %q; leaves %v", files, &log, m.Leaves())
	}
}
