package exchange

import "github.com/orrery/orrery/nexus/internal/kip/syntax"

func query(q *syntax.Query) any {
	var order any
	if q.Order != nil {
		order = each(q.Order, sortKey)
	}
	return object{
		"find_clause": object{"expressions": each(q.Find, expression)}, "where_clauses": block(q.Where),
		"as_of": asOf(q.AsOf), "for_time": term(q.ForTime), "epistemic": members(q.Epistemic, data),
		"order_by": order, "limit": term(q.Limit), "cursor": term(q.Cursor),
	}
}

func sortKey(o syntax.Order) any {
	key := object{"variable": operand(o.Key), "direction": "Asc", "aggregation": nil}
	if call := syntax.Aggregate(o.Key); call != nil {
		key["variable"], key["aggregation"] = operand(call.Args[0]), camel(call.Name)
	}
	if o.Descending {
		key["direction"] = "Desc"
	}
	return key
}

func asOf(a *syntax.AsOf) any {
	if a == nil {
		return nil
	}
	return tag(camel(a.Axis), term(a.Value))
}

func block(b *syntax.Block) any {
	if b == nil {
		return nil
	}
	return each(b.Patterns, pattern)
}

func pattern(p syntax.Pattern) any {
	switch p := p.(type) {
	case *syntax.ElementPattern:
		return tag(camel(p.Kind), object{"variable": p.Var, "matcher": members(p.Match, term)})
	case *syntax.PropositionPattern:
		return tag("Proposition", object{"variable": optionalName(p.Var), "matcher": tuple(p.Tuple)})
	case *syntax.StructuralPattern:
		return tag("Structural", object{
			"variable": optionalName(p.Var), "subject": term(p.Source), "field": symbol(p.Field), "object": term(p.Target),
		})
	case *syntax.BeliefPattern:
		if v, ok := p.Target.(*syntax.Var); ok {
			return tag("Belief", object{"variable": p.Var, "target": tag("Proposition", v.Name)})
		}
		return tag("Belief", object{"variable": p.Var, "target": tuple(p.Target.(*syntax.Tuple))})
	case *syntax.SlotPattern:
		return tag("BeliefSlot", object{"variable": p.Var, "subject": term(p.Subject), "predicate": predicate(p.Predicate)})
	case *syntax.Filter:
		return tag("Filter", object{"expression": expression(p.Condition)})
	default:
		inner := p.(*syntax.Block)
		return tag(camel(inner.Keyword), block(inner))
	}
}

func tuple(t *syntax.Tuple) any {
	if t.ID != nil {
		return tag("Id", term(t.ID))
	}
	middle := tag("Atom", predicate(t.Predicates[0].Name))
	if !t.Exact() {
		middle = tag("Path", each(t.Predicates, hop))
	}
	return tag("Tuple", object{"subject": term(t.Subject), "predicate": middle, "object": term(t.Object)})
}

func hop(p syntax.Predicate) any {
	var hops any
	switch {
	case p.Hops == nil:
	case p.Hops.Max == syntax.Unbounded:
		hops = object{"min": p.Hops.Min, "max": nil}
	default:
		hops = object{"min": p.Hops.Min, "max": p.Hops.Max}
	}
	return object{"predicate": predicate(p.Name), "hops": hops}
}
