package models

import (
	"bytes"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/orrery/orrery/internal/fault"
	"github.com/orrery/orrery/internal/models/asset"
	"github.com/orrery/orrery/internal/models/minilm"
	"github.com/orrery/orrery/internal/models/onnx"
	"github.com/orrery/orrery/internal/testenv"
)

func open(t *testing.T, name string, opts Options) *Embedder {
	t.Helper()
	e, err := NewEmbedder(name, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := e.Close(); err != nil {
			t.Error(err)
		}
	})
	return e
}

func embed(t *testing.T, e *Embedder, texts ...string) [][]float32 {
	t.Helper()
	vectors, err := e.Embed(t.Context(), texts)
	if err != nil || len(vectors) != len(texts) {
		t.Fatalf("%d vectors for %d texts: %v", len(vectors), len(texts), err)
	}
	return vectors
}

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

// emptyCache gives the test a cache of its own, and the user's assets by their settings.
func emptyCache(t *testing.T) string {
	t.Helper()
	for _, a := range []asset.Asset{onnx.Library(), minilm.Vocabulary(), minilm.Weights()} {
		found, err := a.Get(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		if !a.AnyCopy {
			found.Path = filepath.Dir(found.Path)
		}
		defer t.Setenv(a.Setting, found.Path)
	}
	dir := t.TempDir()
	t.Setenv("ORRERY_CACHE", dir)
	return dir
}

func TestAnyTextGetsAUnitVector(t *testing.T) {
	texts := append(slices.Clone(awkward), "bad \xff\xfe bytes", "?!")
	for _, name := range []string{Hashing, MiniLM} {
		vectors := embed(t, open(t, name, Options{NoCache: true}),
			append(texts, "I sold my kayak", "Who bought the kayak?", "Tax returns are due")...)
		for i, vector := range vectors {
			if len(vector) != Dim || !(math.Abs(dot(vector, vector)-1) < 1e-6) {
				t.Errorf("%s: vector %d has %d numbers and squared length %g", name, i, len(vector), dot(vector, vector))
			}
		}
		sold, bought, tax := vectors[len(texts)], vectors[len(texts)+1], vectors[len(texts)+2]
		if dot(sold, bought) < dot(sold, tax)+0.2 {
			t.Errorf("%s: like texts score %.2f and unlike %.2f", name, dot(sold, bought), dot(sold, tax))
		}
	}
}

func TestLengthLimitAndPadding(t *testing.T) {
	e := open(t, MiniLM, Options{NoCache: true})
	rain := func(n int) string { return strings.Repeat("rain ", n) }
	v := embed(t, e, rain(200)+"violin", rain(200)+"hammer", rain(900), "hi", rain(899)+"violin", rain(254), rain(225))
	if slices.Equal(v[0], v[1]) {
		t.Error("the 201st token was not read")
	}
	if slices.Equal(v[2], v[4]) || slices.Equal(v[2], v[5]) {
		t.Error("900 tokens were cut, not chunked")
	}
	if same := dot(v[2], v[6]); same < 1-1e-6 {
		t.Errorf("four equal chunks and one of them have cosine %g", same)
	}
	if !slices.Equal(v[3], embed(t, e, "hi")[0]) {
		t.Error(`"hi" has one vector alone and another in a batch`)
	}
}

func TestBitsDependOnNeitherBatchNorThreads(t *testing.T) {
	texts := slices.Concat(awkward[:6], sample(locomo(t), testenv.Size(30, 600)))
	// Texts of one length share a batch, in every position and number of rows.
	for n := range testenv.Size(8, 40) {
		for _, word := range []string{"red ", "dog ", "sea ", "old ", "ran "}[:1+n%5] {
			texts = append(texts, strings.Repeat(word, n+1))
		}
	}
	alone := open(t, MiniLM, Options{Threads: 1, NoCache: true})
	want := map[string][]float32{}
	for _, text := range texts {
		want[text] = embed(t, alone, text)[0]
	}
	check := func(e *Embedder, texts []string) {
		vectors, err := e.Embed(t.Context(), texts)
		if err != nil {
			t.Error(err)
		}
		for i, vector := range vectors {
			if !slices.Equal(vector, want[texts[i]]) {
				t.Errorf("%d threads, %d texts: %q changed", e.opts.Threads, len(texts), texts[i])
			}
		}
	}
	check(alone, texts)
	slices.Reverse(texts)
	many := open(t, MiniLM, Options{Threads: 7, NoCache: true})
	var callers sync.WaitGroup
	for part := range slices.Chunk(texts, len(texts)/3) {
		callers.Go(func() { check(many, part) })
	}
	callers.Wait()
}

func TestCachedVectorsNeedNoModelAndCanBeForgotten(t *testing.T) {
	emptyCache(t)
	want := embed(t, open(t, MiniLM, Options{}), "my secret", "the weather", "my secret")
	want[2][0]++ // a repeated text must have its own slice

	t.Setenv("ORRERY_MINILM", t.TempDir())
	e := open(t, MiniLM, Options{})
	if got := embed(t, e, "the weather", "my secret"); !slices.Equal(got[0], want[1]) || !slices.Equal(got[1], want[0]) {
		t.Error("the cache changed a vector")
	}
	if _, err := open(t, MiniLM, Options{NoCache: true}).Embed(t.Context(), []string{"the weather"}); err == nil {
		t.Error("NoCache read the cache")
	}
	if err := Forget("my secret", "never embedded"); err != nil {
		t.Fatal(err)
	}
	embed(t, e, "the weather")
	if _, err := e.Embed(t.Context(), []string{"my secret"}); !fault.Is(err) || !strings.Contains(err.Error(), "ORRERY_MINILM") {
		t.Errorf("a forgotten text should need the missing model, got %v", err)
	}
}

func TestAnUncachedTextLeavesNoVector(t *testing.T) {
	dir := emptyCache(t)
	if vectors, err := open(t, MiniLM, Options{}).EmbedUncached(t.Context(), []string{"my secret?"}); err != nil || len(vectors[0]) != Dim {
		t.Fatal(vectors, err)
	}
	if files, _ := os.ReadDir(filepath.Join(dir, "vectors")); len(files) > 0 {
		t.Errorf("the cache holds %v", files)
	}
}

func TestACacheThatCannotBeWrittenGetsOneNotice(t *testing.T) {
	if err := os.WriteFile(filepath.Join(emptyCache(t), "vectors"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	var log bytes.Buffer
	e := open(t, MiniLM, Options{Log: &log})
	embed(t, e, "one")
	embed(t, e, "two")
	if strings.Count(log.String(), "not being cached") != 1 {
		t.Errorf("log: %q", &log)
	}
}

func TestNothingIsLoadedUntilNeeded(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("ORRERY_CACHE", dir)
	e := open(t, "", Options{})
	embed(t, e)
	embed(t, open(t, Hashing, Options{}), "hi")
	if e.Name() != MiniLM || e.Digests()["model"] == "" || e.Runtime() != "" {
		t.Errorf("name %q, digests %v, runtime %q", e.Name(), e.Digests(), e.Runtime())
	}
	if files, _ := os.ReadDir(dir); len(files) > 0 {
		t.Errorf("the cache holds %v", files)
	}
}

func TestBadSettingsAreTheUsersToMend(t *testing.T) {
	for _, c := range []struct {
		name string
		opts Options
		want string
	}{
		{"bert", Options{}, `unknown embedder "bert"`},
		{MiniLM, Options{Device: "tpu"}, `unknown device "tpu"`},
		{Hashing, Options{Device: CUDA}, "does not run on cuda"},
		{MiniLM, Options{Threads: -1}, "-1 threads"},
	} {
		if _, err := NewEmbedder(c.name, c.opts); !fault.Is(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("want %q, got %v", c.want, err)
		}
	}
}

func TestCUDARunsOrFailsButNeverFallsBack(t *testing.T) {
	library, err := onnx.Load(t.Context(), t.Output())
	if err != nil {
		t.Fatal(err)
	}
	got, err := open(t, MiniLM, Options{Device: CUDA, NoCache: true}).Embed(t.Context(), []string{"hi"})
	if library.CUDA() != nil {
		if !fault.Is(err) || !strings.Contains(err.Error(), "GPU build") {
			t.Errorf("got %v", err)
		}
	} else if err != nil || dot(got[0], embed(t, open(t, MiniLM, Options{NoCache: true}), "hi")[0]) < 1-1e-6 {
		t.Errorf("cuda and cpu disagree: %v", err)
	}
}

func TestEmbedStopsWhenCancelledOrClosed(t *testing.T) {
	e := open(t, Hashing, Options{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.Embed(ctx, []string{"hi"}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	if err := e.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := e.Embed(t.Context(), []string{"hi"}); err == nil {
		t.Error("a closed embedder ran")
	}
}
