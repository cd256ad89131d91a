package crash

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestAReportHoldsNoSecret(t *testing.T) {
	t.Setenv("SOME_API_KEY", "plum/pudding")
	cause := `quince-jelly plum/pudding plum%2Fpudding rtsp://admin:fig@roll@cam.local/1 Authorization: Bearer damson.7
GET /x?api_key=medlar&n=1 {"password": "sloe"} sk-greengagegreengage1 /bot1234567:mulberrymulberrymulberrymulberry/getMe <b>stays</b>`
	path, err := Write(t.TempDir(), Report{Kind: Panic, Cause: cause, Stack: "main.go:7 quince-jelly", Tick: 41}, "quince-jelly")
	if err != nil {
		t.Fatal(err)
	}
	markdown, _ := os.ReadFile(path)
	data, _ := os.ReadFile(strings.TrimSuffix(path, ".md") + ".json")
	var r Report
	if err := json.Unmarshal(data, &r); err != nil || r.Format != 1 || r.Tick != 41 {
		t.Fatalf("%v in %s", err, data)
	}
	for _, text := range []string{string(markdown), r.Cause + r.Stack} {
		for _, secret := range []string{"quince", "plum", "fig", "roll", "damson", "medlar", "sloe", "greengage", "mulberry"} {
			if strings.Contains(text, secret) {
				t.Errorf("%q is in %s", secret, text)
			}
		}
		for _, kept := range []string{"@cam.local/1", "&n=1", "/getMe", "main.go:7", "<b>stays</b>"} {
			if !strings.Contains(text, kept) {
				t.Errorf("%q is not in %s", kept, text)
			}
		}
	}
}

func TestTheLastWordsOfAProcessReachTheNext(t *testing.T) {
	if run := os.Getenv("CRASH_IN"); run != "" {
		if _, _, err := Watch(run); err != nil {
			t.Fatal(err)
		}
		go panic("the kettle is dry")
		select {}
	}
	run := t.TempDir()
	child := exec.Command(os.Args[0], "-test.run=LastWords")
	child.Env = append(os.Environ(), "CRASH_IN="+run)
	if child.Run() == nil {
		t.Fatal("the child lived")
	}
	for _, want := range []bool{true, false} {
		words, stop, err := Watch(run)
		if err != nil || strings.Contains(words, "the kettle is dry") != want {
			t.Fatalf("%q, %v", words, err)
		}
		stop()
	}
}

func TestTheFirstFormatKeepsItsKeys(t *testing.T) {
	sample, err := os.ReadFile("testdata/report-1.json")
	var r Report
	if err != nil || json.Unmarshal(sample, &r) != nil {
		t.Fatal(err)
	}
	if again, _ := json.MarshalIndent(r, "", "  "); string(again) != strings.TrimSpace(string(sample)) {
		t.Errorf("the sample is written again as %s", again)
	}
}
