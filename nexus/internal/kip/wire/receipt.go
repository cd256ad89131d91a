package wire

import (
	"time"

	"github.com/orrery/orrery/nexus/internal/store"
)

// Receipt is the outcome of a transaction (§33.2).
type Receipt struct {
	Status        string         `json:"status"`
	TxID          string         `json:"tx_id,omitzero"`
	Space         string         `json:"space_id,omitzero"`
	SnapshotSeq   *int64         `json:"snapshot_seq,omitzero"`
	Seq           int64          `json:"space_seq,omitzero"`
	CommittedAt   time.Time      `json:"committed_at,omitzero"`
	Class         string         `json:"transaction_class,omitzero"`
	RequestDigest string         `json:"request_digest,omitzero"`
	SchemaVersion int64          `json:"schema_environment_version,omitzero"`
	Summary       *ChangeSummary `json:"change_summary,omitzero"`
}

// ChangeSummary counts a transaction's changes, and lists the first of them.
// CHANGES lists them all.
type ChangeSummary struct {
	Count   int              `json:"count"`
	ByOp    map[store.Op]int `json:"by_op"`
	Changes []store.Change   `json:"changes"`
}

// Summarize makes a ChangeSummary.
func Summarize(changes []store.Change) *ChangeSummary {
	const listed = 1000
	s := &ChangeSummary{Count: len(changes), ByOp: map[store.Op]int{}, Changes: changes[:min(len(changes), listed)]}
	for _, c := range changes {
		s.ByOp[c.Op]++
	}
	return s
}

// ReceiptOf gives the store's receipt its wire shape.
func ReceiptOf(r store.Receipt) *Receipt {
	shaped := &Receipt{
		Status: r.Status, Space: r.Space, SnapshotSeq: &r.SnapshotSeq, Class: r.Class,
		RequestDigest: r.RequestDigest, SchemaVersion: r.SchemaVersion, Summary: Summarize(r.Changes),
	}
	if r.Status == store.Committed {
		shaped.TxID, shaped.Seq, shaped.CommittedAt = r.TxID, r.Seq, r.At.UTC()
	}
	return shaped
}
