package store

import (
	"crypto/sha256"
	"fmt"
	"time"
)

// TrustVersion names the state of trust in a projection's basis. The baseline policy trusts every actor alike, so it never changes.
const TrustVersion = "uniform"

// IdentityVersion is the last commit that merged a Concept which the principal can see, or withdrew such a merge, or zero.
func (v *View) IdentityVersion() (version int64, err error) {
	if !v.merges {
		return 0, nil
	}
	merged, err := v.elements(fromMentions+" AND m.target = 0 AND m.field = ?", v.space)
	for _, e := range merged {
		if w := e.Governance.Withdrawals; e.MergedInto != 0 {
			version = max(version, e.UpdatedSeq)
		} else if len(w) > 0 {
			version = max(version, w[len(w)-1].Until)
		}
	}
	return version, err
}

// AuthorizationView is an opaque name for what the principal may do. It changes with the principal's own grants.
func (v *View) AuthorizationView() string {
	digest := sha256.New()
	fmt.Fprintf(digest, "%q %t", v.Principal(), v.control.Owner == v.Principal())
	for _, grant := range v.control.Grants {
		if grant.Principal == v.Principal() {
			fmt.Fprintf(digest, " %+v", grant)
		}
	}
	return fmt.Sprintf("view:%x", digest.Sum(nil)[:8])
}

// noteBounds remembers the next moment at which an Assertion that could count begins or ceases to hold, or a premise of it does.
func (s *slot) noteBounds(a *Element) error {
	bounds := []time.Time{a.ValidFrom, a.ValidUntil}
	derived, err := s.view.derived(a)
	if derived {
		var sources []ID
		sources, err = s.lineage.closure(a.ID)
		for _, id := range sources {
			source, err := s.view.peek(id)
			if err != nil {
				return err
			}
			bounds = append(bounds, source.ValidUntil)
		}
	}
	for _, bound := range bounds {
		if bound.After(s.projection.ValidAt) && (s.nextInvalid.IsZero() || bound.Before(s.nextInvalid)) {
			s.nextInvalid = bound.UTC()
		}
	}
	return err
}
