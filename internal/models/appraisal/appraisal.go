// Package appraisal reads what a text would do to its hearer: Plutchik's eight
// emotions, stress and support.
package appraisal

// Emotions names the entries of Reading.Emotions, in the order of Plutchik's wheel.
var Emotions = [8]string{"joy", "trust", "fear", "surprise", "sadness", "disgust", "anger", "anticipation"}

// Reading is the appraisal of one text. Every value lies in [0, 1].
type Reading struct {
	Emotions [8]float64 `json:"emotions"`
	Stress   float64    `json:"stress"`
	Support  float64    `json:"support"`
}
