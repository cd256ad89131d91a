package nexus

import (
	"slices"

	"github.com/orrery/orrery/nexus/internal/store"
)

// unsaid reports whether Evidence of a class is no part of any conversation.
func unsaid(class string) bool { return class == traceClass || class == store.DerivedResult }

// derivation records what new Evidence was made from, so that it is erased with
// that, and never counts as a second witness beside it.
func (f *formation) derivation(in *intent, evidence store.ID) error {
	var inputs []store.ID
	for _, source := range in.Sources {
		rows, err := intakeRows(f.tx.View, "key = ?", source)
		if err != nil {
			return err
		}
		id, _ := store.ParseID(source) // zero if it is no id
		if rows != nil {
			id = rows[0].evidence
		}
		if id == 0 {
			continue
		}
		e, err := f.tx.Get(id)
		if err != nil {
			return err
		}
		if e.State != store.Purged && !slices.Contains(inputs, id) {
			inputs = append(inputs, id)
		}
	}
	if inputs == nil {
		return nil
	}
	_, err := f.tx.Create(store.Activity, store.Element{
		Class: "derivation", Status: store.StatusCompleted, StartedAt: in.Time, EndedAt: in.Time,
		Links: slices.Concat(linksTo("inputs", inputs...), linksTo("outputs", evidence)),
	})
	return err
}
