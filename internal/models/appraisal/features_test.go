package appraisal

import (
	"encoding/json"
	"os/exec"
	"slices"
	"testing"

	"github.com/orrery/orrery/internal/testenv"
)

func TestFeaturesEqualThoseOfTraining(t *testing.T) {
	const text = "It ISN’T your fault; nobody's angry... No, I won't go 2day?! Café, knot not now"
	cmd := exec.CommandContext(t.Context(), testenv.Python(t), "-B", "-c",
		"import sys, features; print(sorted(features.features(sys.argv[1])))", text)
	cmd.Dir = "train"
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	var want []uint32
	if err := json.Unmarshal(output, &want); err != nil || !slices.Equal(features(text), want) {
		t.Errorf("got %v, want %v (%v)", features(text), want, err)
	}
}
