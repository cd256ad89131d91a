package chat

import "testing"

// The prompt is 4,000 digits, which are estimated at 1,000 tokens and may count as 4,000.
func TestNoFirstPromptToAnotherMachineCanPassTheBudget(t *testing.T) {
	for _, url := range []string{"", "https://gateway.example/v1"} {
		r := &request{role: Main, config: &Config{URL: url}, bytes: 4000, estimate: 1000, maxTokens: 1024}
		if _, _, limit := (&accounts{budget: Budget{Tokens: 3000}}).quote(r); limit == "" {
			t.Errorf("it would be sent to %q", url)
		}
		if held, _, limit := (&accounts{budget: Budget{Tokens: 5500}}).quote(r); limit != "" || held.Tokens != 5500 {
			t.Errorf("with room for the prompt and a short reply: %+v, %s", held, limit)
		}
	}
}
