package store

import (
	"maps"
	"slices"
	"time"

	"github.com/orrery/orrery/nexus/internal/kiperr"
)

// Export returns elements as another store may import them, in ascending id: the
// roots and all that they refer to or were derived from. Nil roots mean all that
// has not been removed. What is the Space's own business stays behind, such as
// origins, holds and the content of tombstones. More than limit elements are refused.
func (v *View) Export(roots []ID, limit int) ([]*Element, error) {
	if err := v.Require(PermitExport); err != nil {
		return nil, err
	}
	queue := slices.Clone(roots)
	if roots == nil {
		for e, err := range v.Scan(Filter{States: []State{Active, Archived, Merged}, Limit: limit + 1}) {
			if err != nil {
				return nil, err
			}
			queue = append(queue, e.ID)
		}
	}
	taken := map[ID]*Element{}
	prints := fingerprints{v, map[ID]string{}}
	for ; len(queue) > 0; queue = queue[1:] {
		if taken[queue[0]] != nil {
			continue
		}
		if len(taken) == limit {
			return nil, kiperr.New(kiperr.ArtifactTooLarge, "an export may hold %d elements at most", limit).WithHint("select fewer")
		}
		e, err := v.portable(queue[0], prints)
		if err != nil {
			return nil, err
		}
		parents, err := v.parents(e)
		if err != nil {
			return nil, err
		}
		taken[e.ID] = e
		// An Activity explains what was asked for; its other outputs were not asked for.
		needs := *e
		needs.Links = slices.DeleteFunc(slices.Clone(e.Links), func(l Link) bool { return l.Field == "outputs" })
		queue = append(append(queue, parents...), needs.References()...)
	}
	var records []*Element
	for _, id := range slices.Sorted(maps.Keys(taken)) {
		e := taken[id]
		e.Links = slices.DeleteFunc(e.Links, func(l Link) bool { return taken[l.To] == nil })
		for _, ids := range e.idLists() {
			*ids = slices.DeleteFunc(*ids, func(id ID) bool { return taken[id] == nil })
		}
		records = append(records, e)
	}
	return records, nil
}

func (v *View) portable(id ID, prints fingerprints) (*Element, error) {
	today, err := v.peek(id)
	if err == nil {
		err = v.Require(PermitExport, splitLabels(v.cache[today.ID].labels)...)
	}
	if err != nil {
		return nil, err
	}
	e, err := v.Get(id)
	if err != nil {
		return nil, err
	}
	if e.State == Tombstoned {
		e = v.stub(e)
	}
	fingerprint, err := prints.of(id)
	e.Origin, e.Governance = Origin{Fingerprint: fingerprint}, Governance{PayloadPurged: e.Governance.PayloadPurged}
	if e.State == Purged {
		e.Origin = e.Origin.erased()
	}
	e.Version, e.CreatedSeq, e.UpdatedSeq, e.CreatedAt, e.UpdatedAt = 0, 0, 0, time.Time{}, time.Time{}
	e.ClientKey, e.Retention = "", Retention{}
	return e, err
}
