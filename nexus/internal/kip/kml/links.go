package kml

import (
	"fmt"
	"slices"

	"github.com/orrery/orrery/nexus/internal/kip/eval"
	"github.com/orrery/orrery/nexus/internal/kip/syntax"
	"github.com/orrery/orrery/nexus/internal/kiperr"
	"github.com/orrery/orrery/nexus/internal/schema"
	"github.com/orrery/orrery/nexus/internal/store"
)

// link adds or removes a structural reference.
type link struct {
	field  *schema.Symbol
	target value
	remove bool
	index  int // or atEnd
	role   string
}

const atEnd = -1

func (p *plan) link(l syntax.Link, remove bool, sel selection) (compiled link, err error) {
	compiled = link{remove: remove, index: atEnd}
	if compiled.field, err = p.Symbol(l.Field, schema.StructuralField); err != nil {
		return compiled, err
	}
	if compiled.target, err = p.value(l.Target, sel); err != nil || l.Options == nil {
		return compiled, err
	}
	for _, m := range l.Options.Members {
		switch {
		case m.Name == "index" && compiled.field.Ordered:
			compiled.index, err = p.Count(m.Value, "an index", atEnd)
		case m.Name == "role" && compiled.field.Ref == "evidence":
			compiled.role, err = p.Text(m.Value, "a role")
		default:
			err = eval.At(m, kiperr.New(kiperr.ConstraintViolation, "a reference in %s takes no option %.40q", compiled.field.Name, m.Name).
				WithHint("an ordered field takes index, and evidence takes role"))
		}
		if err != nil {
			return compiled, err
		}
	}
	return compiled, nil
}

// placed is a link with one target.
type placed struct {
	link
	to store.ID
}

// relink applies a statement's structural edits, field by field (§17.4, §17.5).
func (p *plan) relink(all edits, t target, e *store.Element) error {
	var fields []*schema.Symbol
	wishes := map[*schema.Symbol][]placed{}
	for _, l := range all.links {
		targets, err := p.targetsOf(l, t)
		if err != nil {
			return eval.At(l.target, err)
		}
		if !slices.Contains(fields, l.field) {
			fields = append(fields, l.field)
		}
		for _, to := range targets {
			wish := placed{l, to}
			if !all.fresh {
				if err := p.claimLink(t.id, wish); err != nil {
					return err
				}
			}
			wishes[l.field] = append(wishes[l.field], wish)
		}
	}
	for _, field := range fields {
		inField := func(l store.Link) bool { return l.Field == field.Ref }
		have := slices.DeleteFunc(slices.Clone(e.Links), func(l store.Link) bool { return !inField(l) })
		next, err := arrange(field, slices.Clone(have), wishes[field])
		if err != nil {
			return err
		}
		if !slices.Equal(have, next) {
			e.Links = append(slices.DeleteFunc(e.Links, inField), next...)
		}
	}
	return nil
}

// targetsOf lists what a link names over all the solutions. An array names
// several, and what is to be added is first followed through merges.
func (p *plan) targetsOf(l link, t target) ([]store.ID, error) {
	var ids []store.ID
	seen := map[store.ID]bool{}
	for _, solution := range t.rows {
		given, err := p.of(l.target, t, solution)
		if err != nil {
			return nil, err
		}
		for _, item := range eval.Items(given) {
			id, err := p.reference(item, "the target of "+l.field.Name)
			if err == nil && !l.remove && id.Kind() == store.Concept && !p.unborn[id] {
				id, err = p.tx.Canonical(id)
			}
			if err != nil {
				return nil, err
			}
			if !seen[id] {
				seen[id], ids = true, append(ids, id)
			}
		}
	}
	return ids, nil
}

func single(field *schema.Symbol) bool {
	return field.Cardinality.Max != nil && *field.Cardinality.Max == 1
}

func (p *plan) claimLink(id store.ID, w placed) error {
	about := func(what string) claim { return claim{id, w.field.Ref, w.field.Name + what} }
	err := p.claim(w.target, about(" "+w.to.String()), w.remove)
	if err == nil && !w.remove && single(w.field) {
		err = p.claim(w.target, about(""), w.to)
	}
	if err == nil && w.index != atEnd {
		if p.claim(w.target, about(fmt.Sprintf("[%d]", w.index)), w.to) != nil {
			err = indexTaken(w)
		}
	}
	return err
}

func indexTaken(w placed) error {
	return eval.Refuse(w.target, kiperr.ConstraintViolation, "the positions given for %s contradict each other at index %d", w.field.Name, w.index)
}

// arrange returns a field's references after the wishes. Those with an index
// end up there, and the others keep their order around them.
func arrange(field *schema.Symbol, have []store.Link, wishes []placed) ([]store.Link, error) {
	leaving := map[store.ID]bool{}
	pinned := map[int]placed{}
	for _, w := range wishes {
		if w.index != atEnd {
			if other, taken := pinned[w.index]; taken && other.to != w.to || !taken && leaving[w.to] {
				return nil, indexTaken(w)
			}
			pinned[w.index] = w
		}
		if w.remove || w.index != atEnd && field.Unique {
			leaving[w.to] = true
		}
		if !w.remove && single(field) {
			have = nil
		}
	}
	loose := slices.DeleteFunc(have, func(l store.Link) bool { return leaving[l.To] })
	present := map[store.Link]bool{}
	for _, l := range loose {
		present[l] = true
	}
	for _, w := range wishes {
		l := store.Link{Field: field.Ref, To: w.to, Role: w.role}
		if !w.remove && w.index == atEnd && (!field.Unique || !present[l] && !leaving[w.to]) {
			present[l], loose = true, append(loose, l)
		}
	}
	arranged := make([]store.Link, len(loose)+len(pinned))
	for _, w := range wishes {
		if w.index >= len(arranged) {
			return nil, eval.Refuse(w.target, kiperr.ConstraintViolation,
				"index %d would leave a gap: %s has the positions 0 to %d", w.index, field.Name, len(arranged)-1)
		}
	}
	for i := range arranged {
		if w, ok := pinned[i]; ok {
			arranged[i] = store.Link{Field: field.Ref, To: w.to, Role: w.role}
		} else {
			arranged[i], loose = loose[0], loose[1:]
		}
	}
	return arranged, nil
}
