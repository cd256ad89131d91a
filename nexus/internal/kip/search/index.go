package search

import (
	"hash/maphash"
	"slices"
	"sync"

	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/store"
)

// Index remembers, for one principal in one Space, which elements have ever had
// each term. It lives in memory: a kind is read whole at its first search, and
// from then on only what has changed. It holds hashes, never text, and only
// proposes: every candidate is read and matched again in the reader's snapshot.
// The zero Index is ready for use.
type Index struct {
	mu       sync.Mutex
	seed     maphash.Seed
	seq      int64 // the commit that it has reached
	postings map[store.Kind]map[uint64][]store.ID
}

// candidates lists the elements of a kind that may hold one of the terms. It
// reports false if it cannot speak for the view's snapshot.
func (x *Index) candidates(v *store.View, kind store.Kind, wanted []string) (ids []store.ID, ok bool, err error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if v.Seq() < x.seq {
		return nil, false, nil
	}
	if err := x.catchUp(v); err != nil {
		x.postings = nil
		return nil, false, err
	}
	if x.postings[kind] == nil {
		x.postings[kind] = map[uint64][]store.ID{}
		for e, err := range v.Scan(store.Filter{Kind: kind, States: store.AllStates}) {
			if err != nil {
				delete(x.postings, kind)
				return nil, false, err
			}
			x.add(e)
		}
	}
	for _, term := range wanted {
		ids = append(ids, x.postings[kind][maphash.String(x.seed, term)]...)
	}
	return ids, true, nil
}

func (x *Index) add(e *store.Element) {
	postings := x.postings[e.Kind()]
	for _, text := range ownTexts(e) {
		for _, term := range terms(text) {
			key := maphash.String(x.seed, term)
			if ids := postings[key]; len(ids) == 0 || ids[len(ids)-1] != e.ID {
				postings[key] = append(ids, e.ID)
			}
		}
	}
}

// catchUp reads the commits since the last search. It starts afresh after a
// change in what the principal may see, and after a purge. For a principal from
// whom anything may be hidden, any claim can bring an older element into sight.
func (x *Index) catchUp(v *store.View) error {
	from := x.seq
	x.seq = v.Seq()
	fresh := x.postings == nil || from < x.seq && (!v.Allows(store.PermitReadHistory) || v.HidesAny())
	for seq := from + 1; seq <= x.seq && !fresh; seq++ {
		commit, err := v.Commit(seq)
		if err != nil {
			return err
		}
		fresh = commit.Class == "governance" || slices.ContainsFunc(commit.Changes, func(c store.Change) bool {
			return c.Op == store.OpPurge || c.Op == store.OpPurgePayload || c.Op == store.OpClassify
		})
		for _, change := range commit.Changes {
			if x.postings[change.ID.Kind()] != nil && !fresh {
				e, err := v.Get(change.ID)
				if err != nil {
					return err
				}
				x.add(e)
			}
		}
	}
	if fresh {
		x.seed, x.postings = maphash.MakeSeed(), map[store.Kind]map[uint64][]store.ID{}
	}
	return nil
}

// each visits the active elements of a kind that may match. Without an index
// that fits the snapshot, those are all of them.
func (x *Index) each(scope *eval.Scope, kind store.Kind, wanted []string, visit func(*store.Element) error) error {
	ids, ok, err := x.near(scope, kind, wanted)
	if err != nil {
		return err
	}
	if !ok {
		return scope.Scan(store.Filter{Kind: kind}, visit)
	}
	if len(ids) > scope.MaxReads {
		return scope.OverBudget()
	}
	for _, id := range ids {
		e, err := scope.Element(id)
		if e != nil && e.State == store.Active {
			err = visit(e)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// near is candidates, with the Propositions whose ends may match and the
// Assertions about such Propositions.
func (x *Index) near(scope *eval.Scope, kind store.Kind, wanted []string) (ids []store.ID, ok bool, err error) {
	if x == nil {
		return nil, false, nil
	}
	var through []store.ID
	switch kind {
	case store.Assertion:
		through, ok, err = x.near(scope, store.Proposition, wanted)
	case store.Proposition:
		if ids, ok, err = x.candidates(scope.View, kind, wanted); ok {
			through, ok, err = x.near(scope, store.Concept, wanted)
		}
	default:
		ids, ok, err = x.candidates(scope.View, kind, wanted)
	}
	if !ok {
		return nil, false, err
	}
	for _, id := range through {
		filters := []store.Filter{{Proposition: id}}
		if kind == store.Proposition {
			filters = []store.Filter{{Subject: id, States: store.AllStates}, {Object: &store.Term{ID: id}, States: store.AllStates}}
		}
		for _, f := range filters {
			err := scope.Scan(f, func(e *store.Element) error {
				ids = append(ids, e.ID)
				return nil
			})
			if err != nil {
				return nil, false, err
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), true, nil
}
