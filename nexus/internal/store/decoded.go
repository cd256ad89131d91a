package store

import (
	"bytes"
	"database/sql"
	"sync"
)

// decoded keeps elements that were read lately, since decoding one costs more than
// fetching it. An entry serves only a row with the very same bytes, so no write,
// rollback or other process can make it stale.
type decoded struct {
	mu      sync.Mutex
	entries map[int64]decodedRow
}

type decodedRow struct {
	body    []byte
	payload sql.NullString
	element *Element
}

// Bounds that keep it under about 20 MB.
const (
	decodedRows  = 2048
	decodedBytes = 4096 // of one row
)

// of returns a row's element, which is shared and must not be changed.
func (d *decoded) of(r *row) (*Element, error) {
	d.mu.Lock()
	known, ok := d.entries[r.id]
	d.mu.Unlock()
	if ok && known.payload == r.payload && bytes.Equal(known.body, r.body) {
		return known.element, nil
	}
	e, err := r.decode()
	if err != nil || len(r.body)+len(r.payload.String) > decodedBytes {
		return e, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.entries == nil || len(d.entries) >= decodedRows {
		d.entries = map[int64]decodedRow{}
	}
	d.entries[r.id] = decodedRow{r.body, r.payload, e}
	return e, nil
}

// drop lets go of everything, so that what was purged does not linger.
func (d *decoded) drop() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.entries = nil
}
