package scenarios

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/models/chat"
	"github.com/orrery/orrery/internal/models/chat/chattest"
	"github.com/orrery/orrery/internal/testenv"
	_ "github.com/orrery/orrery/sim/llms"
)

// rememberer answers with the canoe's colour only if this very process was told it, and never twice in the same words.
const rememberer = `known=unknown
while read -r line; do
  case "$line" in *crimson*) known=crimson ;; esac
  echo '{"calls":[{"name":"reply","args":{"text":"'$known $$'"}}]}'
done`

func mindsFolder(t *testing.T, scenario string) string {
	testenv.Program(t, "sh")
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("ORRERY_CACHE", t.TempDir())
	dir := t.TempDir()
	for name, text := range map[string]string{
		"minds.yaml": "models.embedder: hashing\nmind.chain: 0\nmind.idle: never\nmonologue.enabled: false\ndata: told.jsonl\n" + scenario,
		"mind.sh":    rememberer,
		"told.jsonl": `{"time":"2030-01-07T09:00:00Z","kind":"message","from":"Ila","text":"My canoe is crimson."}`,
		"asked.csv":  "question,answer\nWhat colour is my canoe?,crimson\nIs my canoe red or blue?,crimson\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, "minds.yaml")
}

func trusted(t *testing.T, path string) *Scenario {
	t.Helper()
	s, err := LoadWith(path, LoadOptions{TrustScenario: true})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestThreeMindsShareALadderAndReplayWithNoneOfThem(t *testing.T) {
	server := chattest.LlamaCpp(t, 1e9, func(a chattest.Asked) chattest.Answer { return chattest.Answer{Text: fmt.Sprint("Reply ", a.Number)} })
	path := mindsFolder(t, fmt.Sprintf(`ladder:
  design: separate
  seeds: 1
  questions: asked.csv
  tasks: [retention]
  rungs:
    - name: rules
    - {name: program, set: {mind.command: [sh, mind.sh], memory.enabled: false, gravity.enabled: false}}
    - {name: model, model: %q, set: {models.main.input_price: 1000, models.cache: false}}`, server.URL))
	if _, err := Load(path); !fault.Is(err) || !strings.Contains(err.Error(), "mind.sh") || !strings.Contains(err.Error(), server.URL) {
		t.Fatalf("without trust: %v", err)
	}
	r, rows, dir := climb(t, trusted(t, path), LadderOptions{})
	if r.Failed > 0 || r.Rungs[0].Cost != 0 || r.Rungs[1].Mind != "program sh mind.sh" || r.Rungs[2].Mind != "openai/tiny" || r.Rungs[2].Cost <= 0 || r.Rungs[2].Cost-r.Models[0].Cost > 1e-9 {
		t.Fatalf("%+v\n%q", r.Rungs, r.Notices)
	}
	for _, row := range rows {
		if row.Rung == "program" && row.Expected == "crimson" && *row.Score == 0 {
			t.Errorf("the program had forgotten by the question %q", row.Question)
		}
	}
	if _, err := LoadWith(path, LoadOptions{CarriesOn: dir}); err != nil {
		t.Errorf("a resume needs trust again: %v", err)
	}

	server.Close()
	if err := os.Remove(filepath.Join(filepath.Dir(path), "mind.sh")); err != nil {
		t.Fatal(err)
	}
	for cell := range r.Cells {
		if _, err := ReplayLadderCell(t.Context(), dir, cell, 1, t.TempDir(), LadderOptions{}); err != nil {
			t.Errorf("cell %d: %v", cell, err)
		}
	}
}

func TestAProgramThatCrashesFailsItsOwnCells(t *testing.T) {
	path := mindsFolder(t, `ladder: {design: separate, seeds: 1, questions: asked.csv, rungs: {rules: {}, broken: {mind.command: "sh -c 'echo out of ink >&2; exit 4'"}}}`)
	r, rows, _ := climb(t, trusted(t, path), LadderOptions{})
	if last := rows[len(rows)-1]; r.Rungs[0].Failed != 0 || r.Rungs[1].Failed != 1 || !strings.Contains(*last.Error, "exit status 4") || !strings.HasSuffix(*last.Error, "out of ink") {
		t.Errorf("%+v\n%q", r.Rungs, r.Notices)
	}
}

func TestRungsDifferInTheirMemoryServer(t *testing.T) {
	server := chattest.Serve(t, "openai", func(a chattest.Asked) chattest.Answer {
		calls := []chat.Call{{Name: "reply", Args: `{"text":"unknown"}`}}
		if strings.Contains(a.Body, "look_up") {
			calls = []chat.Call{{Name: "look_up", Args: "{}"}, {Name: "reply", Args: `{"text":"crimson"}`}}
		}
		return chattest.Answer{Calls: calls}
	})
	t.Setenv(serveMemory, "1")
	s := trusted(t, mindsFolder(t, fmt.Sprintf(`servers: [{name: notes, command: [%q]}]
grants: [notes]
ladder: {design: separate, seeds: 1, questions: asked.csv, scoring: exact, rungs: [{name: without}, {name: with, servers: [notes]}]}`, os.Args[0])))
	if err := s.Set(server.Set(chat.Main)...); err != nil {
		t.Fatal(err)
	}
	if _, err := Ladder(t.Context(), s, t.TempDir(), LadderOptions{}); !fault.Is(err) || !strings.Contains(err.Error(), "--allow-outside") {
		t.Errorf("without leave to start it: %v", err)
	}
	r, rows, dir := climb(t, s, LadderOptions{AllowOutside: true})
	for _, row := range rows {
		if row.Score == nil || (*row.Score == 1) != (row.Rung == "with") {
			t.Errorf("%+v\n%q", row, r.Notices)
		}
	}

	// A server that was started again would give another process's number.
	server.Close()
	for cell := range r.Cells {
		if _, err := ReplayLadderCell(t.Context(), dir, cell, 1, t.TempDir(), LadderOptions{}); err != nil {
			t.Errorf("cell %d: %v", cell, err)
		}
	}
}

// With this variable set, the tests' program is a memory server.
const serveMemory = "ORRERY_TEST_SERVE_MEMORY"

func init() {
	if os.Getenv(serveMemory) == "" {
		return
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "notes"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "look_up"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprint(os.Getpid())}}}, nil, nil
	})
	_ = server.Run(context.Background(), &mcp.StdioTransport{}) // it ends when its client leaves
	os.Exit(0)
}
