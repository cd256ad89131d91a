package nexus_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/nexus"
)

func folderHolds(t *testing.T, dir, text string) bool {
	for _, entry := range succeed(os.ReadDir(dir))(t) {
		if data := succeed(os.ReadFile(filepath.Join(dir, entry.Name())))(t); bytes.Contains(bytes.ToLower(data), []byte(text)) {
			return true
		}
	}
	return false
}

func TestAForgottenObservationIsInNoByte(t *testing.T) {
	dir := t.TempDir()
	b := openBrain(t, nexus.Options{Dir: dir})
	b.hear(1, "Ila", "I live in Oslo and I like tea")
	o := said(2, "Ila", "I moved to Zanzibar. I like tea. Quillon owns a zeppelin. I sold the xylophone yesterday. I'll burn the ledger on Monday.")
	o.Key = "secret"
	secret := succeed(b.Observe(t.Context(), o))(t)
	b.hear(3, "Ila", "I moved to Rome") // which closes the secret claim, and so restates it
	trace := succeed(b.Observe(t.Context(), nexus.Observation{
		Time: onDay(4), Experience: &nexus.Experience{Goal: "hide the jackdaw", Steps: []nexus.Step{{Summary: "dig by the obelisk"}}},
	}))(t)
	hidden := []string{"zanzibar", "quillon", "zeppelin", "xylophone", "ledger", "jackdaw", "obelisk"}

	request := nexus.Forgetting{Keys: []string{"secret"}, Receipts: []string{trace.ID}, Time: onDay(5), DryRun: true}
	succeed(b.Forget(t.Context(), request))(t)
	for _, word := range hidden {
		if !folderHolds(t, dir, word) {
			t.Fatalf("%s is gone before it was forgotten", word)
		}
	}
	request.DryRun = false
	erasure := succeed(b.Forget(t.Context(), request))(t)
	if erasure.Status != nexus.Completed || !slices.Equal(erasure.Keys, []string{"secret"}) || !slices.Contains(erasure.Texts, o.Text) ||
		!slices.Contains(erasure.Phrases, "Zanzibar") || slices.Contains(erasure.Phrases, "tea") {
		t.Errorf("%+v", erasure)
	}
	for _, word := range hidden {
		if folderHolds(t, dir, word) {
			t.Errorf("%s is still in the store's files", word)
		}
		for _, asOf := range []int64{0, secret.Seq, trace.Seq} {
			a := b.ask(nexus.Query{Text: word, AsOf: asOf, Brief: true})
			if slices.ContainsFunc(a.Items, func(i nexus.Item) bool { return strings.Contains(strings.ToLower(i.Text), word) }) {
				t.Errorf("%s is recalled as of %d: %+v", word, asOf, a.Items)
			}
		}
	}
	b.expect(nexus.Query{Text: "What does Ila like?"}, "accepted: Ila likes tea")
	b.expect(nexus.Query{Text: "Where does Ila live?"}, "accepted: Ila lives in Rome")
	b.expect(nexus.Query{Text: "Where does Ila live?", At: onDay(1)}, "accepted: Ila lives in Oslo")

	if retry := succeed(b.Observe(t.Context(), o))(t); retry.ID != secret.ID || retry.Disposition != nexus.Erased || folderHolds(t, dir, "zanzibar") {
		t.Errorf("a retry brought it back: %+v", retry)
	}
	if again := succeed(b.Forget(t.Context(), request))(t); again.Status != nexus.Completed {
		t.Errorf("forgetting twice: %+v", again)
	}
}

func TestForgettingThePayloadKeepsTheMeaning(t *testing.T) {
	dir := t.TempDir()
	b := openBrain(t, nexus.Options{Dir: dir})
	r := b.hear(1, "Ila", "Between us, the landlord frightens me. I live in Oslo.")
	succeed(b.Forget(t.Context(), nexus.Forgetting{Receipts: []string{r.ID}, PayloadOnly: true}))(t)
	for _, asOf := range []int64{0, r.Seq} {
		if a := b.ask(nexus.Query{Text: "landlord frightens", AsOf: asOf}); len(a.Items) > 0 || folderHolds(t, dir, "frighten") {
			t.Errorf("the words remain as of %d: %+v", asOf, a)
		}
	}
	b.expect(nexus.Query{Text: "Where does Ila live?"}, "accepted: Ila lives in Oslo")
	succeed(b.Forget(t.Context(), nexus.Forgetting{Receipts: []string{r.ID}}))(t)
	if folderHolds(t, dir, "oslo") {
		t.Error("the meaning could not be forgotten afterwards")
	}
}

// cachingEmbedder remembers what it was asked to embed, until it is told to forget.
type cachingEmbedder map[string]bool

func (c cachingEmbedder) Embed(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	for _, text := range texts {
		c[text], vectors = true, append(vectors, []float32{1, float32(len(text))})
	}
	return vectors, nil
}

func (c cachingEmbedder) Forget(texts ...string) error {
	for _, text := range texts {
		delete(c, text)
	}
	return nil
}

func TestEveryPurgeReachesTheEmbeddersCache(t *testing.T) {
	cache := cachingEmbedder{}
	b := openBrain(t, nexus.Options{Embedder: cache})
	trace, purged := b.attempt(1, "bake bread", "failure", "forget the yeast"), b.hear(2, "Ila", "a secret")
	b.hear(3, "Ila", "no secret")
	succeed(b.Forget(t.Context(), nexus.Forgetting{Receipts: []string{trace.ID}}))(t)
	response := b.ExecuteKIP(t.Context(), []byte(`{"kip": "2.0", "operations": [{"command": "PURGE \"`+purged.Evidence+`\" CONFIRM \"PURGE\""}]}`))
	if len(cache) != 1 || !cache["no secret"] {
		t.Errorf("the cache holds %v after %s", cache, response)
	}
}
