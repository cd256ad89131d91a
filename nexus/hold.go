package nexus

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/orrery/orrery/nexus/internal/claims"
	"github.com/orrery/orrery/nexus/internal/store"
	"github.com/orrery/orrery/nexus/internal/upkeep"
)

const verbHold = "hold"

// Hold is Observe for a premise: a sentence that its speaker believes just as it
// is worded. No extractor reads it, it always forms exactly one claim, and it never fades.
func (n *Nexus) Hold(ctx context.Context, o Observation) (Receipt, error) {
	return n.admitOne(ctx, intent{Observation: o, verb: verbHold})
}

// Belief is a sentence that its speaker has come to hold as worded. Holding it again verifies it.
type Belief struct {
	Observation
	// Category is premises, propositions, preferences, people, skills, desires or concepts.
	Category string
	Term     string // the name that calls it to mind, if any
	Tool     string // the tool that it is about, if any

	Confidence float64 // 0.9 if zero
	Salience   float64 // slows its fading; 1 stops it
	// Strength, if not zero, is where a new belief's attrition starts, with Stability and Verifications.
	Strength, Stability, Verifications float64

	// Resembles names the Assertion of a held sentence that may say the same. Maintain then opens a review.
	Resembles string
}

// Believe is Hold for beliefs that fade, in order and in one commit.
func (n *Nexus) Believe(ctx context.Context, all []Belief) ([]Receipt, error) {
	intents := make([]intent, len(all))
	for i := range all {
		intents[i] = intent{Observation: all[i].Observation, verb: verbHold, belief: &all[i]}
	}
	return n.admit(ctx, intents)
}

// Withdraw retracts beliefs, each named by one of its Assertions, and returns the commit.
func (n *Nexus) Withdraw(ctx context.Context, now time.Time, assertions ...string) (int64, error) {
	commit, err := n.session.Write(ctx, store.TxOptions{Now: now, Channel: intakeChannel}, func(tx *store.Tx) error {
		for _, id := range assertions {
			named, err := resolve(tx.View, id)
			if err != nil {
				return err
			}
			if named.Proposition == 0 {
				return badInput("%s is no standing Assertion", id)
			}
			all, err := tx.Find(store.Filter{Proposition: named.Proposition, AssertedBy: named.AssertedBy})
			for _, a := range all {
				if a.Status == store.StatusActive && a.Stance == named.Stance {
					err = cmp.Or(err, tx.Retract(a.ID))
				}
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return commit.Seq, err
}

func (in *intent) premise() claims.Proposal {
	claim := claims.Claim{Subject: in.From, Predicate: "holds", Object: strings.TrimSpace(in.Text), Confidence: 0.9, From: in.Time}
	if in.belief != nil {
		claim.Confidence = cmp.Or(in.belief.Confidence, claim.Confidence)
	}
	return claims.Proposal{Claims: []claims.Claim{claim}}
}

// mark gives a belief's Assertion its facets. One that repeats another inherits that one's attrition.
func (b *Belief) mark(a *store.Element, repeats bool) {
	if b == nil {
		return
	}
	for field, value := range map[string]string{"category": b.Category, "term": b.Term, "tool": b.Tool} {
		if value != "" || field == "category" {
			a.SetFacet("Belief", field, value)
		}
	}
	if b.Salience > 0 {
		a.SetFacet("MnemonicState", "salience", b.Salience)
	}
	if b.Strength == 0 || repeats {
		return
	}
	a.SetFacet("MnemonicState", "memory_strength", b.Strength)
	a.SetFacet("MnemonicState", "last_metabolized_at", a.AssertedAt)
	for field, value := range map[string]any{
		"strength": b.Strength, "stability": b.Stability, "verifications": b.Verifications, "held_since": a.AssertedAt, "reinforced_at": a.AssertedAt,
	} {
		a.SetFacet("Attrition", field, value)
	}
}

// resemblance claims that the belief in hand may be the same as another.
func (f *formation) resemblance() error {
	if f.in.belief == nil || f.in.belief.Resembles == "" || len(f.row.Claims) == 0 {
		return nil
	}
	var sentences []*store.Element
	for _, id := range []string{f.in.belief.Resembles, f.row.Claims[0].Assertion.String()} {
		a, err := resolve(f.tx.View, id)
		if err != nil {
			return err
		}
		p, err := f.tx.Get(a.Proposition)
		if err != nil {
			return err
		}
		sentence, err := f.tx.Get(p.Object.ID)
		if err != nil {
			return err
		}
		sentences = append(sentences, sentence)
	}
	if sentences[0].ID == sentences[1].ID || upkeep.Opposed(sentences[0].Name, sentences[1].Name) {
		return nil
	}
	same, _, err := f.tx.Ensure(store.Triple{Subject: sentences[0].ID, Predicate: "same_as", Object: store.Ref(sentences[1].ID)})
	if err != nil {
		return err
	}
	id, err := f.tx.Create(store.Assertion, store.Element{
		Proposition: same, AssertedBy: f.speaker, Stance: store.StanceSupport, Mode: store.ModeHypothetical, Confidence: new(0.5),
		AssertedAt: f.in.Time, Links: linksTo("evidence", f.row.evidence),
	})
	f.outputs = append(f.outputs, id)
	return err
}
