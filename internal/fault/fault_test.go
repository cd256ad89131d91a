package fault

import (
	"errors"
	"fmt"
	"testing"
)

func TestInputNamesItsPlaceAndSurvivesWrapping(t *testing.T) {
	err := fmt.Errorf("loading: %w", At("night.yaml", 14, 3, "no such thing"))
	if got := err.Error(); got != "loading: night.yaml:14:3: no such thing" {
		t.Errorf("message is %q", got)
	}
	if !Is(err) || Is(errors.New("disk full")) {
		t.Error("Is does not tell bad input from other failures")
	}
}

func TestSuggest(t *testing.T) {
	known := []string{"inner.noise", "inner.feedback_gain", "seed"}
	for typed, want := range map[string]string{
		"inner.feedbak_gain": `; did you mean "inner.feedback_gain"?`,
		"noise":              `; did you mean "inner.noise"?`,
		"Seed":               `; did you mean "seed"?`,
		"banana":             "",
	} {
		if got := Suggest(typed, known); got != want {
			t.Errorf("Suggest(%q) = %q, want %q", typed, got, want)
		}
	}
}
