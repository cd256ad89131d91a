package store

import (
	"slices"

	"github.com/orrery/orrery/nexus/internal/kiperr"
)

// A Withdrawal records a merge that was undone. It is kept on the Concept that had been merged.
type Withdrawal struct {
	Into   []ID  `json:"into"`  // the Concepts that took what was written of it
	From   int64 `json:"from"`  // the commit of the merge
	Until  int64 `json:"until"` // and that of its withdrawal
	Reason ID    `json:"reason,omitzero"`
}

// Unmerge makes a merged Concept stand for itself again. Nothing that was written meanwhile is moved, since
// nothing says which of the two it meant: Misattributed lists it. reason is Evidence, or zero.
func (tx *Tx) Unmerge(source, reason ID) error {
	e, err := tx.editable(source, Concept, PermitMergeIdentity)
	if err != nil {
		return err
	}
	if e.MergedInto == 0 {
		return kiperr.New(kiperr.InvalidLifecycleTransition, "%s is not merged into another Concept", source).
			WithHint(`list those that are with FIND(?c.id, ?c.name, ?c.merged_into) WHERE { ?c {state: "merged"} }`)
	}
	if reason != 0 {
		if _, err := tx.ofKind(reason, Evidence); err != nil {
			return err
		}
	}
	all := tx.unrestricted()
	versions, err := all.versions(source)
	if err != nil {
		return err
	}
	first := len(versions) - 1
	for first > 0 && versions[first-1].MergedInto != 0 {
		first--
	}
	w, state := Withdrawal{From: versions[first].UpdatedSeq, Until: tx.NextSeq(), Reason: reason}, Active
	if first > 0 {
		state = versions[first-1].State
	}
	for into := e; into.MergedInto != 0; {
		if into, err = all.peek(into.MergedInto); err != nil {
			return err
		}
		w.Into = append(w.Into, into.ID)
	}
	return tx.rewrite(e, OpUnmerge, func(e *Element) {
		e.State, e.MergedInto, e.Governance.Withdrawals = state, 0, append(e.Governance.Withdrawals, w)
	})
}

// Misattributed lists the standing Assertions that were written of or by a Concept's successors while its
// latest withdrawn merge held.
func (v *View) Misattributed(source ID) (doubted []*Element, err error) {
	e, err := v.peek(source)
	if err != nil || len(e.Governance.Withdrawals) == 0 {
		return nil, err
	}
	w := e.Governance.Withdrawals[len(e.Governance.Withdrawals)-1]
	assertions, err := v.elements(fromElements+" AND e.id > ? AND e.id < ? AND e.created > ? AND e.created < ?",
		int64(Assertion.first()), int64((Assertion + 1).first()), w.From, w.Until)
	for _, a := range assertions {
		named, err := v.concerns(a)
		if err != nil {
			return nil, err
		}
		if a.State == Active && a.Status == StatusActive && slices.ContainsFunc(named, func(id ID) bool { return slices.Contains(w.Into, id) }) {
			doubted = append(doubted, a)
		}
	}
	return doubted, err
}

// concerns lists the Concepts that an Assertion is by or about.
func (v *View) concerns(a *Element) ([]ID, error) {
	if a.Proposition == 0 {
		return nil, nil
	}
	p, err := v.unrestricted().peek(a.Proposition)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(append(a.parts(), p.parts()...), func(id ID) bool { return id.Kind() != Concept }), nil
}

// misattributedAt returns the last commit that withdrew a merge under which an Assertion was written, or zero.
func (v *View) misattributedAt(a *Element) (seq int64, err error) {
	if !v.merges {
		return 0, nil
	}
	named, err := v.concerns(a)
	for _, id := range named {
		sources, err := v.unrestricted().mentioning(int64(id), byMerge)
		if err != nil {
			return 0, err
		}
		for _, source := range sources {
			for _, w := range source.Governance.Withdrawals {
				if w.From < a.CreatedSeq && a.CreatedSeq < w.Until && slices.Contains(w.Into, id) {
					seq = max(seq, w.Until)
				}
			}
		}
	}
	return seq, err
}
