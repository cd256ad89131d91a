package nexus

import (
	"context"
	"database/sql"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/orrery/orrery/nexus/internal/store"
)

// vectorSpace says where a Space's vectors came from. It is zero until it has one.
type vectorSpace struct {
	name string
	dims int
}

func readVectorSpace(v *store.View) (s vectorSpace, err error) {
	err = v.Query("SELECT name, dims FROM embedders WHERE space = ?", func(rows *sql.Rows) error {
		return rows.Scan(&s.name, &s.dims)
	}, v.SpaceNumber())
	return s, err
}

// vectorSpaceIn is for a View that has written nothing. What a commit has fixed, only Rewind undoes.
func (n *Nexus) vectorSpaceIn(v *store.View) (vectorSpace, error) {
	if s := n.fixedSpace.Load(); s != nil {
		return *s, nil
	}
	s, err := readVectorSpace(v)
	if err == nil && s.dims != 0 {
		n.fixedSpace.Store(&s)
	}
	return s, err
}

func (n *Nexus) vectorSpace(ctx context.Context) (s vectorSpace, err error) {
	if s := n.fixedSpace.Load(); s != nil {
		return *s, nil
	}
	err = n.session.Read(ctx, func(v *store.View) (err error) {
		s, err = n.vectorSpaceIn(v)
		return err
	})
	return s, err
}

// EmbedderName returns the name of the Embedder that made the memory's vectors,
// or "" if there are none or it gave no name.
func (n *Nexus) EmbedderName(ctx context.Context) (string, error) {
	s, err := n.vectorSpace(ctx)
	return s.name, err
}

func (n *Nexus) ownEmbedder() string {
	if named, ok := n.options.Embedder.(interface{ Name() string }); ok {
		return named.Name()
	}
	return ""
}

// admits refuses vectors that cannot be compared with the Space's. An empty name or zero length is not checked.
func (s vectorSpace) admits(name string, dims int) error {
	switch {
	case s.name != "" && name != "" && name != s.name:
		return badInput("this memory's vectors come from the embedder %q, and cannot be compared with those of %q", s.name, name).
			WithHint("use %q, or another memory", s.name)
	case s.dims != 0 && dims != 0 && dims != s.dims:
		return badInput("a vector has %d dimensions, and this memory's have %d", dims, s.dims)
	}
	return nil
}

// embed fills in the nil vectors of texts that are not empty, and scales all to length 1.
func (n *Nexus) embed(ctx context.Context, texts []string, vectors [][]float32) error {
	return embedWith(ctx, n.options.Embedder, texts, vectors)
}

// uncacher is an Embedder that can keep a text out of its cache.
type uncacher interface {
	EmbedUncached(ctx context.Context, texts []string) ([][]float32, error)
}

type uncached struct{ uncacher }

func (u uncached) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	return u.EmbedUncached(ctx, texts)
}

// questionEmbedder caches nothing: a question is not stored, so no purge could find its vector.
func (n *Nexus) questionEmbedder() Embedder {
	if u, ok := n.options.Embedder.(uncacher); ok {
		return uncached{u}
	}
	return n.options.Embedder
}

func embedWith(ctx context.Context, embedder Embedder, texts []string, vectors [][]float32) (err error) {
	var missing []string
	for i, text := range texts {
		if vectors[i] == nil && text != "" && embedder != nil {
			missing = append(missing, text)
		}
	}
	var made [][]float32
	if missing != nil {
		if made, err = embedder.Embed(ctx, missing); err != nil {
			return fmt.Errorf("embedding: %w", err)
		}
		if len(made) != len(missing) {
			return fmt.Errorf("the embedder returned %d vectors for %d texts", len(made), len(missing))
		}
	}
	for i, text := range texts {
		if vectors[i] == nil && text != "" && made != nil {
			vectors[i], made = made[0], made[1:]
		}
		if vectors[i], err = unit(vectors[i]); err != nil {
			return err
		}
	}
	return nil
}

// admitVector checks an observation's vector. The first one fixes the Space's embedder.
func (f *formation) admitVector(vector []float32) error {
	if vector == nil {
		return nil
	}
	if f.space.dims != 0 {
		return f.space.admits(f.embedder, len(vector))
	}
	f.space = vectorSpace{f.embedder, len(vector)}
	_, err := f.tx.Exec("INSERT INTO embedders VALUES (?, ?, ?, ?)", f.tx.SpaceNumber(), f.tx.NextSeq(), f.embedder, len(vector))
	return err
}

func encodeVector(vector []float32) []byte {
	blob := make([]byte, 0, 4*len(vector))
	for _, x := range vector {
		blob = binary.LittleEndian.AppendUint32(blob, math.Float32bits(x))
	}
	return blob
}

func decodeVector(dst []float32, blob []byte) []float32 {
	for dst = dst[:0]; len(blob) >= 4; blob = blob[4:] {
		dst = append(dst, math.Float32frombits(binary.LittleEndian.Uint32(blob)))
	}
	return dst
}

// storedVector returns an observation's vector, or nil.
func storedVector(v *store.View, evidence store.ID) (vector []float32, err error) {
	err = v.Query("SELECT vector FROM entries WHERE evidence = ? AND length(vector) > 0", func(rows *sql.Rows) error {
		var blob sql.RawBytes
		err := rows.Scan(&blob)
		vector = decodeVector(nil, blob)
		return err
	}, int64(evidence))
	return vector, err
}

// similarity is the cosine of an observation and the question as it was asked, or zero without vectors.
func (r *recall) similarity(evidence store.ID) (cosine float64, err error) {
	vector, err := storedVector(r.v, evidence)
	for i := range min(len(vector), len(r.Vector)) {
		cosine += float64(float64(vector[i]) * float64(r.Vector[i])) // the conversion forbids a fused add
	}
	return cosine, err
}
