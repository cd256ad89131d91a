package store

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/orrery/orrery/nexus/internal/kiperr"
)

// Reserve gives out the id of an element that the transaction will create, so
// that others can refer to it first. Pass it to Create in Element.ID.
func (tx *Tx) Reserve(kind Kind) (ID, error) {
	id, err := tx.nextID(kind)
	if err == nil {
		tx.next[kind], tx.reserved[id] = id, true
	}
	return id, err
}

// nextID is the id after the greatest of its kind. No counter is stored: purged
// elements keep their rows, and a fork carries on as its parent did.
func (tx *Tx) nextID(kind Kind) (ID, error) {
	if kind < Concept || kind > Activity {
		return 0, kiperr.New(kiperr.TypeMismatch, "there is no element kind %d", kind)
	}
	if tx.next[kind] == 0 {
		var last int64
		if _, err := tx.conn.row("SELECT id FROM elements WHERE id < ? ORDER BY id DESC LIMIT 1", []any{int64((kind + 1).first())}, &last); err != nil {
			return 0, err
		}
		tx.next[kind] = max(ID(last), kind.first())
		tx.fresh.after[kind] = tx.next[kind]
	}
	return tx.next[kind] + 1, nil
}

// room refuses one more changed element than a transaction may have.
func (tx *Tx) room() error {
	if len(tx.changes) >= MaxChanges {
		return kiperr.New(kiperr.TransactionTooLarge, "a transaction may change %d elements at most", MaxChanges).WithHint("split it")
	}
	return interrupted(tx.ctx)
}

