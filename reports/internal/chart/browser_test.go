package chart

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/models"
	"github.com/orrery/orrery/internal/testenv"
)

func TestAPageWorksInABrowser(t *testing.T) {
	chromium, dir := testenv.Program(t, "chromium"), t.TempDir()
	echarts, err := models.ECharts(t.Context(), io.Discard)
	must(t, err)
	reader, err := os.ReadFile("testdata/reader.js")
	must(t, err)
	var page bytes.Buffer
	must(t, galleryPage(hostile).Write(&page, echarts))
	page.WriteString("<script>" + string(reader) + "</script>")
	path := filepath.Join(dir, "page.html")
	must(t, os.WriteFile(path, page.Bytes(), 0o644))

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, chromium, "--headless", "--no-sandbox", "--disable-gpu", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND",
		"--user-data-dir="+dir, "--window-size=1400,1000", "--virtual-time-budget=3000", "--dump-dom", "file://"+path).Output()
	must(t, err)
	match := regexp.MustCompile(`SEEN (%\S+) `).FindSubmatch(dom)
	if match == nil {
		t.Fatal("the page's scripts did not finish")
	}
	text, err := url.PathUnescape(string(match[1]))
	must(t, err)
	var seen map[string]string
	must(t, json.Unmarshal([]byte(text), &seen))
	if seen["error"] != "" {
		t.Fatal(seen["error"])
	}
	for what, want := range map[string]string{
		"point": "folds" + hostile, "bar": "rung: vectorat 50.4  (0.3 to 0.5)at 100.6", "cell": "basin" + hostile,
		"line": "tick 45 · 2025-06", "ticks": "58,59 58,59", "logAxis": "0.1 1 10 100",
		"feed": "2", "feedInZoom": "1", "dragged": "2 20", "followed": "9 null", "byTime": "1700000002 1700000020",
		"folded": "30 31 36", "found": "late", "images": "0",
		"svg": "true true", "png": "data:image/png;base64,iVBOR", "stretched": "none none", "allWords": "0", "printed": "true",
	} {
		if !strings.Contains(seen[what], want) {
			t.Errorf("%s: saw %q, want %q", what, seen[what], want)
		}
	}
}
