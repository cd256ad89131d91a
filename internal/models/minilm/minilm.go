// Package minilm embeds sentences with all-MiniLM-L6-v2 or its multilingual sibling: tokens, the encoder
// on ONNX Runtime, the mean over tokens, and unit length.
package minilm

import (
	"context"
	"errors"
	"io"
	"math"
	"os"

	"golang.org/x/sync/errgroup"

	"github.com/orrery/orrery/internal/models/onnx"
	"github.com/orrery/orrery/internal/models/wordpiece"
)

// Dim is the length of a vector.
const Dim = 384

// Recipe numbers the way from text to vector. Raise it with any change to
// tokens, chunks or pooling, so that cached vectors of the old way go unused.
const Recipe = 1

// Tokens in a batch. On the CPU, larger batches fall out of the core's cache.
const (
	cpuBudget  = 256
	cudaBudget = 4096
)

// A Model is safe for concurrent use.
type Model struct {
	Runtime onnx.Runtime

	tokenizer interface {
		Encode(text string) []int32
		Continues(id int32) bool
	}
	encoder interface {
		Run(ids []int64, length int, states []float32) error
		Close() error
	}
	open, close int32 // the tokens around a text
	window      int   // how many tokens it reads at once, those two among them
	cuda        bool
	// A buffer for each thread. Taking one is the right to run, so all callers
	// together keep within the thread count.
	buffers chan []float32
}

// A Variant is one of the models.
type Variant struct {
	WeightsSHA256, VocabularySHA256 string

	load func(context.Context, *Model, io.Writer) error
}

// English is all-MiniLM-L6-v2.
var English = Variant{WeightsSHA256, VocabularySHA256, loadEnglish}

// Load fetches what this machine lacks, and loads the model. Only English runs on CUDA.
func (v Variant) Load(ctx context.Context, threads int, cuda bool, log io.Writer) (*Model, error) {
	runtime, err := onnx.Load(ctx, log)
	if err != nil {
		return nil, err
	}
	m := &Model{Runtime: runtime, cuda: cuda, buffers: make(chan []float32, threads)}
	if err := v.load(ctx, m, log); err != nil {
		return nil, err
	}
	for range threads {
		m.buffers <- nil
	}
	return m, nil
}

func loadEnglish(ctx context.Context, m *Model, log io.Writer) error {
	tokenizer, err := Tokenizer(ctx, log)
	if err != nil {
		return err
	}
	weights, err := Weights().Get(ctx, log)
	if err != nil {
		return err
	}
	// Its tokenizer.json gives the window as 128 and its config.json as 512; sentence-transformers uses 256.
	m.tokenizer, m.open, m.close, m.window = tokenizer, tokenizer.Open, tokenizer.Close, 256
	m.encoder, err = m.Runtime.NewEncoder(weights.Path, m.cuda)
	return err
}

// Tokenizer returns the English model's tokenizer.
func Tokenizer(ctx context.Context, log io.Writer) (*wordpiece.Tokenizer, error) {
	found, err := Vocabulary().Get(ctx, log)
	if err != nil {
		return nil, err
	}
	vocabulary, err := os.ReadFile(found.Path)
	if err != nil {
		return nil, err
	}
	return wordpiece.New(string(vocabulary))
}

// Close frees the model. No Embed may be under way.
func (m *Model) Close() error { return m.encoder.Close() }

// Embed returns a unit vector for each text.
func (m *Model) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	chunksOf := make([][]chunk, len(texts))
	var all []*chunk
	tokens := 0
	for i, text := range texts {
		chunksOf[i] = split(m.tokenizer.Encode(text), m.window, m.tokenizer.Continues)
		for j := range chunksOf[i] {
			all = append(all, &chunksOf[i][j])
			tokens += len(chunksOf[i][j].ids) + 2
		}
	}
	threads := cap(m.buffers)
	budget := min(cpuBudget, tokens/threads) // a little work is still shared out
	if m.cuda {
		budget = cudaBudget
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(threads)
	for _, batch := range batches(all, budget) {
		group.Go(func() error { return m.encode(ctx, batch) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	vectors := make([][]float32, len(texts))
	for i, chunks := range chunksOf {
		var err error
		if vectors[i], err = pool(chunks); err != nil {
			return nil, err
		}
	}
	return vectors, nil
}

// encode sets each chunk's sum.
func (m *Model) encode(ctx context.Context, batch []*chunk) error {
	states := <-m.buffers
	defer func() { m.buffers <- states }()
	if err := ctx.Err(); err != nil {
		return err
	}
	length, rows := len(batch[0].ids)+2, len(batch)
	if m.cuda {
		// cuBLAS picks its algorithm by shape, so each length always runs in one shape.
		rows = rowsIn(cudaBudget, length)
	}
	ids := make([]int64, rows*length)
	for i, c := range batch {
		row := ids[i*length:][:length]
		row[0], row[length-1] = int64(m.open), int64(m.close)
		for j, id := range c.ids {
			row[j+1] = int64(id)
		}
	}
	if cap(states) < len(ids)*Dim {
		states = make([]float32, len(ids)*Dim)
	}
	if err := m.encoder.Run(ids, length, states[:len(ids)*Dim]); err != nil {
		return err
	}
	for i, c := range batch {
		c.sum = make([]float32, Dim)
		for token := range length {
			for d, x := range states[(i*length+token)*Dim:][:Dim] {
				c.sum[d] += x
			}
		}
	}
	return nil
}

// pool is the mean over every token of every chunk, at unit length.
func pool(chunks []chunk) ([]float32, error) {
	var total [Dim]float64
	for _, c := range chunks {
		for d, x := range c.sum {
			total[d] += float64(x)
		}
	}
	var squares float64
	for _, x := range total {
		squares += float64(x * x) // the conversion forbids a fused add
	}
	length := math.Sqrt(squares)
	if !(length > 0 && length < math.MaxFloat64) {
		return nil, errors.New("ONNX Runtime returned a vector that is zero or not finite; run 'orrery doctor'")
	}
	vector := chunks[0].sum
	for d, x := range total {
		vector[d] = float32(x / length)
	}
	return vector, nil
}
