package kml

import (
	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kip/syntax"
	"github.com/orrery/orrery/nexus/internal/schema"
	"github.com/orrery/orrery/nexus/internal/store"
)

// edits are a statement's SET and UNSET clauses, compiled.
type edits struct {
	assignments []assignment
	links       []link
	// fresh is set for a CREATE, whose values a later UPDATE may replace.
	fresh bool
}

// assignment sets one field, attribute or member of a facet, or without a
// value unsets it.
type assignment struct {
	at           syntax.Pos
	plane, facet string
	name         string
	value        *value
}

func (p *plan) edits(clauses []syntax.Edit, sel selection) (all edits, err error) {
	for _, clause := range clauses {
		a := assignment{at: clause.Pos, plane: clause.Plane}
		if clause.Facet != nil {
			facet, err := p.Symbol(clause.Facet, schema.Facet)
			if err != nil {
				return all, err
			}
			a.facet = facet.Ref
		}
		for _, a.name = range clause.Names {
			all.assignments = append(all.assignments, a)
		}
		for _, l := range clause.Links {
			compiled, err := p.link(l, clause.Unset, sel)
			if err != nil {
				return all, err
			}
			all.links = append(all.links, compiled)
		}
		if clause.Values == nil {
			continue
		}
		for _, m := range clause.Values.Members {
			v, err := p.value(m.Value, sel)
			if err != nil {
				return all, err
			}
			a.at, a.name, a.value = m.Pos, m.Name, &v
			all.assignments = append(all.assignments, a)
		}
	}
	return all, nil
}

// apply makes the edits to e, which is a copy of the target.
func (p *plan) apply(all edits, t target, e *store.Element) error {
	for _, solution := range t.rows {
		for _, a := range all.assignments {
			if err := p.assign(a, all.fresh, t, solution, e); err != nil {
				return eval.At(a.at, err)
			}
		}
	}
	return p.relink(all, t, e)
}

// unset is the value that an UNSET claims.
type unset struct{}

func (p *plan) assign(a assignment, fresh bool, t target, solution eval.Row, e *store.Element) (err error) {
	var given any = unset{}
	if a.value != nil {
		if given, err = p.of(*a.value, t, solution); err != nil {
			return err
		}
		if given == nil && a.value.computed {
			return nil // computed from something missing, so there is nothing to write
		}
	}
	if !fresh {
		if err := p.claim(a.at, claim{t.id, a.plane + a.facet, a.name}, given); err != nil {
			return err
		}
	}
	switch {
	case a.plane == "FIELDS":
		return p.setField(e, t.id.Kind(), a.name, given)
	case a.plane == "FACET" && a.value == nil:
		if delete(e.Facets[a.facet], a.name); len(e.Facets[a.facet]) == 0 {
			delete(e.Facets, a.facet)
		}
	case a.plane == "FACET":
		e.SetFacet(a.facet, a.name, eval.JSON(given))
	case a.value == nil:
		delete(e.Attributes, a.name)
	case e.Attributes == nil:
		e.Attributes = map[string]any{a.name: eval.JSON(given)}
	default:
		e.Attributes[a.name] = eval.JSON(given)
	}
	return nil
}
