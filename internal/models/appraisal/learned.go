package appraisal

import (
	"math"
	"slices"

	"github.com/orrery/orrery/kernels/exact"
)

// muting is the share of its emotions that a plainly neutral text loses. They
// were learned from texts that all have one, and would find one anywhere.
const muting = 0.75

// Learned appraises text, given its vector from all-MiniLM-L6-v2. Stress and
// support are those of the kinds of message (insult, threat, comfort and so on),
// weighted by how likely text is to be each. A reading moves the actor, so its
// arithmetic gives the same bits on every processor.
func Learned(text string, vector []float32) Reading {
	w := learned()
	logits := w.logits(text, vector)

	kinds := logits[len(Emotions):]
	largest := slices.Max(kinds)
	var meaning [3]float64
	var total float64
	for i, logit := range kinds {
		odds := exact.Exp(logit - largest)
		w.kinds.addRow(meaning[:], i, odds)
		total += odds
	}
	stress, support, neutral := meaning[0]/total, meaning[1]/total, meaning[2]/total

	reading := Reading{Stress: min(stress, 1), Support: min(support, 1)}
	for i := range reading.Emotions {
		reading.Emotions[i] = (1 - float64(muting*neutral)) / (1 + exact.Exp(-logits[i]))
	}
	return reading
}

func (w *weights) logits(text string, vector []float32) []float64 {
	units, logits := make([]float64, len(w.hidden.steps)), make([]float64, len(w.bias.steps))
	w.hiddenBias.addRow(units, 0, 1)
	w.bias.addRow(logits, 0, 1)
	for i, x := range vector {
		w.hidden.addRow(units, i, float64(x))
		w.vector.addRow(logits, i, float64(x))
	}
	for i, x := range units {
		w.out.addRow(logits, i, max(x, 0))
	}
	var rows []int
	for _, key := range features(text) {
		if row, known := w.rowOf[key]; known {
			rows = append(rows, row)
		}
	}
	for _, row := range rows {
		w.words.addRow(logits, row, 1/math.Sqrt(float64(len(rows))))
	}
	return logits
}
