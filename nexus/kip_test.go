package nexus_test

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/nexus"
)

func ExampleNexus_ExecuteKIP() {
	ctx := context.Background()
	memory, err := nexus.Open(ctx, nexus.Options{})
	if err != nil {
		panic(err)
	}
	defer memory.Close()
	if _, err := memory.Observe(ctx, nexus.Observation{From: "Ila", Text: "I live in Oslo.", Time: time.Date(2024, 3, 1, 9, 0, 0, 0, time.UTC)}); err != nil {
		panic(err)
	}

	line := memory.ExecuteKIP(ctx, []byte(`{"kip": "2.0", "operations": [{
		"command": "FIND(?b.status) WHERE { ?b BELIEF ({name: :who}, \"lives_in\", ?place) }",
		"parameters": {"who": "Ila"}}]}`))
	var response struct {
		Status  string
		Results []struct{ Result any }
	}
	if err := json.Unmarshal(line, &response); err != nil {
		panic(err)
	}
	fmt.Println(response.Status, response.Results[0].Result)
	// Output: succeeded [accepted]
}

func TestEveryCommandOfTheSyntaxGuideRuns(t *testing.T) {
	memory, err := nexus.Open(t.Context(), nexus.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer memory.Close()
	commands := regexp.MustCompile(`(?m)^  (.*)$`).FindAllString(nexus.KIPSyntax, -1)
	if len(commands) != 12 {
		t.Fatalf("found %d commands", len(commands))
	}
	// The guide's MUTATE makes what the others speak of.
	for _, command := range append(commands[4:], commands[:4]...) {
		request, _ := json.Marshal(map[string]any{
			"kip": "2.0", "operations": []any{map[string]any{"command": command}},
			"parameters": map[string]any{"who": "C-1", "what": "C-2", "claim": "A-1"},
		})
		if response := string(memory.ExecuteKIP(t.Context(), request)); !strings.HasPrefix(response, `{"kip":"2.0","status":"succeeded"`) {
			t.Errorf("%s\n%s", command, response)
		}
	}
}
