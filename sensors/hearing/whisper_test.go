package hearing

import (
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/testenv"
)

func whisperServer(t *testing.T) string {
	model := os.Getenv("ORRERY_WHISPER_GGML")
	if model == "" {
		t.Skip("missing: ORRERY_WHISPER_GGML, a model for whisper.cpp")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := free.Addr().String()
	free.Close()
	_, port, _ := net.SplitHostPort(address)
	server := exec.CommandContext(t.Context(), testenv.Program(t, "whisper-server"), "-m", model,
		"--threads", "1", "--no-flash-attn", "--best-of", "1", "--audio-ctx", "768", // 15 s at a time, for speed
		"--host", "127.0.0.1", "--port", port)
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // it has been killed
	for limit := time.Now().Add(time.Minute); time.Now().Before(limit); time.Sleep(50 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			conn.Close()
			break
		}
	}
	return "http://" + address
}

func TestRealSpeechThroughRealWhisper(t *testing.T) {
	events, err := read(t, Options{Source: testenv.Data(t, "speech/jfk.wav"), URL: whisperServer(t), Language: "en"})
	if err != nil {
		t.Fatal(err)
	}
	var heard string
	for _, e := range events {
		heard += strings.ToLower(e.Text) + " "
	}
	t.Log(len(events), heard)
	for _, words := range []string{"my fellow americans", "what your country can do for you", "what you can do for your country"} {
		if !strings.Contains(heard, words) {
			t.Errorf("%q lacks %q", heard, words)
		}
	}
}
