package nexus

import (
	"context"
	"time"

	"github.com/orrery/orrery/nexus/internal/store"
	"github.com/orrery/orrery/nexus/internal/upkeep"
)

type (
	// Maintenance is the report of one pass: the strengths that moved, and the ids
	// of the insights, skills, verdicts, firings and reviews that it made.
	Maintenance = upkeep.Report
	// Strength is how easily a memory comes to mind, from 0 to 1. It has no bearing on truth.
	Strength = upkeep.Strength
	// Review is a question that Maintain may not settle by itself, with its choices.
	Review = upkeep.Review
	// Resumption is the Primer, a task's open items, and the changes since they were summed up.
	Resumption = upkeep.Resumption
	// Primer says whose memory this is, and which capability bundles it offers.
	Primer = upkeep.Primer
	// Brief is an element in a few words.
	Brief = upkeep.Brief
)

// FirstStrength is the strength of a new belief.
const FirstStrength = upkeep.FirstStrength

func upkeepTables(embedder Embedder) store.Extension {
	if cache, ok := embedder.(interface{ Forget(texts ...string) error }); ok {
		return upkeep.Tables(cache.Forget)
	}
	return upkeep.Tables(nil)
}

func (n *Nexus) keeper() *upkeep.Keeper {
	k := &upkeep.Keeper{
		Session: n.session, Batch: 5000, Resolve: resolve, Payload: payloadText,
		Sentence: func(v *store.View, proposition store.ID, denied bool) (string, error) {
			t, err := readTriple(v, proposition)
			return t.sentence(denied), err
		},
		Unformed: func(v *store.View, seq int64) (bool, error) {
			rows, err := intakeRows(v, "processed IS NULL AND digest IS NOT NULL AND recorded <= ?", seq)
			return rows != nil, err
		},
	}
	if t := n.tuning.Load(); t != nil {
		if k.NoSkills = t.NoSkills; t.HalfLife > 0 {
			k.HalfLife = t.HalfLife
		}
	}
	if n.options.Embedder != nil && !n.options.NamesByLetters {
		k.Embed = func(ctx context.Context, texts []string) ([][]float32, error) {
			vectors := make([][]float32, len(texts))
			return vectors, n.embed(ctx, texts, vectors)
		}
	}
	return k
}

// Maintain does the night's work on what has changed or fallen due by now. It
// asks no language model, and the same memory and time give the same result.
//
// It commits in batches. After an error or a crash the next call carries on, and
// the report covers what did commit. With nothing to do, it commits nothing.
func (n *Nexus) Maintain(ctx context.Context, now time.Time) (Maintenance, error) {
	return n.keeper().Maintain(ctx, now)
}

// Tuning departs from the usual maintenance. It is not stored.
type Tuning struct {
	HalfLife float64 // days in which an unreinforced memory loses half its strength; 14 unless above 0, and +Inf for never
	NoSkills bool    // propose none
}

// Tune applies to every later Maintain and NoteUse.
func (n *Nexus) Tune(t Tuning) { n.tuning.Store(&t) }

// NoteUse records which recalled items were shown, and which bore on a decision.
// Use reinforces a memory; being shown and not used lowers its utility.
func (n *Nexus) NoteUse(ctx context.Context, now time.Time, shown, used []string) ([]Strength, error) {
	return n.keeper().NoteUse(ctx, now, shown, used)
}

// Reviews lists the open reviews, oldest first.
func (n *Nexus) Reviews(ctx context.Context) ([]Review, error) { return n.keeper().Reviews(ctx) }

// Settle answers a review with one of its choices.
func (n *Nexus) Settle(ctx context.Context, now time.Time, review, choice string) error {
	return n.keeper().Settle(ctx, now, review, choice)
}

// SetSelf names the speaker whose SelfModel Maintain keeps. It grants nothing.
func (n *Nexus) SetSelf(ctx context.Context, now time.Time, name string) error {
	return n.keeper().SetSelf(ctx, now, name)
}

// Resume returns what a waking agent needs to carry on with a task, or with none. It writes nothing.
func (n *Nexus) Resume(ctx context.Context, now time.Time, task string) (Resumption, error) {
	return n.keeper().Resume(ctx, now, task)
}
