package kql

import (
	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kip/syntax"
)

// shape is what a field's value must look like.
type shape struct {
	form form
	term
	members []member
	items   []*shape
}

type form uint8

const (
	equalTo   form = iota // the term
	referring             // to the term's element
	having                // at least these members
	listing               // exactly these items
	holding               // items[0], itself or as one item of a list
)

type member struct {
	name  string
	shape *shape
}

func exactly(value any) *shape { return &shape{term: term{fixed, value}} }

func (w *shape) constant() bool { return w.form == equalTo && w.slot == fixed }

// single returns the one term that the shape asks for, if it is that simple.
func (w *shape) single() (term, bool) {
	if w.form == holding {
		w = w.items[0]
	}
	return w.term, w.form <= referring && (w.slot != fixed || w.value != nil)
}

func (w *shape) variables(terms []term) []term {
	if w.form <= referring {
		return append(terms, w.term)
	}
	for _, m := range w.members {
		terms = m.shape.variables(terms)
	}
	for _, item := range w.items {
		terms = item.variables(terms)
	}
	return terms
}

func (c *compiler) shape(e syntax.Expr) (*shape, error) {
	switch e := c.expand(e).(type) {
	case *syntax.Literal:
		return exactly(e.Value), nil
	case *syntax.Var:
		return &shape{term: c.variable(e.Name)}, nil
	case *syntax.Array:
		return listOf(e.Items, c.shape)
	case *syntax.Object:
		w := &shape{form: having}
		for _, m := range e.Members {
			inner, err := c.shape(m.Value)
			if err != nil {
				return nil, err
			}
			w.members = append(w.members, member{m.Name, inner})
		}
		return w, nil
	}
	t, err := c.reference(e, "a Proposition")
	return &shape{form: referring, term: t}, err
}

func listOf(items []syntax.Expr, compile func(syntax.Expr) (*shape, error)) (*shape, error) {
	w := &shape{form: listing}
	for _, item := range items {
		inner, err := compile(item)
		if err != nil {
			return nil, err
		}
		w.items = append(w.items, inner)
	}
	return w, nil
}

// referenceShape is the shape of a field that holds elements. One reference
// matches any item of a list, and an array matches the whole list.
func (c *compiler) referenceShape(e syntax.Expr, field string) (*shape, error) {
	one := func(e syntax.Expr) (*shape, error) {
		if citation, ok := c.expand(e).(*syntax.Object); ok && citation.Get("role") != nil {
			c.repeats = true
			return c.shape(citation)
		}
		t, err := c.reference(e, field)
		return &shape{form: referring, term: t}, err
	}
	switch e := c.expand(e).(type) {
	case *syntax.Array:
		return listOf(e.Items, one)
	case *syntax.Literal:
		if e.Value == nil {
			return exactly(nil), nil
		}
	}
	// Evidence may be cited twice, in two roles.
	c.repeats = c.repeats || field == "evidence"
	item, err := one(e)
	return &shape{form: holding, items: []*shape{item}}, err
}

func (s *solver) match(w *shape, value any, then next) error {
	switch w.form {
	case equalTo:
		switch {
		case w.slot == fixed && eval.Equal(w.value, value):
			return then()
		case w.slot != fixed && value != nil:
			return s.unify(w.term, value, then)
		}
	case referring:
		if id, err := eval.AsRef(value, ""); err == nil {
			return s.unify(w.term, id, then)
		}
	case having:
		if members, ok := value.(map[string]any); ok {
			return s.matchMembers(w.members, func(name string) any { return members[name] }, then)
		}
	case listing:
		if items, ok := value.([]any); ok && len(items) == len(w.items) {
			return s.matchItems(w.items, items, then)
		}
	case holding:
		for _, item := range eval.Items(value) {
			if err := s.Step(); err != nil {
				return err
			}
			if err := s.match(w.items[0], item, then); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *solver) matchMembers(members []member, get func(string) any, then next) error {
	// Constants take no stack, however many a parameter holds.
	for ; len(members) > 0 && members[0].shape.constant(); members = members[1:] {
		if !eval.Equal(members[0].shape.value, get(members[0].name)) {
			return nil
		}
	}
	if len(members) == 0 {
		return then()
	}
	return s.match(members[0].shape, get(members[0].name), func() error { return s.matchMembers(members[1:], get, then) })
}

func (s *solver) matchItems(shapes []*shape, items []any, then next) error {
	for ; len(shapes) > 0 && shapes[0].constant(); shapes, items = shapes[1:], items[1:] {
		if !eval.Equal(shapes[0].value, items[0]) {
			return nil
		}
	}
	if len(shapes) == 0 {
		return then()
	}
	return s.match(shapes[0], items[0], func() error { return s.matchItems(shapes[1:], items[1:], then) })
}
