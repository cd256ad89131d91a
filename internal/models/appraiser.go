package models

import "github.com/orrery/orrery/internal/models/appraisal"

// Appraisal holds a text's eight Emotions, as [appraisal.Emotions] names them, its Stress and its Support, each in [0, 1].
type Appraisal = appraisal.Reading

// An Appraiser reads what a text would do to its hearer. It is safe for concurrent use.
type Appraiser struct{ learned bool }

// Appraiser returns the appraiser that suits e's vectors: the learned one for
// MiniLM, and the word list for the others.
func (e *Embedder) Appraiser() Appraiser { return Appraiser{learned: e.name == MiniLM} }

// Name is "learned" or "word-list".
func (a Appraiser) Name() string {
	if a.learned {
		return "learned"
	}
	return "word-list"
}

// Appraise reads text, whose vector came from the same Embedder.
func (a Appraiser) Appraise(text string, vector []float32) Appraisal {
	if !a.learned {
		return appraisal.ByWords(text)
	}
	if len(vector) != Dim {
		panic("models: Appraise needs the text's vector from Embed")
	}
	return appraisal.Learned(text, vector)
}
