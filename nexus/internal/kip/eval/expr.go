package eval

import (
	"github.com/orrery/orrery/nexus/internal/kip/syntax"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/schema"
	"github.com/orrery/orrery/nexus/internal/store"
)

// Row holds the value of each variable, at its slot; nil is unbound.
type Row []any

// Func is a compiled expression. A condition that decides nothing gives nil.
type Func func(Row) (any, error)

// Slots gives the slot of a variable, or says why it has none.
type Slots func(*syntax.Var) (int, error)

func constant(value any) Func { return func(Row) (any, error) { return value, nil } }

// Compile checks an expression, so that a mistake in it is reported even if no
// row ever reaches it.
func (s *Scope) Compile(e syntax.Expr, slots Slots) (Func, error) {
	switch e := e.(type) {
	case *syntax.Literal:
		return constant(e.Value), nil
	case *syntax.Param:
		return constant(s.Args[e.Name]), nil
	case *syntax.Var:
		return s.variable(e, slots)
	case *syntax.Array:
		return s.combine(e, e.Items, slots, func(items []any) (any, error) { return items, nil })
	case *syntax.Object:
		values := make([]syntax.Expr, len(e.Members))
		for i, m := range e.Members {
			values[i] = m.Value
		}
		return s.combine(e, values, slots, func(values []any) (any, error) {
			object := make(map[string]any, len(values))
			for i, m := range e.Members {
				object[m.Name] = values[i]
			}
			return object, nil
		})
	case *syntax.Unary:
		return s.combine(e, []syntax.Expr{e.X}, slots, func(x []any) (any, error) { return negate(e.Op, plain(x[0])), nil })
	case *syntax.Binary:
		return s.binary(e, slots)
	case *syntax.FunctionCall:
		return s.call(e, slots)
	}
	return nil, Refuse(e, kiperr.TypeMismatch, "a Proposition's tuple cannot stand here")
}

// CompileAll compiles several expressions into one that lists their values.
func (s *Scope) CompileAll(all []syntax.Expr, slots Slots) (func(Row) ([]any, error), error) {
	parts := make([]Func, len(all))
	for i, e := range all {
		var err error
		if parts[i], err = s.Compile(e, slots); err != nil {
			return nil, err
		}
	}
	return func(row Row) (values []any, err error) {
		values = make([]any, len(parts))
		for i, part := range parts {
			if values[i], err = part(row); err != nil {
				return nil, err
			}
		}
		return values, nil
	}, nil
}

func (s *Scope) combine(e syntax.Expr, parts []syntax.Expr, slots Slots, join func([]any) (any, error)) (Func, error) {
	all, err := s.CompileAll(parts, slots)
	return func(row Row) (any, error) {
		values, err := all(row)
		if err != nil {
			return nil, err
		}
		value, err := join(values)
		if err != nil {
			return nil, At(e, err)
		}
		return value, nil
	}, err
}

func (s *Scope) variable(v *syntax.Var, slots Slots) (Func, error) {
	slot, err := slots(v)
	if err != nil {
		return nil, err
	}
	if v.Path == nil {
		return func(row Row) (any, error) { return row[slot], nil }, nil
	}
	path := make([]string, len(v.Path))
	for i, step := range v.Path {
		path[i] = step.Name
	}
	if len(path) > 1 && path[0] == "facets" {
		switch facet, err := s.View.Schema().Resolve(schema.Facet, path[1]); {
		case err == nil:
			path[1] = facet.Ref
		case kiperr.CodeOf(err) == kiperr.SchemaSymbolAmbiguous:
			return nil, At(v, err)
		default:
			s.Warn("no active package defines the facet %.80q, so it reads as null", path[1])
		}
	}
	return func(row Row) (any, error) { return s.follow(row[slot], path) }, nil
}

// follow reads a path. Only its first step looks into an element: a reference
// found on the way has just its id.
func (s *Scope) follow(value any, path []string) (any, error) {
	if id, ok := value.(store.ID); ok && path[0] != "id" {
		e, err := s.Element(id)
		if e == nil || err != nil {
			return nil, err
		}
		value = e
	}
	if e, ok := value.(*store.Element); ok && len(path) > 1 && path[0] == "_system" && path[1] == "dependency_validity" {
		validity, err := s.validity(e)
		if value, path = validity, path[2:]; err != nil {
			return nil, err
		}
	}
	for _, name := range path {
		switch v := value.(type) {
		case *store.Element:
			value = s.Field(v, name)
		case map[string]any:
			value = v[name]
		case store.Term:
			value = tags(v)[name]
		case store.ID:
			if value = nil; name == "id" {
				value = v.String()
			}
		default:
			return nil, nil
		}
	}
	return value, nil
}

func negate(op string, value any) any {
	if b, ok := value.(bool); ok && op == "!" {
		return !b
	}
	if n, ok := value.(float64); ok && op == "-" {
		return 0 - n
	}
	return nil
}

func (s *Scope) binary(e *syntax.Binary, slots Slots) (Func, error) {
	left, err := s.Compile(e.Left, slots)
	if err != nil {
		return nil, err
	}
	right, err := s.Compile(e.Right, slots)
	logical, decisive := e.Op == "&&" || e.Op == "||", e.Op == "||"
	nullTest := s.isNull(e.Left) || s.isNull(e.Right)
	return func(row Row) (any, error) {
		a, err := left(row)
		if err != nil || logical && a == decisive {
			return a, err
		}
		b, err := right(row)
		switch {
		case err != nil || logical && b == decisive:
			return b, err
		case logical && a == !decisive && b == !decisive:
			return a, nil
		case logical:
			return nil, nil
		}
		return compare(e.Op, a, b, nullTest), nil
	}, err
}

func (s *Scope) isNull(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Literal:
		return e.Value == nil
	case *syntax.Param:
		return s.Args[e.Name] == nil
	}
	return false
}

// compare decides nothing about a missing value, unless the command asks about
// null in so many words, nor about the order of values of unlike types.
func compare(op string, a, b any, nullTest bool) any {
	if op == "==" || op == "!=" {
		if nullTest {
			a, b = plain(a), plain(b)
		} else if a == nil || b == nil {
			return nil
		}
		return Equal(a, b) == (op == "==")
	}
	x, y := Sort(a), Sort(b)
	if x.rank != y.rank || x.rank > rankElement {
		return nil
	}
	switch order := x.Compare(y); op {
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	default:
		return order >= 0
	}
}
