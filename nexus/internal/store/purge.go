package store

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/orrery/orrery/nexus/internal/kiperr"
)

// ReferencePolicy says what a purge does about elements that refer to its targets.
type ReferencePolicy string

// The reference policies (§60.3).
const (
	DenyIfReferenced   ReferencePolicy = "deny_if_referenced" // the default
	TombstoneReference ReferencePolicy = "tombstone_reference"
	// AuthorizedCascade also purges all that refers to a target or was derived
	// from one, and the Propositions that only purged Assertions spoke of.
	AuthorizedCascade ReferencePolicy = "authorized_cascade"
)

// Erasure tells an Extension what a purge has erased.
type Erasure struct {
	Element     *Element // as it last was
	PayloadOnly bool
}

// Purge erases elements from the present and the past, and returns all that it
// erased. Each leaves a stub: its id, type or class, times and lineage.
// When Write returns, no file of the store holds their bytes.
func (tx *Tx) Purge(ids []ID, policy ReferencePolicy) ([]ID, error) {
	policy = cmp.Or(policy, DenyIfReferenced)
	if err := oneOf("the reference policy", string(policy), string(DenyIfReferenced), string(TombstoneReference), string(AuthorizedCascade)); err != nil {
		return nil, err
	}
	if err := tx.Require(PermitPurge); err != nil {
		return nil, err
	}
	p := purge{tx: tx, doomed: map[ID]bool{}}
	for _, id := range ids {
		if _, err := tx.peek(id); err != nil {
			return nil, err
		}
		if err := p.doom(id); err != nil {
			return nil, err
		}
	}
	var dangling []*Element
	var err error
	if policy == AuthorizedCascade {
		err = p.cascade()
	} else {
		dangling, err = p.dangling(policy)
	}
	if err != nil {
		return nil, err
	}
	for _, e := range dangling {
		if err := tx.Tombstone(e.ID); err != nil {
			return nil, err
		}
	}
	return p.erase()
}

// purge is the plan of one Purge. Nothing is written until all of it is allowed.
type purge struct {
	tx      *Tx
	doomed  map[ID]bool
	targets []*Element
}

func (p *purge) doom(id ID) error {
	if p.doomed[id] {
		return nil
	}
	e, err := p.tx.erasable(id)
	if err == nil {
		p.doomed[id], p.targets = true, append(p.targets, e)
	}
	return err
}

func (tx *Tx) erasable(id ID) (*Element, error) {
	e, err := tx.permitted(id, PermitPurge)
	switch {
	case kiperr.CodeOf(err) == kiperr.NotFoundOrNotVisible:
		return nil, outOfReach()
	case err != nil:
		return nil, err
	case e.Retention.LegalHold:
		return nil, kiperr.New(kiperr.LegalHoldConflict, "%s is under a legal hold", id).WithHint("the hold must be lifted first")
	case id == tx.Self():
		return nil, kiperr.New(kiperr.PurgeDenied, "%s is the Space's self", id).WithHint("designate another first")
	}
	return e, nil
}

func outOfReach() error {
	return kiperr.New(kiperr.PurgeDenied, "this purge needs more authority").WithHint("ask the Space's owner")
}

// dangling lists the live elements that would be left referring to a stub.
func (p *purge) dangling(policy ReferencePolicy) ([]*Element, error) {
	var dangling []*Element
	for _, target := range p.targets {
		referrers, err := p.tx.unrestricted().Referrers(target.ID)
		if err != nil {
			return nil, err
		}
		for _, e := range referrers {
			if p.doomed[e.ID] || e.gone() || target.State == Purged {
				continue
			}
			if !p.tx.Allows(PermitRead, e.labels()...) {
				return nil, outOfReach()
			}
			if policy == DenyIfReferenced {
				return nil, kiperr.New(kiperr.PurgeDenied, "%s still refers to %s", e.ID, target.ID).
					WithHint("purge that too, or choose the reference policy %s or %s", TombstoneReference, AuthorizedCascade)
			}
			if err := p.tx.RequireOn(PermitTombstone, e); err != nil {
				return nil, err
			}
			dangling = append(dangling, e)
		}
	}
	return dangling, nil
}

