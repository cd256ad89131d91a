package kql

import (
	"slices"

	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/store"
)

// scanner is a goal that reads one index.
type scanner interface {
	pattern
	// opening is its filter while no variable is bound, if it scans at all, and
	// whether every candidate then gives a solution.
	opening(s *solver) (f store.Filter, scans, keepsAll bool)
}

func (g *element) opening(s *solver) (store.Filter, bool, bool) {
	varies := slices.ContainsFunc(g.index, func(x indexed) bool { return x.slot != fixed })
	return g.filter(s), g.id == nil, len(g.index) == len(g.fields) && len(g.index) <= 1 && !varies && !s.forTime
}

func (g *tuple) opening(s *solver) (store.Filter, bool, bool) {
	f, possible := s.tupleFilter(s.value(g.subject), s.value(g.predicates[0]), s.value(g.object))
	return f, possible && len(g.predicates) == 1, g.subject.slot != g.object.slot && g.object.slot != fixed
}

// foresee refuses, before anything is read, a query that is bound to pass its
// budget: one that starts with too long a scan, or with scans that share no
// variable and so multiply. It goes by the sizes of indexes alone.
func (w *Where) foresee() error {
	bound := known{}
	for slot, value := range w.row {
		bound[slot] = value != nil
	}
	product := 1
	for _, g := range w.goal.(sequence) {
		next, ok := g.(scanner)
		if !ok || next.cost(bound) < costName || slices.ContainsFunc(next.binds(), func(t term) bool { return t.slot != fixed && bound[t.slot] }) {
			return nil
		}
		f, scans, keepsAll := next.opening(&w.solver)
		if !scans {
			return nil
		}
		n, err := w.View.Candidates(f, w.MaxReads+1)
		switch product *= n; {
		case err != nil || product == 0:
			return err
		case n > w.MaxReads:
			return w.OverBudget()
		case product > eval.StepsPerRead*w.MaxReads:
			return w.TooManySteps()
		case !keepsAll:
			return nil
		}
		bound.add(next.binds())
	}
	return nil
}
