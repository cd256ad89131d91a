package models

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/orrery/orrery/internal/models/asset"
	"github.com/orrery/orrery/internal/models/minilm"
	"github.com/orrery/orrery/internal/models/onnx"
	"github.com/orrery/orrery/internal/models/replycache"
	"github.com/orrery/orrery/internal/models/vectorcache"
)

func vectorsDir() (string, error) {
	dir, err := asset.CacheDir()
	return filepath.Join(dir, "vectors"), err
}

// Forget erases these texts' vectors from the user's cache, and the replies made
// from them, whichever model made them. It loads no model.
func Forget(texts ...string) error {
	root, err := vectorsDir()
	if err == nil {
		err = vectorcache.Erase(root, texts...)
	}
	if err != nil {
		return fmt.Errorf("cannot erase from the cache of vectors: %w", err)
	}
	if err := replycache.Erase(texts...); err != nil {
		return fmt.Errorf("cannot erase from the cache of replies: %w", err)
	}
	return nil
}

// Another library or device gives other last bits, and so has its own entries.
func (e *Embedder) cacheFor(root string, library asset.Found) vectorcache.Cache {
	variant := fmt.Sprintln(minilm.Recipe, e.variant().WeightsSHA256, e.variant().VocabularySHA256, library.SHA256, e.opts.Device)
	return vectorcache.At(root, variant, Dim)
}

// recall returns the texts' cached vectors, with nil for each miss.
func (e *Embedder) recall(texts []string) [][]float32 {
	vectors := make([][]float32, len(texts))
	if e.opts.NoCache {
		return vectors
	}
	// What stops either of these will stop the model too, and be reported then.
	root, err := vectorsDir()
	if err != nil {
		return vectors
	}
	library := e.library.Load()
	if library == nil {
		found, err := onnx.Library().Find()
		if err != nil {
			return vectors
		}
		library = &found
		e.library.CompareAndSwap(nil, library)
	}
	cache := e.cacheFor(root, *library)
	for i, text := range texts {
		vectors[i] = cache.Get(text)
	}
	return vectors
}

// remember caches new vectors. A cache that cannot be written costs only time,
// so it gets one notice and no error.
func (e *Embedder) remember(texts []string, vectors [][]float32) {
	if e.opts.NoCache {
		return
	}
	root, err := vectorsDir()
	cache := e.cacheFor(root, *e.library.Load())
	for i := 0; i < len(texts) && err == nil; i++ {
		err = cache.Put(texts[i], vectors[i])
	}
	if err == nil {
		err = vectorcache.Trim(root, time.Now())
	}
	if err != nil {
		e.cacheNotice.Do(func() { fmt.Fprintf(e.opts.Log, "Vectors are not being cached: %v\n", err) })
	}
}
