package sim

import (
	"context"
	"crypto/sha256"
	"slices"

	"github.com/orrery/orrery/internal/models"
	"github.com/orrery/orrery/sim/internal/content"
)

// reader embeds and appraises texts. It asks a fork's parent before it asks a model.
type reader struct {
	embedder *models.Embedder
	ready    map[string]content.Matter // the present window's
	used     bool

	parent    *content.Store
	inherited map[[sha256.Size]byte]uint64 // the handles of the parent's readings, by their text's hash
}

// inherit makes another run's readings available.
func (r *reader) inherit(parent *content.Store) error {
	r.parent, r.inherited = parent, map[[sha256.Size]byte]uint64{}
	for handle := uint64(1); handle <= parent.Len(); handle++ {
		if reading := parent.ReadingOf(handle); reading != 0 {
			item, err := parent.Get(handle)
			if err != nil {
				return err
			}
			r.inherited[sha256.Sum256([]byte(item.Text))] = reading
		}
	}
	return nil
}

// prepare reads the texts of the next few events in one batch. A model that
// cannot be had therefore stops the run, and does not fail message by message.
func (r *reader) prepare(ctx context.Context, texts []string) error {
	r.ready = nil
	if len(texts) == 0 {
		return nil
	}
	slices.Sort(texts)
	texts = slices.Compact(texts)
	readings, err := r.read(ctx, texts...)
	r.ready = make(map[string]content.Matter, len(readings))
	for i, reading := range readings {
		r.ready[texts[i]] = reading
	}
	return err
}

func (r *reader) read(ctx context.Context, texts ...string) ([]content.Matter, error) {
	r.used = true
	readings := make([]content.Matter, len(texts))
	var missing []string
	for i, text := range texts {
		if reading, ok := r.ready[text]; ok {
			readings[i] = reading
		} else if handle := r.inherited[sha256.Sum256([]byte(text))]; handle != 0 {
			item, err := r.parent.Get(handle)
			if err != nil {
				return nil, err
			}
			readings[i] = item.Matter
		} else {
			missing = append(missing, text)
		}
	}
	if len(missing) == 0 {
		return readings, nil
	}

	vectors, err := r.embedder.Embed(ctx, missing)
	if err != nil {
		return nil, err
	}
	for i, text := range texts {
		if readings[i].Vector == nil {
			a := r.embedder.Appraiser().Appraise(text, vectors[0])
			readings[i] = content.Matter{Vector: vectors[0], Emotions: a.Emotions, Stress: a.Stress, Support: a.Support}
			vectors = vectors[1:]
		}
	}
	return readings, nil
}

// Name and Embed make the reader the Nexus's embedder too.
func (r *reader) Name() string { return r.embedder.Name() }

func (r *reader) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	readings, err := r.read(ctx, texts...)
	vectors := make([][]float32, len(readings))
	for i := range readings {
		vectors[i] = readings[i].Vector
	}
	return vectors, err
}
