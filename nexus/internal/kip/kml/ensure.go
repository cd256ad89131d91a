package kml

import (
	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kip/syntax"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/schema"
	"github.com/orrery/orrery/nexus/internal/store"
)

// nowhere stands, in a WHERE, for a Proposition that is yet to be made.
var nowhere, _ = store.ParseID("P-0")

// ensure finds or creates a statement's Proposition, after those that it is about.
func (p *plan) ensure(s *syntax.Ensure) error {
	if p.handles[s.Handle] != 0 {
		return nil // another statement needed it first
	}
	t, err := p.tripleOf(s, true)
	if err != nil {
		return err
	}
	id, err := p.made(p.tx.Ensure(t))
	if err != nil {
		return err
	}
	if s.Handle != "" {
		p.handles[s.Handle] = id
	}
	if s.ExpectVersion == nil {
		return nil
	}
	e, err := p.original(id)
	if err != nil {
		return err
	}
	return p.expectVersion(s.ExpectVersion, e)
}

func (p *plan) tripleOf(s *syntax.Ensure, write bool) (store.Triple, error) {
	if p.ensuring[s] {
		return store.Triple{}, kiperr.New(kiperr.ReferenceError, "?%s is defined in terms of itself", s.Handle)
	}
	p.ensuring[s] = true
	defer delete(p.ensuring, s)
	return p.triple(s.Tuple, write)
}

// triple evaluates a tuple. The Propositions that it is about are created if
// write is set, and otherwise only looked for.
func (p *plan) triple(t *syntax.Tuple, write bool) (store.Triple, error) {
	predicate, err := p.Symbol(t.Predicates[0].Name, schema.Predicate)
	if err != nil {
		return store.Triple{}, err
	}
	triple := store.Triple{Predicate: predicate.Ref}
	subject, err := p.endpoint(t.Subject, write)
	if err == nil {
		triple.Subject, err = eval.AsSubject(subject)
	}
	if err != nil {
		return triple, eval.At(t.Subject, err)
	}
	object, err := p.endpoint(t.Object, write)
	if err == nil {
		triple.Object, err = eval.AsObject(object, predicate)
	}
	return triple, eval.At(t.Object, err)
}

func (p *plan) endpoint(e syntax.Expr, write bool) (any, error) {
	switch e := e.(type) {
	case *syntax.Var:
		return p.handle(e, write)
	case *syntax.Tuple:
		if e.ID != nil {
			return p.Ref(e.ID, "a Proposition's id")
		}
		t, err := p.triple(e, write)
		if err != nil {
			return nil, err
		}
		if !write {
			return p.lookUp(t)
		}
		return p.made(p.tx.Ensure(t))
	}
	value, err := p.Constant(e)
	if err != nil {
		return nil, err
	}
	return p.resolve(value)
}

// made notes that the command did not find a Proposition there before it.
func (p *plan) made(id store.ID, created bool, err error) (store.ID, error) {
	if created {
		p.before[id] = nil
	}
	return id, err
}

// handle returns the id of a handle. Before anything is written, that of a new
// Proposition is nowhere.
func (p *plan) handle(v *syntax.Var, write bool) (store.ID, error) {
	if id := p.handles[v.Name]; id != 0 {
		return id, nil
	}
	s, ok := p.declared[v.Name].(*syntax.Ensure)
	switch {
	case !ok:
		return 0, unknownHandle(v)
	case write:
		err := p.ensure(s)
		return p.handles[v.Name], eval.At(s, err)
	}
	if id := p.lookedUp[s]; id != 0 {
		return id, nil
	}
	t, err := p.tripleOf(s, false)
	if err == nil {
		p.lookedUp[s], err = p.lookUp(t)
	}
	return p.lookedUp[s], eval.At(s, err)
}

func unknownHandle(v *syntax.Var) error {
	return eval.At(v, kiperr.New(kiperr.ReferenceError, "nothing in this command defines ?%s", v.Name).
		WithHint("a handle lasts for one command; bind it with WHERE, or pass an id as a parameter"))
}

func (p *plan) lookUp(t store.Triple) (_ store.ID, err error) {
	for _, id := range []*store.ID{&t.Subject, &t.Object.ID} {
		if id.Kind() == store.Concept && !p.unborn[*id] {
			if *id, err = p.tx.Canonical(*id); err != nil {
				return 0, err
			}
		}
	}
	found, err := p.tx.Find(store.Filter{Subject: t.Subject, Predicate: t.Predicate, Object: &t.Object, States: keyHolders, Limit: 1})
	if len(found) == 0 {
		return nowhere, err
	}
	return found[0].ID, nil
}