// insert stores a new, valid element, and takes it over.
func (tx *Tx) insert(e *Element) error {
	if err := tx.room(); err != nil {
		return err
	}
	e.Version, e.CreatedSeq, e.UpdatedSeq, e.CreatedAt, e.UpdatedAt = 1, tx.NextSeq(), tx.NextSeq(), tx.stamp, tx.stamp
	e.Origin.Principal, e.Origin.Channel = tx.Principal(), cmp.Or(e.Origin.Channel, tx.options.Channel)
	e.Governance.Classification = tx.options.Classification
	body, err := tx.encodeBody(e)
	if err != nil {
		return err
	}
	payload, err := encodePayload(e)
	if err != nil {
		return err
	}
	symbol, head, tail := indexed(tx.space, e)
	err = tx.conn.run("INSERT INTO elements VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		int64(e.ID), tx.space, e.CreatedSeq, e.UpdatedSeq, symbol, head, tail, labelsColumn(e), body, payload)
	if err != nil {
		return err
	}
	delete(tx.reserved, e.ID)
	tx.next[e.Kind()] = max(tx.next[e.Kind()], e.ID)
	tx.record(e, OpCreate)
	tx.fresh.add(mention{int64(e.Proposition), fieldCode(byProposition)}, e.ID)
	return tx.mention(e, nil)
}

// rewrite stores the next version of an element, unless edit changes nothing.
func (tx *Tx) rewrite(old *Element, op Op, edit func(*Element)) error {
	// old may be redacted, or stale by now.
	old, err := tx.unrestricted().peek(old.ID)
	if err != nil {
		return err
	}
	e := old.Clone()
	if edit(e); reflect.DeepEqual(e, old) {
		return nil
	}
	_, again := tx.changed[e.ID]
	if !again {
		if err := tx.room(); err != nil {
			return err
		}
		e.Version, e.UpdatedSeq, e.UpdatedAt = old.Version+1, tx.NextSeq(), tx.stamp
	}
	body, err := tx.encodeBody(e)
	if err != nil {
		return err
	}
	if again && e.CreatedSeq <= tx.seq && e.State != Purged {
		tx.rewritten = append(tx.rewritten, e.ID)
	}
	since := e.UpdatedSeq
	if e.State == Purged {
		since = e.CreatedSeq // a stub is the one version that its element has ever had
	} else if !again {
		if err := tx.conn.run("INSERT INTO history SELECT id, seq, body FROM elements WHERE id = ?", int64(e.ID)); err != nil {
			return err
		}
	}
	err = tx.conn.run("UPDATE elements SET seq = ?, labels = ?, body = ? WHERE id = ?", since, labelsColumn(e), body, int64(e.ID))
	if err != nil {
		return err
	}
	tx.record(e, op)
	return tx.mention(e, old)
}

// dropUndone takes back the versions of elements that the transaction changed,
// and then changed back.
func (tx *Tx) dropUndone() error {
	if len(tx.rewritten) == 0 {
		return nil
	}
	now, before := tx.unrestricted(), tx.Before().unrestricted()
	undone := map[ID]bool{}
	for _, id := range tx.rewritten {
		e, err := now.peek(id)
		if err != nil {
			return err
		}
		old, err := before.peek(id)
		if err != nil {
			return err
		}
		same := *e
		same.Version, same.UpdatedSeq, same.UpdatedAt = old.Version, old.UpdatedSeq, old.UpdatedAt
		// Only plain updates can be undone; an erasure, which reaches into the
		// past, would merely look it.
		if undone[id] || tx.changes[tx.changed[id]].Op.weight() > 0 || !reflect.DeepEqual(&same, old) {
			continue
		}
		undone[id] = true
		delete(tx.cache, id)
		const restore = "UPDATE elements SET (seq, body) = (SELECT seq, body FROM history WHERE id = ?1 ORDER BY seq DESC LIMIT 1) WHERE id = ?1"
		if err := tx.conn.run(restore, int64(id)); err != nil {
			return err
		}
		if err := tx.conn.run("DELETE FROM history WHERE id = ?1 AND seq = (SELECT seq FROM elements WHERE id = ?1)", int64(id)); err != nil {
			return err
		}
	}
	tx.changes = slices.DeleteFunc(tx.changes, func(c Change) bool { return undone[c.ID] })
	return nil
}

// record notes a change. Of several to one element, the stream shows the one
// that matters most to its readers.
func (tx *Tx) record(e *Element, op Op) {
	tx.remember(cached{e, strings.Join(e.labels(), "\n")})
	i, again := tx.changed[e.ID]
	switch {
	case !again:
		tx.changed[e.ID] = len(tx.changes)
		tx.changes = append(tx.changes, Change{e.ID, op, e.Version})
	case op.weight() >= tx.changes[i].Op.weight():
		tx.changes[i].Op = op
	}
}

func (op Op) weight() int {
	switch op {
	case OpUpdate, OpClassify, OpRetention:
		return 0
	case OpCreate:
		return 2
	case OpPurge:
		return 3
	}
	return 1
}

// mention indexes what e mentions and its last version, if any, did not.
func (tx *Tx) mention(e, old *Element) error {
	var had map[mention]bool
	if old != nil {
		had = map[mention]bool{}
		for _, m := range mentions(tx.space, old) {
			had[m] = true
		}
	}
	for _, m := range mentions(tx.space, e) {
		if !had[m] {
			tx.fresh.add(m, e.ID)
			if err := tx.conn.run("INSERT OR IGNORE INTO mentions VALUES (?, ?, ?)", m.target, m.field, int64(e.ID)); err != nil {
				return err
			}
		}
	}
	return nil
}

// permitted returns an element over which the principal has a permission.
func (tx *Tx) permitted(id ID, p Permission) (*Element, error) {
	if err := tx.Require(p); err != nil {
		return nil, err
	}
	e, err := tx.peek(id)
	if err != nil {
		return nil, err
	}
	return e, tx.RequireOn(p, e)
}

// editable is permitted for an element that must not have been removed, and
// must be of a kind unless that is zero.
func (tx *Tx) editable(id ID, kind Kind, p Permission) (*Element, error) {
	e, err := tx.permitted(id, p)
	switch {
	case err != nil:
		return nil, err
	case e.gone():
		return nil, kiperr.New(kiperr.InvalidLifecycleTransition, "%s is %s", id, e.State)
	case kind != 0:
		return tx.ofKind(id, kind)
	}
	return e, nil
}
