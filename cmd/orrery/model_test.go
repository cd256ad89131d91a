package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/models/chat/chattest"
	"github.com/orrery/orrery/internal/models/chat/servers"
)

func TestOneFlagChoosesAModelThatDoctorAndLiveHaveFound(t *testing.T) {
	server, dir := chattest.LlamaCpp(t, 1.7e9, chattest.Script(chattest.Answer{Text: "At the dock."})), t.TempDir()
	const question = `{"time":"2030-01-07T09:00:00Z","kind":"message","from":"Ila","text":"Where is my canoe?"}`
	if err := os.WriteFile(filepath.Join(dir, "chat.jsonl"), []byte(question), 0o600); err != nil {
		t.Fatal(err)
	}
	flag, quick := "--model "+server.URL+"/v1", " --no-report --set models.embedder=hashing"
	for _, c := range []struct {
		args, want string
		status     int
	}{
		{"doctor", flag, 0},
		{"live --for 100ms --listen 127.0.0.1:0 --no-health" + quick, flag, 0},
		{"run chat.jsonl " + flag + quick, "1 reply", 0},
		{"run chat.jsonl --model tiny" + quick, "ollama/NAME", 2},
		{"run chat.jsonl --set mind.command=false" + quick, "exit status 1", 1},
	} {
		cmd := exec.Command("orrery", strings.Fields(c.args)...)
		cmd.Dir = dir
		cmd.Env = append(os.Environ(), servers.SearchVariable+"="+server.URL, "OPENAI_API_KEY=sk-test-0123456789", "ORRERY_CACHE="+t.TempDir(), "XDG_CONFIG_HOME="+dir)
		if printed, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != c.status || !strings.Contains(string(printed), c.want) {
			t.Errorf("%s: %v\n%s", c.args, err, printed)
		}
	}
	if asked := server.Asked(); len(asked) != 1 || asked[0].Key != "" {
		t.Errorf("the server was asked %+v", asked)
	} else if !strings.Contains(asked[0].Body, "I am rested, and my state is steady.") {
		t.Errorf("the plain briefing does not say how the actor feels: %s", asked[0].Body)
	}
}

func TestTheMemoryTakesTheSameFlag(t *testing.T) {
	server := chattest.LlamaCpp(t, 1.7e9, chattest.Script(chattest.Answer{Text: `{"claims": []}`}))
	printed, _ := exec.Command("orrery", "memory", "observe", "--store", t.TempDir(), "--set", "models.embedder=hashing", "--model", server.URL, "I live in Oslo.").CombinedOutput()
	if asked := server.Asked(); len(asked) != 1 || !strings.Contains(asked[0].Body, "Oslo") || asked[0].MaxTokens < 1000 {
		t.Errorf("the server was asked %+v\n%s", asked, printed)
	}
}

func TestALadderFailsIfItsModelNeverReplies(t *testing.T) {
	server := chattest.LlamaCpp(t, 8e9, chattest.Script(chattest.Answer{Text: "I wonder."}))
	for expected, status := range map[string]int{"true": 1, "false": 0} {
		cmd := exec.Command("orrery", strings.Fields("ladder ladder --seeds 1 --tasks retention --rungs mind-only,vector-memory --controls none --no-report --set models.embedder=hashing "+
			"--set mind.idle=never --set models.cache=false --set mind.expect_replies="+expected+" --model "+server.URL)...)
		cmd.Dir = t.TempDir()
		cmd.Env = append(os.Environ(), "XDG_CONFIG_HOME="+cmd.Dir)
		if printed, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != status || strings.Contains(string(printed), "replied to no probe") != (status == 1) {
			t.Errorf("with expect_replies=%s: %v\n%s", expected, cmd.ProcessState, printed)
		}
	}
}
