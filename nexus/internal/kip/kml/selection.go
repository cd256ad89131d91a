package kml

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kip/kql"
	"github.com/orrery/orrery/nexus/internal/kip/syntax"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/store"
)

// selection is the elements that a statement acts on, in ascending id.
type selection struct {
	targets []target
	where   *kql.Where // nil without a WHERE
	name    string     // of the target, if it is a variable
}

type target struct {
	id   store.ID
	late *syntax.Var    // the handle of a Proposition that has no id yet
	was  *store.Element // nil if the command creates it
	rows []eval.Row     // the solutions that chose it
}

// compile plans a WHERE in which the command's handles keep their meaning.
func (p *plan) compile(block *syntax.Block) (_ *kql.Where, err error) {
	given := map[string]any{}
	note := func(e syntax.Expr) {
		if v, ok := e.(*syntax.Var); ok && p.declared[v.Name] != nil && err == nil {
			given[v.Name], err = p.handle(v, false)
		}
	}
	syntax.WalkPatterns(block, func(pattern syntax.Pattern) {
		name, terms := syntax.Parts(pattern)
		note(&syntax.Var{Pos: pattern.At(), Name: name})
		for _, term := range terms {
			syntax.Walk(term, note)
		}
	})
	if err != nil {
		return nil, err
	}
	return kql.Compile(p.Scope, block, given)
}

// operand compiles a target: the slot of a variable of the WHERE, or else -1
// and the element that it names.
func (p *plan) operand(e syntax.Expr, where *kql.Where) (slot int, id store.ID, err error) {
	v, ok := e.(*syntax.Var)
	switch {
	case !ok:
		var value any
		if value, err = p.Constant(e); err == nil {
			id, err = p.reference(value, "a target")
		}
		return -1, id, eval.At(e, err)
	case p.declared[v.Name] == nil && where != nil:
		if slot, err := where.Slot(v); err == nil {
			return slot, 0, nil
		}
	}
	id, err = p.handle(v, false)
	return -1, id, err
}

func (p *plan) selection(s *syntax.Selection) (sel selection, err error) {
	limit, err := p.Count(s.Limit, "LIMIT", math.MaxInt)
	if err != nil {
		return sel, err
	}
	if s.Where != nil {
		if sel.where, err = p.compile(s.Where); err != nil {
			return sel, err
		}
	}
	slot, direct, err := p.operand(s.Target, sel.where)
	if err != nil {
		return sel, err
	}
	chosen := map[store.ID][]eval.Row{}
	if sel.where == nil {
		chosen[direct] = []eval.Row{nil}
	} else if chosen, err = p.choose(s, sel.where, slot, direct, limit); err != nil {
		return sel, err
	}
	v, _ := s.Target.(*syntax.Var)
	if v != nil {
		sel.name = v.Name
	}
	ids := slices.Sorted(maps.Keys(chosen))
	for _, id := range ids[:min(limit, len(ids))] {
		t := target{id: id, rows: chosen[id]}
		if id == nowhere && v != nil {
			t.late = v
		} else if t.was, err = p.original(id); err != nil {
			return sel, eval.At(s.Target, err)
		}
		if err := p.expectVersion(s.ExpectVersion, t.was); err != nil {
			return sel, err
		}
		sel.targets = append(sel.targets, t)
	}
	_, err = p.Count(s.ExpectVersion, "a version", 0)
	return sel, err
}

// choose groups the solutions of a WHERE by their target.
func (p *plan) choose(s *syntax.Selection, where *kql.Where, slot int, direct store.ID, limit int) (map[store.ID][]eval.Row, error) {
	chosen := map[store.ID][]eval.Row{}
	ascends := s.Limit != nil && where.Ascends(slot)
	err := where.Each(!ascends, func(row eval.Row) (bool, error) {
		id, err := elementAt(row, slot, direct)
		if id == 0 || err != nil {
			return true, eval.At(s.Target, err)
		}
		if ascends && chosen[id] == nil && len(chosen) == limit {
			return false, nil
		}
		chosen[id] = append(chosen[id], slices.Clone(row))
		return true, nil
	})
	return chosen, err
}

// elementAt is what an operand means in one solution: zero if OPTIONAL left it
// unbound.
func elementAt(row eval.Row, slot int, direct store.ID) (store.ID, error) {
	if slot < 0 || row[slot] == nil {
		return direct, nil
	}
	id, ok := row[slot].(store.ID)
	if !ok {
		return 0, eval.Mismatch(row[slot], "a target", "an element")
	}
	return id, nil
}

// each writes to the targets, by now all created.
func (p *plan) each(sel selection, write func(target) error) error {
	for _, t := range sel.targets {
		if t.late != nil {
			t.id = p.handles[t.late.Name]
		}
		if err := write(t); err != nil {
			return err
		}
	}
	return nil
}

func (p *plan) merge(s *syntax.Merge, matched *int) (_ step, err error) {
	var where *kql.Where
	if s.Where != nil {
		if where, err = p.compile(s.Where); err != nil {
			return step{}, err
		}
	}
	fromSlot, from, err := p.operand(s.Target, where)
	intoSlot, into, intoErr := p.operand(s.Into, where)
	if err = cmp.Or(err, intoErr); err != nil {
		return step{}, err
	}
	pair := [2]store.ID{from, into}
	if where != nil {
		pair = [2]store.ID{}
		err = where.Each(false, func(row eval.Row) (bool, error) {
			a, err := elementAt(row, fromSlot, from)
			b, intoErr := elementAt(row, intoSlot, into)
			if err = cmp.Or(err, intoErr); err != nil || a == 0 || b == 0 {
				return true, err
			}
			if pair[0] != 0 && pair != [2]store.ID{a, b} {
				return false, kiperr.New(kiperr.IdentitySelectorRequired, "the WHERE finds several pairs to merge").WithHint("name both Concepts by id")
			}
			pair = [2]store.ID{a, b}
			return true, nil
		})
	}
	if err != nil || pair[0] == 0 {
		return step{s, phaseMerge, func() error { return nil }}, err
	}
	*matched++
	source, err := p.original(pair[0])
	if err == nil {
		err = p.expectVersion(s.ExpectVersion, source)
	}
	return step{s, phaseMerge, func() error { return p.tx.Merge(pair[0], pair[1]) }}, err
}
