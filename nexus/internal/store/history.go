package store

import (
	"database/sql"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/orrery/orrery/nexus/internal/kiperr"
)

// Op is what a transaction did to an element.
type Op string

// The operations of the change stream. An element made and changed in one
// transaction shows as created.
const (
	OpCreate       Op = "create"
	OpUpdate       Op = "update"
	OpRetract      Op = "retract"
	OpSupersede    Op = "supersede"
	OpCorrect      Op = "correct"
	OpTransition   Op = "transition"
	OpRetention    Op = "set_retention"
	OpArchive      Op = "archive"
	OpTombstone    Op = "tombstone"
	OpMerge        Op = "merge"
	OpUnmerge      Op = "unmerge"
	OpClassify     Op = "classify"
	OpPurge        Op = "purge"
	OpPurgePayload Op = "purge_payload"
)

// Change is one element's part in a commit.
type Change struct {
	ID      ID    `json:"id"`
	Op      Op    `json:"op"`
	Version int64 `json:"version"`
}

// Commit is one entry of a Space's change stream. It holds no content.
type Commit struct {
	TxID          string    `json:"tx_id,omitzero"`
	Space         string    `json:"space_id,omitzero"`
	Seq           int64     `json:"space_seq"`
	At            time.Time `json:"committed_at"`
	Class         string    `json:"transaction_class"` // cognitive, governance or import
	Principal     string    `json:"principal_id"`
	SchemaVersion int64     `json:"schema_environment_version"`
	Changes       []Change  `json:"changes"`
}

// TxID is the id of the transaction that a Space committed as seq.
func TxID(space string, seq int64) string { return space + "#" + strconv.FormatInt(seq, 10) }

// AsOf returns a View of what had been recorded by seq. Today's permissions
// govern it, and what has been purged since is a stub in it.
func (v *View) AsOf(seq int64) (*View, error) {
	if err := v.Require(PermitReadHistory); err != nil {
		return nil, err
	}
	if seq < 0 || seq > v.seq {
		return nil, kiperr.New(kiperr.HistoricalSnapshotUnavailable, "%s has no sequence number %d", v.Space(), seq).
			WithHint("it has 0 to %d", v.seq)
	}
	past := v.at(seq)
	var body string
	_, err := v.conn.row("SELECT body FROM controls WHERE space = ? AND seq <= ? ORDER BY seq DESC LIMIT 1", []any{v.space, seq}, &body)
	if err == nil {
		past.schema, err = v.session.store.loadControl(v.conn, body)
	}
	return past, err
}

func (v *View) at(seq int64) *View {
	past := *v
	past.seq, past.past, past.cache, past.named, past.fresh = seq, true, map[ID]cached{}, map[ID]bool{}, nil
	return &past
}

// SeqAt is the sequence number that the Space had reached at a time: zero
// before its first commit.
func (v *View) SeqAt(t time.Time) (int64, error) {
	var seq int64
	_, err := v.conn.row("SELECT seq FROM commits WHERE space = ? AND at <= ? ORDER BY at DESC, seq DESC LIMIT 1", []any{v.space, t.UnixMicro()}, &seq)
	return min(seq, v.seq), err
}

// SeqOfTx is the sequence number of a transaction id, or TransactionUnknown.
func (v *View) SeqOfTx(id string) (int64, error) {
	seq, err := strconv.ParseInt(strings.TrimPrefix(id, v.Space()+"#"), 10, 64)
	if err != nil || seq < 1 || seq > v.seq || id != TxID(v.Space(), seq) {
		return 0, kiperr.New(kiperr.TransactionUnknown, "%s has no transaction %.80q", v.Space(), id).WithHint("HISTORY SPACE lists those that it has")
	}
	return seq, nil
}

// Commit returns one commit, without its changes to hidden elements.
func (v *View) Commit(seq int64) (Commit, error) {
	if err := v.Require(PermitReadHistory); err != nil {
		return Commit{}, err
	}
	return v.commit(seq)
}

func (v *View) commit(seq int64) (c Commit, err error) {
	var body []byte
	found, err := v.conn.row("SELECT body FROM commits WHERE space = ? AND seq = ?", []any{v.space, seq}, &body)
	if err != nil {
		return c, err
	}
	if !found || seq > v.seq {
		return c, kiperr.New(kiperr.TransactionUnknown, "%s has no commit %d", v.Space(), seq)
	}
	if err := json.Unmarshal(body, &c); err != nil {
		return c, kiperr.New(kiperr.InternalError, "the record of commit %d is damaged: %w", seq, err)
	}
	return c, v.present(&c)
}

// present readies a stored commit for the View's principal.
func (v *View) present(c *Commit) error {
	c.Space, c.TxID = v.Space(), TxID(v.Space(), c.Seq)
	if v.seesAll {
		return nil
	}
	shown := []Change{}
	for _, change := range c.Changes {
		visible, err := v.Visible(change.ID)
		if err != nil {
			return err
		}
		if visible {
			shown = append(shown, change)
		}
	}
	c.Changes = shown
	return nil
}

// Changes returns up to limit commits after a sequence number, oldest first; a
// limit of zero sets none. A principal that does not see everything is not
// shown the commits in which it sees nothing.
func (v *View) Changes(after int64, limit int) ([]Commit, error) {
	if err := v.Require(PermitReadHistory); err != nil {
		return nil, err
	}
	if after < 0 || after > v.seq {
		return nil, kiperr.New(kiperr.ChangeCursorInvalid, "%s has no sequence number %d", v.Space(), after).WithHint("it has 0 to %d", v.seq)
	}
	var commits []Commit
	for seq := after + 1; seq <= v.seq && (limit == 0 || len(commits) < limit); seq++ {
		if err := interrupted(v.ctx); err != nil {
			return nil, err
		}
		c, err := v.commit(seq)
		if err != nil {
			return nil, err
		}
		if v.seesAll || len(c.Changes) > 0 {
			commits = append(commits, c)
		}
	}
	return commits, nil
}

// Versions lists an element's versions up to the View's, oldest first. A purged
// element has only its stub.
func (v *View) Versions(id ID) ([]*Element, error) {
	if err := v.Require(PermitReadHistory); err != nil {
		return nil, err
	}
	return v.versions(id)
}

func (v *View) versions(id ID) ([]*Element, error) {
	last, err := v.Get(id)
	if err != nil {
		return nil, err
	}
	var versions []*Element
	err = v.Query("SELECT body FROM history WHERE id = ? AND seq <= ? ORDER BY seq", func(rows *sql.Rows) error {
		r := row{id: int64(id)}
		if err := rows.Scan(&r.body); err != nil {
			return err
		}
		e, err := r.decode()
		if err != nil || e.Version >= last.Version {
			return err
		}
		e.Payload, e.ContentRef, e.Governance.PayloadPurged = cloneValue(last.Payload), last.ContentRef, last.Governance.PayloadPurged
		versions = append(versions, e)
		return v.redact(e)
	}, int64(id), v.seq)
	return append(versions, last), err
}
