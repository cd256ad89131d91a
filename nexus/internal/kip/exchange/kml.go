package exchange

import (
	"maps"
	"strings"

	"github.com/orrery/orrery/nexus/internal/kip/syntax"
)

func statement(s syntax.Statement) any {
	switch s := s.(type) {
	case *syntax.Create:
		node := object{"handle": s.Handle, "client_key": term(s.ClientKey), "set_fields": nil, "set_facets": []any{}, "set_structural": nil}
		if s.Kind == "CONCEPT" {
			maps.Copy(node, object{"type": symbol(s.Type), "name": term(s.Name), "set_attributes": nil})
		}
		return tag("Create"+camel(s.Kind), withEdits(node, s.Edits))
	case *syntax.Upsert:
		return tag("UpsertConcept", withEdits(object{
			"handle": s.Handle, "match": members(s.Match, term), "expect_version": term(s.ExpectVersion),
			"set_fields": nil, "set_attributes": nil, "set_facets": []any{}, "set_structural": nil,
			"unset_attributes": nil, "unset_facets": []any{}, "unset_structural": nil,
		}, s.Edits))
	case *syntax.Ensure:
		return tag("EnsureProposition", object{
			"handle": optionalName(s.Handle), "subject": term(s.Tuple.Subject), "predicate": predicate(s.Tuple.Predicates[0].Name),
			"object": term(s.Tuple.Object), "expect_version": term(s.ExpectVersion),
		})
	case *syntax.Update:
		actions := each(s.Edits, func(e syntax.Edit) any { return tag(camel(editName(e)), edit(e)) })
		return tag("Update", selected(s.Selection, object{"expect_version": nil, "actions": actions}))
	case *syntax.SetRetention:
		return tag("SetRetention", selected(s.Selection, object{"expect_version": nil, "values": assignments(s.Values)}))
	case *syntax.Purge:
		if s.Payload {
			return tag("PurgePayload", selected(s.Selection, object{"confirm": "PURGE"}))
		}
		return tag("Purge", selected(s.Selection, object{"reference_policy": term(s.Policy), "confirm": "PURGE"}))
	case *syntax.Merge:
		return tag("MergeConcept", object{
			"source": target(s.Target), "into": target(s.Into), "where_clauses": block(s.Where), "expect_version": term(s.ExpectVersion),
		})
	default:
		return transition(s.(*syntax.Transition))
	}
}

// transitions gives each spelling its kind of node, and the members that it has
// beside its target and guards.
var transitions = map[string]struct{ kind, members string }{
	"RETRACT":             {"RetractAssertion", "where_clauses limit"},
	"SUPERSEDE":           {"SupersedeAssertion", "by"},
	"CORRECT":             {"CorrectEvidence", "by"},
	"ARCHIVE":             {"Archive", "where_clauses limit"},
	"TOMBSTONE":           {"Tombstone", "where_clauses limit"},
	"TRANSITION ACTIVITY": {"TransitionActivity", "to set_fields set_structural"},
	"TRANSITION":          {"Transition", "to by set_fields set_structural where_clauses limit"},
}

func transition(t *syntax.Transition) any {
	all := withEdits(selected(t.Selection, object{"to": term(t.To), "by": target(t.By)}), t.Edits)
	node := object{"target": all["target"], "expect_state": term(t.ExpectState)}
	for name := range strings.FieldsSeq(transitions[t.Verb].members) {
		node[name] = all[name]
	}
	if t.ExpectVersion != nil {
		node["expect_version"] = all["expect_version"]
	}
	return tag(transitions[t.Verb].kind, node)
}

func selected(s syntax.Selection, node object) object {
	maps.Copy(node, object{"target": target(s.Target), "where_clauses": block(s.Where), "limit": term(s.Limit)})
	if s.ExpectVersion != nil {
		node["expect_version"] = term(s.ExpectVersion)
	}
	return node
}

func editName(e syntax.Edit) string {
	if e.Unset {
		return "UNSET_" + e.Plane
	}
	return "SET_" + e.Plane
}

func withEdits(node object, edits []syntax.Edit) object {
	for _, e := range edits {
		name := strings.ToLower(editName(e))
		if e.Plane == "FACET" {
			node[name+"s"] = append(node[name+"s"].([]any), edit(e))
		} else {
			node[name] = edit(e)
		}
	}
	return node
}

func edit(e syntax.Edit) any {
	names := append([]string{}, e.Names...)
	switch {
	case e.Plane == "STRUCTURAL":
		return each(e.Links, func(l syntax.Link) any {
			link := object{"field": symbol(l.Field), "value": data(l.Target)}
			if !e.Unset {
				link["options"] = members(l.Options, data)
			}
			return link
		})
	case e.Plane == "FACET" && e.Unset:
		return object{"facet": symbol(e.Facet), "fields": names}
	case e.Plane == "FACET":
		return object{"facet": symbol(e.Facet), "values": assignments(e.Values)}
	case e.Unset:
		return names
	}
	return assignments(e.Values)
}
