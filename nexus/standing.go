package nexus

import (
	"context"
	"time"

	"github.com/orrery/orrery/nexus/internal/store"
)

// Standing is how a claim stood at some time.
type Standing struct {
	Status     Status  // of the belief that it states, given every claim for and against
	Confidence float64 // of the claim itself
}

// Standing says how an assertion stood at a time, by what had been recorded then.
// It returns nil if the memory did not have the assertion, has erased it, or knows no confidence for it.
func (n *Nexus) Standing(ctx context.Context, assertion string, at time.Time) (standing *Standing, err error) {
	id, err := store.ParseID(assertion)
	if err != nil {
		return nil, err
	}
	err = n.session.Read(ctx, func(v *store.View) error {
		seq, err := v.SeqAt(at)
		if err != nil {
			return err
		}
		if v, err = v.AsOf(seq); err != nil {
			return err
		}
		if visible, err := v.Visible(id); !visible {
			return err
		}
		a, err := v.Get(id)
		if err != nil || a.Proposition == 0 || a.Confidence == nil {
			return err
		}
		// A claim about another period is judged for that period, as it was when it was formed.
		if a.Status == store.StatusActive && !a.HoldsAt(at) && !a.ValidFrom.IsZero() {
			at = a.ValidFrom
		}
		belief, err := v.BeliefOf(a.Proposition, store.Projection{ValidAt: at, Context: a.Context})
		if err == nil {
			standing = &Standing{Status: statusOf(belief, a.Stance == store.StanceReject), Confidence: *a.Confidence}
		}
		return err
	})
	return standing, err
}
