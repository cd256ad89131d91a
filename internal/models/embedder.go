package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/orrery/orrery/internal/models/appraisal"
	"github.com/orrery/orrery/internal/models/asset"
	"github.com/orrery/orrery/internal/models/hashing"
	"github.com/orrery/orrery/internal/models/minilm"
)

// Dim is the length of every vector.
const Dim = minilm.Dim

// The embedders.
const (
	MiniLM       = "minilm"       // all-MiniLM-L6-v2 on ONNX Runtime
	Multilingual = "multilingual" // paraphrase-multilingual-MiniLM-L12-v2, likewise
	Hashing      = "hashing"      // hashed words: no model and no meaning, for tests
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
	opts Options

	using  sync.RWMutex // read-held by Embed, so that Close waits for it
	closed bool

	loading     sync.Mutex
	model       atomic.Pointer[minilm.Model]
	library     atomic.Pointer[asset.Found]
	cacheNotice sync.Once
}

// NewEmbedder returns the embedder of that name, or MiniLM for "". It only
// checks its arguments: the model is fetched and loaded by the first Embed that
// needs it.
func NewEmbedder(name string, opts Options) (*Embedder, error) {
	name, opts.Device = cmp.Or(name, MiniLM), cmp.Or(opts.Device, CPU)
	switch {
	case name != MiniLM && name != Multilingual && name != Hashing:
		return nil, badInput(fmt.Sprintf("unknown embedder %q; use %s, %s or %s", name, MiniLM, Multilingual, Hashing))
	case opts.Device != CPU && opts.Device != CUDA:
		return nil, badInput(fmt.Sprintf("unknown device %q for embeddings; use %s or %s", opts.Device, CPU, CUDA))
	case name != MiniLM && opts.Device == CUDA:
		return nil, badInput("the " + name + " embedder does not run on cuda; use the device cpu, or the embedder minilm")
	case opts.Threads < 0:
		return nil, badInput(fmt.Sprintf("cannot embed on %d threads; give 1 or more, or 0 for all cores", opts.Threads))
	}
	opts.Threads = cmp.Or(opts.Threads, runtime.GOMAXPROCS(0))
	if opts.Log == nil {
		opts.Log = io.Discard
	}
	return &Embedder{name: name, opts: opts}, nil
}

// Name is MiniLM, Multilingual or Hashing.
func (e *Embedder) Name() string { return e.name }

func (e *Embedder) variant() minilm.Variant {
	if e.name == Multilingual {
		return minilm.Multilingual
	}
	return minilm.English
}

// Digests gives the SHA-256 of each file behind the vectors and their
// appraisal, for a run's manifest. It is the same on every machine, and loads nothing.
func (e *Embedder) Digests() map[string]string {
	if e.name == Hashing {
		return map[string]string{}
	}
	digests := map[string]string{"model": e.variant().WeightsSHA256, "vocabulary": e.variant().VocabularySHA256}
	if e.Appraiser().learned {
		digests["appraisal"] = appraisal.WeightsSHA256()
	}
	return digests
}

// Runtime says what has run the model, such as "ONNX Runtime 1.31.1 on cpu". It
// is empty while no model has been loaded.
func (e *Embedder) Runtime() string {
	model := e.model.Load()
	if model == nil {
		return ""
	}
	return fmt.Sprintf("ONNX Runtime %s on %s", model.Runtime.Version, e.opts.Device)
}

// Embed returns a unit vector of Dim numbers for each text. Long text is
// chunked, never cut. A text's vector does not depend on the others.
func (e *Embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	return e.embed(ctx, texts, true)
}

// EmbedUncached is Embed for texts that must leave no trace in the cache.
func (e *Embedder) EmbedUncached(ctx context.Context, texts []string) ([][]float32, error) {
	return e.embed(ctx, texts, false)
}

func (e *Embedder) embed(ctx context.Context, texts []string, keep bool) ([][]float32, error) {
	e.using.RLock()
	defer e.using.RUnlock()
	if e.closed {
		return nil, errors.New("the embedder is closed")
	}
	vectors := make([][]float32, 0, len(texts))
	// A slice at a time bounds the working memory, and what an interruption loses.
	for slice := range slices.Chunk(texts, 4096) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if e.name == Hashing {
			for _, text := range slice {
				vectors = append(vectors, hashing.Embed(text, Dim))
			}
			continue
		}
		embedded, err := e.byModel(ctx, slice, keep)
		if err != nil {
			return nil, err
		}
		vectors = append(vectors, embedded...)
	}
	return vectors, nil
}

// byModel runs the model once on each distinct text that the cache lacks.
func (e *Embedder) byModel(ctx context.Context, texts []string, keep bool) ([][]float32, error) {
	vectors := e.recall(texts)
	var missing []string
	place := map[string]int{}
	for i, text := range texts {
		if _, listed := place[text]; vectors[i] == nil && !listed {
			place[text], missing = len(missing), append(missing, text)
		}
	}
	if len(missing) == 0 {
		return vectors, nil
	}
	model, err := e.load(ctx)
	if err != nil {
		return nil, err
	}
	fresh, err := model.Embed(ctx, missing)
	if err != nil {
		return nil, err
	}
	if keep {
		e.remember(missing, fresh)
	}
	for i, text := range texts {
		if vectors[i] == nil {
			vectors[i] = slices.Clone(fresh[place[text]])
		}
	}
	return vectors, nil
}

func (e *Embedder) load(ctx context.Context) (*minilm.Model, error) {
	e.loading.Lock()
	defer e.loading.Unlock()
	if model := e.model.Load(); model != nil {
		return model, nil
	}
	model, err := e.variant().Load(ctx, e.opts.Threads, e.opts.Device == CUDA, e.opts.Log)
	if err != nil {
		return nil, err
	}
	e.library.Store(&model.Runtime.Found)
	e.model.Store(model)
	return model, nil
}

// Close frees the model, if it was loaded, once calls under way have ended.
func (e *Embedder) Close() error {
	e.using.Lock()
	defer e.using.Unlock()
	model, again := e.model.Load(), e.closed
	e.closed = true
	if model == nil || again {
		return nil
	}
	return model.Close()
}

// badInput is an error that the user can mend.
type badInput string

func (b badInput) Error() string { return string(b) }
func (badInput) BadInput() bool  { return true }
