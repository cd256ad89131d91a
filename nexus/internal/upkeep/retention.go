package upkeep

import (
	"fmt"
	"time"

	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

// grace is how long an expired element stays archived, and then tombstoned.
const grace = 30 * day

// nextRung is when an element goes one step down the ladder. Only an expiry
// that someone has set starts it; weakness never does.
func nextRung(e *store.Element) time.Time {
	expiry := e.Retention.ExpiresAt
	switch {
	case expiry.IsZero() || e.Retention.LegalHold || e.State == store.Purged || e.State == store.Merged:
		return time.Time{}
	case e.State != store.Active && e.UpdatedAt.Add(grace).After(expiry):
		return e.UpdatedAt.Add(grace)
	}
	return expiry
}

func (p *pass) retain(e *store.Element) {
	if due := nextRung(e); due.IsZero() || due.After(p.now) {
		return
	}
	switch {
	case e.ID == p.v.Self():
		p.handOver(e, fmt.Sprintf("%s has expired, and is the memory's self.", e.ID))
	case e.State == store.Active:
		p.ok(p.tx.Archive(e.ID))
		p.Archived = append(p.Archived, e.ID.String())
	case e.State == store.Archived:
		p.ok(p.tx.Tombstone(e.ID))
		p.Tombstoned, p.revised[e.ID] = append(p.Tombstoned, e.ID.String()), true
	default:
		p.purge(e)
	}
}

// purge erases an element alone. Taking others with it is for a person to decide.
func (p *pass) purge(e *store.Element) {
	_, err := p.tx.Purge([]store.ID{e.ID}, store.DenyIfReferenced)
	switch code := kiperr.CodeOf(err); {
	case err == nil:
		p.Purged = append(p.Purged, e.ID.String())
	case code == kiperr.NotAuthorized:
		p.handOver(e, fmt.Sprintf("%s has expired, and maintenance may not purge.", e.ID))
	case code != kiperr.PurgeDenied:
		p.ok(err)
	case e.Kind() == store.Evidence:
		p.ok(p.tx.PurgePayload(e.ID))
		p.Purged = append(p.Purged, e.ID.String())
		p.handOver(e, fmt.Sprintf("The words of %s are erased. A purge would also take what was formed from them.", e.ID))
	default:
		p.handOver(e, fmt.Sprintf("%s has expired. A purge would also take all that refers to it.", e.ID))
	}
}

// handOver takes an element off the ladder, and leaves the rest to a review.
func (p *pass) handOver(e *store.Element, summary string) {
	p.ok(p.tx.SetRetention(e.ID, store.Retention{Class: e.Retention.Class}))
	p.open(retentionReview, e.ID.String(), summary, []store.ID{e.ID}, nil)
}