func (p *purge) cascade() error {
	for done := 0; done < len(p.targets); {
		propositions := map[ID]bool{}
		for ; done < len(p.targets); done++ {
			if err := p.doomReferrers(p.targets[done].ID); err != nil {
				return err
			}
			if id := p.targets[done].Proposition; id != 0 {
				propositions[id] = true
			}
		}
		for _, id := range slices.Sorted(maps.Keys(propositions)) {
			if err := p.doomIfUnclaimed(id); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *purge) doomReferrers(target ID) error {
	referrers, err := p.tx.unrestricted().Referrers(target)
	for _, e := range referrers {
		ids := []ID{e.ID}
		if e.Kind() == Activity {
			if !slices.Contains(e.Linked("inputs"), target) {
				continue // it only made the target, or had it as an actor, and holds nothing of it
			}
			ids = append(ids, e.Linked("outputs")...)
		}
		for _, id := range ids {
			if err := p.doom(id); err != nil {
				return err
			}
		}
	}
	return err
}

func (p *purge) doomIfUnclaimed(proposition ID) error {
	referrers, err := p.tx.unrestricted().Referrers(proposition)
	stays := func(e *Element) bool { return !p.doomed[e.ID] && e.State != Purged && e.Kind() != Activity }
	if err != nil || slices.ContainsFunc(referrers, stays) {
		return err
	}
	return p.doom(proposition)
}

func (p *purge) erase() ([]ID, error) {
	tx := p.tx
	var erased []Erasure
	var ids []ID
	var numbers []int64
	for _, e := range p.targets {
		if e.State != Purged {
			erased, ids, numbers = append(erased, Erasure{Element: e.Clone()}), append(ids, e.ID), append(numbers, int64(e.ID))
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	for _, x := range erased {
		s := tx.stub(x.Element)
		if err := tx.rewrite(x.Element, OpPurge, func(e *Element) { *e = *s }); err != nil {
			return nil, err
		}
	}
	list, err := json.Marshal(numbers)
	if err != nil {
		return nil, err
	}
	for _, statement := range []string{
		"DELETE FROM history WHERE id",
		"DELETE FROM mentions WHERE source",
		"UPDATE elements SET head = NULL, tail = NULL, payload = NULL WHERE id",
	} {
		if err := tx.conn.run(statement+" IN (SELECT value FROM json_each(?))", string(list)); err != nil {
			return nil, err
		}
	}
	for _, id := range ids {
		s, err := tx.peek(id)
		if err == nil {
			err = tx.mention(s, nil)
		}
		if err != nil {
			return nil, err
		}
	}
	return ids, tx.afterErasure(erased)
}

// stub is what a purge leaves. Its lineage stays so that copies of one erased
// source still count once. It has no digest, which would confirm a guess at a short text.
func (v *View) stub(e *Element) *Element {
	s := &Element{
		ID: e.ID, State: Purged, Version: e.Version, Origin: e.Origin.erased(), Governance: e.Governance,
		CreatedSeq: e.CreatedSeq, UpdatedSeq: e.UpdatedSeq, CreatedAt: e.CreatedAt, UpdatedAt: e.UpdatedAt,
		Type: e.Type, Class: e.Class, ObservedAt: e.ObservedAt, MergedInto: e.MergedInto,
	}
	s.Governance.Purged, s.Governance.PayloadPurged = true, false
	sources := v.sources(e)
	for _, l := range e.Links {
		if l.Field == "outputs" || slices.Contains(sources, l.To) {
			s.Links = append(s.Links, Link{Field: l.Field, To: l.To})
		}
	}
	return s
}

// PurgePayload erases what Evidence observed, from the present and the past, and
// keeps the Evidence: its citations and the beliefs that rest on it.
func (tx *Tx) PurgePayload(id ID) error {
	if _, err := tx.ofKind(id, Evidence); err != nil {
		return err
	}
	e, err := tx.erasable(id)
	if err != nil || e.State == Purged || e.Governance.PayloadPurged {
		return err
	}
	err = tx.rewrite(e, OpPurgePayload, func(e *Element) {
		e.Payload, e.ContentRef, e.ContentDigest, e.Governance.PayloadPurged = nil, "", "", true
		e.Origin = e.Origin.erased()
	})
	if err != nil {
		return err
	}
	if erased := e.Origin.erased(); erased != e.Origin {
		err := cmp.Or(
			tx.conn.run("UPDATE history SET body = json_set(body, '$.origin.fingerprint', ?) WHERE id = ?", erased.Fingerprint, int64(id)),
			tx.conn.run("DELETE FROM mentions WHERE target = ? AND source = ?", hash(tx.space, parseFingerprint(e.Origin.Fingerprint).byContent()), int64(id)))
		if err != nil {
			return err
		}
	}
	if err := tx.conn.run("UPDATE elements SET payload = '' WHERE id = ?", int64(id)); err != nil {
		return err
	}
	return tx.afterErasure([]Erasure{{e.Clone(), true}})
}

func (tx *Tx) afterErasure(erased []Erasure) error {
	for _, x := range tx.session.store.options.Extensions {
		if x.Erase != nil {
			if err := tx.asEngine(func() error { return x.Erase(tx, erased) }); err != nil {
				return err
			}
		}
	}
	tx.erased = true
	return nil
}

// Scrub ends any purge whose bytes may still lie in the store's files. Write and
// Open call it, so it is needed only after a Receipt that says Unscrubbed.
func (s *Store) Scrub(ctx context.Context) error { return s.exclusively(ctx, s.scrub) }

// scrub rebuilds the database and empties its log. Zeroing deleted rows is not
// enough: rebalancing a tree leaves stale copies in the unused parts of pages.
func (s *Store) scrub(c *conn) error {
	s.decoded.drop()
	var last int64
	if pending, err := c.row("SELECT id FROM unscrubbed ORDER BY id DESC LIMIT 1", nil, &last); !pending || err != nil {
		return err
	}
	if s.options.Dir != "" {
		if err := c.run("VACUUM"); err != nil {
			return err
		}
		var busy bool
		if _, err := c.row("PRAGMA wal_checkpoint(TRUNCATE)", nil, &busy, new(int), new(int)); err != nil {
			return err
		}
		if busy {
			return kiperr.New(kiperr.SerializationConflict, "a reader still holds the store as it was before the purge").
				WithHint("the erased bytes leave the files when the store is next opened")
		}
	}
	return c.run("DELETE FROM unscrubbed WHERE id <= ?", last)
}
