package store

import "slices"

// freshIndex lists, in memory, what refers to the elements that a transaction
// has created. Nothing older can refer to them unless the transaction made it do
// so, and a batch asks mostly about what it has just written: this spares it
// those queries.
type freshIndex struct {
	after     [Activity + 1]ID // per kind, the last id before the transaction; zero until known
	referrers map[mention][]ID
}

func (f *freshIndex) covers(id ID) bool {
	kind := id.Kind()
	return f != nil && kind >= Concept && kind <= Activity && f.after[kind] != 0 && id > f.after[kind]
}

func (f *freshIndex) add(m mention, source ID) {
	if f.covers(ID(m.target)) {
		f.referrers[m] = append(f.referrers[m], source)
	}
}

// freshReferrers is View.mentioning for a target that the fresh index covers.
func (v *View) freshReferrers(target ID, field string) ([]*Element, error) {
	ids := slices.Clone(v.fresh.referrers[mention{int64(target), fieldCode(field)}])
	slices.Sort(ids)
	var found []*Element
	for _, id := range slices.Compact(ids) {
		visible, err := v.Visible(id)
		if visible {
			var e *Element
			e, err = v.Get(id)
			found = append(found, e)
		}
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}
