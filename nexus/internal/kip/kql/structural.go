package kql

import (
	"slices"

	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kip/syntax"
	"github.com/orrery/orrery/nexus/internal/schema"
	"github.com/orrery/orrery/nexus/internal/store"
)

// structural matches the references of one structural field.
type structural struct {
	source
	edge, from, to term
	named          bool // the command has a variable for the edge
	field          *schema.Symbol
	mentions       map[int]int
}

func (c *compiler) structural(p *syntax.StructuralPattern) (err error) {
	g := &structural{edge: c.variable(p.Var), named: p.Var != "", mentions: c.mentions}
	if g.field, err = c.Symbol(p.Field, schema.StructuralField); err != nil {
		return err
	}
	if g.from, err = c.reference(p.Source, "the source of a reference"); err != nil {
		return err
	}
	if g.to, err = c.reference(p.Target, "the target of a reference"); err != nil {
		return err
	}
	c.repeats = c.repeats || !g.named && (!g.field.Unique || g.field.Ref == "evidence")
	c.add(g)
	return nil
}

func (g *structural) binds() []term { return []term{g.edge, g.from, g.to} }

func (g *structural) cost(bound known) int {
	switch {
	case bound.has(g.from):
		return costNear
	case bound.has(g.to):
		return costIncoming
	}
	return costKind
}

func (g *structural) solve(s *solver, then next) error {
	// An archived source counts if the command gets to it some other way.
	states := []store.State{store.Active}
	if g.from.slot == fixed || g.mentions[g.from.slot] > 1 {
		states = addressable
	}
	visit := func(e *store.Element) error {
		if !slices.Contains(states, e.State) {
			return nil
		}
		return s.unify(g.from, e.ID, func() error { return g.edges(s, e, then) })
	}
	if from := s.value(g.from); from != nil {
		return s.one(from, 0, visit)
	}
	if to := s.value(g.to); to != nil {
		if id, ok := to.(store.ID); ok {
			return g.scan(s, store.Filter{LinkField: g.field.Ref, LinkTo: id, States: states}, visit)
		}
		return nil
	}
	for _, f := range sourcesOf(g.field) {
		f.States = states
		if err := g.scan(s, f, visit); err != nil {
			return err
		}
	}
	return nil
}

// sourcesOf selects the elements that the schema lets have a field.
func sourcesOf(field *schema.Symbol) (filters []store.Filter) {
	for _, conceptType := range slices.Compact(slices.Sorted(slices.Values(field.Source.ConceptTypes))) {
		filters = append(filters, store.Filter{Kind: store.Concept, Type: conceptType})
	}
	for kind := store.Concept; kind <= store.Activity; kind++ {
		if field.Source.Admits(kind.String(), "") {
			filters = append(filters, store.Filter{Kind: kind})
		}
	}
	return filters
}

func (g *structural) edges(s *solver, e *store.Element, then next) error {
	index := -1
	for _, l := range e.Links {
		if l.Field != g.field.Ref {
			continue
		}
		index++
		if err := s.Step(); err != nil {
			return err
		}
		err := s.unify(g.to, l.To, func() error {
			if !g.named {
				return then()
			}
			edge := map[string]any{"source": e.ID, "field": l.Field, "target": l.To, "index": nil, "role": eval.Text(l.Role)}
			if g.field.Ordered {
				edge["index"] = float64(index)
			}
			return s.unify(g.edge, edge, then)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
