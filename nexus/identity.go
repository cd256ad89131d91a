package nexus

import (
	"context"
	"time"

	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

// Unmerging asks to withdraw a mistaken merge.
type Unmerging struct {
	Concept string // the id of the Concept that was merged into another
	Reason  string // an observation that shows the mistake, by id or receipt; optional
	// IdentityVersion, unless zero, is the one in the basis of a projection. If it has moved on, nothing is done.
	IdentityVersion int64
}

// Unmerge makes a merged Concept stand for itself again, and leaves the past as it was. It returns the ids of the
// Assertions that were written while the two were one. Either may have been meant, so these support no sure
// answer until their reviews, which Maintain opens, are settled with keep.
func (n *Nexus) Unmerge(ctx context.Context, now time.Time, u Unmerging) (doubted []string, err error) {
	err = n.govern(ctx, now, func(tx *store.Tx) error {
		e, err := resolve(tx.View, u.Concept)
		if err != nil {
			return err
		}
		reason := &store.Element{}
		if u.Reason != "" {
			if reason, err = resolve(tx.View, u.Reason); err != nil {
				return err
			}
		}
		if version, err := tx.IdentityVersion(); err != nil {
			return err
		} else if u.IdentityVersion != 0 && u.IdentityVersion != version {
			return kiperr.New(kiperr.VersionConflict, "the identity version is %d, not %d", version, u.IdentityVersion).WithHint("look at the merges again")
		}
		if err := tx.Unmerge(e.ID, reason.ID); err != nil {
			return err
		}
		assertions, err := tx.Misattributed(e.ID)
		doubted = []string{}
		for _, a := range assertions {
			doubted = append(doubted, a.ID.String())
		}
		return err
	})
	return doubted, err
}
