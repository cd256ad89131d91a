// Package lore holds what an actor's learning accumulates without a small bound:
// which beliefs come to mind together, and the lexicon.
package lore

import (
	"slices"

	"github.com/orrery/orrery/actor/internal/digest"
	"github.com/orrery/orrery/sim/world"
)

// Key is one or two content handles.
type Key [2]uint64

// Row is one entry of a Table.
type Row[V comparable] struct {
	Key   Key
	Value V
}

// Table maps keys to values, and keeps its digest up to date. The zero value stands for no entry.
type Table[V comparable] struct {
	rows map[Key]V
	sum  digest.Sum
}

// NewTable returns a table of some rows.
func NewTable[V comparable](rows []Row[V]) *Table[V] {
	t := &Table[V]{rows: map[Key]V{}}
	for _, row := range rows {
		t.Put(row.Key, row.Value)
	}
	return t
}

// Get returns a key's value.
func (t *Table[V]) Get(key Key) V { return t.rows[key] }

// Len is the number of entries.
func (t *Table[V]) Len() int { return len(t.rows) }

// Digest summarises the entries.
func (t *Table[V]) Digest() digest.Sum { return t.sum }

// Put sets a key's value.
func (t *Table[V]) Put(key Key, value V) {
	if old, ok := t.rows[key]; ok {
		t.sum.Remove(world.Marshal(Row[V]{key, old}))
		delete(t.rows, key)
	}
	if value != *new(V) {
		t.sum.Add(world.Marshal(Row[V]{key, value}))
		t.rows[key] = value
	}
}

// Rows lists the entries in order of key.
func (t *Table[V]) Rows() (rows []Row[V]) {
	for key, value := range t.rows {
		rows = append(rows, Row[V]{key, value})
	}
	slices.SortFunc(rows, func(a, b Row[V]) int { return slices.Compare(a.Key[:], b.Key[:]) })
	return rows
}
