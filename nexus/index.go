package nexus

import (
	"database/sql"
	"encoding/json"
	"slices"

	"github.com/orrery/orrery/kernels"
	"github.com/orrery/orrery/nexus/internal/retrieve"
	"github.com/orrery/orrery/nexus/internal/store"
)

// recallIndex holds the active Evidence that the principal may see. It follows
// the change stream, so it also learns of what KML and other processes wrote.
type recallIndex struct {
	*retrieve.Index
	kernels kernels.Options
	seq     int64
	last    store.ID
	hidden  []store.ID
}

func (x *recallIndex) catchUp(v *store.View) (err error) {
	if x.Index != nil && x.seq == v.Seq() {
		return nil
	}
	defer func() {
		if err != nil {
			x.Index = nil // it may be half way
		}
	}()
	hidden, err := v.Hidden()
	if err != nil {
		return err
	}
	hidden = slices.DeleteFunc(hidden, func(id store.ID) bool { return id.Kind() != store.Evidence })
	slices.Sort(hidden)
	if x.Index == nil || !slices.Equal(hidden, x.hidden) || !v.Allows(store.PermitReadHistory) {
		x.Index, x.last, x.hidden = retrieve.New(x.kernels), 0, hidden
	} else if err := x.dropRemoved(v); err != nil {
		return err
	}
	for {
		const page = 1024
		found, err := v.Find(store.Filter{Kind: store.Evidence, After: x.last, Limit: page})
		if err == nil && len(found) > 0 {
			err = x.add(v, found)
		}
		if err != nil || len(found) < page {
			x.seq = v.Seq()
			return err
		}
	}
}

func (x *recallIndex) dropRemoved(v *store.View) error {
	for after := x.seq; after < v.Seq(); {
		commits, err := v.Changes(after, 16)
		if len(commits) == 0 {
			return err
		}
		for _, commit := range commits {
			after = commit.Seq
			for _, change := range commit.Changes {
				switch change.Op {
				case store.OpArchive, store.OpTombstone, store.OpPurge, store.OpPurgePayload:
					x.Remove(int64(change.ID))
				}
			}
		}
	}
	return nil
}

// add indexes a page of Evidence, in step with its rows of intake and vectors.
func (x *recallIndex) add(v *store.View, page []*store.Element) error {
	first, last := page[0].ID, page[len(page)-1].ID
	var buffer []float32
	const query = "SELECT evidence, envelope, vector FROM intake LEFT JOIN vectors USING (evidence) WHERE evidence BETWEEN ? AND ? ORDER BY evidence"
	err := v.Query(query, func(rows *sql.Rows) error {
		var id store.ID
		var text, blob sql.RawBytes
		if err := rows.Scan((*int64)(&id), &text, &blob); err != nil {
			return err
		}
		for ; len(page) > 0 && page[0].ID <= id; page = page[1:] {
			var came envelope
			var vector []float32
			if page[0].ID == id {
				if err := json.Unmarshal(text, &came); err != nil {
					return err
				}
				if len(blob) > 0 {
					buffer = decodeVector(buffer, blob)
					vector = buffer
				}
			}
			if err := x.addTurn(page[0], came, vector); err != nil {
				return err
			}
		}
		return nil
	}, int64(first), int64(last))
	for i := 0; i < len(page) && err == nil; i++ {
		err = x.addTurn(page[i], envelope{}, nil)
	}
	x.last = last
	return err
}

func (x *recallIndex) addTurn(e *store.Element, came envelope, vector []float32) error {
	text := payloadText(e)
	if text == "" {
		return nil
	}
	return x.Add(retrieve.Turn{
		Ref: int64(e.ID), Seq: e.CreatedSeq, Speaker: came.From, Thread: came.Thread, Task: came.Task,
		Time: e.ObservedAt, Text: text, Vector: vector, Trace: e.Class == traceClass,
	})
}
