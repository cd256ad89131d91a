package nexus_test

import (
	"context"
	"slices"
	"testing"

	"github.com/orrery/orrery/nexus"
	"github.com/orrery/orrery/nexus/internal/kiperr"
)

// placed embeds some names as given, and all else as nothing.
type placed map[string][]float32

func (p placed) Embed(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	for _, text := range texts {
		vectors = append(vectors, p[text])
	}
	return vectors, nil
}

// Acceptance case 22.
func TestSimilarConceptsGetOneReviewAndNoMerge(t *testing.T) {
	b := openBrain(t, nexus.Options{Embedder: placed{"Jon": {1, 0}, "John": {0.8, 0.6}, "Joan": {0.7, -0.714}}})
	b.hear(1, "Jon", "I live in Oslo.")
	b.hear(1, "John", "I own a canoe.")
	b.hear(1, "Joan", "I like tea.")
	b.nights(1, 3)
	reviews, q := b.reviews(), nexus.Query{Text: "Where does John live?"}
	if len(reviews) != 1 || len(reviews[0].Subjects) != 2 || b.ask(q).Status == nexus.Accepted {
		t.Fatalf("%+v", reviews)
	}
	if err := b.Settle(t.Context(), onDay(3), reviews[0].ID, "merge"); err != nil {
		t.Fatal(err)
	}
	b.hear(4, "John", "I moved to Turin.")
	if got := textsOf(b.ask(nexus.Query{Text: "Where does Jon live?"}), nexus.KindBelief); len(got) != 1 || got[0] != "Jon lives in Turin" {
		t.Errorf("after the merge: %q", got)
	}
}

func TestLikingAndDislikingNeverMerge(t *testing.T) {
	same := []float32{1, 0}
	b := openBrain(t, nexus.Options{Embedder: placed{"likes tea": same, "dislikes tea": same, "tea": {0, 1}, "green tea": {0, 1}}})
	for _, premise := range []string{"likes tea", "dislikes tea"} {
		succeed(b.Hold(t.Context(), said(1, "Ila", premise)))(t)
	}
	b.hear(1, "Ila", "I like tea. I don't like green tea.")
	b.night(2)
	if reviews := b.reviews(); len(reviews) != 1 || b.Settle(t.Context(), onDay(2), reviews[0].ID, "merge") == nil {
		t.Errorf("%+v", reviews)
	}
}

func TestAMistakenMergeIsWithdrawn(t *testing.T) {
	b := openBrain(t, nexus.Options{})
	b.hear(1, "Jon", "I live in Oslo.")
	b.hear(1, "John", "I own a canoe.")
	const jon, john = "C-1", "C-3"
	b.kml(`MERGE CONCEPT "` + john + `" INTO "` + jon + `"`)
	meanwhile := b.hear(2, "John", "I like herring.")
	b.hear(2, "Bo", "I like tea.")
	b.expect(nexus.Query{Text: "Does Jon like herring?"}, "accepted: Jon likes herring")

	if _, err := b.Unmerge(t.Context(), onDay(3), nexus.Unmerging{Concept: john, IdentityVersion: 1}); kiperr.CodeOf(err) != kiperr.VersionConflict {
		t.Errorf("with an old version: %v", err)
	}
	doubted := succeed(b.Unmerge(t.Context(), onDay(3), nexus.Unmerging{Concept: john, IdentityVersion: 3, Reason: meanwhile.ID}))(t)
	if !slices.Equal(doubted, []string{meanwhile.Claims[0].Assertion}) {
		t.Errorf("in doubt: %v", doubted)
	}
	if _, err := b.Unmerge(t.Context(), onDay(3), nexus.Unmerging{Concept: john}); kiperr.CodeOf(err) != kiperr.InvalidLifecycleTransition {
		t.Errorf("a second time: %v", err)
	}
	for question, want := range (answers{
		"Where does John live?": "insufficient", "Where does Jon live?": "accepted: Jon lives in Oslo", "What does John own?": "accepted: John owns a canoe",
		"Does Jon like herring?": "uncertain: Jon likes herring", "Does Bo like tea?": "accepted: Bo likes tea",
	}) {
		b.expect(nexus.Query{Text: question}, want)
	}
	b.expect(nexus.Query{Text: "Does Jon like herring?", AsOf: meanwhile.Seq}, "accepted: Jon likes herring")

	b.night(3)
	reviews := slices.DeleteFunc(b.reviews(), func(r nexus.Review) bool { return r.Kind != "stale" })
	if len(reviews) != 1 || reviews[0].Subjects[0].ID != doubted[0] {
		t.Fatalf("%+v", reviews)
	}
	succeed(0, b.Settle(t.Context(), onDay(4), reviews[0].ID, "keep"))(t)
	b.expect(nexus.Query{Text: "Does Jon like herring?"}, "accepted: Jon likes herring")
}
