package kql

import (
	"slices"

	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kip/syntax"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/schema"
	"github.com/orrery/orrery/nexus/internal/store"
)

// tuple matches stored Propositions by their parts.
type tuple struct {
	source
	self, subject, object term
	predicates            []term // alternatives
}

func (c *compiler) tuple(self term, t *syntax.Tuple) (err error) {
	if t.ID != nil {
		return c.element(self, store.Proposition, &syntax.Object{Pos: t.Pos, Members: []syntax.Member{{Pos: t.Pos, Name: "id", Value: t.ID}}})
	}
	g := &tuple{self: self}
	var symbol *schema.Symbol
	for _, p := range t.Predicates {
		var predicate term
		if predicate, symbol, err = c.predicate(p.Name); err != nil {
			return err
		}
		if p.Hops != nil {
			return eval.Refuse(p.Name, kiperr.TypeMismatch, "a path is not one Proposition, so it cannot be nested in a pattern")
		}
		if symbol == nil && len(t.Predicates) > 1 {
			return variableInPath(p.Name)
		}
		if !slices.Contains(g.predicates, predicate) {
			g.predicates = append(g.predicates, predicate)
		}
	}
	if g.subject, err = c.subject(t.Subject); err != nil {
		return err
	}
	if g.object, err = c.object(t.Object, symbol); err != nil {
		return err
	}
	c.add(g)
	return nil
}

func variableInPath(at syntax.Expr) error {
	return eval.Refuse(at, kiperr.InvalidSyntax, "a predicate with hops or alternatives must be named, not a variable")
}

func (g *tuple) binds() []term { return append([]term{g.self, g.subject, g.object}, g.predicates...) }

func (g *tuple) cost(bound known) int {
	switch {
	case bound.has(g.self):
		return costCheck
	case bound.has(g.subject) && bound.has(g.object):
		return costIdentity
	case bound.has(g.subject):
		return costNear
	case bound.has(g.object):
		return costIncoming
	case bound.has(g.predicates[0]):
		return costSymbol
	}
	return costKind
}

func (g *tuple) solve(s *solver, then next) error {
	for _, predicate := range g.predicates {
		visit := func(e *store.Element) error {
			if e.State != store.Active {
				return nil
			}
			return s.unify(g.self, e.ID, func() error {
				return s.unify(predicate, e.Predicate, func() error {
					return s.unify(g.subject, e.Subject, func() error { return s.unify(g.object, eval.FromTerm(e.Object), then) })
				})
			})
		}
		var err error
		if self := s.value(g.self); self != nil {
			err = s.one(self, store.Proposition, visit)
		} else if f, possible := s.tupleFilter(s.value(g.subject), s.value(predicate), s.value(g.object)); possible {
			err = g.scan(s, f, visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// tupleFilter selects the Propositions with the parts that are not nil, if any
// could have them.
func (s *solver) tupleFilter(subject, predicate, object any) (f store.Filter, possible bool) {
	f.Kind, possible = store.Proposition, true
	if subject != nil {
		f.Subject, possible = subject.(store.ID)
	}
	if predicate != nil && possible {
		f.Predicate, possible = s.predicateRef(predicate)
	}
	if object != nil && possible {
		f.Object = new(store.Term)
		*f.Object, possible = asTerm(object)
	}
	return f, possible
}
