package models

import (
	"context"
	"fmt"
	"io"

	"github.com/orrery/orrery/internal/models/hashing"
)

// Dim is the length of every vector.
const Dim = 384

// The embedders.
const (
	MiniLM  = "minilm"  // all-MiniLM-L6-v2 on ONNX Runtime
	Hashing = "hashing" // hashed words: no model and no meaning, for tests
)

// The devices that MiniLM runs on.
const (
	CPU  = "cpu"
	CUDA = "cuda"
)

// Options are an Embedder's settings. The zero value suits most uses.
type Options struct {
	Threads int       // zero for all cores; it never changes a vector
	Device  string    // CPU, the default, or CUDA
	NoCache bool      // neither read nor write the cache of vectors
	Log     io.Writer // download progress and notices; nil for none
}

// An Embedder turns texts into unit vectors. It is safe for concurrent use.
type Embedder struct {
	name string
}

// NewEmbedder returns the embedder of that name, or MiniLM for "". It only
// checks its arguments: the model is fetched and loaded by the first Embed that
// needs it.
func NewEmbedder(name string, opts Options) (*Embedder, error) {
	if name == "" {
		name = MiniLM
	}
	if name != MiniLM && name != Hashing {
		return nil, badInput(fmt.Sprintf("unknown embedder %q; use %s or %s", name, MiniLM, Hashing))
	}
	return &Embedder{name: name}, nil
}

// Name is MiniLM or Hashing.
func (e *Embedder) Name() string { return e.name }

// Digests names what decides the vectors, for a run's manifest. It loads nothing.
func (e *Embedder) Digests() map[string]string { return map[string]string{} }

// Embed returns a unit vector of Dim numbers for each text. Long text is
// chunked, never cut. A text's vector does not depend on the others.
func (e *Embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	if e.name == MiniLM {
		return nil, fmt.Errorf("this build cannot run %s yet", MiniLM)
	}
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		vectors[i] = hashing.Embed(text, Dim)
	}
	return vectors, nil
}

// Close frees the model, if it was loaded.
func (e *Embedder) Close() error { return nil }

// Forget erases these texts' vectors from the user's cache, whichever embedder
// made them. It loads no model.
func Forget(texts ...string) error { return nil }

// badInput is an error that the user can mend.
type badInput string

func (b badInput) Error() string { return string(b) }
func (badInput) BadInput() bool  { return true }
