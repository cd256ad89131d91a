package meta

import (
	"cmp"
	"slices"

	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kip/token"
	"github.com/orrery/orrery/nexus/internal/kip/wire"
	"github.com/orrery/orrery/nexus/internal/store"
)

// envelope gives a commit the shape of §36.1.
func envelope(c store.Commit) object {
	return object{
		"space_id": c.Space, "space_seq": c.Seq, "snapshot_seq": c.Seq - 1, "tx_id": c.TxID, "status": store.Committed,
		"committed_at": eval.Timestamp(c.At), "transaction_class": c.Class, "principal_id": c.Principal,
		"schema_environment_version": c.SchemaVersion,
		"changes": eval.Map(c.Changes, func(change store.Change) any {
			return object{"id": change.ID, "kind": eval.KindName(change.ID.Kind()), "op": change.Op, "version": change.Version}
		}),
	}
}

func (c *command) commitNamed(id string) (store.Commit, error) {
	seq, err := c.View.SeqOfTx(id)
	if err != nil {
		return store.Commit{}, err
	}
	return c.View.Commit(seq)
}

func (c *command) transaction() (any, error) {
	id, err := c.Text(c.Operand, "a transaction id")
	if err != nil {
		return nil, err
	}
	commit, err := c.commitNamed(id)
	return envelope(commit), err
}

// outcome is the receipt that a lost response held.
func (c *command) outcome() (any, error) {
	key, err := c.Text(c.Operand, "an idempotency key")
	if err != nil {
		return nil, err
	}
	receipt, err := c.View.ReceiptOf(key)
	return wire.ReceiptOf(receipt), err
}

func (c *command) snapshot() (any, error) {
	v := c.View
	return object{
		"space_id": v.Space(), "snapshot_seq": v.Seq(), "schema_environment_version": v.SchemaVersion(),
		"snapshot_token": token.OfSpace(token.Snapshot, v.Space(), v.Seq()),
		"change_cursor":  token.OfSpace(token.Changes, v.Space(), v.Seq()),
	}, nil
}

// commits reads up to limit commits after a sequence number and not past
// another. It stops early, after a whole commit, once they are many to send.
func (c *command) commits(after, last int64, limit int) (found []store.Commit, more bool, err error) {
	for changes := 0; after < last; after = found[len(found)-1].Seq {
		next, err := c.View.Changes(after, 1)
		if err != nil || len(next) == 0 || next[0].Seq > last {
			return found, false, err
		}
		if len(found) == limit || changes >= eval.MaxRows {
			return found, true, nil
		}
		found, changes = append(found, next[0]), changes+len(next[0].Changes)
	}
	return found, false, c.View.Require(store.PermitReadHistory)
}

// changes always gives a cursor: the stream has no last page.
func (c *command) changes() (any, error) {
	after, err := c.changesStart()
	const unasked = 1000
	limit, limitErr := c.Count(c.Limit, "LIMIT", unasked)
	if err = cmp.Or(eval.At(c.Operand, err), limitErr); err != nil {
		return nil, err
	}
	if after > c.View.Seq() {
		_, err := c.View.Changes(after, 1)
		return nil, eval.At(c.Operand, err)
	}
	found, more, err := c.commits(after, c.View.Seq(), min(limit, eval.MaxRows))
	if !more {
		after = c.View.Seq()
	} else if len(found) > 0 {
		after = found[len(found)-1].Seq
	}
	c.result.NextCursor = token.OfSpace(token.Changes, c.View.Space(), after)
	return eval.Map(found, func(commit store.Commit) any { return envelope(commit) }), err
}

func (c *command) changesStart() (int64, error) {
	if c.Topic == "AFTER SEQ" {
		seq, err := c.Count(c.Operand, "a sequence number", 0)
		return int64(seq), err
	}
	cursor, err := c.Text(c.Operand, "a cursor")
	if err != nil {
		return 0, err
	}
	return token.SeqOf(cursor, token.Changes, c.View.Space())
}

// history lists commits from one sequence number to another, both included.
func (c *command) history() (any, error) {
	page, err := c.Scope.Page(token.History, c.parsed, c.Meta.Page)
	if err != nil {
		return nil, err
	}
	from, err := c.Count(c.Clauses["FROM SEQ"], "FROM SEQ", 1)
	to, toErr := c.Count(c.Clauses["TO SEQ"], "TO SEQ", int(c.View.Seq()))
	if err = cmp.Or(err, toErr); err != nil {
		return nil, err
	}
	after, last := max(int64(from)-1, page.From), min(int64(to), c.View.Seq())
	read := c.commits
	if c.Topic == "ELEMENT" {
		read = c.commitsOfElement
	}
	found, more, err := read(after, last, page.Limit)
	if more && err == nil {
		if len(found) > 0 {
			page.From = found[len(found)-1].Seq
		}
		c.result.NextCursor, err = page.Next()
	}
	return eval.Map(found, func(commit store.Commit) any { return envelope(commit) }), err
}

// commitsOfElement is commits, for those that changed the operand, each with
// that one change. Of a purged element there remain its creation and its purge.
func (c *command) commitsOfElement(after, last int64, limit int) (found []store.Commit, more bool, err error) {
	id, err := c.Ref(c.Operand, "an element")
	if err != nil {
		return nil, false, err
	}
	versions, err := c.View.Versions(id)
	if err != nil {
		return nil, false, eval.At(c.Operand, err)
	}
	seqs := []int64{versions[0].CreatedSeq}
	for _, version := range versions {
		seqs = append(seqs, version.UpdatedSeq)
	}
	for _, seq := range slices.Compact(seqs) {
		if seq <= after || seq > last {
			continue
		}
		if len(found) == limit {
			return found, true, nil
		}
		commit, err := c.View.Commit(seq)
		if err != nil {
			return nil, false, err
		}
		commit.Changes = slices.DeleteFunc(commit.Changes, func(change store.Change) bool { return change.ID != id })
		found = append(found, commit)
	}
	return found, false, nil
}
