package eval

import (
	"github.com/orrery/orrery/nexus/internal/kip/syntax"
	"github.com/orrery/orrery/nexus/internal/schema"
)

// CheckSymbols resolves the types, predicates, facets and structural fields that
// a command names, so that a wrong name is reported even where nothing is
// matched. It passes over those that unbound parameters would name.
func (s *Scope) CheckSymbols(command syntax.Command) error {
	c := symbolCheck{Scope: s}
	switch command := command.(type) {
	case *syntax.Query:
		syntax.WalkPatterns(command.Where, c.pattern)
	case *syntax.Mutation:
		for _, statement := range command.Statements {
			c.statement(statement)
		}
	}
	return c.err
}

type symbolCheck struct {
	*Scope
	err error // the first
}

func (c *symbolCheck) name(e syntax.Expr, kind schema.Kind) {
	_, known := e.(*syntax.Literal)
	if p, ok := e.(*syntax.Param); ok {
		_, known = c.Args[p.Name]
	}
	if known && c.err == nil {
		_, c.err = c.Symbol(e, kind)
	}
}

func (c *symbolCheck) tuples(e syntax.Expr) {
	syntax.Walk(e, func(e syntax.Expr) {
		if t, ok := e.(*syntax.Tuple); ok {
			for _, predicate := range t.Predicates {
				c.name(predicate.Name, schema.Predicate)
			}
		}
	})
}

func (c *symbolCheck) pattern(p syntax.Pattern) {
	switch p := p.(type) {
	case *syntax.ElementPattern:
		c.name(p.Match.Get("type"), schema.ConceptType)
	case *syntax.StructuralPattern:
		c.name(p.Field, schema.StructuralField)
	case *syntax.SlotPattern:
		c.name(p.Predicate, schema.Predicate)
	}
	_, terms := syntax.Parts(p)
	for _, term := range terms {
		c.tuples(term)
	}
}

func (c *symbolCheck) statement(s syntax.Statement) {
	switch s := s.(type) {
	case *syntax.Create:
		c.name(s.Type, schema.ConceptType)
	case *syntax.Upsert:
		c.name(s.Match.Get("type"), schema.ConceptType)
	case *syntax.Ensure:
		c.tuples(s.Tuple)
	case syntax.Selector:
		syntax.WalkPatterns(s.Selects().Where, c.pattern)
	}
	for _, edit := range syntax.Edits(s) {
		c.name(edit.Facet, schema.Facet)
		for _, link := range edit.Links {
			c.name(link.Field, schema.StructuralField)
		}
	}
}
