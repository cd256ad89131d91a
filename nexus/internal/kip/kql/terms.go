package kql

import (
	"maps"
	"slices"
	"strings"

	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kip/syntax"
	"github.com/orrery/orrery/nexus/internal/schema"
	"github.com/orrery/orrery/nexus/internal/store"
)

func (c *compiler) pattern(p syntax.Pattern) error {
	switch p := p.(type) {
	case *syntax.ElementPattern:
		return c.element(c.variable(p.Var), eval.KindNamed(p.Kind), p.Match)
	case *syntax.PropositionPattern:
		if p.Tuple.ID == nil && slices.ContainsFunc(p.Tuple.Predicates, func(p syntax.Predicate) bool { return p.Hops != nil }) {
			return c.path(p)
		}
		c.repeats = c.repeats || p.Var == "" && len(p.Tuple.Predicates) > 1
		return c.tuple(c.variable(p.Var), p.Tuple)
	case *syntax.StructuralPattern:
		return c.structural(p)
	case *syntax.BeliefPattern:
		return c.belief(p)
	default:
		return c.slot(p.(*syntax.SlotPattern))
	}
}

// expand writes a parameter's array or object as the pattern that it spells.
func (c *compiler) expand(e syntax.Expr) syntax.Expr {
	if p, ok := e.(*syntax.Param); ok {
		return spell(p.Pos, c.Args[p.Name])
	}
	return e
}

// spell writes a value as the expression that has it.
func spell(at syntax.Pos, value any) syntax.Expr {
	switch value := value.(type) {
	case []any:
		array := &syntax.Array{Pos: at}
		for _, item := range value {
			array.Items = append(array.Items, spell(at, item))
		}
		return array
	case map[string]any:
		object := &syntax.Object{Pos: at}
		for _, name := range slices.Sorted(maps.Keys(value)) {
			object.Members = append(object.Members, syntax.Member{Pos: at, Name: name, Value: spell(at, value[name])})
		}
		return object
	}
	return &syntax.Literal{Pos: at, Value: value}
}

// endpoint compiles a term that stands for an element or a literal. A constant
// goes through convert; a nested pattern becomes a goal of its own.
func (c *compiler) endpoint(e syntax.Expr, convert func(any) (any, error)) (term, error) {
	_, passed := e.(*syntax.Param)
	switch e := c.expand(e).(type) {
	case *syntax.Var:
		return c.variable(e.Name), nil
	case *syntax.Tuple:
		self := c.hidden()
		return self, c.tuple(self, e)
	case *syntax.Object:
		_, varying := e.Get("id").(*syntax.Var)
		reference := e.Get("id") != nil && !varying && (passed || len(e.Members) == 1)
		if !reference && e.Get("value") == nil {
			self := c.hidden()
			return self, c.element(self, store.Concept, e)
		}
	}
	value, err := c.Constant(e)
	if err == nil {
		value, err = convert(value)
	}
	return term{fixed, value}, eval.At(e, err)
}

func (c *compiler) reference(e syntax.Expr, what string) (term, error) {
	return c.endpoint(e, func(value any) (any, error) { return eval.AsRef(value, what) })
}

func (c *compiler) subject(e syntax.Expr) (term, error) {
	return c.endpoint(e, func(value any) (any, error) { return eval.AsSubject(value) })
}

func (c *compiler) object(e syntax.Expr, predicate *schema.Symbol) (term, error) {
	return c.endpoint(e, func(value any) (any, error) {
		t, err := eval.AsObject(value, predicate)
		if t.Language = strings.ToLower(t.Language); t.Datatype == eval.LiteralType(t.Value) {
			t.Datatype = ""
		}
		return eval.FromTerm(t), err
	})
}

// predicate compiles a predicate. Its symbol is nil for a variable.
func (c *compiler) predicate(e syntax.Expr) (term, *schema.Symbol, error) {
	if v, ok := e.(*syntax.Var); ok {
		return c.variable(v.Name), nil, nil
	}
	symbol, err := c.Symbol(e, schema.Predicate)
	if err != nil {
		return term{}, nil, err
	}
	return term{fixed, symbol.Ref}, symbol, nil
}

// asTerm is a bound value as the object of a Proposition, if it can be one.
func asTerm(value any) (store.Term, bool) {
	switch value := value.(type) {
	case store.ID:
		return store.Ref(value), true
	case store.Term:
		return value, true
	}
	return store.Literal(value), eval.LiteralType(value) != nil
}

// predicateRef is a bound value as an exact predicate, if it is one.
func (s *solver) predicateRef(value any) (string, bool) {
	ref, _ := value.(string)
	symbol, err := s.View.Schema().Resolve(schema.Predicate, ref)
	return ref, err == nil && symbol.Ref == ref
}
