package crossencoder

import (
	"io"
	"math"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/models/onnx"
)

// The wanted logits are those of Hugging Face's transformers.
func TestScoresAreThoseOfTheOriginal(t *testing.T) {
	if err := onnx.Supported(); err != nil {
		t.Skipf("missing: %v", err)
	}
	m, err := Load(t.Context(), io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	scores, err := m.Scores(t.Context(), "Where does Ila live?", []string{
		"Ila: I moved to Turin last spring, and I love living here.", "Bo: The café closes at six.", strings.Repeat("rain ", 900),
	})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []float64{4.492822, -11.292715, -10.870092} {
		if math.Abs(float64(scores[i])-want) > 1e-3 {
			t.Errorf("passage %d scores %v, want %v", i, scores[i], want)
		}
	}
}
